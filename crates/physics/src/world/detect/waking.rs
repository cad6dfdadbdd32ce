//! Wakes the islands that were disturbed, those that an awake body is about to meet, and so on.

use super::proxy::Proxy;
use crate::world::geometry::{Hull, Manifold};
use crate::world::state::{Response, Resting, State, Thing};
use crate::world::tolerances::SLOP;

#[derive(Debug, Default)]
pub(super) struct Waking {
    /// The rows of the bodies that have just woken.
    fresh: Vec<u32>,
    alarm: Alarm,
}

impl Waking {
    /// Wakes the disturbed islands after the first so many, which are awake already, and all that they disturb in turn.
    pub(super) fn run(&mut self, state: &mut State, resting: &mut Resting, mut done: usize) {
        resting.refresh_sleepers(state);
        while done < state.pages.disturbed().len() {
            self.fresh.clear();
            for nth in done..state.pages.disturbed().len() {
                state.wake_island(state.pages.disturbed()[nth], &mut self.fresh);
            }
            done = state.pages.disturbed().len();
            resting.sleepers.note(self.fresh.iter().map(|&row| state.bodies.ids()[row as usize]));
            resting.refresh_sleepers(state);
            for &row in self.fresh.iter().take_while(|_| !resting.sleepers.index().is_empty()) {
                let body = Proxy::of(state, Thing::body(row as usize));
                resting.for_each_sleeper(state, body.circle(), |sleeper| {
                    self.alarm.meet(state, &body, sleeper)
                });
                self.alarm.pull(state, &body);
                self.alarm.ring(state);
            }
        }
        state.list_awake();
    }
}

/// Collects the sleepers that awake bodies disturb.
#[derive(Debug, Default)]
pub(super) struct Alarm {
    disturbed: Vec<usize>,
    hulls: [Vec<Hull>; 2],
}

impl Alarm {
    pub(super) fn is_set(&self) -> bool {
        !self.disturbed.is_empty()
    }

    pub(super) fn ring(&mut self, state: &mut State) {
        self.disturbed.drain(..).for_each(|row| state.wake(row));
    }

    /// Notes a sleeper if a body has a contact with it, and could push it.
    pub(super) fn meet(&mut self, state: &State, body: &Proxy, sleeper: Thing) {
        let pushes = body.role.is_dynamic() || state.has_just_moved(body.thing.place());
        if !(pushes && can_be_pushed(state, sleeper.place())) {
            return;
        }
        let sleeper = Proxy::of(state, sleeper);
        if state.response(&body.role, &sleeper.role) != Response::Collide {
            return;
        }
        for (proxy, hulls) in [body, &sleeper].into_iter().zip(&mut self.hulls) {
            hulls.clear();
            proxy.place_parts(state, hulls);
        }
        let [pieces, parts] = &self.hulls;
        let reach = body.reach(&sleeper);
        let meets = |piece: &Hull, part: &Hull| {
            let manifold = Manifold::whole(piece, part, SLOP * body.scale(piece, part));
            manifold.points().iter().any(|point| point.distance <= reach)
        };
        if pieces.iter().any(|piece| parts.iter().any(|part| meets(piece, part))) {
            self.disturbed.push(sleeper.thing.place());
        }
    }

    /// Notes the sleepers on the joints of a kinematic body that moves. A dynamic body's are all within its island.
    #[inline]
    pub(super) fn pull(&mut self, state: &State, body: &Proxy) {
        if !body.role.is_dynamic()
            && body.role.attachment.is_some()
            && state.has_just_moved(body.thing.place())
        {
            let ends = state.joints.of(body.role.id).flat_map(|joint| joint.ends);
            self.disturbed.extend(
                ends.filter_map(|end| state.bodies.row_of(end))
                    .filter(|&row| can_be_pushed(state, row)),
            );
        }
    }
}

fn can_be_pushed(state: &State, row: usize) -> bool {
    state.dynamics.sleep[row].asleep && state.dynamics.build[row].is_dynamic()
}
