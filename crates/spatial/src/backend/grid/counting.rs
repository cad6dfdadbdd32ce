//! A counting sort in which each thread takes a range of the buckets.
//!
//! Every thread reads all the bucket numbers, which vector code does quickly. In return they share
//! no counter and no cache line of the result.

use super::sample::Sample;
use clawfin_core::threads::Threads;
use clawfin_simd::*;
use std::ops::Range;

/// With more shares than this, reading every bucket number outweighs the sorting.
const MAX_SHARES: usize = 8;
const MIN_SHARE: usize = 12_000;

/// Sorts rows by their bucket, and keeps the order of the rows within one.
pub(super) struct CountingSort<'a> {
    /// For each row.
    buckets: &'a [i32],
    /// The first bucket of each share but the first.
    cuts: [usize; MAX_SHARES],
    shares: usize,
    threads: Threads,
}

impl<'a> CountingSort<'a> {
    pub(super) fn new(buckets: &'a [i32]) -> Self {
        let threads = Threads::for_rows(buckets.len());
        let shares = threads.count().min(buckets.len() / MIN_SHARE).clamp(1, MAX_SHARES);
        let mut cuts = [0; MAX_SHARES];
        if shares > 1 {
            let mut sample = Sample::of(buckets.len(), |row| buckets[row] as f32);
            cuts = std::array::from_fn(|nth| {
                sample.quantile((nth % shares) as f32 / shares as f32) as usize
            });
        }
        Self { buckets, cuts, shares, threads }
    }

    /// Adds one to the count of each row's bucket.
    pub(super) fn count(&self, counts: &mut [u32]) {
        self.share_out(0..self.shares, 0, counts, &mut [], &|first, counts, _| {
            self.each_row(first..first + counts.len(), |_, bucket| counts[bucket] += 1);
        });
    }

    /// Writes the rows to `order`. `cursors` arrive as the first slot of each bucket, and finish as
    /// its end. `order` begins at the first of them.
    pub(super) fn scatter(&self, cursors: &mut [u32], order: &mut [u32]) {
        self.share_out(0..self.shares, 0, cursors, order, &|first, cursors, order| {
            let Some(&first_slot) = cursors.first() else { return };
            // Loads overlap where stores wait their turn, so reading each place first fetches it sooner.
            let mut read = 0;
            self.each_row(first..first + cursors.len(), |row, bucket| {
                let slot = cursors[bucket];
                cursors[bucket] = slot + 1;
                read ^= std::mem::replace(&mut order[(slot - first_slot) as usize], row);
            });
            std::hint::black_box(read);
        });
    }

    /// Runs `job` on each share's first bucket, its counters and its part of `order`.
    fn share_out(
        &self,
        shares: Range<usize>,
        first: usize,
        counters: &mut [u32],
        order: &mut [u32],
        job: &(impl Fn(usize, &mut [u32], &mut [u32]) + Sync),
    ) {
        if shares.len() < 2 || counters.is_empty() {
            return job(first, counters, order);
        }
        let middle = shares.start.midpoint(shares.end);
        let cut = self.cuts[middle].saturating_sub(first).min(counters.len() - 1);
        let rows_before = if order.is_empty() { 0 } else { counters[cut] - counters[0] };
        let (counters, order) =
            (counters.split_at_mut(cut), order.split_at_mut(rows_before as usize));
        self.threads.join(
            || self.share_out(shares.start..middle, first, counters.0, order.0, job),
            || self.share_out(middle..shares.end, first + cut, counters.1, order.1, job),
        );
    }

    /// Visits each row whose bucket is in `wanted`, with that bucket's place in the range.
    #[inline(always)]
    fn each_row(&self, wanted: Range<usize>, mut visit: impl FnMut(u32, usize)) {
        const CHUNK: usize = 1024;
        if self.shares == 1 {
            return (0..).zip(self.buckets).for_each(|(row, &at)| visit(row, at as u32 as usize));
        }
        let mut picked = [0; CHUNK + LANES];
        for (first_row, buckets) in (0..).step_by(CHUNK).zip(self.buckets.chunks(CHUNK)) {
            let len = dispatch!(simd => pick(simd, buckets, &wanted, &mut picked));
            for &nth in &picked[..len] {
                visit(first_row + nth as u32, buckets[nth as usize] as usize - wanted.start);
            }
        }
    }
}

/// Lists the positions of the `buckets` that are in `wanted`, and returns how many they are.
#[inline(always)]
fn pick<S: Simd>(simd: S, buckets: &[i32], wanted: &Range<usize>, picked: &mut [i32]) -> usize {
    let [start, end] = [wanted.start as i32, wanted.end as i32];
    let ((eights, rest), mut len) = (buckets.as_chunks::<LANES>(), 0);
    let mut positions = counting_from(simd, 0);
    for eight in eights {
        let eight = i32x8::from_slice(simd, eight);
        let keep =
            eight.simd_ge(i32x8::splat(simd, start)) & eight.simd_lt(i32x8::splat(simd, end));
        positions.pack(keep, &mut picked[len..len + LANES]);
        len += keep.to_bitmask().count_ones() as usize;
        positions += LANES as i32;
    }
    for (position, bucket) in (positions[0]..).zip(rest) {
        picked[len] = position;
        len += usize::from((start..end).contains(bucket));
    }
    len
}
