//! Move-and-slide: walks a kinematic body along floors and walls, as a platformer or a top-down game wants.

use super::simulation::World;
use super::slide::{Hit, Piece, Surroundings};
use super::walk::Walk;
use crate::Error;
use crate::world::geometry::{Hull, clamp_vector, rotation, rounding};
use crate::world::settings::{MAX_FORCE, MAX_PLACE, MAX_SPEED};
use crate::world::state::{BodyType, State, Thing};
use clawfin_core::{check_vector, math};
use clawfin_spatial::Shape;
use clawfin_store::settings;
use clawfin_store::settings::check_fields;
use glam::Vec2;

/// A character keeps this share of its thickness away from everything.
const SKIN: f32 = 0.01;

settings! {
    /// How a character [moves](World::move_and_slide). Each field gives its default.
    #[derive(Clone, Copy, Debug, PartialEq)]
    #[non_exhaustive]
    pub struct Character {
        /// The steepest floor, in radians, that it stands on and walks up: 50°. Up is against gravity. With no gravity
        /// there is no floor, and it slides along everything alike.
        pub max_slope: f32 where 0.0..=1.55,
        /// The highest step that it walks up, and down without leaving the floor: 0.
        pub step_height: f32 where 0.0..=MAX_PLACE,
        /// The greatest force with which it pushes a dynamic body that it walks into: 0.
        pub push_force: f32 where 0.0..=MAX_FORCE,
        /// Whether it falls through one-way platforms in this step: `false`.
        pub drop_through: bool,
    }
}

impl Default for Character {
    fn default() -> Self {
        Self {
            max_slope: 50_f32.to_radians(),
            step_height: 0.0,
            push_force: 0.0,
            drop_through: false,
        }
    }
}

/// What comes of a character's move.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Slide {
    /// Where the next step takes it.
    pub position: [f32; 2],
    /// The velocity that was asked for, less what went into floors, walls and ceilings. Start the next from this.
    pub velocity: [f32; 2],
    /// The id of the thing that it then stands on.
    pub floor: Option<u64>,
    /// Out of that floor, or zero.
    pub floor_normal: [f32; 2],
    /// The id of a wall that stopped it, or of a slope that was too steep.
    pub wall: Option<u64>,
    /// Out of that wall, or zero.
    pub wall_normal: [f32; 2],
    /// The id of what it hit its head on.
    pub ceiling: Option<u64>,
    /// The id of a moving thing that leaves it no room. That passes through it, and it stays on its side of every wall.
    pub crushed_by: Option<u64>,
}

impl World {
    /// Has the next step move a kinematic body at `velocity`, as far as it can, and slide it along what is in its way. It
    /// then stands still until you call this again. Gravity is yours to add to the velocity. Call it after you have set the
    /// velocities of lifts and other kinematic bodies for that step.
    ///
    /// It follows slopes up and down at the same speed, does not slip down them, and is carried by a floor that moves.
    ///
    /// A character puts no weight on a body that it stands on. It raises contact events only with sensors, and with
    /// bodies that hit it.
    pub fn move_and_slide(
        &mut self,
        body: u64,
        velocity: impl Into<[f32; 2]>,
        character: &Character,
    ) -> Result<Slide, Error> {
        let velocity = Vec2::from(check_vector("velocity", velocity.into(), MAX_SPEED)?);
        check_fields(character)?;
        let row = self.state.row(body)?;
        if self.state.dynamics.build[row].body_type != BodyType::Kinematic {
            return Err(self.state.id_error(body, "a kinematic body"));
        }
        let (origin, seconds) = (self.state.position(row), self.state.settings.step_seconds);
        let walk = self.walk(row, velocity, character)?;

        if let Some(wall) = walk.wall {
            self.shove(
                wall.id,
                -walk.level(wall.normal).normalize_or_zero(),
                velocity,
                character.push_force,
            )?;
        }
        let stride = clamp_vector(walk.at / seconds, MAX_SPEED) + 0.0;
        self.set_velocity(body, stride)?;
        self.state.dynamics.is_sliding[row] = stride != Vec2::ZERO;
        let normal = |hit: Option<Hit>| hit.map_or([0.0; 2], |hit| (hit.normal + 0.0).into());
        Ok(Slide {
            position: (origin + stride * seconds).into(),
            velocity: (walk.velocity + 0.0).into(),
            floor: walk.floor.map(|hit| hit.id),
            floor_normal: normal(walk.floor),
            wall: walk.wall.map(|hit| hit.id),
            wall_normal: normal(walk.wall),
            ceiling: walk.ceiling.map(|hit| hit.id),
            crushed_by: walk.crusher,
        })
    }

    fn walk(&self, row: usize, velocity: Vec2, character: &Character) -> Result<Walk, Error> {
        let state = &self.state;
        let seconds = state.settings.step_seconds;
        let up = -Vec2::from(state.settings.gravity).normalize_or_zero();
        // A hair less, so that a slope of just that angle is a floor.
        let floor_cosine = math::cos(character.max_slope) - 1e-4;
        let mut walk = Walk {
            up,
            floor_cosine,
            step_height: character.step_height,
            velocity,
            ..Walk::default()
        };

        // What it stands on now says how far it is carried.
        let present = self.surroundings(row, 0.0, None)?;
        let stood_on = walk.support(&present, 3.0 * present.skin, None);
        let drops = character.drop_through && stood_on.is_some_and(|hit| hit.is_one_way);
        let stood_on = stood_on.filter(|_| !drops);
        let carrier =
            stood_on.and_then(|hit| Some((state.thing(hit.id)?, state.position(row) + hit.point)));
        let carried =
            carrier.map_or(Vec2::ZERO, |(floor, point)| next_point(state, floor, point) - point);

        let stride =
            velocity * seconds - if drops { up * (3.0 * present.skin) } else { Vec2::ZERO };
        let snap = stride.length() * math::tan(character.max_slope)
            + character.step_height
            + 3.0 * present.skin;
        let reach = stride.length() + carried.length() + snap;
        let mut around = self.surroundings(row, reach, Some(carrier.map(|(floor, _)| floor)))?;
        around.pieces.retain(|piece| !(character.drop_through && piece.solid_side.is_some()));

        if let Some(floor) = stood_on.filter(|_| carried != Vec2::ZERO) {
            let own: Vec<Piece> =
                around.pieces.extract_if(.., |piece| piece.id == floor.id).collect();
            // As if it rose, so that no other floor turns it from its way.
            let mut ride = Walk { velocity: up, ..walk };
            ride.slide(&around, carried);
            walk.at = ride.at;
            around.pieces.extend(own);
        }
        (walk.at, walk.crusher) = around.clear(walk.at);
        let is_falling = velocity.dot(up) <= 0.0;
        match stood_on.filter(|_| is_falling) {
            Some(floor) => walk.stride(&around, stride, floor.normal),
            None => walk.slide(&around, stride),
        }
        if is_falling {
            walk.floor = None;
            walk.settle(&around, if stood_on.is_some() { snap } else { 2.0 * around.skin }, None);
        }
        // One that stands does not follow every tremor of its floor, which could then never sleep.
        let stands = walk.floor.is_some() && walk.level(velocity) == Vec2::ZERO;
        let is_on_body = carrier.is_some_and(|(floor, _)| state.role(floor).is_dynamic());
        if stands && is_on_body && walk.at.length() < 0.25 * around.skin {
            walk.at = Vec2::ZERO;
        }
        Ok(walk)
    }

    /// The solid things within `reach` of a character. If it looks `ahead`, those that move by themselves are where the
    /// next step takes them, and so is the floor that carries it.
    fn surroundings(
        &self,
        row: usize,
        reach: f32,
        ahead: Option<Option<Thing>>,
    ) -> Result<Surroundings, Error> {
        let state = &self.state;
        let own = state.role(Thing::body(row));
        let (origin, angle) = state.pose(Thing::body(row));
        let radius = state.bodies.radii()[row];
        let skin = math::max(SKIN * state.dynamics.build[row].thickness, 4.0 * rounding(origin));
        let parts = state
            .parts(Thing::body(row))
            .iter()
            .map(|part| part.placed(Vec2::ZERO, rotation(angle)))
            .collect();

        // Its own size again is room for what moves toward it, and for being nudged.
        let area = Shape::circle(origin, 2.0 * radius + reach + 4.0 * skin);
        let mut pieces = Vec::new();
        for id in self.index().touching(area)?.keys().into_iter().filter(|&id| id != own.id) {
            let Some(thing) = state.thing(id) else { continue };
            let role = state.role(thing);
            if !state.blocks(&role, &own) {
                continue;
            }
            let is_carrier = ahead == Some(Some(thing));
            let is_ahead = is_carrier || (ahead.is_some() && !role.is_dynamic());
            let (position, angle) =
                if is_ahead { next_pose(state, thing) } else { state.pose(thing) };
            let is_moving = (position, angle) != state.pose(thing);
            let solid_side =
                (role.is_one_way && !role.is_dynamic()).then(|| state.solid_side(thing));
            let piece = |part: &Hull| {
                let hull = part.placed(position - origin, rotation(angle));
                Piece { id, hull, is_firm: is_carrier || !role.is_dynamic(), is_moving, solid_side }
            };
            pieces.extend(state.parts(thing).iter().map(piece));
        }
        Ok(Surroundings { parts, pieces, skin })
    }

    /// Pushes a dynamic body that is in the way, but no faster than the character means to go.
    fn shove(&mut self, body: u64, along: Vec2, velocity: Vec2, force: f32) -> Result<(), Error> {
        let Some(row) = self.state.bodies.row_of(body) else { return Ok(()) };
        let lag = (velocity - Vec2::from(self.state.dynamics.velocity[row])).dot(along);
        let needed = self.state.dynamics.build[row].mass * lag / self.state.settings.step_seconds;
        match self.state.dynamics.build[row].is_dynamic() {
            true => self.apply_force(
                body,
                clamp_vector(along * math::clamp(needed, 0.0, force), MAX_FORCE),
            ),
            false => Ok(()),
        }
    }
}

/// If it keeps its velocity and spin for a step.
fn next_pose(state: &State, thing: Thing) -> (Vec2, f32) {
    let (position, angle) = state.pose(thing);
    let seconds = state.settings.step_seconds;
    let spin = thing.row().map_or(0.0, |row| state.dynamics.spin[row]);
    (position + state.velocity_at(thing, position) * seconds, angle + spin * seconds)
}

/// Where that takes one of its points.
fn next_point(state: &State, thing: Thing, point: Vec2) -> Vec2 {
    let ((from, angle), (to, next_angle)) = (state.pose(thing), next_pose(state, thing));
    let turned = if next_angle == angle {
        point - from
    } else {
        rotation(next_angle - angle).rotate(point - from)
    };
    point + (to - from) + (turned - (point - from))
}
