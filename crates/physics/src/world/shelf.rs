//! Takes things out of a world for a while.

use super::arm::Arm;
use super::joint::Link;
use super::state::{Build, MAX_SHAPES, Rest, Wall};
use super::{Motion, World};
use crate::{Body, Error};
use std::collections::BTreeMap;

/// Things that are out of a world for a while. They come back with their ids, their motion and their joints.
#[derive(Clone, Debug, Default)]
pub struct Shelf {
    things: BTreeMap<u64, Thing>,
    /// Those with an end among the things.
    joints: Vec<Link>,
}

#[derive(Clone, Debug)]
enum Thing {
    Body(Body, Motion, Build, Option<Arm>),
    Wall(Wall),
}

impl Shelf {
    /// Whether it has this thing.
    pub fn holds(&self, id: u64) -> bool {
        self.things.contains_key(&id)
    }

    /// Takes a body or a wall out of `world`, if it is there.
    pub fn take(&mut self, world: &mut World, id: u64) {
        let state = &world.state;
        let body = state.bodies.row_of(id).and_then(|row| {
            let arm = state.arm(id).map(|nth| state.arms[nth].clone());
            Some(Thing::Body(state.bodies.at(row)?, world.motion(id).ok()?, state.builds[row], arm))
        });
        if let Some(thing) = body.or(state.wall(id).map(|nth| Thing::Wall(state.walls[nth]))) {
            self.joints.extend(state.joints.iter().filter(|link| link.ends.contains(&id)));
            self.things.insert(id, thing);
            world.despawn(id).expect("it is there");
        }
    }

    /// Returns a thing to the world that it came from, if it is here.
    pub fn put_back(&mut self, world: &mut World, id: u64) -> Result<(), Error> {
        let state = &mut world.state;
        if self.holds(id) && state.shape_count() >= MAX_SHAPES {
            return Err(Error::Full);
        }
        match self.things.remove(&id) {
            None => return Ok(()),
            Some(Thing::Wall(wall)) => {
                state.walls.insert(state.walls.partition_point(|other| other.id < id), wall);
                world.wall_index = None;
            }
            Some(Thing::Body(body, motion, build, arm)) => {
                if let Some(arm) = arm {
                    state.arms.insert(state.arms.partition_point(|other| other.id < id), arm);
                }
                state.bodies.insert(body)?;
                state.builds.push(build);
                state.velocities.push(motion.velocity);
                state.angles.push(motion.angle);
                state.previous_positions.push(body.position);
                state.previous_angles.push(motion.angle);
                state.spins.push(motion.spin);
                state.loads.push([0.0; 3]);
                state.rests.push(Rest::default());
            }
        }
        world.view.forget();
        world.is_still = false;
        let is_free = |link: &mut Link| !link.ends.iter().any(|end| self.things.contains_key(end));
        for link in self.joints.extract_if(.., is_free) {
            // The other end may have been despawned meanwhile.
            if link.ends.iter().all(|&end| world.shapes(end).next().is_some()) {
                let joints = &mut world.state.joints;
                joints.insert(joints.partition_point(|other| other.id < link.id), link);
                world.wake_all(link.ends);
            }
        }
        Ok(())
    }

    /// Gives up a thing for good, with its joints.
    pub fn discard(&mut self, id: u64) {
        if self.things.remove(&id).is_some() {
            self.joints.retain(|link| !link.ends.contains(&id));
        }
    }
}
