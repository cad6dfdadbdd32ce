//! What to spawn.

use super::dynamics::{Dynamics, Properties};
use super::settings::{MAX_PLACE, MAX_SPEED};
use super::surface::Surface;
use crate::Error;
use clawfin_core::{BadValue, check, check_vector};
use clawfin_spatial::{DEFAULT_LAYER, Shape};

pub(super) const MAX_CAPSULES: usize = 256;

/// A disc, an arm or a wall, to be [spawned](crate::World::spawn).
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Blueprint {
    pub(super) form: Form,
    mass: f32,
    velocity: [f32; 2],
    spin: f32,
    damping: [f32; 2],
    kinematic: bool,
    pub(super) tag: u64,
    surface: Surface,
    meets: Option<u32>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Form {
    Disc([f32; 2], f32),
    Arm(Vec<Shape>),
    Wall(Shape),
}

impl Blueprint {
    /// A solid disc of mass 1.
    pub fn disc(centre: impl Into<[f32; 2]>, radius: f32) -> Self {
        Self::of(Form::Disc(centre.into(), radius), DEFAULT_LAYER)
    }

    /// One rigid body of mass 1, made of up to 256 [capsules](Shape::capsule) where they are given.
    /// Its position is its centre of mass, and its angle starts at 0.
    pub fn arm(capsules: impl IntoIterator<Item = Shape>) -> Self {
        Self::of(Form::Arm(capsules.into_iter().take(MAX_CAPSULES + 1).collect()), DEFAULT_LAYER)
    }

    /// Any shape, which never moves. It is in every layer.
    pub fn wall(shape: Shape) -> Self {
        Self::of(Form::Wall(shape), u32::MAX)
    }

    fn of(form: Form, layers: u32) -> Self {
        let surface = Surface {
            friction: 0.6,
            rolling_resistance: 0.0,
            restitution: 0.0,
            layers,
            meets: 0,
            sensor: false,
        };
        let (velocity, damping) = ([0.0; 2], [0.0; 2]);
        Self {
            form,
            mass: 1.0,
            velocity,
            spin: 0.0,
            damping,
            kinematic: false,
            tag: 0,
            surface,
            meets: None,
        }
    }

    /// The same thing somewhere else.
    pub fn moved(self, by: impl Into<[f32; 2]>) -> Self {
        let by = by.into();
        let form = match self.form {
            Form::Disc([x, y], radius) => Form::Disc([x + by[0], y + by[1]], radius),
            Form::Arm(capsules) => Form::Arm(capsules.iter().map(|one| one.moved(by)).collect()),
            Form::Wall(shape) => Form::Wall(shape.moved(by)),
        };
        Self { form, ..self }
    }

    /// From 1e-6 to 1e9. Bodies in one pile should be within about 1:30 of each other.
    pub fn mass(self, mass: f32) -> Self {
        Self { mass, ..self }
    }

    /// In units a second.
    pub fn velocity(self, velocity: impl Into<[f32; 2]>) -> Self {
        Self { velocity: velocity.into(), ..self }
    }

    /// In radians a second, from +x toward +y.
    pub fn spin(self, spin: f32) -> Self {
        Self { spin, ..self }
    }

    /// Drag on velocity and on spin, each per second. With 1, about a third is left after a second.
    pub fn damping(self, linear: f32, angular: f32) -> Self {
        Self { damping: [linear, angular], ..self }
    }

    /// Moves only at the velocity and spin that the game sets, and pushes the others aside. Walls and
    /// other kinematic bodies do not stop it, and only raise events.
    pub fn kinematic(self) -> Self {
        Self { kinematic: true, ..self }
    }

    /// 0.6 unless set. Two things use the geometric mean of theirs.
    pub fn friction(self, friction: f32) -> Self {
        Self { surface: Surface { friction, ..self.surface }, ..self }
    }

    /// The slope on which a disc just fails to roll, such as 0.05. Two things use the greater.
    pub fn rolling_resistance(self, rolling_resistance: f32) -> Self {
        Self { surface: Surface { rolling_resistance, ..self.surface }, ..self }
    }

    /// The share of its speed that an impact gives back, from 0 to 1. Two things use the greater.
    pub fn restitution(self, restitution: f32) -> Self {
        Self { surface: Surface { restitution, ..self.surface }, ..self }
    }

    /// Puts it in these layers, one a bit. Things meet if they share one.
    pub fn layers(self, layers: u32) -> Self {
        Self { surface: Surface { layers, ..self.surface }, ..self }
    }

    /// Meets the things in these layers, instead of those in its own. They must meet it too.
    pub fn meets(self, layers: u32) -> Self {
        Self { meets: Some(layers), ..self }
    }

    /// Lets everything through, and only reports the [events](crate::Event).
    pub fn sensor(self) -> Self {
        Self { surface: Surface { sensor: true, ..self.surface }, ..self }
    }

    /// A number of yours, which comes back with the body.
    pub fn tag(self, tag: u64) -> Self {
        Self { tag, ..self }
    }

    /// Its shape, if it is a wall.
    pub fn wall_shape(&self) -> Option<Shape> {
        if let Form::Wall(shape) = self.form { Some(shape) } else { None }
    }

    pub(super) fn surface(&self) -> Surface {
        Surface { meets: self.meets.unwrap_or(self.surface.layers), ..self.surface }
    }

    /// How the body starts, given the radius of the disc with its mass and inertia.
    pub(super) fn dynamics(&self, rim: f32) -> Dynamics {
        let properties = Properties {
            inverse_mass: if self.kinematic { 0.0 } else { 1.0 / self.mass },
            rim,
            damping: self.damping,
            surface: self.surface(),
            is_arm: matches!(self.form, Form::Arm(_)),
        };
        Dynamics { velocity: self.velocity, spin: self.spin, properties, ..Dynamics::default() }
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        check("mass", self.mass, 1e-6..=1e9)?;
        check_vector("velocity", self.velocity, MAX_SPEED)?;
        check("spin", self.spin, -MAX_SPEED..=MAX_SPEED)?;
        check("damping", self.damping[0], 0.0..=1e6)?;
        check("damping", self.damping[1], 0.0..=1e6)?;
        self.surface.check()?;
        match &self.form {
            &Form::Disc(centre, radius) => {
                check_vector("centre", centre, MAX_PLACE)?;
                check_radius(radius)?;
            }
            Form::Arm(capsules) => {
                check("capsules.len()", capsules.len(), 1..=MAX_CAPSULES)?;
                for shape in capsules {
                    let &Shape::Capsule { radius, .. } = shape else {
                        return Err(BadValue::new("capsules", shape, "only capsules").into());
                    };
                    check_radius(radius)?;
                    check_shape(shape)?;
                }
            }
            Form::Wall(shape) => {
                check_shape(shape)?;
                if self.velocity != [0.0; 2] || self.spin != 0.0 || self.kinematic {
                    let expected = "still: use a kinematic arm for one that moves";
                    return Err(BadValue::new("wall", format_args!("moving"), expected).into());
                }
            }
        }
        Ok(())
    }
}

pub(super) fn check_radius(radius: f32) -> Result<f32, BadValue> {
    check("radius", radius, 1e-4..=1e6)
}

pub(super) fn check_shape(shape: &Shape) -> Result<(), Error> {
    shape.check()?;
    check_vector("shape.bounds().min", shape.bounds().min, MAX_PLACE)?;
    check_vector("shape.bounds().max", shape.bounds().max, MAX_PLACE)?;
    Ok(())
}
