//! A level in rapier2d, with its default settings, which have four substeps.

use crate::physics::Engine;
use clawfin::spatial::Shape;
use clawfin_tests::levels::{Hinge, Level, Pose};
use rapier2d::prelude::{
    ColliderBuilder, ColliderHandle, InteractionGroups, PhysicsWorld, RevoluteJointBuilder,
    RigidBodyBuilder, RigidBodyHandle, Vector,
};

/// rapier2d.
pub struct Rapier {
    world: PhysicsWorld,
    things: Vec<RigidBodyHandle>,
    walls: Vec<ColliderHandle>,
}

impl Rapier {
    /// The level before its first step.
    pub fn new(level: &Level) -> Self {
        let mut world = PhysicsWorld::new();
        world.gravity = Vector::new(0.0, -level.gravity);
        let walls = level.walls.iter().map(|wall| world.insert_collider(collider(wall), None));
        let walls = walls.collect();
        let mut things = Vec::new();
        for thing in &level.things {
            let body = if thing.is_static {
                RigidBodyBuilder::fixed()
            } else {
                RigidBodyBuilder::dynamic()
            };
            let body = body.translation(thing.position.into()).linvel(thing.velocity.into());
            let body = world.insert_body(body.can_sleep(level.sleep).sleeping(thing.is_asleep));
            let groups =
                if thing.is_solid { InteractionGroups::all() } else { InteractionGroups::none() };
            for part in &thing.parts {
                let part = collider(part).density(thing.density).collision_groups(groups);
                world.insert_collider(part, Some(body));
            }
            things.push(body);
        }
        for &Hinge { ends, at, motor } in &level.hinges {
            let [first, second] =
                ends.map(|nth| Vector::from(at) - Vector::from(level.things[nth].position));
            let mut hinge = RevoluteJointBuilder::new().local_anchor1(first).local_anchor2(second);
            if let Some([speed, torque]) = motor {
                // Its motors are dampers, so this one is made stiff.
                hinge = hinge.motor_velocity(speed, 1e5).motor_max_force(torque);
            }
            world.insert_impulse_joint(
                things[ends[0]],
                things[ends[1]],
                hinge.contacts_enabled(false),
            );
        }
        Self { world, things, walls }
    }
}

fn collider(shape: &Shape) -> ColliderBuilder {
    let [width, height] = shape.bounds().size();
    let collider = match *shape {
        Shape::Segment { from, to } => ColliderBuilder::segment(from.into(), to.into()),
        Shape::Circle { centre, radius } => {
            ColliderBuilder::ball(radius).translation(centre.into())
        }
        _ => ColliderBuilder::cuboid(width / 2.0, height / 2.0).translation(shape.centre().into()),
    };
    collider.friction(0.6)
}

impl Engine for Rapier {
    fn step(&mut self) {
        self.world.step();
    }

    fn poses(&mut self) -> Vec<Pose> {
        let bodies = self.things.iter().map(|&thing| &self.world.bodies[thing]);
        let pose = |body: &rapier2d::prelude::RigidBody| {
            [body.translation().x, body.translation().y, body.rotation().angle()]
        };
        bodies.map(pose).collect()
    }

    fn remove_walls(&mut self) {
        self.walls.drain(..).for_each(|wall| _ = self.world.remove_collider(wall));
    }
}
