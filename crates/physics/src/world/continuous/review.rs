//! Looks over one strip's moves for what needs a sweep.

use crate::world::detect::{Proxy, Slot, Strips, Watch};
use crate::world::solver::Solver;
use crate::world::state::Thing;
use glam::Vec2;

#[derive(Debug, Default)]
pub(crate) struct Review {
    /// The bodies that leave their proxies.
    pub(super) swept: Vec<Thing>,
    /// The things that close by more than their room.
    pub(super) suspects: Vec<[Thing; 2]>,
}

impl Review {
    pub(crate) fn run(
        &mut self,
        strips: &Strips,
        solver: &Solver,
        strip: usize,
        watches: &[Watch],
    ) {
        let own = &solver.batch(strip).bodies;
        let leaves = |&(nth, proxy): &(usize, &Proxy)| !proxy.holds(own.travel_and_swing(nth).0);
        self.swept.clear();
        self.swept.extend(
            strips.all()[strip]
                .proxies
                .iter()
                .enumerate()
                .filter(leaves)
                .map(|(_, proxy)| proxy.thing),
        );

        let motion = |slot: Slot| {
            let Some(bodies) = solver.bodies(slot) else { return (Vec2::ZERO, 0.0) };
            let (travel, swing) = bodies.travel_and_swing(slot.nth());
            (travel, if strips.proxy(slot).role.is_disc { 0.0 } else { swing })
        };
        self.suspects.clear();
        for &Watch { ends, other, normal, room } in watches {
            let [(theirs, their_swing), (own, own_swing)] = ends.map(motion);
            let closing = if normal == Vec2::ZERO {
                theirs.distance(own)
            } else {
                (theirs - own).dot(normal)
            };
            // So that a NaN is a suspect.
            let is_safe = closing + their_swing + own_swing <= room;
            if !is_safe {
                self.suspects.push([other, strips.proxy(ends[1]).thing]);
            }
        }
        self.suspects.dedup();
    }
}
