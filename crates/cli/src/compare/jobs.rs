//! The two jobs that backends are timed at. Each starts from unsorted columns, and folds the key of
//! every hit into a checksum.

use clawfin::lanes::dispatch;
use clawfin::spatial::{Block, Error, Index, Items, LANES};
use std::array::from_fn;
use std::iter::Sum;
use std::ops::Add;

const WIDTH: usize = 2 * LANES;

/// What a job found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// How many hits.
    pub hits: u64,
    /// The wrapping sum of a number for each.
    pub checksum: u32,
}

impl Tally {
    /// Counts one hit.
    #[inline(always)]
    pub fn note(&mut self, number: u32) {
        *self = *self + Self { hits: 1, checksum: number };
    }
}

impl Add for Tally {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { hits: self.hits + other.hits, checksum: self.checksum.wrapping_add(other.checksum) }
    }
}

impl Sum for Tally {
    fn sum<I: Iterator<Item = Self>>(tallies: I) -> Self {
        tallies.fold(Self::default(), Add::add)
    }
}

/// Every overlapping pair, once. A pair's number is the XOR of its rows.
pub fn pairs(index: &mut Index, items: Items<'_>) -> Result<Tally, Error> {
    index.rebuild(items)?;
    Ok(index.pairs().fold(
        Tally::default,
        |tally, a, b| tally.note((a.key() ^ b.key()) as u32),
        Add::add,
    ))
}

/// For every item, each other whose centre is within `radius`. A neighbour's number is its row.
///
/// The kernel is plain loops over a few candidates at a time, which the compiler vectorises.
pub fn neighbours(index: &mut Index, items: Items<'_>, radius: f32) -> Result<Tally, Error> {
    index.rebuild(items)?;
    let (keys, radius_squared) = (index.keys(), radius * radius);
    let mut tallies = vec![Tally::default(); index.block_count()];
    index.neighbours(radius)?.map_blocks(&mut tallies, |block| {
        if block.seam().is_some() {
            return across_seam(block, radius);
        }
        dispatch!(_ => {
            // Each item is in two lanes, and meets two candidates at a time.
            let [xs, ys] = [block.xs(), block.ys()].map(|lanes| from_fn::<_, WIDTH, _>(|lane| lanes[lane / 2]));
            let (mut counts, mut sums) = ([0_u32; WIDTH], [0_u32; WIDTH]);
            block.scan(#[inline(always)] |near| {
                let (mut new_counts, mut new_sums) = (counts, sums);
                let mut meet = std::convert::identity(#[inline(always)] |x: [f32; 2], y: [f32; 2], slots: [u32; 2]| {
                    let (x, y, rows) = ([x; LANES], [y; LANES], [slots.map(|slot| keys[slot as usize] as u32); LANES]);
                    let (x, y, rows) = (x.as_flattened(), y.as_flattened(), rows.as_flattened());
                    for lane in 0..WIDTH {
                        let (dx, dy) = (x[lane] - xs[lane], y[lane] - ys[lane]);
                        let hit = if dx * dx + dy * dy <= radius_squared { u32::MAX } else { 0 };
                        new_counts[lane] = new_counts[lane].wrapping_sub(hit);
                        new_sums[lane] = new_sums[lane].wrapping_add(rows[lane] & hit);
                    }
                });
                let ((xs, last_x), (ys, last_y), (slots, last_slot)) = (near.xs().as_chunks(), near.ys().as_chunks(), near.slots().as_chunks());
                for ((&x, &y), &slots) in xs.iter().zip(ys).zip(slots) {
                    meet(x, y, slots);
                }
                if let (&[x], &[y], &[slot]) = (last_x, last_y, last_slot) {
                    meet([x, f32::NAN], [y; 2], [slot; 2]);
                }
                (counts, sums) = (new_counts, new_sums);
            });
            // Each item also found itself.
            let own = block.keys().into_iter().fold(0_u32, |sum, key| sum.wrapping_add(key as u32));
            let hits = counts.iter().sum::<u32>() as usize - block.slots().len();
            Tally { hits: hits as u64, checksum: sums.into_iter().fold(0, u32::wrapping_add).wrapping_sub(own) }
        })
    })?;
    Ok(tallies.into_iter().sum())
}

/// The same, for a block at the seam of a world that wraps.
fn across_seam(block: &mut Block<'_>, radius: f32) -> Tally {
    let mut tally = Tally::default();
    dispatch!(simd => for other in block.agents_within(simd, radius).neighbours() {
        let hits = other.mask().to_bits().count_ones();
        tally = tally + Tally { hits: hits.into(), checksum: hits.wrapping_mul(other.key() as u32) };
    });
    tally
}
