//! Moves a wall's joints after the wall, with the bodies that hang on them.

use super::shelf::{Shelf, Thing};
use super::simulation::World;
use crate::Error;
use crate::world::geometry::{clamp_vector, rotation};
use crate::world::joint::{JointState, RigidMove};
use crate::world::settings::{MAX_PLACE, MAX_SPEED};
use crate::world::state::{BodyState, State};
use clawfin_core::{check, check_vector, math};
use glam::Vec2;
use std::collections::BTreeSet;

impl World {
    /// Takes a wall's joints along, after you have moved the wall by giving it another shape. The wall's point that was
    /// at `from` is now at `to`, and the wall has turned about it by `turn` radians.
    ///
    /// The dynamic bodies that hang on the wall come along too, as do those that hang on them. They stay if they are
    /// already in place, or if something else holds them, as a second wall holds a bridge.
    pub fn move_anchors(
        &mut self,
        wall: u64,
        from: impl Into<[f32; 2]>,
        to: impl Into<[f32; 2]>,
        turn: f32,
    ) -> Result<(), Error> {
        Shelf::default().move_anchors(self, wall, from, to, turn)
    }
}

impl Shelf {
    /// Does [`World::move_anchors`], also for the joints and the bodies that are here.
    pub fn move_anchors(
        &mut self,
        world: &mut World,
        wall: u64,
        from: impl Into<[f32; 2]>,
        to: impl Into<[f32; 2]>,
        turn: f32,
    ) -> Result<(), Error> {
        let state = &world.state;
        state.walls.place_of(wall).ok_or_else(|| state.id_error(wall, "a wall"))?;
        let turn = math::wrap_angle(check("turn", turn, f32::MIN..=f32::MAX)?);
        let by = RigidMove { from: from.into().into(), to: to.into().into(), turn };
        let graph = JointGraph { state, shelf: self };
        let joints: Vec<JointState> = graph.joints_of(wall).map(|it| it.moved(wall, by)).collect();
        for joint in &joints {
            let anchor = joint.anchors[usize::from(joint.ends[0] != wall)];
            check_vector("anchor", anchor.into(), MAX_PLACE)?;
        }
        let bodies = graph.carried(wall, by);
        for (_, body) in &bodies {
            check_vector("position", body.position.into(), MAX_PLACE)?;
        }

        for joint in joints {
            match world.state.joints.all.place_of(joint.id) {
                Some(place) => {
                    world.state.joints.all[place] = joint;
                    world.state.wake_ends(&joint);
                }
                None => _ = self.joints.insert(joint.id, joint),
            }
        }
        for (id, Node { position, angle, velocity, .. }) in bodies {
            if let Some(Thing::Body(circle, body)) = self.things.get_mut(&id) {
                let (position, dynamics) = (position.into(), &mut body.dynamics);
                (circle.position, body.position, dynamics.previous_position) =
                    (position, position, position);
                (dynamics.angle, dynamics.previous_angle) = (angle, angle);
                dynamics.velocity = velocity.into();
            } else {
                world.set_position(id, position)?;
                world.set_angle(id, angle)?;
                world.set_velocity(id, velocity)?;
            }
        }
        Ok(())
    }
}

/// The things of a world and of its shelf, with the joints between them.
struct JointGraph<'a> {
    state: &'a State,
    shelf: &'a Shelf,
}

/// A body. The default is a wall.
#[derive(Clone, Copy, Default)]
struct Node {
    position: Vec2,
    angle: f32,
    velocity: Vec2,
    radius: f32,
    is_dynamic: bool,
}

impl Node {
    fn of(body: &BodyState) -> Self {
        Self {
            position: body.position.into(),
            angle: body.dynamics.angle,
            velocity: body.dynamics.velocity.into(),
            radius: body.radius,
            is_dynamic: body.dynamics.build.is_dynamic(),
        }
    }

    fn moved(self, by: RigidMove) -> Self {
        let velocity = clamp_vector(rotation(by.turn).rotate(self.velocity), MAX_SPEED);
        let angle = math::wrap_angle(self.angle + by.turn);
        Self { position: by.point(self.position), angle, velocity, ..self }
    }
}

impl JointGraph<'_> {
    fn joints_of(&self, id: u64) -> impl Iterator<Item = &JointState> {
        let shelved = self.shelf.joints.values().filter(move |joint| joint.ends.contains(&id));
        self.state.joints.of(id).chain(shelved)
    }

    /// A joint on the shelf may have lost an end.
    fn node(&self, id: u64) -> Option<Node> {
        Some(match self.shelf.things.get(&id) {
            Some(Thing::Body(_, body)) => Node::of(body),
            Some(Thing::Wall(_)) => Node::default(),
            None => {
                let row = self.state.thing(id)?.row();
                row.map_or_else(Node::default, |row| Node::of(&self.state.body_at(row)))
            }
        })
    }

    fn is_dynamic(&self, id: u64) -> bool {
        self.node(id).is_some_and(|node| node.is_dynamic)
    }

    /// The bodies that a wall takes along, as they then stand.
    ///
    /// The solver mends a torn joint so fast that it flings the body. So each group of joined bodies comes along if
    /// that leaves its mounts far less torn. A group is then moved only once, however many of its walls move.
    fn carried(&self, wall: u64, by: RigidMove) -> Vec<(u64, Node)> {
        let (mut carried, mut seen) = (Vec::new(), BTreeSet::new());
        for first in self.joints_of(wall).flat_map(|joint| joint.ends) {
            let (bodies, mounts) = self.group(first, &mut seen);
            let error = |comes_along: bool| {
                let node = |id: u64| {
                    let node = self.node(id)?;
                    Some(if comes_along && node.is_dynamic { node.moved(by) } else { node })
                };
                let errors = mounts.iter().filter_map(|mount| {
                    let ends = [node(mount.ends[0])?, node(mount.ends[1])?];
                    let size = math::max(ends[0].radius, ends[1].radius);
                    Some(mount.moved(wall, by).error(ends.map(|at| (at.position, at.angle)), size))
                });
                errors.sum::<f32>()
            };
            if error(false) > 2.0 * error(true) {
                carried
                    .extend(bodies.iter().filter_map(|&id| Some((id, self.node(id)?.moved(by)))));
            }
        }
        carried
    }

    /// The dynamic bodies that are joined to `first` and not yet seen, and their mounts: the joints to anything else.
    fn group(&self, first: u64, seen: &mut BTreeSet<u64>) -> (Vec<u64>, Vec<JointState>) {
        let (mut bodies, mut mounts, mut done) = (Vec::new(), Vec::new(), 0);
        bodies.extend((self.is_dynamic(first) && seen.insert(first)).then_some(first));
        while let Some(&body) = bodies.get(done) {
            for joint in self.joints_of(body) {
                let other = joint.ends[usize::from(joint.ends[0] == body)];
                if !self.is_dynamic(other) {
                    mounts.push(*joint);
                } else if seen.insert(other) {
                    bodies.push(other);
                }
            }
            done += 1;
        }
        (bodies, mounts)
    }
}
