//! Keeps the nearest of the items that a probe finds, and puts them in order.

use super::probe::Probe;
use crate::cone::Cone;
use crate::limits::FARTHEST;
use crate::scope::Scope;
use crate::shape::{check_point, check_reach};
use crate::{Error, Index, Item};
use clawfin_simd::*;

impl Index {
    /// The items nearest to `point`, no farther than `max_distance`, which may be infinite.
    #[inline]
    pub fn nearest(
        &self,
        point: impl Into<[f32; 2]>,
        max_distance: f32,
    ) -> Result<Nearest<'_>, Error> {
        let point = point.into();
        check_point(point).map_err(Error::BadQuery)?;
        let max_distance = check_reach(max_distance).map_err(Error::BadQuery)?;
        let (scope, point) =
            (Scope::whole(self, None), self.wrap().map_or(point, |wrap| wrap.viewpoint(point)));
        let probe = Probe { scope, point, max_distance, by_centres: false, cone: None };
        Ok(Nearest { probe, filter: None })
    }
}

/// An item, and how far away it is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct NearestHit {
    /// The item's key.
    pub key: u64,
    /// To the item's edge, and 0 from inside it; or to its centre, if that was asked for. As the
    /// radius or the limit of any search from the same point, it finds the item.
    pub distance: f32,
    /// From the point to the item's centre: the shortest way, if the index [wraps](crate::Wrap).
    pub offset: [f32; 2],
}

impl NearestHit {
    /// Most candidates are dropped, so until one is [placed](Self::place) its offset only holds its slot.
    #[inline(always)]
    fn candidate(item: Item<'_>, distance: f32) -> Self {
        Self { key: item.key(), distance, offset: [f32::from_bits(item.slot() as u32), 0.0] }
    }

    #[inline(always)]
    fn place(&mut self, probe: &Probe<'_>) {
        let item = probe.scope.owner.item(self.offset[0].to_bits() as usize);
        let [x, y] = item.centre();
        let offset = [x - probe.point[0], y - probe.point[1]];
        self.offset = item.wrap().map_or(offset, |wrap| wrap.fold(offset));
    }

    /// Distances are never negative, so their bits are in their order.
    #[inline(always)]
    fn rank(&self) -> (u32, u64) {
        (self.distance.to_bits(), self.key)
    }
}

/// A search for the nearest items. Nothing runs until you take some, which come by distance and
/// then key.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Nearest<'a, F = fn(Item<'a>) -> bool> {
    probe: Probe<'a>,
    filter: Option<F>,
}

impl<'a, F: FnMut(Item<'a>) -> bool> Nearest<'a, F> {
    /// Measures to the items' centres instead of their edges.
    #[inline]
    pub fn by_centres(self) -> Self {
        Self { probe: Probe { by_centres: true, ..self.probe }, ..self }
    }

    /// Finds only the items in any of `layers`.
    #[inline]
    pub fn layers(self, layers: u32) -> Self {
        let scope = Scope::whole(self.probe.scope.owner, Some(layers));
        Self { probe: Probe { scope, ..self.probe }, ..self }
    }

    /// Finds only the items whose centre is in a [cone](crate::Search::cone) from the point.
    #[inline]
    pub fn cone(self, heading: impl Into<[f32; 2]>, angle: f32) -> Result<Self, Error> {
        let cone = Some(Cone::new(heading.into(), angle).map_err(Error::BadQuery)?);
        Ok(Self { probe: Probe { cone, ..self.probe }, ..self })
    }

    /// Finds only the items that `keep` accepts. It sees some that turn out too far, in any order.
    #[inline]
    pub fn filter(
        mut self,
        mut keep: impl FnMut(Item<'a>) -> bool,
    ) -> Nearest<'a, impl FnMut(Item<'a>) -> bool> {
        Nearest { probe: self.probe, filter: Some(move |item| self.keeps(item) && keep(item)) }
    }

    /// The nearest.
    #[inline]
    pub fn first(mut self) -> Option<NearestHit> {
        let (probe, mut first) = (self.probe, None::<NearestHit>);
        probe.search(1, &mut |distances, slots, _| {
            for (&distance, &slot) in distances.iter().zip(slots) {
                let item = probe.scope.owner.item(slot as usize);
                let rank = (distance.to_bits(), item.key());
                if first.is_none_or(|first| rank < first.rank()) && self.keeps(item) {
                    first = Some(NearestHit::candidate(item, distance));
                }
            }
            first.map_or((0, FARTHEST), |first| (1, first.distance))
        });
        first.iter_mut().for_each(|hit| hit.place(&probe));
        first
    }

    /// The nearest `count`, or all that there are if that is fewer.
    pub fn take(self, count: usize) -> Vec<NearestHit> {
        let mut found = Vec::new();
        self.take_into(count, &mut found);
        found
    }

    /// Like [`take`](Self::take), replacing the contents of `found` and reusing its memory.
    #[inline]
    pub fn take_into(mut self, count: usize, found: &mut Vec<NearestHit>) {
        found.clear();
        if count == 0 {
            return;
        }
        let (probe, mut farthest_wanted) = (self.probe, FARTHEST);
        probe.search(count, &mut |distances, slots, shrinks| {
            let items = distances
                .iter()
                .zip(slots)
                .map(|(&distance, &slot)| (distance, probe.scope.owner.item(slot as usize)));
            let nearby = |(distance, item): (f32, Item<'_>)| NearestHit::candidate(item, distance);
            match &mut self.filter {
                Some(keep) => found.extend(items.filter(|&(_, item)| keep(item)).map(nearby)),
                None => found.extend(items.map(nearby)),
            }
            let enough = if shrinks {
                count.saturating_add(count / 8)
            } else {
                RANKED.max(count.saturating_mul(2))
            };
            if found.len() >= enough {
                farthest_wanted =
                    found.select_nth_unstable_by_key(count - 1, NearestHit::rank).1.distance;
                found.truncate(count);
            }
            (found.len(), farthest_wanted)
        });
        sort(found);
        found.truncate(count);
        found.iter_mut().for_each(|hit| hit.place(&probe));
    }

    #[inline]
    fn keeps(&mut self, item: Item<'a>) -> bool {
        self.filter.as_mut().is_none_or(|keep| keep(item))
    }
}

/// Up to this many are sorted without branches.
const RANKED: usize = 48;

fn sort(found: &mut [NearestHit]) {
    if found.len() > RANKED || !dispatch!(simd => sort_by_counting(simd, found)) {
        found.sort_unstable_by_key(NearestHit::rank);
    }
}

/// Places each item after as many as are nearer. Gives up if two are equally near.
#[inline(always)]
fn sort_by_counting<S: Simd>(simd: S, found: &mut [NearestHit]) -> bool {
    let (mut distances, mut places) = ([f32::NAN; RANKED], [0; RANKED]);
    let mut rest = [(0, [0.0; 2]); RANKED];
    for ((nearby, distance), rest) in found.iter().zip(&mut distances).zip(&mut rest) {
        (*distance, *rest) = (nearby.distance, (nearby.key, nearby.offset));
    }
    let mut total = i32x8::splat(simd, 0);
    for at in (0..found.len()).step_by(LANES) {
        let (own, mut nearer) = (load(simd, &distances, at), i32x8::splat(simd, 0));
        for other in found.iter() {
            nearer -= own.simd_gt(splat(simd, other.distance)).to_vector();
        }
        nearer.store_slice(&mut places[at..at + LANES]);
        total += nearer;
    }
    let distinct = total.reduce_sum() as usize * 2 + found.len() == found.len() * found.len();
    if distinct {
        for nth in 0..found.len() {
            let (key, offset) = rest[nth];
            found[places[nth] as usize] = NearestHit { key, distance: distances[nth], offset };
        }
    }
    distinct
}
