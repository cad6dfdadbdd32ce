//! The kinds of joint.

use super::geometry::rotation;
use super::settings::{MAX_FORCE, MAX_PLACE, MAX_SPEED};
use clawfin_core::hash::{self, pack};
use clawfin_core::{BadValue, check, check_vector, math};
use glam::Vec2;

/// Angles wrap at ±π, so a hinge's limits stay short of that.
const WIDEST_LIMIT: f32 = 3.0;

/// A hinge, a slider, a weld, a cable or a spring, to [join](crate::World::spawn_joint) two things with. Its points and
/// directions are given in the world, as the two now stand.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Joint {
    pub(crate) anchors: [[f32; 2]; 2],
    pub(crate) kind: JointKind,
    pub(crate) collides: bool,
}

/// `start` is the second thing's angle less the first's, when they were joined.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum JointKind {
    Hinge {
        start: f32,
        drive: Drive,
    },
    /// Its axis turns with the first thing.
    Slider {
        start: f32,
        axis: Vec2,
        drive: Drive,
    },
    Weld {
        start: f32,
    },
    Cable {
        length: f32,
        speed: f32,
    },
    Spring {
        length: f32,
        hertz: f32,
        damping_ratio: f32,
    },
}

/// The limits and the motor of a joint's free direction.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Drive {
    pub(crate) limits: Option<[f32; 2]>,
    pub(crate) speed: f32,
    /// For a hinge, a torque.
    pub(crate) max_force: f32,
}

/// How tightly a joint holds a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Attachment {
    Spring,
    Cable,
    Rigid,
}

impl Joint {
    /// Pins two things together at a point, about which they turn freely.
    pub fn hinge(at: impl Into<[f32; 2]>) -> Self {
        Self::rigid(at.into(), JointKind::Hinge { start: 0.0, drive: Drive::default() })
    }

    /// A hinge whose [angle](crate::World::hinge_angle) stays from `lower` to `upper`, both within ±3.
    pub fn limited_hinge(at: impl Into<[f32; 2]>, lower: f32, upper: f32) -> Self {
        let drive = Drive { limits: Some([lower, upper]), ..Drive::default() };
        Self::rigid(at.into(), JointKind::Hinge { start: 0.0, drive })
    }

    /// Lets the second thing only slide along `axis`, which turns with the first, as a piston or a lift does.
    pub fn slider(axis: impl Into<[f32; 2]>) -> Self {
        let axis = axis.into().into();
        Self::rigid([0.0; 2], JointKind::Slider { start: 0.0, axis, drive: Drive::default() })
    }

    /// A slider whose [position](crate::World::slider_position) stays from `lower` to `upper`.
    pub fn limited_slider(axis: impl Into<[f32; 2]>, lower: f32, upper: f32) -> Self {
        let drive = Drive { limits: Some([lower, upper]), ..Drive::default() };
        Self::rigid([0.0; 2], JointKind::Slider { start: 0.0, axis: axis.into().into(), drive })
    }

    /// Holds two things as they stand, until it is despawned. For parts that never come apart, a
    /// [compound](crate::Blueprint::compound) is stiffer and cheaper.
    pub fn weld() -> Self {
        Self::rigid([0.0; 2], JointKind::Weld { start: 0.0 })
    }

    /// Keeps a point of the first thing and a point of the second at most `length` apart. It can go
    /// slack, and nothing collides with it.
    pub fn cable(from: impl Into<[f32; 2]>, to: impl Into<[f32; 2]>, length: f32) -> Self {
        let kind = JointKind::Cable { length, speed: 0.0 };
        Self { anchors: [from.into(), to.into()], kind, collides: true }
    }

    /// Pulls or pushes a point of the first thing and a point of the second toward `length` apart. Whatever their
    /// masses, it swings `hertz` times a second. With a `damping_ratio` of 0 it swings longest, and with 1 it just fails to.
    ///
    /// A spring of several hertz loses some energy even with no damping, by an amount that depends on the length of a
    /// substep.
    pub fn spring(
        from: impl Into<[f32; 2]>,
        to: impl Into<[f32; 2]>,
        length: f32,
        hertz: f32,
        damping_ratio: f32,
    ) -> Self {
        let kind = JointKind::Spring { length, hertz, damping_ratio };
        Self { anchors: [from.into(), to.into()], kind, collides: true }
    }

    /// Whether the two things still collide with each other. They do on a cable or a spring, and not on the others.
    pub fn colliding(self, collides: bool) -> Self {
        Self { collides, ..self }
    }

    fn rigid(at: [f32; 2], kind: JointKind) -> Self {
        Self { anchors: [at; 2], kind, collides: false }
    }

    pub(crate) fn check(&self) -> Result<(), BadValue> {
        for anchor in self.anchors {
            check_vector("anchor", anchor, MAX_PLACE)?;
        }
        self.kind.check()
    }
}

impl JointKind {
    pub(crate) fn check(&self) -> Result<(), BadValue> {
        if let Self::Hinge { start, .. } | Self::Slider { start, .. } | Self::Weld { start } = *self
        {
            check("start", start, -7.0..=7.0)?;
        }
        match *self {
            Self::Hinge { drive, .. } => drive.check(WIDEST_LIMIT, "max_torque"),
            Self::Slider { axis, drive, .. } => {
                check_direction("axis", axis.into())?;
                drive.check(MAX_PLACE, "max_force")
            }
            Self::Weld { .. } => Ok(()),
            Self::Cable { length, speed } => {
                check("speed", speed, -MAX_SPEED..=MAX_SPEED)?;
                check("length", length, 0.0..=MAX_PLACE).map(drop)
            }
            Self::Spring { length, hertz, damping_ratio } => {
                check("length", length, 0.0..=MAX_PLACE)?;
                check("hertz", hertz, 1e-3..=1e4)?;
                check("damping_ratio", damping_ratio, 0.0..=1e3).map(drop)
            }
        }
    }

    pub(crate) fn attachment(&self) -> Attachment {
        match self {
            Self::Spring { .. } => Attachment::Spring,
            Self::Cable { .. } => Attachment::Cable,
            _ => Attachment::Rigid,
        }
    }
}

impl Drive {
    /// The nearest position within the limits.
    pub(crate) fn clamp(&self, position: f32) -> f32 {
        self.limits.map_or(position, |[lower, upper]| math::clamp(position, lower, upper))
    }

    fn check(&self, widest: f32, force: &str) -> Result<(), BadValue> {
        let [lower, upper] = self.limits.unwrap_or_default();
        check("lower", lower, -widest..=widest)?;
        check("upper", upper, lower..=widest)?;
        check("speed", self.speed, -MAX_SPEED..=MAX_SPEED)?;
        check(force, self.max_force, 0.0..=MAX_FORCE).map(drop)
    }
}

/// The unit vector along `direction`, which may have any length but none.
pub(crate) fn check_direction(name: &str, direction: [f32; 2]) -> Result<Vec2, BadValue> {
    let vector = Vec2::from(check_vector(name, direction, MAX_PLACE)?).as_dvec2();
    match vector.length() {
        0.0 => Err(BadValue::new(name, direction, "a direction: not zero")),
        length => Ok((vector / length).as_vec2()),
    }
}

/// A joint in a world.
#[derive(Clone, Copy, Debug)]
pub(crate) struct JointState {
    pub(crate) id: u64,
    pub(crate) ends: [u64; 2],
    /// From each body's position, at an angle of 0. For a wall, from the origin.
    pub(crate) anchors: [Vec2; 2],
    pub(crate) kind: JointKind,
    pub(crate) collides: bool,
    /// Of each end that was teleported since the last step.
    pub(crate) jumps: [Option<Jump>; 2],
    /// What it last applied in a substep. A hinge: x, y, motor, lower and upper limit. A slider: across, turn, and the
    /// same three. A weld: x, y and turn. A cable or a spring: pull.
    pub(crate) impulses: [f32; 5],
}

/// How one end of a joint was teleported: its anchor was at `from`, and it has turned by `turn`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Jump {
    pub(crate) from: Vec2,
    pub(crate) turn: f32,
}

impl JointState {
    /// This joint once `wall` has moved from one point to another, and turned about that point.
    pub(crate) fn moved(
        mut self,
        wall: u64,
        [from, to]: [Vec2; 2],
        turn: f32,
    ) -> Result<Self, BadValue> {
        let turn = math::wrap_angle(check("turn", turn, f32::MIN..=f32::MAX)?);
        let is_first = self.ends[0] == wall;
        let anchor = &mut self.anchors[usize::from(!is_first)];
        let moved = to + rotation(turn).rotate(*anchor - from);
        *anchor = check_vector("anchor", moved.into(), MAX_PLACE)?.into();
        // A wall's own angle is always 0, so the joint takes up the turn.
        if let JointKind::Hinge { start, .. }
        | JointKind::Slider { start, .. }
        | JointKind::Weld { start } = &mut self.kind
        {
            *start = math::wrap_angle(*start + if is_first { turn } else { -turn });
        }
        if let JointKind::Slider { axis, .. } = &mut self.kind
            && is_first
        {
            *axis = rotation(turn).rotate(*axis).normalize();
        }
        Ok(self)
    }

    pub(crate) fn hash(&self) -> u64 {
        let [x, y, motor, lower, upper] = self.impulses;
        let [first, second] = self.ends;
        let drive = match self.kind {
            JointKind::Hinge { drive, .. } | JointKind::Slider { drive, .. } => {
                [drive.speed, drive.max_force]
            }
            JointKind::Cable { length, speed } => [speed, length],
            JointKind::Weld { .. } | JointKind::Spring { .. } => [0.0; 2],
        };
        let floats = [drive, [x, y], [motor, 0.0], [lower, upper]].map(pack);
        let jumps = self.jumps.into_iter().zip([0.0, 1.0]).filter_map(|(jump, end)| {
            jump.map(|Jump { from, turn }| [from.into(), [turn, end]].map(pack))
        });
        hash::of_words([self.id, first, second].into_iter().chain(floats).chain(jumps.flatten()))
    }
}
