//! The calls that add a joint to a world, drive it and read it.

use super::simulation::World;
use crate::Error;
use crate::world::geometry::rotation;
use crate::world::joint::{Drive, Joint, JointKind, JointState, check_direction};
use crate::world::projection::mark_teleport;
use crate::world::state::{State, Thing};
use clawfin_core::{BadValue, math};
use glam::Vec2;

impl State {
    fn joint(&self, id: u64, expected: &'static str) -> Result<JointState, Error> {
        self.joints.all.with_id(id).copied().ok_or_else(|| self.id_error(id, expected))
    }

    /// Where the two anchors of a joint are now, and the angles of its two things.
    pub(super) fn anchors(&self, joint: &JointState) -> [(Vec2, f32); 2] {
        [0, 1].map(|end| {
            let (position, angle) = self.pose(self.thing(joint.ends[end]).unwrap_or_default());
            (position + rotation(angle).rotate(joint.anchors[end]), angle)
        })
    }

    /// The point between two things at which a push turns neither against the other. A weld there holds its angle and
    /// its place without either disturbing the other.
    fn neutral_point(&self, things: [Thing; 2]) -> Vec2 {
        let [first, second] = things.map(|thing| {
            let build = thing.row().map(|row| &self.dynamics.build[row]);
            let inverse_inertia = build.map_or(0.0, |build| {
                f64::from(build.inverse_mass()) / f64::from(build.rim * build.rim)
            });
            // Of two that cannot be pushed, a body's centre is better than a wall's origin.
            inverse_inertia + if build.is_some() { 1e-40 } else { 1e-80 }
        });
        self.pose(things[0]).0.lerp(self.pose(things[1]).0, (second / (first + second)) as f32)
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
        let state = &mut self.state;
        let thing = |id| state.thing(id).ok_or_else(|| state.id_error(id, "a body or a wall"));
        let things = [thing(first)?, thing(second)?];
        let poses = things.map(|thing| state.pose(thing));
        let start = poses[1].1 - poses[0].1;
        let (kind, points) = match joint.kind {
            JointKind::Hinge { drive, .. } => {
                (JointKind::Hinge { start, drive }, joint.anchors.map(Vec2::from))
            }
            JointKind::Weld { .. } => (JointKind::Weld { start }, [state.neutral_point(things); 2]),
            JointKind::Slider { axis, drive, .. } => {
                let axis = rotation(-poses[0].1).rotate(check_direction("axis", axis.into())?);
                (JointKind::Slider { start, axis, drive }, [state.neutral_point(things); 2])
            }
            kind => (kind, joint.anchors.map(Vec2::from)),
        };
        let anchors = [0, 1].map(|end| rotation(-poses[end].1).rotate(points[end] - poses[end].0));
        let id = state.bodies.take_id();
        let joint = JointState {
            id,
            ends: [first, second],
            anchors,
            kind,
            collides: joint.collides,
            jumps: [None; 2],
            impulses: [0.0; 5],
        };
        state.insert_joint(joint);
        state.wake_ends(&joint);
        Ok(id)
    }

    /// Takes a wall's joints along, after you have moved the wall by giving it another shape. The wall's point that was
    /// at `from` is now at `to`, and the wall has turned about it by `turn` radians.
    ///
    /// The joined bodies follow in the next step, as after [`set_position`](Self::set_position).
    pub fn move_anchors(
        &mut self,
        wall: u64,
        from: impl Into<[f32; 2]>,
        to: impl Into<[f32; 2]>,
        turn: f32,
    ) -> Result<(), Error> {
        let path = [from.into(), to.into()].map(Vec2::from);
        let state = &mut self.state;
        state.walls.place_of(wall).ok_or_else(|| state.id_error(wall, "a wall"))?;
        let moved = state.joints.of(wall).map(|joint| joint.moved(wall, path, turn));
        let moved = moved.collect::<Result<Vec<_>, _>>()?;
        mark_teleport(state, wall, turn);
        for joint in moved {
            let stored = state.joints.all.place_of(joint.id).expect("it was just found");
            state.joints.all[stored] =
                JointState { jumps: state.joints.all[stored].jumps, ..joint };
            state.wake_ends(&joint);
        }
        Ok(())
    }

    /// Drives a hinge toward `speed`, in radians a second, with no more than `max_torque`. A slider takes units a second
    /// and a force. With a speed of 0 it is a brake, and with a torque of 0 it is off.
    pub fn set_motor(&mut self, joint: u64, speed: f32, max_torque: f32) -> Result<(), Error> {
        const EXPECTED: &str = "a hinge or a slider";
        let mut kind = self.state.joint(joint, EXPECTED)?.kind;
        let (JointKind::Hinge { drive, .. } | JointKind::Slider { drive, .. }) = &mut kind else {
            return Err(self.state.id_error(joint, EXPECTED));
        };
        *drive = Drive { speed, max_force: max_torque, ..*drive };
        self.set_kind(joint, kind)
    }

    /// Pays a cable out at `speed`, or winds it in if that is negative, with whatever force it takes.
    pub fn set_winch(&mut self, cable: u64, speed: f32) -> Result<(), Error> {
        self.set_kind(cable, JointKind::Cable { length: self.cable_length(cable)?, speed })
    }

    /// Gives a spring another length, frequency and damping, as in [`Joint::spring`].
    pub fn set_spring(
        &mut self,
        spring: u64,
        length: f32,
        hertz: f32,
        damping_ratio: f32,
    ) -> Result<(), Error> {
        match self.state.joint(spring, "a spring")?.kind {
            JointKind::Spring { .. } => {
                self.set_kind(spring, JointKind::Spring { length, hertz, damping_ratio })
            }
            _ => Err(self.state.id_error(spring, "a spring")),
        }
    }

    fn set_kind(&mut self, joint: u64, kind: JointKind) -> Result<(), Error> {
        kind.check()?;
        if let Some(stored) =
            self.state.joints.all.place_of(joint).map(|place| &mut self.state.joints.all[place])
            && std::mem::replace(&mut stored.kind, kind) != kind
        {
            let stored = *stored;
            self.state.wake_ends(&stored);
        }
        Ok(())
    }

    /// How far the second thing has turned against the first since they were joined, within ±π.
    pub fn hinge_angle(&self, hinge: u64) -> Result<f32, Error> {
        let joint = self.state.joint(hinge, "a hinge")?;
        let JointKind::Hinge { start, .. } = joint.kind else {
            return Err(self.state.id_error(hinge, "a hinge"));
        };
        let [first, second] =
            joint.ends.map(|id| self.state.thing(id).map_or(0.0, |thing| self.state.pose(thing).1));
        Ok(math::wrap_angle(second - first - start))
    }

    /// How far the second thing has slid along the axis since they were joined.
    pub fn slider_position(&self, slider: u64) -> Result<f32, Error> {
        let joint = self.state.joint(slider, "a slider")?;
        let JointKind::Slider { axis, .. } = joint.kind else {
            return Err(self.state.id_error(slider, "a slider"));
        };
        let [(from, angle), (to, _)] = self.state.anchors(&joint);
        Ok((to - from).dot(rotation(angle).rotate(axis)))
    }

    /// How much of a cable is paid out, slack included.
    pub fn cable_length(&self, cable: u64) -> Result<f32, Error> {
        match self.state.joint(cable, "a cable")?.kind {
            JointKind::Cable { length, .. } => Ok(length),
            _ => Err(self.state.id_error(cable, "a cable")),
        }
    }
}
