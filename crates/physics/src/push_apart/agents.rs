//! The caller's columns, checked and put in the order of the index's slots.

use crate::Error;
use clawfin_core::threads::{STREAM_GRAIN, Threads, gather};
use clawfin_core::{BadValue, check, check_vector};
use clawfin_simd::*;
use clawfin_spatial::{Index, MAX_COORDINATE};
use std::ops::RangeInclusive;

/// Finite weights count as this at most, and must be at least one over it.
const HEAVIEST: f32 = 1e9;
const LIGHTEST: f32 = 1.0 / HEAVIEST;
pub(super) const WEIGHTS: RangeInclusive<f32> = LIGHTEST..=f32::INFINITY;
/// A length below the root of this shows no direction.
pub(super) const NO_DIRECTION_SQUARED: f32 = 1e-30;
pub(super) const IN_ORDER: [u32; LANES] = [0, 1, 2, 3, 4, 5, 6, 7];

#[derive(Debug, Default)]
pub(super) struct Agents {
    /// By slot. A vacant one has the row 0.
    pub(super) rows: Vec<u32>,
    /// By slot: where the game asks each to go, and in the end where it goes.
    pub(super) ends: [Vec<f32>; 2],
    weights: Vec<f32>,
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
            return Err(BadValue::new("crowd", crowd, "an index of circles alone").into());
        }
        check_columns(crowd, weights, xs, ys)?;
        self.rows.clear();
        if crowd.rows_are_slots() {
            self.rows.extend(0..crowd.keys().len() as u32);
        } else {
            let row = |(&key, x): (&u64, &f32)| if x.is_nan() { 0 } else { key as u32 };
            dispatch!(_ => self.rows.extend(crowd.keys().iter().zip(crowd.xs()).map(row)));
        }
        self.any_immovable =
            !dispatch!(_ => all(weights.unwrap_or_default(), |weight| weight < f32::INFINITY));

        self.records.resize(crowd.block_count() * LANES, [0.0; 4]);
        if crowd.is_empty() {
            return Ok(());
        }
        let [end_xs, end_ys] = &mut self.ends;
        for (by_slot, by_row) in
            [(&mut *end_xs, Some(xs)), (&mut *end_ys, Some(ys)), (&mut self.weights, weights)]
        {
            by_slot.resize(by_row.map_or(0, |_| self.rows.len()), 0.0);
            by_row.inspect(|by_row| gather(by_slot, by_row, &self.rows));
        }
        let blocks = (0..crowd.block_count(), self.records.as_chunks_mut::<LANES>().0);
        Threads::for_rows(crowd.len()).for_each(blocks, STREAM_GRAIN / LANES, |(blocks, records)| {
            dispatch!(simd => for (nth, records) in blocks.zip(records) {
                let (x, y) = (load_repeating(simd, end_xs, nth * LANES), load_repeating(simd, end_ys, nth * LANES));
                let weight = if weights.is_some() { load_repeating(simd, &self.weights, nth * LANES) } else { splat(simd, 1.0) };
                let (zero, one) = (splat(simd, 0.0), splat(simd, 1.0));
                let dx = x - load_repeating(simd, crowd.xs(), nth * LANES);
                let dy = y - load_repeating(simd, crowd.ys(), nth * LANES);
                let squared = dx * dx + dy * dy;
                let (moves, stride) = (squared.simd_gt(splat(simd, NO_DIRECTION_SQUARED)), squared.sqrt());
                let (per_stride, is_movable) = (one / stride, weight.simd_lt(splat(simd, f32::INFINITY)));
                records::scatter(records, &IN_ORDER, [
                    moves.select(dx * per_stride, zero),
                    moves.select(dy * per_stride, zero),
                    moves.select(stride, zero),
                    is_movable.select(one / fast_min(weight, splat(simd, HEAVIEST)), zero),
                ]);
            });
        });
        Ok(())
    }
}

fn check_columns(
    crowd: &Index,
    weights: Option<&[f32]>,
    xs: &[f32],
    ys: &[f32],
) -> Result<(), Error> {
    let columns = [("xs", Some(xs)), ("ys", Some(ys)), ("weights", weights)];
    let lengths = columns.into_iter().filter_map(|(name, column)| Some((name, column?.len())));
    if crowd.rows_are_slots() {
        // A table's columns can be too long as well.
        lengths.clone().try_for_each(|(name, len)| crowd.check_column(name, len))?;
    }
    // Keys are searched once, for the shortest column.
    let (name, shortest) = lengths.min_by_key(|&(_, len)| len).unwrap_or(("xs", xs.len()));
    crowd.check_column(name, shortest)?;
    let (weights, is_place) = (weights.unwrap_or_default(), |at: f32| at.abs() <= MAX_COORDINATE);
    if !dispatch!(_ => all(xs, is_place) & all(ys, is_place) & all(weights, |weight| weight >= LIGHTEST))
    {
        for (&x, &y) in xs.iter().zip(ys) {
            check_vector("xs and ys", [x, y], MAX_COORDINATE)?;
        }
        for &weight in weights {
            check("weights", weight, WEIGHTS)?;
        }
    }
    Ok(())
}
