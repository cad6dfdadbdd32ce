//! Records how the ends of joints jump between two steps.

use super::joint::{End, anchor, close, strain};
use crate::world::geometry::rotation;
use crate::world::joint::{JointState, Jump};
use crate::world::state::State;
use clawfin_core::math;
use glam::Vec2;

/// Call this just before a body or a wall is teleported, and turned by `turn`.
pub(crate) fn mark_teleport(state: &mut State, thing: u64, turn: f32) {
    let anchors = state.joints.of(thing).map(|joint| {
        (joint.id, anchor(joint, End::both(state, joint), usize::from(joint.ends[1] == thing)))
    });
    for (joint, from) in anchors.collect::<Vec<(u64, Vec2)>>() {
        state.joints.add_jump(joint, thing, Jump { from, turn: math::wrap_angle(turn) });
    }
}

/// The jumps for a joint that comes back from a shelf with `thing`. If it is torn, the other end counts as having jumped
/// away, so that `thing` follows it. One that cannot be pushed leads instead.
pub(crate) fn jumps_on_return(state: &State, joint: &JointState, thing: u64) -> [Option<Jump>; 2] {
    let (ends, own) = (End::both(state, joint), usize::from(joint.ends[1] == thing));
    let follower = if ends[own].is_dynamic() { own } else { 1 - own };
    let (mut jumps, mut mended) = ([None; 2], ends);
    if strain(joint, ends) > 1.0 {
        close(joint, &mut mended, [follower == 0, follower == 1]);
        let turn = math::wrap_angle(mended[follower].angle - ends[follower].angle);
        let lever = anchor(joint, ends, 1 - follower) - mended[follower].position;
        let from = ends[follower].position + rotation(-turn).rotate(lever);
        jumps[1 - follower] = Some(Jump { from, turn });
    }
    jumps
}
