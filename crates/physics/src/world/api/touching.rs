//! The calls that say what touches what.

use super::simulation::World;
use crate::Error;
use crate::world::state::{Record, State, Thing};
use crate::world::tolerances::SLOP;
use clawfin_spatial::Shape;
use glam::Vec2;

/// One place where a body touches a solid thing.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ContactPoint {
    /// The id of that thing.
    pub other: u64,
    /// Where they touch.
    pub point: [f32; 2],
    /// The unit vector from the other thing toward the body: the way that the body is pushed.
    pub normal: [f32; 2],
    /// How far they overlap. It is a little below 0 for a point that all but touches.
    pub depth: f32,
    /// Along the normal, in the last step that the body was awake. Divide it by the step's length for a force.
    pub impulse: f32,
}

impl World {
    /// The ids of each two things that touched at the end of the last step, or met during it, lower first.
    /// Their order is not promised, but is the same everywhere.
    pub fn touching_pairs(&self) -> impl Iterator<Item = [u64; 2]> {
        let state = &self.state;
        let mut rest: Vec<[u64; 2]> =
            state.overlaps.all().chain(state.parting.iter().copied()).collect();
        rest.sort_unstable();
        state.rows_by_id().into_iter().flat_map(|row| state.touching_pairs_of(row)).chain(rest)
    }

    /// Where a body or a wall touches solid things as the last step ended, by their ids. A flat side has a point at each
    /// end. What it only bounced off within the step, or overlaps as a sensor, shows in [`events`](Self::events).
    pub fn contacts(&self, id: u64) -> Result<Vec<ContactPoint>, Error> {
        let state = &self.state;
        let thing = state.thing(id).ok_or_else(|| state.id_error(id, "a body or a wall"))?;
        let shape = match thing.row() {
            Some(row) => Shape::circle(state.position(row), state.bodies.radii()[row]),
            None => state.walls[thing.place()].shape,
        };
        let [width, height] = shape.bounds().size();
        let mut contacts = Vec::new();
        let mut add = |other: u64, point: Vec2, normal: Vec2, depth: f32, impulse: f32| {
            contacts.push(ContactPoint {
                other,
                point: point.into(),
                normal: (normal + 0.0).into(),
                depth,
                impulse,
            });
        };
        // Those that touch are within the slop of each other, unless they parted within the step.
        for other in self
            .index()
            .touching(shape.widened(0.05 * (width + height) + state.settings.sleep_speed))?
            .keys()
        {
            state.for_each_point([id, other], |point, normal, depth, impulse| {
                add(other, point, normal, depth, impulse)
            });
            state.for_each_point([other, id], |point, normal, depth, impulse| {
                add(other, point, -normal, depth, impulse)
            });
        }
        Ok(contacts)
    }
}

impl State {
    /// Visits the place, the normal, the depth and the impulse of each point at which the first of `ids` owns a contact
    /// with the second, and touches it.
    pub(super) fn for_each_point(
        &self,
        ids: [u64; 2],
        mut visit: impl FnMut(Vec2, Vec2, f32, f32),
    ) {
        let Some(row) = self.bodies.row_of(ids[0]) else { return };
        let (position, radii) = (self.position(row), self.bodies.radii());
        let (discs, contacts) = self.contacts_of(row);
        for contact in discs[Record::of_pair(discs, ids)].iter().filter(|contact| contact.touching)
        {
            if let Some(other) = self.thing(ids[1]).and_then(Thing::row) {
                let apart = position - self.position(other);
                let normal = apart.normalize_or(Vec2::Y);
                visit(
                    position - normal * radii[row],
                    normal,
                    radii[row] + radii[other] - apart.length(),
                    contact.impulses[3],
                );
            }
        }
        for contact in
            contacts[Record::of_pair(contacts, ids)].iter().filter(|contact| contact.touching)
        {
            let nearest = contact.gaps[0].min(contact.gaps[1]);
            let slop = SLOP * self.dynamics.build[row].thickness;
            for point in 0..contact.len() {
                if contact.total_impulses[point] > 0.0 || contact.gaps[point] <= nearest.max(slop) {
                    visit(
                        position + contact.anchors[point],
                        contact.normal,
                        -contact.gaps[point],
                        contact.total_impulses[point],
                    );
                }
            }
        }
    }
}
