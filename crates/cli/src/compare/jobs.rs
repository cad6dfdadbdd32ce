//! The two jobs that backends are timed at. Each starts from unsorted columns, and folds the key of
//! every hit into a checksum.

use clawfin::spatial::{Error, Index, Items, LANES};
use std::iter::Sum;
use std::ops::Add;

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
/// The kernel is plain loops over the lanes, which the compiler vectorises.
pub fn neighbours(index: &mut Index, items: Items<'_>, radius: f32) -> Result<Tally, Error> {
    index.rebuild(items)?;
    let (keys, radius_squared) = (index.keys(), radius * radius);
    let mut tallies = vec![Tally::default(); index.block_count()];
    index.neighbours(radius)?.map_blocks(
        &mut tallies,
        #[inline(always)]
        |block| {
            let (xs, ys) = (*block.xs(), *block.ys());
            let (mut counts, mut sums) = ([0_u32; LANES], [0_u32; LANES]);
            block.scan(
                #[inline(always)]
                |near| {
                    let (mut new_counts, mut new_sums) = (counts, sums);
                    for ((x, y), &slot) in near.xs().iter().zip(near.ys()).zip(near.slots()) {
                        let row = keys[slot as usize] as u32;
                        for lane in 0..LANES {
                            let (dx, dy) = (x - xs[lane], y - ys[lane]);
                            let hit =
                                if dx * dx + dy * dy <= radius_squared { u32::MAX } else { 0 };
                            new_counts[lane] = new_counts[lane].wrapping_sub(hit);
                            new_sums[lane] = new_sums[lane].wrapping_add(row & hit);
                        }
                    }
                    (counts, sums) = (new_counts, new_sums);
                },
            );
            // Each item also found itself.
            let own_rows = block.keys().map(|key| key as u32);
            let hits = counts.iter().sum::<u32>() as usize - block.slots().len();
            let checksum = (0..LANES)
                .fold(0_u32, |sum, lane| sum.wrapping_add(sums[lane].wrapping_sub(own_rows[lane])));
            Tally { hits: hits as u64, checksum }
        },
    )?;
    Ok(tallies.into_iter().sum())
}
