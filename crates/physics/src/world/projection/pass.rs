//! Finds the torn joints, and spreads their corrections through the bodies that they join.

use super::joint::{End, anchor, close, error, strain, swing, tear};
use crate::world::joint::{JointState, Jump};
use crate::world::state::State;
use glam::Vec2;
use std::collections::{BTreeMap, BTreeSet};

/// A joint is mended once its error is below this share of its bodies' thickness.
const TOLERANCE: f32 = 0.1;
/// Joints that cannot all be met, as in a rope that is too short, would go on for ever.
const MAX_SWEEPS: usize = 1024;
const MAX_PROJECTIONS: usize = 100_000;

/// The new position and angle of each body that must move. It clears the joints' jumps.
pub(crate) fn project(state: &mut State) -> impl Iterator<Item = (u64, Vec2, f32)> + use<> {
    let jumps = state.joints.take_jumps();
    let mut projection =
        Projection { state, jumps: &jumps, moved: Poses::new(), seen: BTreeSet::new() };
    let mut torn: BTreeSet<u64> = jumps.keys().flat_map(|&id| projection.carry(id)).collect();
    torn.retain(|&id| {
        let joint = projection.joint(id);
        strain(joint, projection.ends(joint, &Poses::new())) > 1.0
    });
    projection.relax(torn);
    projection.moved.into_iter().map(|(id, body)| (id, body.position, body.angle))
}

/// Bodies in new places, by id.
type Poses = BTreeMap<u64, End>;

struct Projection<'a> {
    state: &'a State,
    /// By the id of the joint.
    jumps: &'a BTreeMap<u64, [Option<Jump>; 2]>,
    moved: Poses,
    /// The bodies that have had their one chance to be carried.
    seen: BTreeSet<u64>,
}

impl<'a> Projection<'a> {
    fn joint(&self, id: u64) -> &'a JointState {
        self.state.joints.all.with_id(id).expect("no joint goes during a projection")
    }

    fn jumps_of(&self, joint: &JointState) -> [Option<Jump>; 2] {
        self.jumps.get(&joint.id).copied().unwrap_or_default()
    }

    /// A joint's ends, if the bodies of `trial` were to move too.
    fn ends(&self, joint: &JointState, trial: &Poses) -> [End; 2] {
        let moved = |id: u64| trial.get(&id).or(self.moved.get(&id)).copied();
        joint.ends.map(|id| moved(id).unwrap_or_else(|| End::of(self.state, id)))
    }

    /// If one end has torn this joint, the bodies behind the other make the same jump. They stay if that would only move
    /// the tear, as to the far end of a bridge. Returns the joints that may still be torn.
    fn carry(&mut self, id: u64) -> BTreeSet<u64> {
        let (first, still) = (self.joint(id), Poses::new());
        let (jumps, ends) = (self.jumps_of(first), self.ends(first, &still));
        let tear = tear(first, ends, jumps);
        let (leader, jump) = match jumps {
            _ if tear == 0.0 => return BTreeSet::new(),
            [Some(jump), None] => (0, jump),
            [None, Some(jump)] => (1, jump),
            _ => return BTreeSet::from([id]),
        };

        let (mut trial, mut touched) = (Poses::new(), BTreeSet::new());
        let (to, mut stack) = (anchor(first, ends, leader), vec![(first, 1 - leader)]);
        while let Some((joint, nth)) = stack.pop() {
            let (body, end) = (joint.ends[nth], End::of(self.state, joint.ends[nth]));
            touched.insert(joint.id);
            if end.is_dynamic() && self.jumps_of(joint)[nth].is_none() && self.seen.insert(body) {
                trial.insert(body, end.carried(jump, to));
                let joints = self.state.joints.of(body);
                stack.extend(joints.map(|next| (next, usize::from(next.ends[0] == body))));
            }
        }
        let rest = |trial: &Poses| -> f32 {
            let joints = touched.iter().filter(|&&other| other != id).map(|&id| self.joint(id));
            joints.map(|joint| error(joint, self.ends(joint, trial))).sum()
        };
        if rest(&trial) < rest(&still) + 0.5 * tear {
            self.moved.extend(trial);
        }
        touched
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
                let joint = self.joint(id);
                let mut ends = self.ends(joint, &Poses::new());
                if strain(joint, ends) <= TOLERANCE {
                    continue;
                }
                // A door keeps the angle that the game gave it, and moves back onto its hinge.
                let may_turn =
                    self.jumps_of(joint).map(|jump| jump.is_none_or(|jump| jump.turn == 0.0));
                swing(joint, &mut ends, may_turn);
                let gives_way = ends.map(|end| end.is_dynamic());
                close(joint, &mut ends, gives_way);
                for (id, end) in
                    joint.ends.into_iter().zip(ends).filter(|(_, end)| end.is_dynamic())
                {
                    self.moved.insert(id, end);
                    torn.extend(self.state.joints.of(id).map(|next| next.id));
                }
            }
        }
    }
}
