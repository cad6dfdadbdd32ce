//! A counting sort: count the items of each bucket, add up the counts to find where each bucket
//! starts, and then put each item in the next free place of its bucket.
//!
//! Threads share the work by *ranges of buckets*. Every thread reads all the bucket numbers, which
//! vector code does quickly. In return they share no counter and no cache line of the result.

use crate::bad_value::{BadValue, check};
use crate::threads::Threads;
use clawfin_simd::*;
use std::fmt;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// With more shares than this, reading every bucket number outweighs the sorting.
const MAX_SHARES: usize = 8;
/// The fewest items that are worth a thread.
const MIN_SHARE: usize = 12_000;

/// A stable sort by small whole numbers, called buckets. Its result does not depend on the threads.
///
/// [`count`](Self::count) the items, and then write either [the items](Self::write_items) or
/// [their order](Self::write_order). Each counter is then the end of its bucket.
///
/// ```
/// use clawfin_core::sort::CountingSort;
/// use clawfin_core::threads::Threads;
///
/// let units = [(2, 'a'), (0, 'b'), (2, 'c'), (0, 'd')];
/// let (mut ends, mut by_team) = ([0; 3], Vec::new());
///
/// let sort = CountingSort::count(&units, |&(team, _)| team, &mut ends, Threads::ONE);
/// assert_eq!(sort.counts(), [2, 0, 2]);
/// sort.write_items(&mut by_team)?;
/// assert_eq!(by_team, [(0, 'b'), (0, 'd'), (2, 'a'), (2, 'c')]);
/// assert_eq!(ends, [2, 2, 4]);
/// # Ok::<(), clawfin_core::BadValue>(())
/// ```
#[must_use]
pub struct CountingSort<'a, T, F> {
    input: Input<'a, T, F>,
    counters: &'a mut [u32],
}

impl<'a, T: Sync, F: Fn(&T) -> u32 + Sync> CountingSort<'a, T, F> {
    /// Counts the items in each bucket. `counters` has one for each bucket, and is overwritten.
    /// `bucket_of` is called more than once for an item, and must give the same answer each time.
    #[inline(always)]
    pub fn count(items: &'a [T], bucket_of: F, counters: &'a mut [u32], threads: Threads) -> Self {
        let input = Input::new(items, bucket_of, counters.len(), threads);
        let whole = Share { first_bucket: 0, counters, first_place: 0, places: &mut [(); 0] };
        input.for_each_share(
            whole,
            #[inline(always)]
            |share, nth| {
                share.counters.fill(0);
                input.for_each_item(share.buckets(), |_, _, bucket| {
                    // An item with no counter is refused later, when the counts do not add up.
                    if let Some(count) = share.counters.get_mut(bucket) {
                        *count = count.wrapping_add(1);
                    }
                });
                let total = share.counters.iter().copied().fold(0, u32::wrapping_add);
                input.totals[nth].store(total as usize, Relaxed);
            },
        );
        Self { input, counters }
    }

    /// The number of items in each bucket.
    #[inline]
    pub fn counts(&self) -> &[u32] {
        self.counters
    }

    /// Replaces the contents of `sorted` with the items, by rising bucket. It is refused if an item's bucket has no
    /// counter.
    #[inline(always)]
    pub fn write_items(self, sorted: &mut Vec<T>) -> Result<(), BadValue>
    where
        T: Copy + Default + Send,
    {
        self.check_totals(0)?;
        let Self { input, counters } = self;
        sorted.resize(input.items.len(), T::default());
        let whole = Share { first_bucket: 0, counters, first_place: 0, places: sorted };
        input.for_each_share(
            whole,
            #[inline(always)]
            |share, _| {
                input.scatter(share, |place, _, &item| *place = item);
            },
        );
        Ok(())
    }

    /// Sets `order[n]` to the position of the item that comes `n`th. It is refused if an item's bucket has no counter,
    /// or if `order` is not as long as the items.
    ///
    /// The ends that are left in the counters count from `offset`, for an order that is part of a longer one.
    #[inline(always)]
    pub fn write_order(self, offset: u32, order: &mut [u32]) -> Result<(), BadValue> {
        check("order.len()", order.len(), self.input.items.len()..=self.input.items.len())?;
        self.check_totals(offset)?;
        let Self { input, counters } = self;
        let whole = Share { first_bucket: 0, counters, first_place: offset, places: order };
        input.for_each_share(
            whole,
            #[inline(always)]
            |share, _| {
                // Loads overlap where stores wait their turn, so reading each place first fetches it sooner.
                let mut read = 0;
                input.scatter(share, |place, position, _| {
                    read ^= std::mem::replace(place, position)
                });
                std::hint::black_box(read);
            },
        );
        Ok(())
    }

    #[inline(always)]
    fn check_totals(&self, offset: u32) -> Result<(), BadValue> {
        let len = check("items.len()", self.input.items.len(), 0..=(u32::MAX - offset) as usize)?;
        if self.input.total_of(0..self.input.shares) == len {
            return Ok(());
        }
        let highest = self.input.items.iter().map(&self.input.bucket_of).max().unwrap_or(0);
        let expected = format!("below {}, the number of counters", self.counters.len());
        Err(BadValue::new("bucket", highest, expected))
    }
}

impl<T, F> fmt::Debug for CountingSort<'_, T, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CountingSort")
            .field("items", &self.input.items.len())
            .field("buckets", &self.counters.len())
            .finish_non_exhaustive()
    }
}

/// What every thread reads: the items, and how their buckets are divided.
struct Input<'a, T, F> {
    items: &'a [T],
    bucket_of: F,
    shares: usize,
    /// The first bucket of each share.
    cuts: [usize; MAX_SHARES],
    /// The number of items in each share, once they are counted.
    totals: [AtomicUsize; MAX_SHARES],
    threads: Threads,
}

/// What one thread writes: the counters of a range of buckets, and their part of the result.
struct Share<'a, P> {
    first_bucket: usize,
    counters: &'a mut [u32],
    first_place: u32,
    /// Empty while the items are counted.
    places: &'a mut [P],
}

impl<P> Share<'_, P> {
    #[inline(always)]
    fn buckets(&self) -> Range<usize> {
        self.first_bucket..self.first_bucket + self.counters.len()
    }

    /// The buckets before `bucket`, and the rest. There must be some. The first have `items`.
    fn split(self, bucket: usize, items: usize) -> (Self, Self) {
        let Self { first_bucket, counters, first_place, places } = self;
        let cut = bucket.saturating_sub(first_bucket).min(counters.len() - 1);
        let places_before = if places.is_empty() { 0 } else { items as u32 };
        let counters = counters.split_at_mut(cut);
        let places = places.split_at_mut(places_before as usize);
        let low = Self { first_bucket, counters: counters.0, first_place, places: places.0 };
        let high = Self {
            first_bucket: first_bucket + cut,
            counters: counters.1,
            first_place: first_place + places_before,
            places: places.1,
        };
        (low, high)
    }
}

impl<'a, T: Sync, F: Fn(&T) -> u32 + Sync> Input<'a, T, F> {
    /// Divides the buckets so that each share has about as many items of an evenly spaced sample.
    #[inline(always)]
    fn new(items: &'a [T], bucket_of: F, buckets: usize, threads: Threads) -> Self {
        const SAMPLE: usize = 128;
        // The vector code compares buckets as signed numbers.
        let max_shares = if i32::try_from(buckets).is_ok() { MAX_SHARES } else { 1 };
        let shares = threads.count().min(items.len() / MIN_SHARE).clamp(1, max_shares);
        let mut cuts = [0; MAX_SHARES];
        if shares > 1 {
            let step = items.len() / SAMPLE;
            let mut sample: [u32; SAMPLE] =
                std::array::from_fn(|nth| bucket_of(&items[nth * step]));
            sample.sort_unstable();
            (1..shares).for_each(|nth| cuts[nth] = sample[nth * SAMPLE / shares] as usize);
        }
        Self { items, bucket_of, shares, cuts, totals: Default::default(), threads }
    }

    fn total_of(&self, shares: Range<usize>) -> usize {
        self.totals[shares].iter().map(|total| total.load(Relaxed)).sum()
    }

    /// Runs `job` on each share, with its number.
    #[inline(always)]
    fn for_each_share<P: Send>(
        &self,
        whole: Share<'_, P>,
        job: impl Fn(Share<'_, P>, usize) + Sync,
    ) {
        if self.shares == 1 { job(whole, 0) } else { self.fork(0..self.shares, whole, &job) }
    }

    fn fork<P: Send>(
        &self,
        shares: Range<usize>,
        whole: Share<'_, P>,
        job: &(impl Fn(Share<'_, P>, usize) + Sync),
    ) {
        if shares.len() < 2 || whole.counters.is_empty() {
            return job(whole, shares.start);
        }
        let middle = shares.start.midpoint(shares.end);
        let (low, high) = whole.split(self.cuts[middle], self.total_of(shares.start..middle));
        self.threads.join(
            || self.fork(shares.start..middle, low, job),
            || self.fork(middle..shares.end, high, job),
        );
    }

    /// Shows `put` the next free place of each item's bucket, with the item's position and the item.
    #[inline(always)]
    fn scatter<P>(&self, share: Share<'_, P>, mut put: impl FnMut(&mut P, u32, &T)) {
        let (buckets, Share { counters, first_place, places, .. }) = (share.buckets(), share);
        prefix_sum(counters, first_place);
        self.for_each_item(
            buckets,
            #[inline(always)]
            |position, item, bucket| {
                let place = counters[bucket];
                counters[bucket] = place + 1;
                put(&mut places[(place - first_place) as usize], position, item);
            },
        );
    }

    /// Visits each item of a share, with its position and with its bucket counted from the share's first.
    #[inline(always)]
    fn for_each_item(&self, wanted: Range<usize>, mut visit: impl FnMut(u32, &T, usize)) {
        const CHUNK: usize = 1024;
        if self.shares == 1 {
            for (position, item) in self.items.iter().enumerate() {
                visit(position as u32, item, (self.bucket_of)(item) as usize);
            }
            return;
        }
        let mut picked = [0; CHUNK + native::MAX_WIDTH];
        for (first, items) in (0..).step_by(CHUNK).zip(self.items.chunks(CHUNK)) {
            let len =
                dispatch!(widest simd => pick(simd, items, &self.bucket_of, &wanted, &mut picked));
            for &nth in &picked[..len] {
                let item = &items[nth as usize];
                let position = (first + nth as usize) as u32;
                visit(position, item, (self.bucket_of)(item) as usize - wanted.start);
            }
        }
    }
}

/// Replaces each count with `offset` plus the counts before it.
#[inline(never)]
fn prefix_sum(counts: &mut [u32], offset: u32) {
    counts.iter_mut().fold(offset, |start, count| start + std::mem::replace(count, start));
}

/// Lists the positions of the `items` whose buckets are in `wanted`, and returns how many they are.
#[inline(always)]
fn pick<S: Simd, T>(
    simd: S,
    items: &[T],
    bucket_of: &impl Fn(&T) -> u32,
    wanted: &Range<usize>,
    picked: &mut [i32],
) -> usize {
    let blocks = items.chunks_exact(native::width::<S>());
    let rest = blocks.remainder();
    let mut positions = native::counting_from(simd, 0);
    let mut len = 0;
    for block in blocks {
        let buckets = S::i32s::from_fn(simd, |lane| bucket_of(&block[lane]) as i32);
        let keep = buckets.simd_ge(wanted.start as i32) & buckets.simd_lt(wanted.end as i32);
        native::pack(positions, keep, picked, len);
        len += native::count::<S>(keep);
        positions += block.len() as i32;
    }
    for (position, item) in (positions[0]..).zip(rest) {
        picked[len] = position;
        len += usize::from(wanted.contains(&(bucket_of(item) as usize)));
    }
    len
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::hash::mix;

    /// Runs `job` with the threads of pools of several sizes.
    fn on_each_pool(job: impl Fn(Threads) + Sync) {
        job(Threads::ONE);
        #[cfg(feature = "parallel")]
        for count in [2, 3, 9] {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(count).build().unwrap();
            pool.install(|| job(Threads::for_rows(usize::MAX)));
        }
    }

    #[test]
    fn it_agrees_with_a_stable_sort() {
        for (len, buckets) in [(0, 0), (0, 3), (77, 5), (30_001, 1), (30_001, 2), (100_003, 5000)] {
            let bucket_of = |&position: &u32| (mix(position.into()) % buckets as u64) as u32;
            let items: Vec<u32> = (0..len).collect();
            let mut expected = items.clone();
            expected.sort_by_key(bucket_of);
            let end = |bucket| expected.partition_point(|item| bucket_of(item) <= bucket) as u32;
            on_each_pool(|threads| {
                let (mut ends, mut sorted) = (vec![9; buckets], vec![9; 3]);
                let sort = CountingSort::count(&items, bucket_of, &mut ends, threads);
                sort.write_items(&mut sorted).unwrap();
                assert!(sorted == expected);

                sorted.fill(0);
                let sort = CountingSort::count(&items, bucket_of, &mut ends, threads);
                sort.write_order(100, &mut sorted).unwrap();
                assert!(sorted == expected);
                assert!((0..).zip(ends).all(|(bucket, found)| found == 100 + end(bucket)));
            });
        }
    }

    #[test]
    fn a_bucket_with_no_counter_is_refused() {
        for (stray, count) in [(4, 1), (4, 29_000), (u32::MAX, 1), (u32::MAX, 29_000)] {
            let mut items: Vec<u32> = (0..30_001).map(|nth| nth % 4).collect();
            items[..count].fill(stray);
            on_each_pool(|threads| {
                let (mut ends, mut sorted) = ([0; 4], vec![9]);
                let sort = CountingSort::count(&items, |&item| item, &mut ends, threads);
                let error = sort.write_items(&mut sorted).unwrap_err();
                assert_eq!((error.value, sorted), (stray.to_string(), vec![9]));
            });
        }
    }

    #[test]
    fn an_order_that_does_not_fit_is_refused() {
        let refused = |offset, order: &mut [u32]| {
            let mut ends = [0; 2];
            let sort = CountingSort::count(&[1, 0], |&item| item, &mut ends, Threads::ONE);
            sort.write_order(offset, order).unwrap_err().name
        };
        assert_eq!(refused(0, &mut [0; 3]), "order.len()");
        assert_eq!(refused(u32::MAX - 1, &mut [0; 2]), "items.len()");
    }
}
