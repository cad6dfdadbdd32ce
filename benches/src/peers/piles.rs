//! The pile in Box2D v3 and in rapier2d, each with its default solver settings.

use crate::physics::Engine;
use clawfin_tests::piles::{Pile, RADIUS};

/// Through the boxdd crate, with the four substeps that its manual suggests.
pub struct Box2d(boxdd::World, Vec<boxdd::BodyId>);

impl Box2d {
    /// The pile before its first step.
    pub fn new(pile: &Pile) -> Self {
        Self::build(pile).expect("the pile is valid")
    }

    fn build(pile: &Pile) -> Result<Self, Box<dyn std::error::Error>> {
        use boxdd::{
            BodyBuilder, BodyType, Foundation, Position, ShapeDef, SurfaceMaterial, Vec2,
            WorldBuilder, shapes,
        };
        let foundation = Foundation::initialize_default()?;
        let settings = WorldBuilder::from(foundation.world_def()).gravity(Vec2::new(0.0, -10.0));
        let mut world = foundation.create_world(settings.enable_sleep(false).build()?)?;
        let surface =
            ShapeDef::builder().material(SurfaceMaterial::new().with_friction(0.6)?).build()?;
        let ground = world.create_body(BodyBuilder::from(foundation.body_def()).build()?)?;
        for [from, to] in pile.walls {
            world.body(ground)?.create_segment_between(&surface, from, to)?;
        }
        let mut discs = Vec::new();
        for &[x, y] in &pile.centres {
            let body = BodyBuilder::from(foundation.body_def()).body_type(BodyType::Dynamic);
            let disc = world.create_body(body.position(Position::new(x, y)).build()?)?;
            world.body(disc)?.create_circle(&surface, &shapes::circle([0.0, 0.0], RADIUS)?)?;
            discs.push(disc);
        }
        Ok(Self(world, discs))
    }
}

impl Engine for Box2d {
    fn step(&mut self) {
        let _ = self.0.step(1.0 / 60.0, 4).expect("the step is valid");
    }

    fn centres(&mut self) -> (Vec<f32>, Vec<f32>) {
        let centre =
            |&disc| self.0.body(disc).and_then(|body| body.position()).expect("the disc is there");
        self.1.iter().map(centre).map(|centre| (centre.x, centre.y)).unzip()
    }
}

/// rapier2d.
pub struct Rapier(rapier2d::prelude::PhysicsWorld);

impl Rapier {
    /// The pile before its first step.
    pub fn new(pile: &Pile) -> Self {
        use rapier2d::prelude::{ColliderBuilder, PhysicsWorld, RigidBodyBuilder, Vector};
        let mut world = PhysicsWorld::new();
        world.gravity = Vector::new(0.0, -10.0);
        for [from, to] in pile.walls {
            world.insert_collider(
                ColliderBuilder::segment(from.into(), to.into()).friction(0.6),
                None,
            );
        }
        for &centre in &pile.centres {
            let body = RigidBodyBuilder::dynamic().translation(centre.into()).can_sleep(false);
            world.insert(body, ColliderBuilder::ball(RADIUS).friction(0.6));
        }
        Self(world)
    }
}

impl Engine for Rapier {
    fn step(&mut self) {
        self.0.step();
    }

    fn centres(&mut self) -> (Vec<f32>, Vec<f32>) {
        self.0.bodies.iter().map(|(_, body)| (body.translation().x, body.translation().y)).unzip()
    }
}
