//! Bounces off a body on a rigid joint. They are few, so they go one at a time.

use super::bodies::{BodyVector, SolverBodies};
use super::jacobian::{Jacobian, on_pair};
use super::manifolds::ManifoldConstraints;
use crate::world::detect::Links;
use crate::world::state::Contact;
use clawfin_core::math;

#[derive(Debug, Default)]
pub(super) struct Bounces(Vec<Bounce>);

#[derive(Clone, Copy, Debug)]
struct Bounce {
    /// The contact's place in the list, its pack and its lane, and which of its points this is.
    place: usize,
    pack: usize,
    lane: usize,
    point: usize,
    rows: [u32; 2],
    jacobian: Jacobian,
    /// The speed to leave at, and the impulse that this has taken so far.
    speed: f32,
    impulse: f32,
}

impl Bounces {
    pub(super) fn prepare(
        &mut self,
        least_speed: f32,
        links: &Links,
        manifolds: &ManifoldConstraints,
        bodies: &SolverBodies,
    ) {
        self.0.clear();
        let may_bounce = |place: usize| {
            links
                .contacts
                .get(place)
                .is_some_and(|link| link.is_hinged & (link.material.restitution > 0.0))
        };
        if !(0..links.contacts.len()).any(may_bounce) {
            return;
        }
        for (pack, lanes) in manifolds.colours.packs.iter().enumerate() {
            for (lane, place) in lanes
                .places
                .into_iter()
                .map(|place| place as usize)
                .enumerate()
                .filter(|&(_, place)| may_bounce(place))
            {
                let (contact, link) = (&links.page.contacts[place], &links.contacts[place]);
                let rows = lanes.rows.map(|rows| rows[lane]);
                let [first, second] = rows.map(|row| bodies.circles[row as usize][3]);
                for (point, &anchor) in contact.anchors[..contact.len()].iter().enumerate() {
                    let jacobian = Jacobian::at(
                        contact.normal,
                        [(anchor + link.offset) * first, anchor * second],
                    );
                    let approach =
                        -jacobian.velocity(&rows.map(|row| bodies.velocities[row as usize]));
                    if approach > least_speed {
                        let speed = link.material.restitution * approach;
                        self.0.push(Bounce {
                            place,
                            pack,
                            lane,
                            point,
                            rows,
                            jacobian,
                            speed,
                            impulse: 0.0,
                        });
                    }
                }
            }
        }
    }

    /// Brings each bounce whose point has met up to its speed, and returns whether any was still short of it.
    pub(super) fn solve(
        &mut self,
        manifolds: &ManifoldConstraints,
        velocities: &mut [BodyVector],
    ) -> bool {
        let mut is_short = false;
        for bounce in &mut self.0 {
            if manifolds.total_impulses(bounce.pack, bounce.lane)[bounce.point] > 0.0 {
                on_pair(velocities, bounce.rows, |bodies| {
                    let Bounce { jacobian, speed, impulse: old, .. } = *bounce;
                    let new = math::max(
                        old + jacobian.effective_mass(bodies) * (speed - jacobian.velocity(bodies)),
                        0.0,
                    );
                    jacobian.set_impulse(&mut bounce.impulse, new, bodies);
                    is_short |= (new - old).abs() > 2e-3 * new;
                });
            }
        }
        is_short
    }

    pub(super) fn add_impulses(&self, contacts: &mut [Contact]) {
        self.0.iter().for_each(|bounce| {
            contacts[bounce.place].total_impulses[bounce.point] += bounce.impulse
        });
    }
}
