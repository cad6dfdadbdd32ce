//! Bodies and walls under one name, and what happens when two meet.

use super::data::State;
use super::dynamics::BodyType;
use super::surface::Surface;
use crate::world::geometry::{Hull, rotation};
use crate::world::joint::Attachment;
use glam::Vec2;
use std::ops::Deref;

/// A body's row or a wall's place. It lasts until something is despawned, and no result may depend on its number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Thing(u32);

impl Thing {
    const WALL: u32 = 1 << 31;

    #[inline(always)]
    pub(crate) fn body(row: usize) -> Self {
        Self(row as u32)
    }

    #[inline(always)]
    pub(crate) fn wall(place: usize) -> Self {
        Self(Self::WALL | place as u32)
    }

    #[inline(always)]
    pub(crate) fn is_wall(self) -> bool {
        self.0 >= Self::WALL
    }

    #[inline(always)]
    pub(crate) fn row(self) -> Option<usize> {
        (!self.is_wall()).then_some(self.place())
    }

    /// The row of a body, or the place of a wall.
    #[inline(always)]
    pub(crate) fn place(self) -> usize {
        (self.0 & !Self::WALL) as usize
    }
}

/// What two things do where they overlap.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Response {
    /// Their layers or a joint keep them from meeting, or neither can move.
    Ignore,
    /// One is a sensor, so they only raise events.
    Sense,
    /// Both are solid but neither can be pushed, so they too only raise events.
    Pass,
    Collide,
}

/// The little of a thing that every candidate pair asks for.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Role {
    pub(crate) id: u64,
    pub(crate) layers: u32,
    pub(crate) meets: u32,
    /// A wall is static.
    pub(crate) body_type: BodyType,
    pub(crate) is_sensor: bool,
    pub(crate) is_disc: bool,
    /// Whether it is a dynamic disc that can turn. Two of those have a cheaper kind of contact.
    pub(crate) is_plain_disc: bool,
    pub(crate) is_one_way: bool,
    /// Its tightest joint. A wall's are not counted, so it passes for having one.
    pub(crate) attachment: Option<Attachment>,
}

impl Role {
    #[inline(always)]
    pub(crate) fn is_dynamic(&self) -> bool {
        self.body_type == BodyType::Dynamic
    }

    /// Whether a rigid joint adds to its mass, in a way that only the solver knows.
    #[inline(always)]
    pub(crate) fn is_hinged(&self) -> bool {
        self.is_dynamic() && self.attachment == Some(Attachment::Rigid)
    }

    /// Whether it would own a contact with `other`.
    #[inline(always)]
    pub(crate) fn owns(&self, other: &Self) -> bool {
        self.is_dynamic() & (!other.is_dynamic() | (self.id > other.id))
    }
}

/// The parts of a thing, without an allocation for the many that have one plain shape.
pub(crate) enum Parts<'a> {
    One(Hull),
    Many(&'a [Hull]),
}

impl Deref for Parts<'_> {
    type Target = [Hull];

    #[inline(always)]
    fn deref(&self) -> &[Hull] {
        match self {
            Self::One(hull) => std::slice::from_ref(hull),
            Self::Many(hulls) => hulls,
        }
    }
}

impl State {
    /// The body or the wall with this id.
    #[inline]
    pub(crate) fn thing(&self, id: u64) -> Option<Thing> {
        self.walls.place_of(id).map(Thing::wall).or_else(|| self.bodies.row_of(id).map(Thing::body))
    }

    #[inline(always)]
    pub(crate) fn id_of(&self, thing: Thing) -> u64 {
        thing.row().map_or_else(|| self.walls[thing.place()].id, |row| self.bodies.ids()[row])
    }

    /// Whether it is a wall or a sleeper.
    #[inline(always)]
    pub(crate) fn is_at_rest(&self, thing: Thing) -> bool {
        thing.row().is_none_or(|row| self.dynamics.sleep[row].asleep)
    }

    #[inline(always)]
    pub(crate) fn surface(&self, thing: Thing) -> &Surface {
        thing.row().map_or_else(
            || &self.walls[thing.place()].surface,
            |row| &self.dynamics.build[row].surface,
        )
    }

    #[inline(always)]
    pub(crate) fn role(&self, thing: Thing) -> Role {
        let surface = self.surface(thing);
        let wall = Role {
            id: self.id_of(thing),
            layers: surface.layers,
            meets: surface.meets,
            body_type: BodyType::Static,
            is_sensor: surface.sensor,
            is_disc: false,
            is_plain_disc: false,
            is_one_way: surface.is_one_way(),
            attachment: Some(Attachment::Spring),
        };
        let Some(build) = thing.row().map(|row| &self.dynamics.build[row]) else { return wall };
        Role {
            body_type: build.body_type,
            is_disc: build.is_disc,
            is_plain_disc: build.is_disc & build.is_dynamic() & !build.fixed_rotation,
            attachment: build.attachment(),
            ..wall
        }
    }

    #[inline(always)]
    pub(crate) fn response(&self, a: &Role, b: &Role) -> Response {
        let meet = (a.layers & b.meets != 0) & (b.layers & a.meets != 0);
        let are_static = (a.body_type == BodyType::Static) & (b.body_type == BodyType::Static);
        let are_jointed = a.attachment.is_some() & b.attachment.is_some();
        if !meet | are_static || (are_jointed && self.joints.exempts([a.id, b.id])) {
            Response::Ignore
        } else if a.is_sensor | b.is_sensor {
            Response::Sense
        } else if a.is_dynamic() | b.is_dynamic() {
            Response::Collide
        } else {
            Response::Pass
        }
    }

    /// Whether a thing stops a character. A sensor that walks is stopped like any other.
    pub(crate) fn blocks(&self, thing: &Role, character: &Role) -> bool {
        matches!(
            self.response(thing, &Role { is_sensor: false, ..*character }),
            Response::Pass | Response::Collide
        )
    }

    /// The position and the angle. A wall's parts are already where they stand, so both of its are 0.
    #[inline(always)]
    pub(crate) fn pose(&self, thing: Thing) -> (Vec2, f32) {
        thing.row().map_or((Vec2::ZERO, 0.0), |row| (self.position(row), self.dynamics.angle[row]))
    }

    /// Of the point of a thing that is at `point`.
    #[inline]
    pub(crate) fn velocity_at(&self, thing: Thing, point: Vec2) -> Vec2 {
        thing.row().map_or(Vec2::ZERO, |row| {
            Vec2::from(self.dynamics.velocity[row])
                + (point - self.position(row)).perp() * self.dynamics.spin[row]
        })
    }

    /// Before its pose is applied.
    #[inline(always)]
    pub(crate) fn parts(&self, thing: Thing) -> Parts<'_> {
        let place = thing.place();
        match if thing.is_wall() { &self.walls[place].parts } else { &self.parts[place] } {
            Some(parts) => Parts::Many(parts),
            None if thing.is_wall() => Parts::One(Hull::of(&self.walls[place].shape)),
            None => Parts::One(Hull::circle(Vec2::ZERO, self.bodies.radii()[place])),
        }
    }

    /// Where they now stand.
    #[inline]
    pub(crate) fn placed_parts(&self, thing: Thing) -> impl ExactSizeIterator<Item = Hull> {
        let (position, angle) = self.pose(thing);
        let (parts, rotation) = (self.parts(thing), rotation(angle));
        (0..parts.len()).map(move |nth| parts[nth].placed(position, rotation))
    }

    /// Out of the solid side of a one-way platform, as it now stands.
    pub(crate) fn solid_side(&self, thing: Thing) -> Vec2 {
        rotation(self.pose(thing).1).rotate(self.surface(thing).one_way.into())
    }

    /// Whether it is a character on the move.
    #[inline]
    pub(crate) fn is_sliding(&self, thing: Thing) -> bool {
        thing.row().is_some_and(|row| self.dynamics.is_sliding[row])
    }
}
