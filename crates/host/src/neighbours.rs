//! Every item's neighbours, sorted by key. `layers` and `limit` are as in [`batch`](crate::batch).

use crate::argument::{Vector, check_len};
use crate::lists::NearestLists;
use crate::{Lists, MAX_RESULTS, Result};
use clawfin::spatial::{Index, Item, Neighbourhood, Neighbours};
use std::borrow::Cow;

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

    /// A column by rank, in the order of the index's rows.
    fn to_rows<T: Copy>(&self, name: &str, column: Vec<T>, index: &Index) -> Result<Vec<T>> {
        check_len(name, column.len(), index.len())?;
        if !index.rows_are_slots() || column.is_empty() {
            return Ok(column);
        }
        Ok(self.by_slot.iter().map(|&rank| column[rank as usize]).collect())
    }

    pub(crate) fn keys(&self) -> Option<&[u64]> {
        self.keys.as_deref()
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

/// For each item by rising key, the `count` nearest others. `seeking` and the cones' headings are in that order too.
pub(crate) fn nearest(
    index: &Index,
    count: usize,
    radius: f32,
    seeking: Option<Vec<u32>>,
    cones: Option<(Vec<Vector>, f32)>,
) -> Result<NearestLists> {
    let (ranks, mut index) = (Ranks::of(index), Cow::Borrowed(index));
    let has_columns = seeking.is_some() || cones.is_some();
    if has_columns && ranks.keys.is_some() && !index.rows_are_slots() {
        index.to_mut().use_slots_as_rows();
    }
    let seeking = seeking.map(|masks| ranks.to_rows("seeking", masks, &index)).transpose()?;
    let (headings, angle) = cones.unzip();
    let headings = headings.map(|all| ranks.to_rows("headings", all, &index)).transpose()?;

    let mut pass = index.neighbours(radius)?.nearest(count);
    if let Some(masks) = &seeking {
        pass = pass.seeking(masks)?;
    }
    if let Some((headings, angle)) = headings.as_ref().zip(angle) {
        pass = pass.cones(headings, angle)?;
    }
    let add = |lists: &mut Lists<_>, item: Item<'_>, near: Neighbourhood<'_>| {
        let found = near.map(|other| (other.key(), item.distance_to(other)));
        lists.push(ranks.by_slot[item.slot()] as usize, found);
    };
    let lists = pass.fold(|| Lists::new(MAX_RESULTS), add, Lists::merge);
    let all = lists.ordered("the result")?;
    Ok(NearestLists {
        starts: lists.starts(),
        keys: all.column(|it| it.0),
        distances: all.column(|it| it.1),
    })
}
