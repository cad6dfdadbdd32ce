//! Pairs of ranks, gathered so that they sort in the cache.
//!
//! A pair goes to the bucket of its lower rank as it is found, packed into 32 bits. A bucket then sorts alone, as one short list
//! for each of its ranks, and is written out in one go.

use crate::short_sort::{Group, LISTS, LONGEST};
use clawfin::threads::Threads;

/// The lower ranks that share a bucket.
const RANKS: usize = 1024;
/// The bits of the higher rank in an entry.
const BITS: u32 = 32 - RANKS.ilog2();
/// Ranks are below this.
pub(crate) const MAX_RANKS: usize = 1 << BITS;
/// A bucket grows by this many entries.
const CHUNK: usize = 256;
/// Pairs wait until there are this many, so that the search and the bucketing each have a tight loop.
const PENDING: usize = 512;

/// What one share of the work has found. It is one block of memory, which an allocator can reuse without page faults.
#[derive(Debug)]
pub(crate) struct Buckets {
    entries: Vec<u32>,
    /// The bucket of each chunk.
    owners: Vec<u32>,
    /// Where each bucket's last entry ends.
    ends: Vec<usize>,
    /// The slots of the last pairs.
    pending: Box<[[u32; 2]; PENDING]>,
    count: u64,
}

impl Buckets {
    pub(crate) fn new(ranks: usize) -> Self {
        let (ends, pending) = (vec![0; ranks.div_ceil(RANKS)], Box::new([[0; 2]; _]));
        Self { entries: Vec::new(), owners: Vec::new(), ends, pending, count: 0 }
    }

    /// The number of pairs that it has been given.
    pub(crate) fn count(&self) -> u64 {
        self.count
    }

    /// `ranks` are by slot. Past `limit`, pairs are only counted.
    #[inline(always)]
    pub(crate) fn push(&mut self, slots: [u32; 2], ranks: &[u32], limit: u64) {
        self.pending[self.count as usize % PENDING] = slots;
        self.count += 1;
        if self.count.is_multiple_of(PENDING as u64) && self.count <= limit {
            self.file(PENDING, ranks);
        }
    }

    /// Call it once, after the last pair.
    pub(crate) fn finish(&mut self, ranks: &[u32]) {
        self.file(self.count as usize % PENDING, ranks);
    }

    /// Moves so many pending pairs to their buckets.
    #[inline(never)]
    fn file(&mut self, count: usize, ranks: &[u32]) {
        // Three short loops, as a load in one long one would wait for the scattered stores before it.
        let (pending, ends) = (&mut self.pending[..count], &mut self.ends[..]);
        for pair in pending.iter_mut() {
            let (a, b) = (ranks[pair[0] as usize], ranks[pair[1] as usize]);
            *pair = [a.min(b) / RANKS as u32, a.min(b) << BITS | a.max(b)];
        }
        let mut places = [0; PENDING];
        for (place, &[bucket, _]) in places.iter_mut().zip(&*pending) {
            let end = &mut ends[bucket as usize];
            *place = *end;
            if place.is_multiple_of(CHUNK) {
                *place = grow(&mut self.entries, &mut self.owners, bucket);
            }
            *end = *place + 1;
        }
        let entries = &mut self.entries[..];
        places.iter().zip(&*pending).for_each(|(&place, &[_, entry])| entries[place] = entry);
    }

    /// The entries of each chunk, with its bucket.
    fn chunks(&self) -> impl Iterator<Item = (usize, &[u32])> {
        self.owners.iter().enumerate().map(|(nth, &bucket)| {
            let end = self.ends[bucket as usize].min((nth + 1) * CHUNK);
            (bucket as usize, &self.entries[nth * CHUNK..end])
        })
    }
}

/// Adds a chunk to a bucket, and returns its start.
#[cold]
fn grow(entries: &mut Vec<u32>, owners: &mut Vec<u32>, bucket: u32) -> usize {
    owners.push(bucket);
    entries.extend([0; CHUNK]);
    entries.len() - CHUNK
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
    Threads::for_rows(jobs.len() * RANKS).for_each(&mut jobs[..], 4, |jobs| {
        let (mut groups, mut whole) = (Vec::new(), Vec::new());
        for (first, chunks, column) in jobs {
            let pair = |low: u32, high: u32| convert([*first + low, high]);
            // The chunks are all over memory, and a plain copy waits for many of their cache lines at once.
            whole.clear();
            chunks.iter().for_each(|chunk| whole.extend_from_slice(chunk));
            if is_sorted {
                if whole.len() >= RANKS && write_by_rank(&whole, &mut groups, column, pair) {
                    continue;
                }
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
    entries: &[u32],
    groups: &mut Vec<Group>,
    mut column: &mut [U],
    pair: impl Fn(u32, u32) -> U,
) -> bool {
    groups.resize_with(RANKS / LISTS, Group::default);
    let (groups, mut lens) = (&mut groups[..RANKS / LISTS], [0_u32; RANKS]);
    // Eight places are found before any is written to, for the reason in `file`.
    let (all, rest) = entries.as_chunks::<8>();
    let mut take = |entry: u32| {
        let len = &mut lens[(entry >> BITS) as usize];
        std::mem::replace(len, *len + 1) as u8
    };
    let mut put = |entry: u32, place: u8| {
        let low = (entry >> BITS) as usize;
        groups[low / LISTS].set(low % LISTS, place, entry % MAX_RANKS as u32);
    };
    for &eight in all {
        let places = eight.map(&mut take);
        eight.into_iter().zip(places).for_each(|(entry, place)| put(entry, place));
    }
    rest.iter().for_each(|&entry| put(entry, take(entry)));
    if lens.iter().max() > Some(&(LONGEST as u32)) {
        return false;
    }
    for (nth, (group, lens)) in groups.iter_mut().zip(lens.as_chunks().0).enumerate() {
        group.sort(*lens);
        for (lane, &len) in lens.iter().enumerate() {
            let places = column.split_off_mut(..len as usize).expect("the lengths add up");
            let low = (nth * LISTS + lane) as u32;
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
        let by_slot: Vec<_> = (0..ranks as u32).collect();
        pairs
            .iter()
            .enumerate()
            .for_each(|(nth, &pair)| shares[nth % 2].push(pair, &by_slot, u64::MAX));
        shares.iter_mut().for_each(|share| share.finish(&by_slot));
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
