//! The cast of one ray.

use super::contact::Contact;
use super::hit::RayHit;
use super::ray::Ray;
use super::trace::trace;
use crate::scope::Scope;
use crate::{Error, Index, Item};

/// A ray may cross many items, so it counts as this many searches of one place.
pub(super) const QUERIES_A_RAY: usize = 4;
/// What a report returns once it wants no more.
pub(super) const ENOUGH: f32 = -1.0;

impl Index {
    /// The items that `ray` meets. For many rays, [`casts`](Self::casts) is faster.
    #[inline]
    pub fn cast(&self, ray: Ray) -> Result<Cast<'_>, Error> {
        ray.check(self.wrap()).map_err(Error::BadQuery)?;
        Ok(Cast { scope: Scope::whole(self, None), ray, filter: |_| true })
    }
}

/// A cast of one ray. Nothing runs until you ask for hits, which come by distance and then key.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Cast<'a, F = fn(Item<'a>) -> bool> {
    scope: Scope<'a>,
    ray: Ray,
    filter: F,
}

impl<'a, F: FnMut(Item<'a>) -> bool> Cast<'a, F> {
    /// Meets only the items in any of `layers`.
    #[inline]
    pub fn layers(self, layers: u32) -> Self {
        Self { scope: Scope::whole(self.scope.owner, Some(layers)), ..self }
    }

    /// Passes through the items that `keep` rejects, such as the one that fired.
    #[inline]
    pub fn filter(
        self,
        mut keep: impl FnMut(Item<'a>) -> bool,
    ) -> Cast<'a, impl FnMut(Item<'a>) -> bool> {
        let Self { scope, ray, mut filter } = self;
        Cast { scope, ray, filter: move |item| filter(item) && keep(item) }
    }

    /// The nearest hit.
    #[inline]
    pub fn first(mut self) -> Option<RayHit> {
        let mut first = None;
        trace(self.scope.pruned(QUERIES_A_RAY), &self.ray, &mut |item, contact| {
            offer(&mut first, item, contact, &mut self.filter)
        });
        first
    }

    /// Whether it meets anything, as when a wall blocks a line of sight. It stops at whichever hit it finds first.
    #[inline]
    pub fn any(mut self) -> bool {
        let mut any = false;
        trace(self.scope.pruned(QUERIES_A_RAY), &self.ray, &mut |item, _| {
            any = (self.filter)(item);
            if any { ENOUGH } else { f32::INFINITY }
        });
        any
    }

    /// Every hit.
    pub fn all(self) -> Vec<RayHit> {
        let mut hits = Vec::new();
        self.all_into(&mut hits);
        hits
    }

    /// Like [`all`](Self::all), replacing the contents of `hits` and reusing its memory.
    pub fn all_into(mut self, hits: &mut Vec<RayHit>) {
        hits.clear();
        trace(self.scope.pruned(QUERIES_A_RAY), &self.ray, &mut |item, contact| {
            hits.extend((self.filter)(item).then(|| contact.hit(item.key(), item.wrap())));
            f32::INFINITY
        });
        if self.scope.owner.wrap().is_some() {
            // Of equals this keeps the first lap's, as `first` does.
            hits.sort_by_key(|hit| (hit.key, hit.distance.to_bits()));
            hits.dedup_by_key(|hit| hit.key);
        }
        hits.sort_unstable_by_key(|hit| (hit.distance.to_bits(), hit.key));
    }
}

/// Makes a contact the `first` hit, if it comes before that and its item is one to `keep`. Returns the first's distance.
#[inline]
pub(super) fn offer<'a>(
    first: &mut Option<RayHit>,
    item: Item<'a>,
    contact: &Contact<'_>,
    keep: impl FnOnce(Item<'a>) -> bool,
) -> f32 {
    let key = item.key();
    if first.is_none_or(|first| (contact.distance, key) < (first.distance, first.key)) && keep(item)
    {
        *first = Some(contact.hit(key, item.wrap()));
    }
    first.map_or(f32::INFINITY, |first| first.distance)
}
