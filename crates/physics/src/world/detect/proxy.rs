//! A thing as one step sees it. The circle that stands for it in the broadphase is what Box2D calls its proxy.

use crate::world::geometry::{Hull, rotation};
use crate::world::state::{Material, Role, State, Thing};
use crate::world::tolerances::SINKING;
use clawfin_core::math;
use clawfin_simd::*;
use clawfin_spatial::Shape;
use glam::Vec2;

/// A body that slides off whatever it meets ends within half its move of that move's middle. This is a little more.
const SPREAD: f32 = 0.6;

#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub(crate) struct Proxy {
    pub(crate) role: Role,
    pub(crate) thing: Thing,
    pub(crate) material: Material,
    pub(crate) position: Vec2,
    pub(crate) velocity: Vec2,
    pub(crate) spin: f32,
    /// Of the circle around it. A wall has none.
    pub(crate) radius: f32,
    /// Its move if nothing stops it, and how far its turn moves its farthest point. Without a cap on those, a spray
    /// of fast bodies would all be each other's candidates.
    pub(crate) travel: Vec2,
    pub(crate) swing: f32,
    /// How far it looks beyond its edge, even if it is still.
    pub(crate) still: f32,
    /// How far from the middle of that move it can end, and meet only what its circle overlaps.
    pub(crate) margin: f32,
}

impl Proxy {
    #[inline(always)]
    pub(crate) fn of(state: &State, thing: Thing) -> Self {
        let wall = Self {
            role: state.role(thing),
            thing,
            material: state.surface(thing).material,
            ..Self::default()
        };
        let Some(row) = thing.row() else { return wall };
        let build = &state.dynamics.build[row];
        let radius = state.bodies.radii()[row];
        let seconds = state.settings.step_seconds;

        let cap = 2.0 * math::max(build.thickness, radius / 4.0);
        let (velocity, spin) = (Vec2::from(state.dynamics.velocity[row]), state.dynamics.spin[row]);
        let mut travel = velocity * seconds;
        let length = travel.length();
        if length > cap {
            unlikely();
            travel *= cap / length;
        }
        let still = build.still_margin(radius);
        // A knock that is small beside a disc's margin can be large beside a thin body's, which would then be swept.
        let (swing, leeway) = match build.is_disc {
            true => (0.0, 0.0),
            false => (math::min(spin.abs() * seconds * radius, cap), SINKING * build.thickness),
        };
        Self {
            position: state.position(row),
            velocity,
            spin,
            radius,
            travel,
            swing,
            still,
            margin: still + leeway + SPREAD * math::min(length, cap),
            ..wall
        }
    }

    #[inline(always)]
    pub(crate) fn centre(&self) -> Vec2 {
        self.position + self.travel * 0.5
    }

    #[inline(always)]
    pub(crate) fn circle(&self) -> Shape {
        Shape::circle(self.centre(), self.radius + self.margin)
    }

    /// Of its point that is at `point`.
    #[inline(always)]
    pub(crate) fn velocity_at(&self, point: Vec2) -> Vec2 {
        self.velocity + (point - self.position).perp() * self.spin
    }

    /// Whether the body stays inside its circle if it makes this move.
    #[inline(always)]
    pub(crate) fn holds(&self, travel: Vec2) -> bool {
        travel.distance_squared(self.travel * 0.5) <= self.margin * self.margin
    }

    /// The widest gap at which two things have a contact.
    #[inline(always)]
    pub(crate) fn reach(&self, other: &Self) -> f32 {
        (self.still + other.still) + (self.swing + other.swing) + self.travel.distance(other.travel)
    }

    /// The same for eight pairs.
    #[inline(always)]
    pub(super) fn reaches<S: Simd>(simd: S, [firsts, seconds]: &[[&Self; LANES]; 2]) -> f32x8<S> {
        let fields = |proxy: &Self| [proxy.travel.x, proxy.travel.y, proxy.swing, proxy.still];
        let a = records::gather_with(simd, |lane| fields(firsts[lane]));
        let b = records::gather_with(simd, |lane| fields(seconds[lane]));
        let (x, y) = (a[0] - b[0], a[1] - b[1]);
        (a[3] + b[3]) + (a[2] + b[2]) + (x * x + y * y).sqrt()
    }

    /// What the tolerances between a `piece` of this thing and a `part` of a body are shares of.
    #[inline(always)]
    pub(crate) fn scale(&self, piece: &Hull, part: &Hull) -> f32 {
        if self.thing.is_wall() { part.inner } else { math::min(piece.inner, part.inner) }
    }

    /// Adds its parts, where they stand.
    #[inline(always)]
    pub(crate) fn place_parts(&self, state: &State, hulls: &mut Vec<Hull>) {
        match self.thing.row() {
            _ if self.role.is_disc => hulls.push(Hull::circle(self.position, self.radius)),
            Some(row) => {
                let rotation = rotation(state.dynamics.angle[row]);
                hulls.extend(
                    state.parts(self.thing).iter().map(|part| part.placed(self.position, rotation)),
                );
            }
            None => hulls.extend_from_slice(&state.parts(self.thing)),
        }
    }
}

/// All that a simple pair asks of a body. One that cannot be in such a pair has no layers here.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Filter {
    pub(super) layers: u32,
    pub(super) meets: u32,
    pub(super) is_plain_disc: bool,
    /// Whether it is in an earlier strip too.
    pub(super) is_shared: bool,
}

impl Filter {
    #[inline(always)]
    pub(super) fn of(role: &Role, parts: usize) -> Self {
        let is_simple =
            role.is_dynamic() & !role.is_sensor & role.attachment.is_none() & (parts <= 1);
        let layers = if is_simple { role.layers } else { 0 };
        Self { layers, meets: role.meets, is_plain_disc: role.is_plain_disc, is_shared: false }
    }
}
