//! Finds the torn joints, and spreads their corrections through the bodies that they join.

use super::joint::{End, anchor, close, error, gap, strain, swing};
use crate::world::joint::JointState;
use crate::world::state::State;
use clawfin_core::math;
use glam::Vec2;
use std::collections::{BTreeMap, BTreeSet, VecDeque};

/// A joint is mended once its error is below this share of its bodies' thickness.
const TOLERANCE: f32 = 0.1;
/// Joints that cannot all be met, as in a rope that is too short, would go on for ever.
const MAX_SWEEPS: usize = 1024;
const MAX_PROJECTIONS: usize = 100_000;

/// The new position and angle of each body that must move. It clears the joints' marks.
pub(crate) fn project(state: &mut State) -> impl Iterator<Item = (u64, Vec2, f32)> + use<> {
    let edited = state.joints.take_edited();
    let mut projection = Projection { state, moved: BTreeMap::new() };
    let torn = projection.carry_all(&edited);
    projection.relax(torn);
    projection.moved.into_iter().map(|(id, body)| (id, body.position, body.angle))
}

/// Bodies in new places, by id.
type Poses = BTreeMap<u64, End>;

struct Projection<'a> {
    state: &'a State,
    moved: Poses,
}

impl<'a> Projection<'a> {
    fn joint(&self, id: u64) -> &'a JointState {
        self.state.joints.all.with_id(id).expect("no joint goes during a projection")
    }

    /// A joint's ends, if the bodies of `trial` were to move too.
    fn tried(&self, trial: &Poses, joint: &JointState) -> [End; 2] {
        joint.ends.map(|id| {
            trial
                .get(&id)
                .or(self.moved.get(&id))
                .copied()
                .unwrap_or_else(|| End::of(self.state, id))
        })
    }

    /// Takes bodies along behind whatever was teleported, and returns the joints that are still torn.
    fn carry_all(&mut self, edited: &BTreeMap<u64, [bool; 2]>) -> BTreeSet<u64> {
        let mut touched: BTreeSet<u64> = edited.keys().copied().collect();
        let mut seen = BTreeSet::new();
        for (&id, &was_teleported) in edited {
            if was_teleported != [true; 2] {
                let follower = usize::from(was_teleported[0]);
                touched.extend(
                    self.carry(self.joint(id), follower, edited, &mut seen)
                        .iter()
                        .map(|joint| joint.id),
                );
            }
        }
        touched.retain(|&id| strain(self.joint(id), self.ends(self.joint(id))) > 1.0);
        touched
    }

    /// Moves the bodies behind one torn joint, unless that would only move the tear, as to the other end of a bridge.
    /// Returns their joints.
    fn carry(
        &mut self,
        first: &'a JointState,
        follower: usize,
        edited: &BTreeMap<u64, [bool; 2]>,
        seen: &mut BTreeSet<u64>,
    ) -> Vec<&'a JointState> {
        let shifted = self.follow(first, follower, edited, seen);
        let joints = shifted.keys().flat_map(|&id| self.state.joints.of(id));
        let joints: BTreeMap<u64, &JointState> = joints.map(|joint| (joint.id, joint)).collect();
        let joints: Vec<&JointState> = joints.into_values().collect();
        let pivot = anchor(first, self.tried(&shifted, first), 1 - follower);
        let turned = self.turned(&shifted, &joints, pivot);

        let total = |trial: &Poses| -> f32 {
            joints.iter().map(|joint| error(joint, self.tried(trial, joint))).sum()
        };
        let is_better = |new: &Poses, old: &Poses| total(new) < 0.5 * total(old);
        let best = if is_better(&turned, &shifted) { turned } else { shifted };
        if is_better(&best, &Poses::new()) {
            self.moved.extend(best);
        }
        joints
    }

    /// Follow the leader: each body in turn makes the least move that mends its joint to the one before. That is exact
    /// for a chain or a tree.
    fn follow(
        &self,
        first: &'a JointState,
        follower: usize,
        edited: &BTreeMap<u64, [bool; 2]>,
        seen: &mut BTreeSet<u64>,
    ) -> Poses {
        let (mut trial, mut queue) = (Poses::new(), VecDeque::from([(first, follower)]));
        while let Some((joint, follower)) = queue.pop_front() {
            let (id, mut ends) = (joint.ends[follower], self.tried(&trial, joint));
            let leads =
                edited.get(&joint.id).is_some_and(|ends| ends[follower] && !ends[1 - follower]);
            // Once the first has moved, the rest keep up with far smaller errors.
            let least = if trial.is_empty() { 1.0 } else { TOLERANCE };
            let follows = ends[follower].is_dynamic() && !leads && strain(joint, ends) > least;
            if follows && seen.insert(id) {
                close(joint, &mut ends, [follower == 0, follower == 1]);
                trial.insert(id, ends[follower]);
                let joints = self.state.joints.of(id);
                queue.extend(joints.map(|next| (next, usize::from(next.ends[0] == id))));
            }
        }
        trial
    }

    /// The bodies of `trial`, turned as one about `pivot` to the least-squares fit of their joints to the outside. A bridge
    /// whose walls have turned needs this, as sweeps would take too long to bring it round.
    fn turned(&self, trial: &Poses, joints: &[&JointState], pivot: Vec2) -> Poses {
        let mut fit = Vec2::ZERO;
        for joint in joints {
            let is_inside = joint.ends.map(|id| trial.contains_key(&id));
            if is_inside[0] != is_inside[1] {
                let ends = self.tried(trial, joint);
                let from = anchor(joint, ends, usize::from(is_inside[1])) - pivot;
                let to = from + gap(joint, ends) * if is_inside[0] { 1.0 } else { -1.0 };
                fit += Vec2::new(from.dot(to), from.perp_dot(to));
            }
        }
        let turn = math::atan2(fit.y, fit.x);
        trial.iter().map(|(&id, body)| (id, body.turned(pivot, turn))).collect()
    }

    /// Gauss-Seidel sweeps, in which both ends of a joint give way. They spread only as far as bodies move.
    fn relax(&mut self, mut torn: BTreeSet<u64>) {
        let mut projections = 0;
        for _ in 0..MAX_SWEEPS {
            projections += torn.len();
            if torn.is_empty() || projections > MAX_PROJECTIONS {
                break;
            }
            for id in std::mem::take(&mut torn) {
                let joint = *self.joint(id);
                let mut ends = self.ends(&joint);
                if strain(&joint, ends) <= TOLERANCE {
                    continue;
                }
                swing(&joint, &mut ends);
                let gives_way = ends.map(|end| end.is_dynamic());
                close(&joint, &mut ends, gives_way);
                for (id, end) in
                    joint.ends.into_iter().zip(ends).filter(|(_, end)| end.is_dynamic())
                {
                    self.moved.insert(id, end);
                    torn.extend(self.state.joints.of(id).map(|next| next.id));
                }
            }
        }
    }

    fn ends(&self, joint: &JointState) -> [End; 2] {
        self.tried(&Poses::new(), joint)
    }
}
