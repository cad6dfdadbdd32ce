//! Pairs of ranks, gathered so that they sort in the cache.
//!
//! A pair goes to the bucket of its lower rank as it is found, packed into 32 bits. A bucket then sorts alone, as one short list
//! for each of its ranks, and is written out in one go.

use crate::short_sort::{Group, LONGEST};
use clawfin::threads::Threads;
use clawfin_simd::LANES;

/// The lower ranks that share a bucket.
const RANKS: usize = 256;
/// The bits of the higher rank in an entry.
const BITS: u32 = 32 - RANKS.ilog2();
/// Ranks are below this.
pub(crate) const MAX_RANKS: usize = 1 << BITS;
/// A bucket grows by this many entries.
const CHUNK: usize = 64;

/// What one share of the work has found. It is one block of memory, which an allocator can reuse without page faults.
#[derive(Debug)]
pub(crate) struct Buckets {
    entries: Vec<u32>,
    /// The bucket of each chunk.
    owners: Vec<u32>,
    /// Where each bucket's last entry ends.
    ends: Vec<usize>,
}

impl Buckets {
    pub(crate) fn new(ranks: usize) -> Self {
        Self { entries: Vec::new(), owners: Vec::new(), ends: vec![0; ranks.div_ceil(RANKS)] }
    }

    #[inline]
    pub(crate) fn push(&mut self, [a, b]: [u32; 2]) {
        let (low, high) = (a.min(b), a.max(b));
        let bucket = low as usize / RANKS;
        let mut end = self.ends[bucket];
        if end.is_multiple_of(CHUNK) {
            end = self.grow(bucket);
        }
        self.entries[end] = low << BITS | high;
        self.ends[bucket] = end + 1;
    }

    /// Returns the start of the new chunk.
    #[inline(never)]
    fn grow(&mut self, bucket: usize) -> usize {
        self.owners.push(bucket as u32);
        self.entries.extend([0; CHUNK]);
        self.entries.len() - CHUNK
    }

    /// The entries of each chunk, with its bucket.
    fn chunks(&self) -> impl Iterator<Item = (usize, &[u32])> {
        self.owners.iter().enumerate().map(|(nth, &bucket)| {
            let end = self.ends[bucket as usize].min((nth + 1) * CHUNK);
            (bucket as usize, &self.entries[nth * CHUNK..end])
        })
    }
}

/// Puts every pair at the start of `column`, which must hold them, lower rank first.
pub(crate) fn write<U: Send>(
    shares: &[Buckets],
    is_sorted: bool,
    mut column: &mut [U],
    convert: impl Fn([u32; 2]) -> U + Sync,
) {
    let mut chunks = vec![Vec::new(); shares.first().map_or(0, |share| share.ends.len())];
    shares
        .iter()
        .flat_map(Buckets::chunks)
        .for_each(|(bucket, entries)| chunks[bucket].push(entries));
    let mut jobs = Vec::with_capacity(chunks.len());
    for (bucket, chunks) in chunks.iter().enumerate() {
        let len = chunks.iter().map(|chunk| chunk.len()).sum();
        jobs.push((
            (bucket * RANKS) as u32,
            chunks,
            column.split_off_mut(..len).expect("the column holds them"),
        ));
    }
    Threads::for_rows(jobs.len() * RANKS).for_each(&mut jobs[..], 16, |jobs| {
        let (mut groups, mut whole) = (Vec::new(), Vec::new());
        for (first, chunks, column) in jobs {
            let pair = |low: u32, high: u32| convert([*first + low, high]);
            if is_sorted
                && column.len() >= RANKS
                && write_by_rank(chunks, &mut groups, column, pair)
            {
                continue;
            }
            whole.clear();
            chunks.iter().for_each(|chunk| whole.extend_from_slice(chunk));
            if is_sorted {
                whole.sort_unstable();
            }
            for (place, &entry) in column.iter_mut().zip(&whole) {
                *place = pair(entry >> BITS, entry % MAX_RANKS as u32);
            }
        }
    });
}

/// Returns false, having written nothing, if a rank has too many partners for this.
fn write_by_rank<U>(
    chunks: &[&[u32]],
    groups: &mut Vec<Group>,
    mut column: &mut [U],
    pair: impl Fn(u32, u32) -> U,
) -> bool {
    groups.resize_with(RANKS / LANES, Group::default);
    let (groups, mut lens) = (&mut groups[..RANKS / LANES], [0_u32; RANKS]);
    for chunk in chunks {
        for &entry in *chunk {
            let low = (entry >> BITS) as usize;
            groups[low / LANES].set(low % LANES, lens[low] as u8, entry % MAX_RANKS as u32);
            lens[low] += 1;
        }
    }
    if lens.iter().max() > Some(&(LONGEST as u32)) {
        return false;
    }
    for (nth, (group, lens)) in groups.iter_mut().zip(lens.as_chunks().0).enumerate() {
        group.sort(*lens);
        for (lane, &len) in lens.iter().enumerate() {
            let places = column.split_off_mut(..len as usize).expect("the lengths add up");
            let low = (nth * LANES + lane) as u32;
            places
                .iter_mut()
                .zip(group.list(lane))
                .for_each(|(place, high)| *place = pair(low, high));
        }
    }
    true
}

#[test]
fn pairs_come_out_whole_and_sorted() {
    let mut random = clawfin::Random::seeded(1);
    // Few to a bucket, many, and one rank that has too many for a network.
    for (ranks, count, hub) in
        [(3000, 500, 0), (3000, 60_000, 0), (700, 9000, 300), (MAX_RANKS, 99, 0)]
    {
        let mut rank = || random.below(ranks) as u32;
        let mut pairs: Vec<_> =
            (0..count).map(|nth| [if nth < hub { 5 } else { rank() }, rank()]).collect();
        let mut shares = [Buckets::new(ranks), Buckets::new(ranks)];
        pairs.iter().enumerate().for_each(|(nth, &pair)| shares[nth % 2].push(pair));
        pairs.iter_mut().for_each(|pair| pair.sort_unstable());
        pairs.sort_unstable();
        for is_sorted in [true, false] {
            let mut written = vec![[0; 2]; count];
            write(&shares, is_sorted, &mut written, |pair| pair);
            if !is_sorted {
                written.sort_unstable();
            }
            assert!(written == pairs, "{ranks} ranks, {count} pairs");
        }
    }
}
