//! Hinges and cables.

use super::World;
use super::settings::{MAX_FORCE, MAX_PLACE, MAX_SPEED};
use super::state::State;
use crate::Error;
use clawfin_core::hash::{self, pack};
use clawfin_core::{BadValue, check, check_vector, math};
use glam::Vec2;

/// Angles wrap at ±π, so limits stay short of that.
const WIDEST_LIMIT: f32 = 3.0;

/// A hinge or a cable, to [join](World::spawn_joint) two things with.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Joint {
    anchors: [[f32; 2]; 2],
    kind: Kind,
    collides: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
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
        let kind = Kind::Hinge { start: 0.0, limits: None, speed: 0.0, max_torque: 0.0 };
        Self { anchors: [at.into(); 2], kind, collides: false }
    }

    /// A hinge whose [angle](World::hinge_angle) stays from `lower` to `upper`, both within ±3.
    pub fn limited_hinge(at: impl Into<[f32; 2]>, lower: f32, upper: f32) -> Self {
        let kind =
            Kind::Hinge { start: 0.0, limits: Some([lower, upper]), speed: 0.0, max_torque: 0.0 };
        Self { anchors: [at.into(); 2], kind, collides: false }
    }

    /// Keeps a point of the first thing and a point of the second at most `length` apart. It can go
    /// slack, and nothing collides with it.
    pub fn cable(from: impl Into<[f32; 2]>, to: impl Into<[f32; 2]>, length: f32) -> Self {
        Self {
            anchors: [from.into(), to.into()],
            kind: Kind::Cable { length, speed: 0.0 },
            collides: true,
        }
    }

    /// Whether the two things still collide with each other: `false` for a hinge, `true` for a cable.
    pub fn colliding(self, collides: bool) -> Self {
        Self { collides, ..self }
    }

    fn check(&self) -> Result<(), BadValue> {
        for anchor in self.anchors {
            check_vector("anchor", anchor, MAX_PLACE)?;
        }
        self.kind.check()
    }
}

impl Kind {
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
pub(super) struct Link {
    pub(super) id: u64,
    pub(super) ends: [u64; 2],
    /// From each body's position, at an angle of 0. For a wall, from the origin.
    pub(super) anchors: [Vec2; 2],
    pub(super) kind: Kind,
    pub(super) collides: bool,
    /// What it last applied in a substep. A hinge: x, y, motor, lower and upper limit. A cable: pull.
    pub(super) impulses: [f32; 5],
}

impl Link {
    pub(super) fn hash(&self) -> u64 {
        let ([x, y, motor, lower, upper], [first, second]) = (self.impulses, self.ends);
        let drive = match self.kind {
            Kind::Hinge { speed, max_torque, .. } => [speed, max_torque],
            Kind::Cable { length, speed } => [speed, length],
        };
        let floats = [drive, [x, y], [motor, 0.0], [lower, upper]].map(pack);
        hash::of_words([self.id, first, second].into_iter().chain(floats))
    }
}

impl State {
    /// The position and angle of a body or a wall.
    fn pose(&self, id: u64) -> Result<(Vec2, f32), Error> {
        match self.bodies.row_of(id) {
            Some(row) => Ok((self.position(row), self.angles[row])),
            None if self.wall(id).is_some() => Ok((Vec2::ZERO, 0.0)),
            None => Err(self.not(id, "a body or a wall")),
        }
    }

    fn kind(&self, joint: u64) -> Option<Kind> {
        self.joint(joint).map(|nth| self.joints[nth].kind)
    }
}

impl World {
    /// Joins two bodies, or a body and a wall, as they now stand, and returns the joint's id.
    /// Despawning either removes the joint too.
    pub fn spawn_joint(&mut self, first: u64, second: u64, joint: Joint) -> Result<u64, Error> {
        joint.check()?;
        if first == second {
            return Err(BadValue::new("second", second, "another id than `first`").into());
        }
        let poses = [self.state.pose(first)?, self.state.pose(second)?];
        let anchors = [0, 1].map(|end| {
            Vec2::from(math::unit_vector(-poses[end].1))
                .rotate(Vec2::from(joint.anchors[end]) - poses[end].0)
        });
        let mut kind = joint.kind;
        if let Kind::Hinge { start, .. } = &mut kind {
            *start = poses[1].1 - poses[0].1;
        }
        let (id, ends) = (self.state.bodies.take_id(), [first, second]);
        self.state.joints.push(Link {
            id,
            ends,
            anchors,
            kind,
            collides: joint.collides,
            impulses: [0.0; 5],
        });
        self.wake_all(ends);
        Ok(id)
    }

    /// Drives a hinge toward `speed`, in radians a second, with no more than `max_torque`. With a
    /// speed of 0 it is a brake, and with a torque of 0 it is off.
    pub fn set_motor(&mut self, hinge: u64, speed: f32, max_torque: f32) -> Result<(), Error> {
        check("speed", speed, -MAX_SPEED..=MAX_SPEED)?;
        check("max_torque", max_torque, 0.0..=MAX_FORCE)?;
        let Some(Kind::Hinge { start, limits, .. }) = self.state.kind(hinge) else {
            return Err(self.state.not(hinge, "a hinge"));
        };
        self.set_kind(hinge, Kind::Hinge { start, limits, speed, max_torque });
        Ok(())
    }

    /// Pays a cable out at `speed`, or winds it in if that is negative, with whatever force it takes.
    pub fn set_winch(&mut self, cable: u64, speed: f32) -> Result<(), Error> {
        check("speed", speed, -MAX_SPEED..=MAX_SPEED)?;
        self.set_kind(cable, Kind::Cable { length: self.cable_length(cable)?, speed });
        Ok(())
    }

    fn set_kind(&mut self, joint: u64, kind: Kind) {
        if let Some(link) = self.state.joint(joint).map(|nth| &mut self.state.joints[nth])
            && std::mem::replace(&mut link.kind, kind) != kind
        {
            let ends = link.ends;
            self.wake_all(ends);
        }
    }

    /// How far the second thing has turned against the first since they were joined, within ±π.
    pub fn hinge_angle(&self, hinge: u64) -> Result<f32, Error> {
        let link = self.state.joint(hinge).map(|nth| self.state.joints[nth]);
        let Some(Link { ends, kind: Kind::Hinge { start, .. }, .. }) = link else {
            return Err(self.state.not(hinge, "a hinge"));
        };
        Ok(math::wrap_angle(self.state.pose(ends[1])?.1 - self.state.pose(ends[0])?.1 - start))
    }

    /// How much of a cable is paid out, slack included.
    pub fn cable_length(&self, cable: u64) -> Result<f32, Error> {
        match self.state.kind(cable) {
            Some(Kind::Cable { length, .. }) => Ok(length),
            _ => Err(self.state.not(cable, "a cable")),
        }
    }
}
