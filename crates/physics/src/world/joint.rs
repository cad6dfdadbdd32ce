//! Hinges and cables.

use super::settings::{MAX_FORCE, MAX_PLACE, MAX_SPEED};
use clawfin_core::hash::{self, pack};
use clawfin_core::{BadValue, check, check_vector};
use glam::Vec2;

/// Angles wrap at ±π, so limits stay short of that.
const WIDEST_LIMIT: f32 = 3.0;

/// A hinge or a cable, to [join](crate::World::spawn_joint) two things with.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Joint {
    pub(super) anchors: [[f32; 2]; 2],
    pub(super) kind: JointKind,
    pub(super) collides: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum JointKind {
    Hinge {
        /// The second thing's angle less the first's, when they were joined.
        start: f32,
        limits: Option<[f32; 2]>,
        speed: f32,
        max_torque: f32,
    },
    Cable {
        length: f32,
        speed: f32,
    },
}

impl Joint {
    /// Pins two things together at a point, about which they turn freely. They no longer
    /// [collide](Self::colliding) with each other.
    pub fn hinge(at: impl Into<[f32; 2]>) -> Self {
        let kind = JointKind::Hinge { start: 0.0, limits: None, speed: 0.0, max_torque: 0.0 };
        Self { anchors: [at.into(); 2], kind, collides: false }
    }

    /// A hinge whose [angle](crate::World::hinge_angle) stays from `lower` to `upper`, both within ±3.
    pub fn limited_hinge(at: impl Into<[f32; 2]>, lower: f32, upper: f32) -> Self {
        let kind = JointKind::Hinge {
            start: 0.0,
            limits: Some([lower, upper]),
            speed: 0.0,
            max_torque: 0.0,
        };
        Self { anchors: [at.into(); 2], kind, collides: false }
    }

    /// Keeps a point of the first thing and a point of the second at most `length` apart. It can go
    /// slack, and nothing collides with it.
    pub fn cable(from: impl Into<[f32; 2]>, to: impl Into<[f32; 2]>, length: f32) -> Self {
        Self {
            anchors: [from.into(), to.into()],
            kind: JointKind::Cable { length, speed: 0.0 },
            collides: true,
        }
    }

    /// Whether the two things still collide with each other: `false` for a hinge, `true` for a cable.
    pub fn colliding(self, collides: bool) -> Self {
        Self { collides, ..self }
    }

    pub(super) fn check(&self) -> Result<(), BadValue> {
        for anchor in self.anchors {
            check_vector("anchor", anchor, MAX_PLACE)?;
        }
        self.kind.check()
    }
}

impl JointKind {
    pub(super) fn check(&self) -> Result<(), BadValue> {
        let (Self::Hinge { speed, .. } | Self::Cable { speed, .. }) = *self;
        check("speed", speed, -MAX_SPEED..=MAX_SPEED)?;
        match *self {
            Self::Hinge { start, limits, max_torque, .. } => {
                let [lower, upper] = limits.unwrap_or_default();
                check("lower", lower, -WIDEST_LIMIT..=WIDEST_LIMIT)?;
                check("upper", upper, lower..=WIDEST_LIMIT)?;
                check("start", start, -7.0..=7.0)?;
                check("max_torque", max_torque, 0.0..=MAX_FORCE).map(drop)
            }
            Self::Cable { length, .. } => check("length", length, 0.0..=MAX_PLACE).map(drop),
        }
    }
}

/// A joint in a world.
#[derive(Clone, Copy, Debug)]
pub(super) struct JointState {
    pub(super) id: u64,
    pub(super) ends: [u64; 2],
    /// From each body's position, at an angle of 0. For a wall, from the origin.
    pub(super) anchors: [Vec2; 2],
    pub(super) kind: JointKind,
    pub(super) collides: bool,
    /// What it last applied in a substep. A hinge: x, y, motor, lower and upper limit. A cable: pull.
    pub(super) impulses: [f32; 5],
}

impl JointState {
    pub(super) fn hash(&self) -> u64 {
        let [x, y, motor, lower, upper] = self.impulses;
        let [first, second] = self.ends;
        let drive = match self.kind {
            JointKind::Hinge { speed, max_torque, .. } => [speed, max_torque],
            JointKind::Cable { length, speed } => [speed, length],
        };
        let floats = [drive, [x, y], [motor, 0.0], [lower, upper]].map(pack);
        hash::of_words([self.id, first, second].into_iter().chain(floats))
    }
}
