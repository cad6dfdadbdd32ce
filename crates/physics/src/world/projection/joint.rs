//! How far one joint is from being met, and the moves that mend it.

use crate::world::geometry::rotation;
use crate::world::joint::{JointKind, JointState, Jump};
use crate::world::state::State;
use clawfin_core::math;
use glam::Vec2;

/// One end of a joint.
#[derive(Clone, Copy)]
pub(super) struct End {
    pub(super) position: Vec2,
    pub(super) angle: f32,
    inverse_rim: f32,
    radius: f32,
    /// It is infinite for a thing that cannot be pushed.
    thickness: f32,
}

impl End {
    pub(super) fn of(state: &State, id: u64) -> Self {
        let thing = state.thing(id).unwrap_or_default();
        let (position, angle) = state.pose(thing);
        let build = |row: usize| &state.dynamics.build[row];
        let row = thing.row().filter(|&row| build(row).is_dynamic());
        Self {
            position,
            angle,
            inverse_rim: row.map_or(0.0, |row| build(row).inverse_rim()),
            radius: row.map_or(0.0, |row| state.bodies.radii()[row]),
            thickness: row.map_or(f32::INFINITY, |row| build(row).thickness),
        }
    }

    pub(super) fn both(state: &State, joint: &JointState) -> [Self; 2] {
        joint.ends.map(|id| Self::of(state, id))
    }

    /// Taken along by a jump that ended at `to`. One whose rotation is fixed keeps its angle.
    pub(super) fn carried(self, Jump { from, turn }: Jump, to: Vec2) -> Self {
        let position = to + rotation(turn).rotate(self.position - from);
        Self {
            position,
            angle: self.angle + if self.inverse_rim > 0.0 { turn } else { 0.0 },
            ..self
        }
    }

    pub(super) fn is_dynamic(&self) -> bool {
        self.thickness.is_finite()
    }
}

/// How far the second anchor is beyond where the joint allows it. A spring allows any place.
fn gap(joint: &JointState, ends: [End; 2]) -> Vec2 {
    let [from, to] = [0, 1].map(|nth| anchor(joint, ends, nth));
    let offset = to - from;
    match joint.kind {
        JointKind::Hinge { .. } | JointKind::Weld { .. } => offset,
        JointKind::Slider { axis, drive, .. } => {
            let axis = rotation(ends[0].angle).rotate(axis);
            offset - axis * drive.clamp(axis.dot(offset))
        }
        JointKind::Cable { length, .. } => offset - offset.clamp_length_max(length),
        JointKind::Spring { .. } => Vec2::ZERO,
    }
}

/// How far the second end has turned beyond what the joint allows.
fn twist(joint: &JointState, ends: [End; 2]) -> f32 {
    let turned = |start: f32| math::wrap_angle(ends[1].angle - ends[0].angle - start);
    match joint.kind {
        JointKind::Hinge { start, drive } => turned(start) - drive.clamp(turned(start)),
        JointKind::Slider { start, .. } | JointKind::Weld { start } => turned(start),
        JointKind::Cable { .. } | JointKind::Spring { .. } => 0.0,
    }
}

pub(super) fn anchor(joint: &JointState, ends: [End; 2], nth: usize) -> Vec2 {
    ends[nth].position + lever(joint, ends, nth)
}

fn lever(joint: &JointState, ends: [End; 2], nth: usize) -> Vec2 {
    rotation(ends[nth].angle).rotate(joint.anchors[nth])
}

/// The gap and the twist as one length.
pub(super) fn error(joint: &JointState, ends: [End; 2]) -> f32 {
    gap(joint, ends).length() + twist(joint, ends).abs() * radius(ends)
}

/// The error against the thinner of the dynamic ends.
pub(super) fn strain(joint: &JointState, ends: [End; 2]) -> f32 {
    error(joint, ends) / thickness(ends)
}

/// How far the jumps of its ends have torn a joint, or 0 if the solver can cope.
///
/// The jumps themselves must be long. A joint that is pulled little by little may stretch far around an obstacle, and must
/// not take its body through that. A slider is torn by a jump along its axis too, or a lift would stay behind its shaft.
pub(super) fn tear(joint: &JointState, ends: [End; 2], jumps: [Option<Jump>; 2]) -> f32 {
    let [first, second] = [0, 1].map(|nth| {
        jumps[nth]
            .map_or((Vec2::ZERO, 0.0), |jump| (anchor(joint, ends, nth) - jump.from, jump.turn))
    });
    let length =
        first.0.distance(second.0) + math::wrap_angle(first.1 - second.1).abs() * radius(ends);
    let tear = match joint.kind {
        JointKind::Slider { .. } => length,
        _ => math::min(length, error(joint, ends)),
    };
    if tear > thickness(ends) { tear } else { 0.0 }
}

fn radius(ends: [End; 2]) -> f32 {
    math::max(ends[0].radius, ends[1].radius)
}

fn thickness(ends: [End; 2]) -> f32 {
    math::max(math::min(ends[0].thickness, ends[1].thickness), 1e-4)
}

/// Each end's share of a correction, with the sign that makes the error smaller.
fn shares(gives_way: [bool; 2]) -> [f32; 2] {
    match gives_way {
        [true, true] => [0.5, -0.5],
        [first, second] => [f32::from(first), -f32::from(second)],
    }
}

/// Mends a joint by turning and then shifting the ends that give way.
pub(super) fn close(joint: &JointState, ends: &mut [End; 2], gives_way: [bool; 2]) {
    let turns = [0, 1].map(|nth| gives_way[nth] && ends[nth].inverse_rim > 0.0);
    let twist = twist(joint, *ends);
    ends.iter_mut().zip(shares(turns)).for_each(|(end, share)| end.angle += share * twist);
    let gap = gap(joint, *ends);
    ends.iter_mut().zip(shares(gives_way)).for_each(|(end, share)| end.position += share * gap);
}

/// Turns the ends of a hinge or a cable toward its pull, as far as that is easier than shifting them.
pub(super) fn swing(joint: &JointState, ends: &mut [End; 2], may_turn: [bool; 2]) {
    if !matches!(joint.kind, JointKind::Hinge { .. } | JointKind::Cable { .. }) {
        return;
    }
    let gap = gap(joint, *ends);
    for (nth, share) in shares(ends.map(|end| end.is_dynamic()))
        .into_iter()
        .enumerate()
        .filter(|&(nth, _)| may_turn[nth])
    {
        let lever = lever(joint, *ends, nth);
        let pulled = lever + share * gap;
        let ease = 2.0 * (lever * ends[nth].inverse_rim).length_squared();
        ends[nth].angle +=
            math::atan2(lever.perp_dot(pulled), lever.dot(pulled)) * (ease / (1.0 + ease));
    }
}
