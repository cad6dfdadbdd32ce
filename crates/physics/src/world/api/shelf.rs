//! Takes things out of a world for a while.

use super::simulation::World;
use crate::world::joint::JointState;
use crate::world::projection::jumps_on_return;
use crate::world::state::{BodyState, Dynamics, Sleep, State, WallState};
use crate::{Body, Error};
use clawfin_core::BadValue;
use glam::Vec2;
use std::collections::BTreeMap;

/// Things that are out of a world for a while. They come back with their ids, their motion and their joints.
#[derive(Clone, Debug, Default)]
pub struct Shelf {
    things: BTreeMap<u64, Thing>,
    /// Those with an end among the things.
    joints: BTreeMap<u64, JointState>,
}

#[derive(Clone, Debug)]
enum Thing {
    Body(Body, BodyState),
    Wall(WallState),
}

impl Shelf {
    /// Whether it has this thing.
    pub fn holds(&self, id: u64) -> bool {
        self.things.contains_key(&id)
    }

    /// Takes a body or a wall out of `world`, if it is there.
    pub fn take(&mut self, world: &mut World, id: u64) {
        let Some(thing) = Thing::copy(&world.state, id) else { return };
        self.joints.extend(world.state.joints.of(id).map(|&joint| (joint.id, joint)));
        self.things.insert(id, thing);
        world.despawn(id).expect("it is there");
    }

    /// Returns a thing to the world that it came from, if it is here. It stays here if the world is full, or has
    /// been [restored](World::restore) and now uses the thing's id or that of one of its joints.
    pub fn put_back(&mut self, world: &mut World, id: u64) -> Result<(), Error> {
        let Some(thing) = self.things.get(&id) else { return Ok(()) };
        let state = &mut world.state;
        let (Thing::Body(_, BodyState { parts, .. }) | Thing::Wall(WallState { parts, .. })) =
            thing;
        state.check_room(parts.as_ref())?;
        let joints = self.joints_that_return(state, id);
        let ids = joints.iter().map(|joint| joint.id).chain([id]);
        if let Some(used) = ids.clone().find(|&id| state.has(id)) {
            return Err(BadValue::new("id", used, "one that nothing in the world has").into());
        }
        // A world that was restored to an earlier time must not hand these ids out again.
        let next_id = ids.fold(state.bodies.next_id(), |next, id| next.max(id + 1));
        if next_id > state.bodies.next_id() {
            state.bodies.skip_to(next_id)?;
        }
        match thing.clone() {
            Thing::Wall(wall) => world.add_wall(wall),
            Thing::Body(circle, body) => {
                state.insert_body(circle, body)?;
                world.view.stale().note([id]);
            }
        }

        self.things.remove(&id);
        self.joints.retain(|_, joint| joint.ends.iter().any(|end| self.things.contains_key(end)));
        for mut joint in joints {
            joint.jumps = jumps_on_return(&world.state, &joint, id);
            world.state.insert_joint(joint);
            world.state.wake_ends(&joint);
        }
        Ok(())
    }

    /// A thing's joints whose other end is in the world, and so neither on the shelf nor despawned meanwhile.
    fn joints_that_return(&self, state: &State, id: u64) -> Vec<JointState> {
        let is_in_world = |end| !self.holds(end) && state.thing(end).is_some();
        let returns =
            |joint: &JointState| joint.ends.iter().all(|&end| end == id || is_in_world(end));
        self.joints.values().copied().filter(returns).collect()
    }

    /// Does [`World::move_anchors`], also for the wall's joints that are here because their other end is.
    pub fn move_anchors(
        &mut self,
        world: &mut World,
        wall: u64,
        from: impl Into<[f32; 2]>,
        to: impl Into<[f32; 2]>,
        turn: f32,
    ) -> Result<(), Error> {
        let path = [from.into(), to.into()].map(Vec2::from);
        let joints = self.joints.values().filter(|joint| joint.ends.contains(&wall));
        let moved = joints.map(|joint| Ok((joint.id, joint.moved(wall, path, turn)?)));
        let moved = moved.collect::<Result<Vec<_>, BadValue>>()?;
        world.move_anchors(wall, path[0], path[1], turn)?;
        self.joints.extend(moved);
        Ok(())
    }

    /// Gives up a thing for good, with its joints.
    pub fn discard(&mut self, id: u64) {
        if self.things.remove(&id).is_some() {
            self.joints.retain(|_, joint| !joint.ends.contains(&id));
        }
    }
}

impl Thing {
    /// A body will come back awake, and with no force on it.
    fn copy(state: &State, id: u64) -> Option<Self> {
        let Some(row) = state.bodies.row_of(id) else {
            return state.walls.with_id(id).cloned().map(Self::Wall);
        };
        let body = state.body_at(row);
        let dynamics = Dynamics { load: [0.0; 3], sleep: Sleep::default(), ..body.dynamics };
        Some(Self::Body(state.bodies.at(row)?, BodyState { dynamics, ..body }))
    }
}
