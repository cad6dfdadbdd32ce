//! Thins the contacts inside a crush, such as a crowd on one spot, so that memory stays linear.
//!
//! A solid body that overlaps more than [`CAP`] others is *crowded*. Only a contact between two crowded
//! bodies is ever dropped, so nothing outside a crush can tell that there is one.

use super::proxies::Proxies;
use crate::world::filter::{Filter, Response};
use crate::world::state::State;
use clawfin_spatial::{Index, Shape};
use std::ops::ControlFlow;

/// A crowded body picks this many crowded partners to keep.
pub(super) const CAP: usize = 24;

#[derive(Debug, Default)]
pub(in crate::world) struct Crush {
    /// For each body, or empty if none is crowded.
    is_crowded: Vec<bool>,
    /// The partners that each body has picked, in order, and where they start.
    picks: Vec<u32>,
    starts: Vec<u32>,
}

impl Crush {
    pub(super) fn clear(&mut self) {
        self.is_crowded.clear();
    }

    pub(super) fn is_empty(&self) -> bool {
        self.is_crowded.is_empty()
    }

    /// Whether two things are both crowded.
    #[inline(always)]
    pub(in crate::world) fn contains_both(&self, things: [u32; 2]) -> bool {
        things.iter().all(|&thing| self.is_crowded.get(thing as usize) == Some(&true))
    }

    #[inline(always)]
    pub(super) fn drops(&self, [a, b]: [u32; 2]) -> bool {
        self.contains_both([a, b]) && !self.has_picked(a, b) && !self.has_picked(b, a)
    }

    fn has_picked(&self, row: u32, partner: u32) -> bool {
        let [start, end] = [row, row + 1].map(|row| self.starts[row as usize] as usize);
        let picks = &self.picks[start..end];
        picks.last().is_some_and(|&last| partner <= last)
            && partner >= picks[0]
            && picks.binary_search(&partner).is_ok()
    }

    /// Finds the crowded among the bodies whose `degrees` allow it, and their picks.
    pub(super) fn find(
        &mut self,
        state: &State,
        index: &Index,
        filter: &Filter,
        proxies: &Proxies,
        degrees: &[u32],
    ) {
        if degrees.iter().filter(|&&degree| degree as usize > CAP).count() < 2 {
            return;
        }
        let scene = Scene { state, index, filter, proxies };
        let is_crowded = |(row, &degree)| degree as usize > CAP && scene.is_crowded(row);
        self.is_crowded.extend((0..).zip(degrees).map(is_crowded));
        if !self.is_crowded.contains(&true) {
            return self.clear();
        }
        self.picks.clear();
        self.starts.clear();
        let mut partners = Vec::new();
        for row in 0..degrees.len() as u32 {
            self.starts.push(self.picks.len() as u32);
            if !self.is_crowded[row as usize] {
                continue;
            }
            // First what it rests on. Then the next by id, which gives no body too many partners.
            partners.clear();
            let _ = scene.for_each_near(row, |other| {
                let is_ground = is_ground_of(state, other, row);
                let is_next = other > row && !is_ground_of(state, row, other);
                if self.is_crowded[other as usize] && (is_ground || is_next) {
                    partners.push((!is_ground, other));
                }
                ControlFlow::Continue(())
            });
            partners.sort_unstable();
            let partners = partners.iter().map(|&(_, other)| other);
            self.picks.extend(partners.filter(|&other| scene.overlap(row, other)).take(CAP));
            self.picks[self.starts[row as usize] as usize..].sort_unstable();
        }
        self.starts.push(self.picks.len() as u32);
    }
}

struct Scene<'a> {
    state: &'a State,
    index: &'a Index,
    filter: &'a Filter,
    proxies: &'a Proxies,
}

impl Scene<'_> {
    fn is_crowded(&self, row: u32) -> bool {
        let mut overlaps = 0;
        let count = |other| {
            overlaps += usize::from(self.overlap(row, other));
            if overlaps > CAP { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        self.for_each_near(row, count).is_break()
    }

    /// Visits at least every solid body that this one meets and overlaps.
    fn for_each_near(
        &self,
        row: u32,
        mut visit: impl FnMut(u32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let proxy =
            Shape::circle(self.state.position(row as usize), self.proxies.radii[row as usize]);
        self.index.touching(proxy).expect("motion stops at the limits").try_for_each(|other| {
            let other = other.key() as u32;
            match self.filter.response(row, other) {
                Response::Pass | Response::Collide if other != row => visit(other),
                _ => ControlFlow::Continue(()),
            }
        })
    }

    fn overlap(&self, a: u32, b: u32) -> bool {
        let others = self.proxies.parts(self.state, b);
        self.proxies
            .parts(self.state, a)
            .any(|part| others.clone().any(|other| part.touches(&other)))
    }
}

/// Whether one body is to another what a floor is: kinematic, or much larger.
pub(in crate::world) fn is_ground_of(state: &State, ground: u32, body: u32) -> bool {
    let radii = state.bodies.radii();
    match [ground, body].map(|row| state.dynamics.properties[row as usize].inverse_mass > 0.0) {
        [false, true] => true,
        [true, false] => false,
        _ => radii[ground as usize] > 2.0 * radii[body as usize],
    }
}
