//! Overlapping pairs. Past a `limit`, the error is their number.

use crate::buckets::{self, Buckets, MAX_RANKS};
use crate::neighbours::Ranks;
use clawfin::spatial::Index;

/// The keys of overlapping pairs. Within one index and with no layers, the lower of each is first.
#[derive(Debug)]
pub struct Pairs(Found);

#[derive(Debug)]
enum Found {
    Listed(Vec<[u64; 2]>),
    /// They are sorted as they are written, if at all.
    Gathered {
        shares: Vec<Buckets>,
        ranks: Ranks,
        count: usize,
        is_sorted: bool,
    },
}

/// Those within `index`, in no promised order.
pub fn unsorted(index: &Index, limit: usize) -> Result<Pairs, u64> {
    within(index, false, limit)
}

/// Those within `index`, or between it and `other`, sorted.
pub fn sorted(
    index: &Index,
    other: Option<&Index>,
    layers: [Option<u32>; 2],
    limit: usize,
) -> Result<Pairs, u64> {
    match (other, layers) {
        (None, [None, None]) => within(index, true, limit),
        _ => listed(index, other, layers, limit),
    }
}

fn within(index: &Index, is_sorted: bool, limit: usize) -> Result<Pairs, u64> {
    if index.len() > MAX_RANKS {
        return listed(index, None, [None; 2], limit);
    }
    let (ranks, limit) = (Ranks::of(index), limit as u64);
    let by_slot = &ranks.by_slot[..];
    // Beside each share's own buckets are those of the shares before it, and the number of their pairs.
    let (last, mut shares, earlier) = index.pairs().fold(
        || (Buckets::new(index.len()), Vec::new(), 0),
        #[inline(always)]
        |(own, ..), a, b| own.push([a.slot() as u32, b.slot() as u32], by_slot, limit),
        |(first, mut shares, earlier), (last, more, more_earlier)| {
            let earlier = earlier + first.count() + more_earlier;
            shares.extend([first].into_iter().chain(more));
            shares.retain(|_| earlier + last.count() <= limit);
            (last, shares, earlier)
        },
    );
    let count = earlier + last.count();
    if count > limit {
        return Err(count);
    }
    shares.push(last);
    shares.iter_mut().for_each(|share| share.finish(by_slot));
    Ok(Pairs(Found::Gathered { shares, ranks, count: count as usize, is_sorted }))
}

fn listed(
    index: &Index,
    other: Option<&Index>,
    layers: [Option<u32>; 2],
    limit: usize,
) -> Result<Pairs, u64> {
    let all = other.map_or_else(|| index.pairs(), |other| index.pairs().among(other));
    let [first, second] = layers.map(|layers| layers.unwrap_or(u32::MAX));
    let keys = if layers == [None; 2] { all } else { all.layers(first, second) }.keys_up_to(limit);
    keys.map(|keys| Pairs(Found::Listed(keys))).map_err(|error| match error {
        clawfin::spatial::Error::TooManyPairs { count, .. } => count,
        _ => u64::MAX,
    })
}

impl Pairs {
    /// Their number.
    pub fn count(&self) -> usize {
        match &self.0 {
            Found::Listed(pairs) => pairs.len(),
            Found::Gathered { count, .. } => *count,
        }
    }

    /// Fills the start of `column`, which must hold them.
    pub fn write<U: Send>(&self, column: &mut [U], convert: impl Fn([u64; 2]) -> U + Sync) {
        match &self.0 {
            Found::Listed(pairs) => {
                column.iter_mut().zip(pairs).for_each(|(place, &pair)| *place = convert(pair))
            }
            Found::Gathered { shares, ranks, is_sorted, .. } => match ranks.keys() {
                None => buckets::write(shares, *is_sorted, column, |[a, b]| {
                    convert([a.into(), b.into()])
                }),
                Some(keys) => buckets::write(shares, *is_sorted, column, |[a, b]| {
                    convert([keys[a as usize], keys[b as usize]])
                }),
            },
        }
    }
}
