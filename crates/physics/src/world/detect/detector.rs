//! Runs the broadphase's stages in turn, and keeps what they find for the rest of the step.

use super::broadphase::Broadphase;
use super::crush::Crush;
use super::links::JointLink;
use super::listing::Listing;
use super::proxy::Proxy;
use super::strips::{Slot, Strips, for_each_strip};
use super::waking::Waking;
use crate::world::state::{MAX_STRIPS, Resting, State, Thing};
use clawfin_spatial::{Index, Rect, Shape};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// What the start of a step knows of who may meet.
#[derive(Debug, Default)]
pub(crate) struct Detector {
    pub(crate) strips: Strips,
    pub(crate) crush: Crush,
    waking: Waking,
    broadphases: Vec<Broadphase>,
    /// An empty index, of which each strip gets a copy.
    backend: Index,
}

impl Detector {
    /// Takes the backend of an empty index.
    pub(crate) fn set_backend(&mut self, index: Index) {
        self.broadphases.clear();
        self.backend = index;
    }

    /// Wakes what must wake, and lists the awake bodies.
    pub(crate) fn wake(&mut self, state: &mut State, resting: &mut Resting) {
        self.waking.run(state, resting, 0);
    }

    /// Cuts the awake bodies into strips, and gives the listing of each its pairs and joints. `load` gets each strip's
    /// number, its proxies and its one of the `items`.
    pub(crate) fn find_pairs<T: Send>(
        &mut self,
        state: &mut State,
        resting: &mut Resting,
        listings: &mut [Listing; MAX_STRIPS],
        items: &mut [T; MAX_STRIPS],
        load: impl Fn(&State, usize, &[Proxy], &mut T) + Sync,
    ) {
        resting.refresh_walls(state);
        // Whatever the search wakes is cut into strips with the rest, so it starts again.
        loop {
            self.strips.divide(state);
            self.strips
                .load(state, items, |strip, proxies, item| load(state, strip, proxies, item));
            self.search(state, resting, listings);
            let done = state.pages.disturbed().len();
            self.broadphases.iter_mut().for_each(|broadphase| broadphase.alarm.ring(state));
            if state.pages.disturbed().len() == done {
                break;
            }
            self.waking.run(state, resting, done);
        }
        let listings = &mut listings[..self.strips.len()];
        self.thin_crush(state, listings);
        deliver(listings);
        self.deal_joints(state, listings);
    }

    fn search(&mut self, state: &State, resting: &Resting, listings: &mut [Listing]) {
        let Self { strips, broadphases, backend, .. } = self;
        broadphases
            .resize_with(strips.len().max(broadphases.len()), || Broadphase::on(backend.clone()));
        let is_wasted = AtomicBool::new(false);
        for_each_strip(&mut broadphases[..strips.len()], listings, |strip, broadphase, listing| {
            broadphase.load(strips, strip);
            broadphase.find_resting(state, resting, &strips.all()[strip].proxies);
            if !(is_wasted.fetch_or(broadphase.alarm.is_set(), Relaxed)
                || broadphase.alarm.is_set())
            {
                broadphase.find_pairs(state, strips, None, &mut listing.pairs);
            }
        });
    }

    fn thin_crush(&mut self, state: &State, listings: &mut [Listing]) {
        let Self { strips, crush, broadphases, .. } = self;
        let broadphases = &mut broadphases[..listings.len()];
        let suspects = broadphases.iter().flat_map(|broadphase| broadphase.busiest(strips));
        crush.find(state, strips, suspects, |shape, mut visit| {
            for_each_near(strips, broadphases, shape, &mut visit)
        });
        if !crush.is_empty() || broadphases.iter().any(|broadphase| !broadphase.is_whole) {
            for_each_strip(broadphases, listings, |_, broadphase, listing| {
                broadphase.find_pairs(state, strips, Some(crush), &mut listing.pairs);
            });
        }
    }

    /// Tidies the list of awake joints, and gives each to the strip of one of its ends, by id.
    fn deal_joints(&self, state: &mut State, listings: &mut [Listing]) {
        listings.iter_mut().for_each(|listing| listing.links.joints.clear());
        let mut awake = std::mem::take(&mut state.joints.awake);
        if !awake.is_sorted_by(|a, b| a < b) {
            awake.sort();
            awake.dedup();
        }
        awake.retain(|&id| {
            let Some(place) = state.joints.all.place_of(id) else { return false };
            let things =
                state.joints.all[place].ends.map(|end| state.thing(end).unwrap_or_default());
            let ends = things.map(|thing| self.strips.slot(state, thing));
            let Some(slot) = ends.into_iter().rfind(|&slot| slot != Slot::GROUND) else {
                return false;
            };
            listings[slot.strip()].links.joints.push(JointLink {
                place: place as u32,
                ends,
                things,
            });
            true
        });
        state.joints.awake = awake;
    }

    /// Visits once each awake body whose proxy touches `shape`.
    #[inline]
    pub(crate) fn for_each_near(&self, shape: Shape, mut visit: impl FnMut(Thing)) {
        for_each_near(&self.strips, &self.broadphases, shape, &mut visit);
    }
}

#[inline]
fn for_each_near(
    strips: &Strips,
    broadphases: &[Broadphase],
    shape: Shape,
    visit: &mut impl FnMut(Thing),
) {
    let Rect { min, max } = shape.bounds();
    for (nth, broadphase) in broadphases[strips.under(min.into(), max.into())].iter().enumerate() {
        broadphase.for_each_near(strips, shape, nth == 0, visit);
    }
}

/// Takes each pair that was found elsewhere to the strip of its owner.
fn deliver(listings: &mut [Listing]) {
    for strip in 0..listings.len() {
        let sent = std::mem::take(&mut listings[strip].pairs.sent);
        for (kind, pairs) in sent.iter().enumerate() {
            pairs
                .iter()
                .for_each(|&pair| listings[pair.owner.strip()].pairs.complex[kind].push(pair));
        }
        listings[strip].pairs.sent = sent;
    }
}
