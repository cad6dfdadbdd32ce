//! Where a batch of casts puts its hits.

use super::contact::Contact;
use super::hit::RayHit;
use super::single::{ENOUGH, offer};
use crate::Item;

/// Each method gets a ray's place among the results, and returns the distance beyond which that ray wants no more.
pub(super) trait Sink<'a> {
    /// Whether any hit will do, wherever it is.
    fn takes_any(&self) -> bool;

    /// Takes a hit whose place is not known. Only one that takes any is given such.
    fn hit(&mut self, nth: usize, item: Item<'a>) -> f32;

    fn contact(&mut self, nth: usize, item: Item<'a>, contact: &Contact<'_>) -> f32;
}

/// The results of some rays, and the filter for their items.
pub(super) struct Results<'r, T, F> {
    pub(super) results: &'r mut [T],
    pub(super) keep: F,
}

impl<'a, F: Fn(usize, Item<'a>) -> bool> Sink<'a> for Results<'_, Option<RayHit>, F> {
    fn takes_any(&self) -> bool {
        false
    }

    fn hit(&mut self, _: usize, _: Item<'a>) -> f32 {
        f32::INFINITY
    }

    fn contact(&mut self, nth: usize, item: Item<'a>, contact: &Contact<'_>) -> f32 {
        offer(&mut self.results[nth], item, contact, |item| (self.keep)(nth, item))
    }
}

impl<'a, F: Fn(usize, Item<'a>) -> bool> Sink<'a> for Results<'_, bool, F> {
    fn takes_any(&self) -> bool {
        true
    }

    fn hit(&mut self, nth: usize, item: Item<'a>) -> f32 {
        self.results[nth] = self.results[nth] || (self.keep)(nth, item);
        if self.results[nth] { ENOUGH } else { f32::INFINITY }
    }

    fn contact(&mut self, nth: usize, item: Item<'a>, _: &Contact<'_>) -> f32 {
        self.hit(nth, item)
    }
}
