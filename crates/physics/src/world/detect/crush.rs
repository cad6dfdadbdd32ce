//! Thins the contacts inside a crush, such as a crowd on one spot, so that memory stays linear.
//!
//! A solid body that overlaps more than [`CAP`] others is *crowded*. Only a contact between two crowded
//! bodies is ever dropped, so nothing outside a crush can tell that there is one.

use super::strips::Strips;
use crate::world::geometry::{Hull, Manifold};
use crate::world::state::{Response, State, Thing};
use clawfin_spatial::Shape;
use std::ops::Range;

/// A crowded body picks this many crowded partners to keep.
pub(super) const CAP: usize = 24;

#[derive(Debug, Default)]
pub(crate) struct Crush {
    crowded: Vec<Thing>,
    /// For each row, where the picks of a crowded body are.
    places: Vec<Option<Range<u32>>>,
    /// The ids of the partners that each has picked, in order.
    picks: Vec<u64>,
    near: Vec<Thing>,
}

impl Crush {
    pub(super) fn is_empty(&self) -> bool {
        self.crowded.is_empty()
    }

    #[inline(always)]
    pub(super) fn contains(&self, thing: Thing) -> bool {
        thing.row().and_then(|row| self.places.get(row)).is_some_and(Option::is_some)
    }

    /// Whether two things are both crowded.
    #[inline(always)]
    pub(crate) fn contains_both(&self, [a, b]: [Thing; 2]) -> bool {
        !self.is_empty() && self.contains(a) && self.contains(b)
    }

    #[inline(always)]
    pub(super) fn drops(&self, state: &State, [a, b]: [Thing; 2]) -> bool {
        self.contains_both([a, b])
            && !self.has_picked(a, state.id_of(b))
            && !self.has_picked(b, state.id_of(a))
    }

    fn has_picked(&self, body: Thing, partner: u64) -> bool {
        let Range { start, end } = self.places[body.place()].clone().unwrap_or_default();
        let picks = &self.picks[start as usize..end as usize];
        picks.last().is_some_and(|&last| partner <= last)
            && partner >= picks[0]
            && picks.binary_search(&partner).is_ok()
    }

    /// Finds the crowded among the `suspects`, and their picks. `search` visits the awake bodies near a shape.
    pub(super) fn find(
        &mut self,
        state: &State,
        strips: &Strips,
        suspects: impl Iterator<Item = Thing> + Clone,
        search: impl Fn(Shape, &mut dyn FnMut(Thing)),
    ) {
        self.clear();
        if suspects.clone().nth(CAP).is_none() {
            return;
        }
        // The solid bodies that one meets, and whose circles overlap its own.
        let find_near = |body: Thing, near: &mut Vec<Thing>| {
            let (role, at) = (state.role(body), state.position(body.place()));
            let radii = state.bodies.radii();
            near.clear();
            search(Shape::circle(at, radii[body.place()]), &mut |other| {
                let reach = radii[body.place()] + radii[other.place()];
                let is_near = other != body
                    && at.distance_squared(state.position(other.place())) <= reach * reach;
                if is_near
                    && matches!(
                        state.response(&role, &state.role(other)),
                        Response::Pass | Response::Collide
                    )
                {
                    near.push(other);
                }
            });
        };
        let mut near = std::mem::take(&mut self.near);
        for body in suspects {
            find_near(body, &mut near);
            let mut overlapping =
                near.iter().filter(|&&other| overlap(state, strips, [body, other]));
            if near.len() > CAP && !self.contains(body) && overlapping.nth(CAP).is_some() {
                self.places.resize(self.places.len().max(state.bodies.len()), None);
                self.places[body.place()] = Some(0..0);
                self.crowded.push(body);
            }
        }

        self.picks.clear();
        for &body in &self.crowded {
            // First what it rests on. Then the next by id, which gives no body too many partners.
            find_near(body, &mut near);
            let is_next =
                |other| state.id_of(other) > state.id_of(body) && !is_ground_of(state, body, other);
            near.retain(|&other| {
                self.contains(other) && (is_ground_of(state, other, body) || is_next(other))
            });
            near.sort_by_cached_key(|&other| {
                (!is_ground_of(state, other, body), state.id_of(other))
            });
            let start = self.picks.len();
            let partners = near.iter().filter(|&&other| overlap(state, strips, [body, other]));
            self.picks.extend(partners.take(CAP).map(|&other| state.id_of(other)));
            self.picks[start..].sort_unstable();
            self.places[body.place()] = Some(start as u32..self.picks.len() as u32);
        }
        self.near = near;
        // A few large things that each bear many are no crush.
        if self
            .crowded
            .iter()
            .all(|body| self.places[body.place()].as_ref().is_none_or(|picks| picks.len() < CAP))
        {
            self.clear();
        }
    }

    fn clear(&mut self) {
        self.crowded.drain(..).for_each(|body| self.places[body.place()] = None);
    }
}

fn overlap(state: &State, strips: &Strips, bodies: [Thing; 2]) -> bool {
    let circles = bodies.map(|body| {
        [Hull::circle(state.position(body.place()), state.bodies.radii()[body.place()])]
    });
    let [pieces, parts] = [0, 1].map(|side| match strips.hulls(strips.slot(state, bodies[side])) {
        [] => &circles[side][..],
        hulls => hulls,
    });
    pieces
        .iter()
        .any(|piece| parts.iter().any(|part| Manifold::whole(piece, part, 0.0).distance <= 0.0))
}

/// Whether one body is to another what a floor is: not dynamic, or much larger.
pub(crate) fn is_ground_of(state: &State, ground: Thing, body: Thing) -> bool {
    let radii = state.bodies.radii();
    match [ground, body].map(|thing| state.dynamics.build[thing.place()].is_dynamic()) {
        [false, true] => true,
        [true, false] => false,
        _ => radii[ground.place()] > 2.0 * radii[body.place()],
    }
}
