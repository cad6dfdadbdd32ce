//! Overlapping pairs. Past a `limit`, the error is their number.

use crate::Lists;
use crate::neighbours::Ranks;
use clawfin::spatial::Index;
use clawfin::threads::Threads;

/// The keys of overlapping pairs. Within one index and with no layers, the lower of each is first.
#[derive(Debug)]
pub struct Pairs(Found);

#[derive(Debug)]
enum Found {
    Few(Vec<[u64; 2]>),
    /// For each item, the later ones that it touches. Many short lists sort faster than one long one.
    Many(Lists<u32>, Ranks),
    /// As each share of the work found them.
    Unsorted(Vec<Vec<[u32; 2]>>, Ranks),
}

/// Those within `index`, in no promised order.
pub fn unsorted(index: &Index, limit: usize) -> Result<Pairs, u64> {
    let ranks = Ranks::of(index);
    let (mut pieces, last, count) = index.pairs().fold(
        || (Vec::new(), Vec::new(), 0_u64),
        |(_, own, count), a, b| {
            *count += 1;
            if *count <= limit as u64 {
                own.push([a, b].map(|item| ranks.by_slot[item.slot()]));
            }
        },
        |(mut pieces, first, count), (more, last, more_count)| {
            pieces.extend([first].into_iter().chain(more));
            if count + more_count > limit as u64 {
                return (Vec::new(), Vec::new(), count + more_count);
            }
            (pieces, last, count + more_count)
        },
    );
    pieces.push(last);
    if count > limit as u64 { Err(count) } else { Ok(Pairs(Found::Unsorted(pieces, ranks))) }
}

/// Those within `index`, or between it and `other`, sorted.
pub fn sorted(
    index: &Index,
    other: Option<&Index>,
    layers: [Option<u32>; 2],
    limit: usize,
) -> Result<Pairs, u64> {
    if other.is_none() && layers == [None; 2] && is_crowded(index) {
        let ranks = Ranks::of(index);
        let lists = index.neighbours_touching().fold(
            || Lists::new(limit),
            |lists, item, near| {
                lists.push_later(
                    ranks.by_slot[item.slot()],
                    near.map(|other| ranks.by_slot[other.slot()]),
                )
            },
            Lists::merge,
        );
        return lists.fitted().map(|_| Pairs(Found::Many(lists.sorted(), ranks)));
    }
    let all = other.map_or_else(|| index.pairs(), |other| index.pairs().among(other));
    let [first, second] = layers.map(|layers| layers.unwrap_or(u32::MAX));
    let few = if layers == [None; 2] { all } else { all.layers(first, second) }.keys_up_to(limit);
    few.map(|few| Pairs(Found::Few(few))).map_err(|error| match error {
        clawfin::spatial::Error::TooManyPairs { count, .. } => count,
        _ => u64::MAX,
    })
}

/// Whether a sample of circles touch more than two others each.
fn is_crowded(index: &Index) -> bool {
    const SAMPLE: usize = 64;
    if index.len() < SAMPLE || !index.has_only_circles() {
        return false;
    }
    let sample = (0..SAMPLE).filter_map(|nth| index.at(nth * (index.len() / SAMPLE)));
    let mut touching = 0;
    for search in sample.flat_map(|item| index.touching(item.shape())) {
        search.for_each(|_| touching += 1);
    }
    touching > 3 * SAMPLE
}

impl Pairs {
    /// Their number.
    pub fn count(&self) -> usize {
        match &self.0 {
            Found::Few(pairs) => pairs.len(),
            Found::Many(lists, _) => lists.fitted().unwrap_or(0),
            Found::Unsorted(pieces, _) => pieces.iter().map(Vec::len).sum(),
        }
    }

    /// Fills the start of `column`, which must hold them.
    pub fn write<U: Send>(&self, mut column: &mut [U], convert: impl Fn([u64; 2]) -> U + Sync) {
        match &self.0 {
            Found::Few(pairs) => {
                column.iter_mut().zip(pairs).for_each(|(place, &pair)| *place = convert(pair))
            }
            Found::Unsorted(pieces, ranks) => {
                let shares = pieces
                    .iter()
                    .map(|piece| (column.split_off_mut(..piece.len()).unwrap_or_default(), piece));
                let mut shares: Vec<_> = shares.collect();
                Threads::for_jobs(shares.len()).for_each(&mut shares[..], 1, |shares| {
                    for (column, piece) in shares {
                        for (place, &[a, b]) in column.iter_mut().zip(*piece) {
                            *place = convert([a.min(b), a.max(b)].map(|rank| ranks.key(rank)));
                        }
                    }
                });
            }
            Found::Many(lists, ranks) => {
                lists.in_order().write_numbered(column, |first, &second| {
                    convert([first as u32, second].map(|rank| ranks.key(rank)))
                });
            }
        }
    }
}
