//! A level in Box2D v3, through the boxdd crate, with its default settings and four substeps.

use crate::physics::Engine;
use boxdd::{
    Body, BodyBuilder, BodyId, BodyType, Filter, Foundation, Position, ShapeDef, SurfaceMaterial,
    Transform, Vec2, World, WorldBuilder, shapes,
};
use clawfin::spatial::Shape;
use clawfin_tests::levels::{Hinge, Level, Pose};
use std::error::Error;

/// Box2D.
pub struct Box2d {
    world: World,
    things: Vec<BodyId>,
    walls: Vec<BodyId>,
}

impl Box2d {
    /// The level before its first step.
    pub fn new(level: &Level) -> Self {
        Self::build(level).expect("the level is valid")
    }

    fn build(level: &Level) -> Result<Self, Box<dyn Error>> {
        let foundation = Foundation::initialize_default()?;
        let settings = WorldBuilder::from(foundation.world_def());
        let settings = settings.gravity(Vec2::new(0.0, -level.gravity)).enable_sleep(level.sleep);
        let mut world = foundation.create_world(settings.build()?)?;
        let surface = ShapeDef::builder().material(SurfaceMaterial::new().with_friction(0.6)?);
        let mut walls = Vec::new();
        for wall in &level.walls {
            let id = world.create_body(BodyBuilder::from(foundation.body_def()).build()?)?;
            attach(world.body(id)?, &surface.clone().build()?, wall)?;
            walls.push(id);
        }
        let mut things = Vec::new();
        for thing in &level.things {
            let [x, y] = thing.position;
            let body = BodyBuilder::from(foundation.body_def())
                .body_type(if thing.is_static { BodyType::Static } else { BodyType::Dynamic })
                .position(Position::new(x, y))
                .linear_velocity(thing.velocity)
                .awake(!thing.is_asleep);
            let id = world.create_body(body.build()?)?;
            let filter = Filter { mask_bits: thing.is_solid.into(), ..Filter::default() };
            let surface = surface.clone().density(thing.density).filter(filter).build()?;
            for part in &thing.parts {
                attach(world.body(id)?, &surface, part)?;
            }
            things.push(id);
        }
        for &Hinge { ends: [first, second], at: [x, y], motor } in &level.hinges {
            let hinge = world.revolute(things[first], things[second]);
            let hinge = hinge.anchor_world(Position::new(x, y));
            match motor {
                Some([speed, torque]) => hinge.motor(torque, speed).build()?,
                None => hinge.build()?,
            };
        }
        Ok(Self { world, things, walls })
    }
}

fn attach(mut body: Body<'_>, surface: &ShapeDef, shape: &Shape) -> Result<(), Box<dyn Error>> {
    match *shape {
        Shape::Circle { centre, radius } => {
            body.create_circle(surface, &shapes::circle(centre, radius)?)?
        }
        Shape::Segment { from, to } => body.create_segment_between(surface, from, to)?,
        _ => {
            let [width, height] = shape.bounds().size();
            let place = Transform::from_pos_angle(shape.centre(), 0.0)?;
            let polygon = shapes::offset_box_polygon(width / 2.0, height / 2.0, place)?;
            body.create_polygon(surface, &polygon)?
        }
    };
    Ok(())
}

impl Engine for Box2d {
    fn step(&mut self) {
        let _ = self.world.step(1.0 / 60.0, 4).expect("the step is valid");
    }

    fn poses(&mut self) -> Vec<Pose> {
        let pose = |&id| -> Result<Pose, boxdd::Error> {
            let body = self.world.body(id)?;
            let position = body.position()?;
            Ok([position.x, position.y, body.rotation()?.angle()])
        };
        self.things.iter().map(pose).collect::<Result<_, _>>().expect("the bodies are there")
    }

    fn remove_walls(&mut self) {
        for wall in self.walls.drain(..) {
            self.world.body(wall).and_then(Body::destroy).expect("the wall is there");
        }
    }
}
