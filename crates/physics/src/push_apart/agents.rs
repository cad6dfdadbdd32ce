//! The caller's columns, checked and put in the order of the index's slots.

use super::PushApart;
use crate::Error;
use clawfin_internal::parallel::{STREAM_GRAIN, Threads};
use clawfin_internal::simd::*;
use clawfin_internal::value::{all, check, check_vector, refuse};
use clawfin_internal::{dispatch, records};
use clawfin_spatial::{Index, MAX_COORDINATE};

/// Finite weights count as this at most, and must be at least one over it.
const HEAVIEST: f32 = 1e9;
pub(super) const LIGHTEST: f32 = 1.0 / HEAVIEST;
/// A length below the root of this shows no direction.
pub(super) const NO_DIRECTION_SQUARED: f32 = 1e-30;
pub(super) const IN_ORDER: [u32; LANES] = [0, 1, 2, 3, 4, 5, 6, 7];

#[derive(Debug, Default)]
pub(super) struct Agents {
    /// By slot. A vacant one has the row 0.
    pub(super) rows: Vec<u32>,
    /// By slot, in whole blocks: the x and y of the unit heading, the stride's length, and the inverse
    /// weight. The *stride* is the move that the game asks for.
    pub(super) records: Vec<[f32; 4]>,
    pub(super) any_immovable: bool,
}

impl Agents {
    pub(super) fn load(
        &mut self,
        crowd: &Index,
        weights: Option<&[f32]>,
        xs: &[f32],
        ys: &[f32],
    ) -> Result<(), Error> {
        if !crowd.has_only_circles() {
            return Err(refuse("crowd", crowd, "an index of circles alone").into());
        }
        let row =
            |(&key, x): (&u64, &f32)| if x.is_nan() { 0 } else { key.min(u32::MAX.into()) as u32 };
        self.rows.clear();
        let highest = dispatch!(_ => {
            self.rows.extend(crowd.keys().iter().zip(crowd.xs()).map(row));
            self.rows.iter().copied().max().filter(|_| !crowd.is_empty())
        });
        check_columns(highest, weights, xs, ys)?;
        self.any_immovable =
            !dispatch!(_ => all(weights.unwrap_or_default(), |weight| weight < f32::INFINITY));

        self.records.resize(crowd.block_count() * LANES, [0.0; 4]);
        if crowd.is_empty() {
            return Ok(());
        }
        let blocks = (0..crowd.block_count(), self.records.as_chunks_mut::<LANES>().0);
        Threads::for_bodies(crowd.len()).for_each(blocks, STREAM_GRAIN / LANES, |(blocks, records)| {
            let first = blocks.start * LANES;
            for (record, &row) in records.as_flattened_mut().iter_mut().zip(&self.rows[first..]) {
                let row = row as usize;
                *record = [xs[row], ys[row], 0.0, weights.map_or(1.0, |weights| weights[row])];
            }
            dispatch!(simd => for (nth, records) in blocks.zip(records) {
                let [x, y, _, weight] = records::gather(simd, records, &IN_ORDER);
                let (zero, one) = (splat(simd, 0.0), splat(simd, 1.0));
                let dx = x - load_repeating(simd, crowd.xs(), nth * LANES);
                let dy = y - load_repeating(simd, crowd.ys(), nth * LANES);
                let squared = dx * dx + dy * dy;
                let (moves, stride) = (squared.simd_gt(splat(simd, NO_DIRECTION_SQUARED)), squared.sqrt());
                let (per_stride, gives) = (one / stride, weight.simd_lt(splat(simd, f32::INFINITY)));
                records::scatter(records, &IN_ORDER, [
                    moves.select(dx * per_stride, zero),
                    moves.select(dy * per_stride, zero),
                    moves.select(stride, zero),
                    gives.select(one / lesser(weight, splat(simd, HEAVIEST)), zero),
                ]);
            });
        });
        Ok(())
    }
}

fn check_columns(
    highest_key: Option<u32>,
    weights: Option<&[f32]>,
    xs: &[f32],
    ys: &[f32],
) -> Result<(), Error> {
    for (name, column) in [("xs", Some(xs)), ("ys", Some(ys)), ("weights", weights)] {
        if let Some((column, key)) =
            column.zip(highest_key).filter(|&(column, key)| column.len() <= key as usize)
        {
            let expected = format!("longer than {key}, as it is indexed by key");
            return Err(refuse(name, format_args!("{} long", column.len()), expected).into());
        }
    }
    let (weights, is_place) = (weights.unwrap_or_default(), |at: f32| at.abs() <= MAX_COORDINATE);
    if !dispatch!(_ => all(xs, is_place) & all(ys, is_place) & all(weights, |weight| weight >= LIGHTEST))
    {
        for (&x, &y) in xs.iter().zip(ys) {
            check_vector("xs and ys", [x, y], MAX_COORDINATE)?;
        }
        for &weight in weights {
            check("weights", weight, PushApart::WEIGHTS)?;
        }
    }
    Ok(())
}
