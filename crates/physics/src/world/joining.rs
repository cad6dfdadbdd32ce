//! The calls that add a joint to a world, drive it and read it.

use super::joint::{Joint, JointKind, JointState};
use super::settings::{MAX_FORCE, MAX_SPEED};
use super::simulation::World;
use super::state::State;
use super::vector::rotation;
use crate::Error;
use clawfin_core::{BadValue, check, math};
use glam::Vec2;

impl State {
    /// The position and angle of a body or a wall.
    fn pose(&self, id: u64) -> Result<(Vec2, f32), Error> {
        match self.bodies.row_of(id) {
            Some(row) => Ok((self.position(row), self.dynamics.angle[row])),
            None if self.wall(id).is_some() => Ok((Vec2::ZERO, 0.0)),
            None => Err(self.id_error(id, "a body or a wall")),
        }
    }

    fn kind(&self, joint: u64) -> Option<JointKind> {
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
            rotation(-poses[end].1).rotate(Vec2::from(joint.anchors[end]) - poses[end].0)
        });
        let mut kind = joint.kind;
        if let JointKind::Hinge { start, .. } = &mut kind {
            *start = poses[1].1 - poses[0].1;
        }
        let id = self.state.bodies.take_id();
        let ends = [first, second];
        self.state.joints.push(JointState {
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
        let Some(JointKind::Hinge { start, limits, .. }) = self.state.kind(hinge) else {
            return Err(self.state.id_error(hinge, "a hinge"));
        };
        self.set_kind(hinge, JointKind::Hinge { start, limits, speed, max_torque });
        Ok(())
    }

    /// Pays a cable out at `speed`, or winds it in if that is negative, with whatever force it takes.
    pub fn set_winch(&mut self, cable: u64, speed: f32) -> Result<(), Error> {
        check("speed", speed, -MAX_SPEED..=MAX_SPEED)?;
        self.set_kind(cable, JointKind::Cable { length: self.cable_length(cable)?, speed });
        Ok(())
    }

    fn set_kind(&mut self, joint: u64, kind: JointKind) {
        if let Some(stored) = self.state.joint(joint).map(|nth| &mut self.state.joints[nth])
            && std::mem::replace(&mut stored.kind, kind) != kind
        {
            let ends = stored.ends;
            self.wake_all(ends);
        }
    }

    /// How far the second thing has turned against the first since they were joined, within ±π.
    pub fn hinge_angle(&self, hinge: u64) -> Result<f32, Error> {
        let stored = self.state.joint(hinge).map(|nth| self.state.joints[nth]);
        let Some(JointState { ends, kind: JointKind::Hinge { start, .. }, .. }) = stored else {
            return Err(self.state.id_error(hinge, "a hinge"));
        };
        Ok(math::wrap_angle(self.state.pose(ends[1])?.1 - self.state.pose(ends[0])?.1 - start))
    }

    /// How much of a cable is paid out, slack included.
    pub fn cable_length(&self, cable: u64) -> Result<f32, Error> {
        match self.state.kind(cable) {
            Some(JointKind::Cable { length, .. }) => Ok(length),
            _ => Err(self.state.id_error(cable, "a cable")),
        }
    }
}
