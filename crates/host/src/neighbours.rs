//! Every item's neighbours, sorted by key. `layers` and `limit` are as in [`batch`](crate::batch).

use crate::{Lists, Result};
use clawfin::spatial::{Index, Neighbours};

/// The place of each item of an index among its keys. Places sort as keys do, in half the room.
#[derive(Debug)]
pub struct Ranks {
    pub(crate) by_slot: Vec<u32>,
    /// By rank, or `None` if the keys are the ranks, as rows are.
    keys: Option<Vec<u64>>,
}

impl Ranks {
    pub(crate) fn of(index: &Index) -> Self {
        let (keys, mut seen) = (index.keys(), vec![false; index.len()]);
        let is_new = |&key: &u64| {
            let place = usize::try_from(key).ok().and_then(|key| seen.get_mut(key));
            place.is_some_and(|seen| !std::mem::replace(seen, true))
        };
        if keys.iter().all(is_new) {
            return Self { by_slot: keys.iter().map(|&key| key as u32).collect(), keys: None };
        }
        let mut by_key: Vec<_> =
            index.iter().map(|item| (item.key(), item.slot() as u32)).collect();
        by_key.sort_unstable_by_key(|&(key, _)| key);
        let mut by_slot = vec![0; keys.len()];
        (0..).zip(&by_key).for_each(|(rank, &(_, slot))| by_slot[slot as usize] = rank);
        Self { by_slot, keys: Some(by_key.into_iter().map(|(key, _)| key).collect()) }
    }

    /// The key that has this rank.
    #[inline]
    pub fn key(&self, rank: u32) -> u64 {
        self.keys.as_ref().map_or(rank.into(), |keys| keys[rank as usize])
    }
}

/// The pass over the centres within `radius` of each item of `index`: its own others, or those of `among`.
pub fn pass<'a>(
    index: &'a Index,
    among: Option<&'a Index>,
    radius: f32,
    layers: Option<u32>,
) -> Result<Neighbours<'a>> {
    let all = index.neighbours(radius)?.among(among.unwrap_or(index));
    Ok(layers.map_or(all, |layers| all.layers(layers)))
}

/// For each item of `index` by rising key, the ranks of its neighbours in a [`pass`], rising, and their keys.
pub fn lists(
    index: &Index,
    among: Option<&Index>,
    radius: f32,
    layers: Option<u32>,
    limit: usize,
) -> Result<(Lists<u32>, Ranks)> {
    let pass = pass(index, among, radius, layers)?;
    let own = Ranks::of(index);
    let others = among.filter(|&among| !std::ptr::eq(among, index)).map(Ranks::of);
    let ranks = others.as_ref().unwrap_or(&own);
    let lists = pass.fold(
        || Lists::new(limit),
        |lists, item, near| {
            lists.push(
                own.by_slot[item.slot()] as usize,
                near.map(|other| ranks.by_slot[other.slot()]),
            )
        },
        Lists::merge,
    );
    Ok((lists.sorted(), others.unwrap_or(own)))
}
