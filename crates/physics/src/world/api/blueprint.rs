//! What to spawn.

use crate::Error;
use crate::world::geometry::{
    Hull, MassData, Part, THICKNESS, check_radius, check_shape, rotation,
};
use crate::world::joint::check_direction;
use crate::world::settings::{MAX_PARTS, MAX_PLACE, MAX_SPEED};
use crate::world::state::{BodyState, BodyType, Build, Dynamics, Material, Surface, WallState};
use clawfin_core::{BadValue, check, check_vector, math};
use clawfin_spatial::{DEFAULT_LAYER, Flaw, Rect, Shape};
use glam::Vec2;
use std::f32::consts::PI;

/// A body or a wall, to be [spawned](crate::World::spawn). Its shape is given where it stands in the world. Anything
/// impossible in it is refused then.
///
/// ```
/// use clawfin_physics::{Blueprint, Part, Settings, World};
/// use clawfin_spatial::Shape;
///
/// let mut world = World::new(Settings::default())?;
/// world.spawn(Blueprint::wall(Shape::rect([-20.0, 0.0], [20.0, 1.0])))?;
/// world.spawn(Blueprint::polygon(&[[5.0, 0.0], [12.0, 0.0], [12.0, -3.0]]).into_wall())?; // a ramp
///
/// let crate_at = |y| Blueprint::rect([-0.45; 2], [0.45; 2]).rounded(0.05).moved([0.0, y]);
/// let bottom = world.spawn(crate_at(-0.5))?;
/// world.spawn(crate_at(-1.5).density(0.5))?;
/// let hammer = [Part::from(Shape::rect([-0.4, -0.2], [0.4, 0.2])), Shape::capsule([0.0; 2], [0.0, 1.2], 0.1).into()];
/// world.spawn(Blueprint::compound(hammer).moved([-5.0, -3.0]).angle(0.7))?;
///
/// (0..120).for_each(|_| world.step());
/// assert!(world.motion(bottom)?.asleep);
/// assert_eq!(world.contacts(bottom)?.len(), 4); // two corners below, and two above
/// # Ok::<(), clawfin_physics::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Blueprint {
    form: Form,
    is_wall: bool,
    offset: Vec2,
    rounding: f32,
    angle: f32,
    weight: Weight,
    velocity: [f32; 2],
    spin: f32,
    build: Build,
    layers: Option<u32>,
    meets: Option<u32>,
    one_way: Option<[f32; 2]>,
    tag: u64,
}

#[derive(Clone, Debug, PartialEq)]
enum Form {
    Shape(Shape),
    Arm(Vec<Shape>),
    Parts(Vec<Part>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Weight {
    Mass(f32),
    Density(f32),
}

/// A blueprint that has been checked and worked out.
pub(super) enum Built {
    Body(BodyState),
    Wall(WallState),
}

impl Blueprint {
    /// A solid disc of mass 1.
    pub fn disc(centre: impl Into<[f32; 2]>, radius: f32) -> Self {
        Self::of(Form::Shape(Shape::circle(centre, radius))).mass(1.0)
    }

    /// A box between two corners, with a [density](Self::density) of 1.
    pub fn rect(min: impl Into<[f32; 2]>, max: impl Into<[f32; 2]>) -> Self {
        Self::of(Form::Shape(Shape::rect(min, max)))
    }

    /// A convex polygon of 3 to 8 corners, in order either way round, with a density of 1.
    pub fn polygon(corners: &[[f32; 2]]) -> Self {
        Self::compound([Part::polygon(corners)])
    }

    /// One rigid body of up to 256 [parts](Part), with a density of 1. They may be circles, boxes, capsules and polygons,
    /// and may overlap. Where they do, each adds its mass.
    pub fn compound(parts: impl IntoIterator<Item = impl Into<Part>>) -> Self {
        Self::of(Form::Parts(parts.into_iter().take(MAX_PARTS + 1).map(Into::into).collect()))
    }

    /// A compound of [capsules](Shape::capsule), of mass 1.
    pub fn arm(capsules: impl IntoIterator<Item = Shape>) -> Self {
        Self::of(Form::Arm(capsules.into_iter().take(MAX_PARTS + 1).collect())).mass(1.0)
    }

    /// Any shape, which never moves. It is in every layer.
    pub fn wall(shape: Shape) -> Self {
        Self::of(Form::Shape(shape)).into_wall()
    }

    fn of(form: Form) -> Self {
        let material = Material { friction: 0.6, ..Material::default() };
        Self {
            form,
            is_wall: false,
            offset: Vec2::ZERO,
            rounding: 0.0,
            angle: 0.0,
            weight: Weight::Density(1.0),
            velocity: [0.0; 2],
            spin: 0.0,
            build: Build {
                gravity_scale: 1.0,
                surface: Surface { material, ..Surface::default() },
                ..Build::default()
            },
            layers: None,
            meets: None,
            one_way: None,
            tag: 0,
        }
    }

    /// A [wall](Self::wall) of the same shape, such as a ramp from a polygon.
    pub fn into_wall(self) -> Self {
        Self { is_wall: true, ..self }
    }

    /// The same thing somewhere else. A small body that is given around the origin and then moved far keeps its exact shape.
    pub fn moved(self, by: impl Into<[f32; 2]>) -> Self {
        Self { offset: self.offset + Vec2::from(by.into()), ..self }
    }

    /// The same thing with each of its parts [transformed](Part::transformed) about the origin. A body's
    /// [`angle`](Self::angle) and velocity stay as they are.
    pub fn transformed(mut self, axes: [[f32; 2]; 2]) -> Self {
        if axes == [[1.0, 0.0], [0.0, 1.0]] {
            return self;
        }
        // An impossible shape stays so, to be refused.
        let Ok(mut parts) = self.parts() else { return self };
        let [x, y] = axes.map(Vec2::from);
        let mut up = self.one_way.map(Vec2::from);
        if self.is_wall {
            self.place_wall(&mut parts);
            up = up.map(|up| rotation(self.angle).rotate(up));
            (self.offset, self.angle) = (Vec2::ZERO, 0.0);
        }
        // It must stay square to the platform's side, and on the same face of it.
        let across = |up: Vec2| (x * up.y - y * up.x).perp() * x.perp_dot(y).signum();
        Self {
            form: Form::Parts(parts.into_iter().map(|part| part.transformed(axes)).collect()),
            offset: x * self.offset.x + y * self.offset.y,
            rounding: 0.0,
            one_way: up.map(|up| across(up).into()),
            ..self
        }
    }

    /// Turns a body about its centre of mass, so that it starts with this angle in place of 0. A wall turns about the
    /// middle of the box around it.
    pub fn angle(self, angle: f32) -> Self {
        Self { angle, ..self }
    }

    /// Grows every part by `radius` all round, which rounds its corners.
    pub fn rounded(self, radius: f32) -> Self {
        Self { rounding: radius, ..self }
    }

    /// From 1e-6 to 1e9, spread evenly over its shape. Bodies in one pile should be within about 1:30 of each other.
    pub fn mass(self, mass: f32) -> Self {
        Self { weight: Weight::Mass(mass), ..self }
    }

    /// Gives it this mass for each unit of its area.
    pub fn density(self, density: f32) -> Self {
        Self { weight: Weight::Density(density), ..self }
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
    pub fn damping(mut self, linear: f32, angular: f32) -> Self {
        self.build.damping = [linear, angular];
        self
    }

    /// The share of gravity that pulls on it: 1 unless set.
    pub fn gravity_scale(mut self, scale: f32) -> Self {
        self.build.gravity_scale = scale;
        self
    }

    /// Keeps its angle, whatever pushes it.
    pub fn fixed_rotation(mut self) -> Self {
        self.build.fixed_rotation = true;
        self
    }

    /// Dynamic unless set.
    pub fn body_type(mut self, body_type: BodyType) -> Self {
        self.build.body_type = body_type;
        self
    }

    /// Makes it [kinematic](BodyType::Kinematic).
    pub fn kinematic(self) -> Self {
        self.body_type(BodyType::Kinematic)
    }

    /// 0.6 unless set. Two things use the geometric mean of theirs.
    pub fn friction(mut self, friction: f32) -> Self {
        self.build.surface.material.friction = friction;
        self
    }

    /// The slope on which a disc just fails to roll, such as 0.05. Two things use the greater.
    pub fn rolling_resistance(mut self, rolling_resistance: f32) -> Self {
        self.build.surface.material.rolling_resistance = rolling_resistance;
        self
    }

    /// The share of its speed that an impact gives back, from 0 to 1. Two things use the greater.
    pub fn restitution(mut self, restitution: f32) -> Self {
        self.build.surface.material.restitution = restitution;
        self
    }

    /// Puts it in these layers, one a bit. Things meet if they share one.
    pub fn layers(self, layers: u32) -> Self {
        Self { layers: Some(layers), ..self }
    }

    /// Meets the things in these layers, instead of those in its own. They must meet it too.
    pub fn meets(self, layers: u32) -> Self {
        Self { meets: Some(layers), ..self }
    }

    /// Lets everything through, and only reports the [events](crate::Event).
    pub fn sensor(mut self) -> Self {
        self.build.surface.sensor = true;
        self
    }

    /// Makes a one-way platform, which stops only what comes down on the side that faces `up`. That turns with it. It has
    /// no effect on a body while that is dynamic.
    pub fn one_way(self, up: impl Into<[f32; 2]>) -> Self {
        Self { one_way: Some(up.into()), ..self }
    }

    /// A number of yours, which comes back with the body.
    pub fn tag(self, tag: u64) -> Self {
        Self { tag, ..self }
    }

    /// Whether it makes a wall.
    pub fn is_wall(&self) -> bool {
        self.is_wall
    }

    /// Its shape, if it is a wall of one plain shape.
    fn wall_shape(&self) -> Option<Shape> {
        let is_plain = self.is_wall && self.rounding == 0.0 && self.angle == 0.0;
        if let (Form::Shape(shape), true) = (&self.form, is_plain) {
            Some(shape.moved(self.offset))
        } else {
            None
        }
    }

    /// `id` is the one that a wall would get.
    pub(super) fn build(&self, id: u64) -> Result<Built, Error> {
        check_vector("velocity", self.velocity, MAX_SPEED)?;
        check("spin", self.spin, -MAX_SPEED..=MAX_SPEED)?;
        check("angle", self.angle, -MAX_PLACE..=MAX_PLACE)?;
        check_vector("moved", self.offset.into(), 2.0 * MAX_PLACE)?;
        check("rounded", self.rounding, 0.0..=*THICKNESS.end())?;
        let layers = self.layers.unwrap_or(if self.is_wall { u32::MAX } else { DEFAULT_LAYER });
        let one_way =
            self.one_way.map_or(Ok(Vec2::ZERO), |up| check_direction("one_way", up))?.into();
        let surface =
            Surface { layers, meets: self.meets.unwrap_or(layers), one_way, ..self.build.surface };
        if self.is_wall {
            self.build_wall(id, surface).map(Built::Wall)
        } else {
            self.build_body(surface).map(Built::Body)
        }
    }

    fn build_wall(&self, id: u64, mut surface: Surface) -> Result<WallState, Error> {
        Build { mass: self.mass_of(1.0)?, ..self.build }.check()?;
        if self.velocity != [0.0; 2]
            || self.spin != 0.0
            || self.build.body_type == BodyType::Kinematic
        {
            let expected = "still: use a kinematic body for one that moves";
            return Err(BadValue::new("wall", format_args!("moving"), expected).into());
        }
        if let Some(shape) = self.wall_shape() {
            check_shape(&shape)?;
            return Ok(WallState { id, shape, parts: None, surface, tag: self.tag });
        }
        let mut parts = self.parts()?;
        self.place_wall(&mut parts);
        if self.angle != 0.0 {
            surface.one_way = rotation(self.angle).rotate(surface.one_way.into()).into();
        }
        let wall =
            WallState::of_parts(id, parts.iter().map(Part::hull).collect(), surface, self.tag);
        check_shape(&wall.shape).map(|()| wall)
    }

    /// Moves and turns a wall's parts to where they stand.
    fn place_wall(&self, parts: &mut [Part]) {
        parts.iter_mut().for_each(|part| *part = part.with_corners(|at| at + self.offset));
        if self.angle != 0.0 {
            let middle = Vec2::from(
                parts.iter().fold(Rect::EMPTY, |all, part| all.union(&part.bounds())).centre(),
            );
            let turn = rotation(self.angle);
            parts
                .iter_mut()
                .for_each(|part| *part = part.with_corners(|at| middle + turn.rotate(at - middle)));
        }
    }

    fn build_body(&self, surface: Surface) -> Result<BodyState, Error> {
        let (position, radius, parts, area, rim) = match self.disc_form()? {
            Some((centre, radius)) => (centre, radius, None, PI * radius * radius, radius),
            None => {
                let parts = self.parts()?;
                let hulls: Vec<Hull> = parts.iter().map(Part::hull).collect();
                hulls.iter().try_for_each(check_thickness)?;
                let MassData { area, centre, rim } = MassData::of(&hulls);
                let hulls: Vec<Hull> =
                    parts.iter().map(|part| part.with_corners(|at| at - centre).hull()).collect();
                hulls.iter().try_for_each(check_thickness)?;
                let reaches = hulls
                    .iter()
                    .flat_map(|hull| hull.corners().map(|corner| corner.length() + hull.radius));
                (centre.into(), reaches.fold(0.0, math::max), Some(hulls), area, rim)
            }
        };
        let position =
            check_vector("centre", (Vec2::from(position) + self.offset).into(), MAX_PLACE)?;
        let build = Build { mass: self.mass_of(area)?, rim, surface, ..self.build };
        build.check()?;
        if self.spin != 0.0 && !build.can_turn() {
            return Err(BadValue::new(
                "spin",
                self.spin,
                "0 for a body that is static, or whose rotation is fixed",
            )
            .into());
        }
        if self.velocity != [0.0; 2] && build.body_type == BodyType::Static {
            return Err(BadValue::new("velocity", self.velocity, "0 for a static body").into());
        }
        let angle = math::wrap_angle(self.angle);
        let dynamics = Dynamics {
            velocity: self.velocity,
            spin: self.spin,
            angle,
            build,
            ..Dynamics::default()
        };
        Ok(BodyState::new(self.tag, position, radius, dynamics, parts.map(Into::into)))
    }

    fn mass_of(&self, area: f32) -> Result<f32, BadValue> {
        match self.weight {
            Weight::Mass(mass) => Ok(mass),
            Weight::Density(density) => {
                check("density", density, 1e-20..=1e20)?;
                check("density × area", density * area, 1e-6..=1e9)
            }
        }
    }

    /// The centre and the radius, if it is one circle.
    fn disc_form(&self) -> Result<Option<([f32; 2], f32)>, Error> {
        let (centre, radius) = match &self.form {
            &Form::Shape(Shape::Circle { centre, radius }) => (centre, radius),
            Form::Parts(parts)
                if parts.len() == 1 && parts[0].flaw.is_none() && parts[0].corners().len() == 1 =>
            {
                (parts[0].corners()[0], parts[0].radius())
            }
            _ => return Ok(None),
        };
        Ok(Some((
            check_vector("centre", centre, MAX_PLACE)?,
            check_radius(radius + self.rounding)?,
        )))
    }

    /// Checked and rounded, but not turned.
    fn parts(&self) -> Result<Vec<Part>, Error> {
        let parts = match &self.form {
            &Form::Shape(shape) => vec![shape.into()],
            Form::Parts(parts) if parts.is_empty() => return Err(Flaw::NoParts.into()),
            Form::Parts(parts) => {
                check("parts.len()", parts.len(), 1..=MAX_PARTS).map(|_| parts.clone())?
            }
            Form::Arm(capsules) => {
                check("capsules.len()", capsules.len(), 1..=MAX_PARTS)?;
                for shape in capsules {
                    let &Shape::Capsule { radius, .. } = shape else {
                        return Err(BadValue::new("capsules", shape, "only capsules").into());
                    };
                    check_radius(radius)?;
                }
                capsules.iter().map(|&capsule| capsule.into()).collect()
            }
        };
        let checked = |part: Part| {
            let part = part.rounded(self.rounding);
            part.flaw.map_or(Ok(()), Err)?;
            part.corners()
                .iter()
                .try_for_each(|&corner| check_shape(&Shape::circle(corner, part.radius())))?;
            Ok(part)
        };
        parts.into_iter().map(checked).collect()
    }
}

fn check_thickness(hull: &Hull) -> Result<(), BadValue> {
    if THICKNESS.contains(&hull.inner) {
        return Ok(());
    }
    let expected = "from 2e-4 to 2e6 for each part of a body. Only a wall can be a line or a point";
    Err(BadValue::new("thickness", 2.0 * hull.inner, expected))
}
