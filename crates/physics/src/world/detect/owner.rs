//! Decides what becomes of a manifold: a contact for the solver, or a pair to watch.

use super::crush::Crush;
use super::links::{Link, Links, Watch};
use super::proxy::Proxy;
use super::strips::{Slot, Strips};
use crate::world::geometry::seams::way_out;
use crate::world::geometry::{Feature, Hull, Manifold};
use crate::world::state::{Contact, Record, Response, Resting, State};
use crate::world::tolerances::{FLAT_ENOUGH, ONE_WAY_COSINE, SINKING, SLOP, allowed_depth};
use clawfin_core::math;
use clawfin_spatial::Shape;
use glam::Vec2;

/// What detection reads.
#[derive(Clone, Copy)]
pub(crate) struct Scene<'a> {
    pub(crate) state: &'a State,
    pub(crate) resting: &'a Resting,
    pub(crate) strips: &'a Strips,
    pub(crate) crush: &'a Crush,
}

/// The owner of some contacts, and where they go.
pub(super) struct Owner<'a> {
    pub(super) scene: &'a Scene<'a>,
    pub(super) slot: Slot,
    pub(super) proxy: &'a Proxy,
    pub(super) parts: &'a [Hull],
    /// Its contacts in the last step.
    pub(super) before: &'a [Contact],
    pub(super) links: &'a mut Links,
    pub(super) watches: &'a mut Vec<Watch>,
}

impl Owner<'_> {
    /// Adds the contact with another dynamic body. Each has one part.
    #[inline(never)]
    pub(super) fn collide(&mut self, slot: Slot) {
        let other = self.scene.strips.proxy(slot);
        let circle = Hull::circle(other.position, other.radius);
        let (piece, part) =
            (self.scene.strips.hulls(slot).first().unwrap_or(&circle), &self.parts[0]);
        let slop = SLOP * math::min(piece.inner, part.inner);
        self.judge(
            other,
            slot,
            piece,
            &Manifold::between(piece, part, self.proxy.reach(other), slop),
        );
    }

    /// The same, given their manifold.
    #[inline(always)]
    pub(super) fn judge(&mut self, other: &Proxy, slot: Slot, piece: &Hull, manifold: &Manifold) {
        let part = &self.parts[0];
        let scale = math::min(piece.inner, part.inner);
        if !manifold.points().is_empty()
            && !self.leaves_to_sweep(other, piece, part, manifold, scale)
        {
            self.add(other, slot, [0; 2], manifold, scale);
        } else {
            let room = self.room(other, piece, part, manifold.distance, scale);
            self.watches.push(self.watch(other, slot, manifold.normal, room));
        }
    }

    #[inline(always)]
    pub(super) fn add(
        &mut self,
        other: &Proxy,
        slot: Slot,
        parts: [u16; 2],
        manifold: &Manifold,
        scale: f32,
    ) {
        let own = self.proxy;
        self.links.page.contacts.push(Contact::new(
            [own.role.id, other.role.id],
            parts,
            manifold,
            own.position,
        ));
        let radius_if_disc = |proxy: &Proxy| if proxy.role.is_disc { proxy.radius } else { 0.0 };
        self.links.contacts.push(Link {
            ends: [slot, self.slot],
            other: other.thing,
            offset: own.position - other.position,
            slop: SLOP * scale,
            rolling_radius: if own.role.is_disc { own.radius } else { radius_if_disc(other) },
            material: own.material.mixed(&other.material),
            is_hinged: own.role.is_hinged() | other.role.is_hinged(),
            was_touching: false,
        });
    }

    #[inline(always)]
    pub(super) fn watch(&self, other: &Proxy, slot: Slot, normal: Vec2, room: f32) -> Watch {
        Watch { ends: [slot, self.slot], other: other.thing, normal, room }
    }

    /// How far two parts that the solver does not hold can close with no impact.
    #[inline(always)]
    pub(super) fn room(
        &self,
        other: &Proxy,
        piece: &Hull,
        part: &Hull,
        distance: f32,
        scale: f32,
    ) -> f32 {
        let is_bouncy = self.proxy.material.restitution + other.material.restitution > 0.0;
        distance
            + if is_bouncy {
                0.0
            } else {
                allowed_depth(distance, scale, self.is_debris(other, piece, part))
            }
    }

    #[inline(always)]
    fn is_debris(&self, other: &Proxy, piece: &Hull, part: &Hull) -> bool {
        self.proxy.role.is_dynamic()
            & other.role.is_dynamic()
            & (piece.is_polygon() | part.is_polygon())
    }

    fn was_touching(&self, other: &Proxy) -> bool {
        let pair = Record::of_pair(self.before, [self.proxy.role.id, other.role.id]);
        self.before[pair].iter().any(|contact| contact.touching)
    }

    /// Whether a one-way platform is solid here: the owner is on its solid side, and not on its way through.
    pub(super) fn is_stopped_by(&self, platform: &Proxy, manifold: &Manifold, scale: f32) -> bool {
        manifold.normal.dot(self.scene.state.solid_side(platform.thing)) > ONE_WAY_COSINE
            && (manifold.distance > -SINKING * scale || self.was_touching(platform))
    }

    /// Whether two parts will bounce, or pass too fast for the solver's flat face.
    #[inline(always)]
    pub(super) fn leaves_to_sweep(
        &self,
        other: &Proxy,
        piece: &Hull,
        part: &Hull,
        manifold: &Manifold,
        scale: f32,
    ) -> bool {
        let is_bouncy = self.proxy.material.restitution + other.material.restitution > 0.0;
        let is_apart = manifold.distance > SLOP * scale;
        // A character stops at the end of its move, but the solver would make way for it to go on.
        let is_character = !other.role.is_dynamic() && self.scene.state.is_sliding(other.thing);
        if is_character && manifold.distance > 0.0 && !self.was_touching(other) {
            return true;
        }
        if !is_bouncy && !is_apart {
            return false;
        }
        let (state, normal) = (self.scene.state, manifold.normal);
        let point = manifold.nearest(piece, part).on_second + normal * part.radius;
        let velocity = self.proxy.velocity_at(point) - other.velocity_at(point);
        let approach = -velocity.dot(normal);
        let sideways = normal.perp_dot(velocity) * state.settings.step_seconds;
        let passes = if self.is_debris(other, piece, part) && manifold.feature != Feature::Corners {
            // The face is flat, and so is exact unless they have slid off it before they meet.
            let share = manifold.distance
                / math::max(approach * state.settings.step_seconds, manifold.distance);
            sideways.abs() * share > manifold.room[usize::from(sideways > 0.0)]
        } else {
            // Another piece may turn a body that heads for a wall's corner, so all its speed counts there.
            let is_corner =
                other.thing.is_wall() && !matches!(manifold.feature, Feature::FirstFace(_));
            let sideways =
                if is_corner { velocity.length() * state.settings.step_seconds } else { sideways };
            sideways * sideways > FLAT_ENOUGH * part.inner * (part.inner + piece.radius)
        };
        // Those that have sunk in since they touched are under pressure, which only the solver can bear.
        let bounces = || {
            approach > state.settings.bounce_speed
                && !(self.proxy.role.is_hinged() || other.role.is_hinged())
                && !(manifold.distance < -SLOP * scale && self.was_touching(other))
        };
        (is_apart && passes) || (is_bouncy && bounces())
    }

    /// The way from a point of the owner out of the solid walls.
    pub(super) fn way_out(&self, from: Vec2, nearest: Vec2, scale: f32) -> Option<(Vec2, f32)> {
        let Scene { state, resting, .. } = *self.scene;
        way_out(from, nearest, scale, |probe, visit| {
            resting.for_each_wall(state, Shape::circle(probe.centre, probe.radius), |wall| {
                let role = state.role(wall);
                if !role.is_one_way && state.response(&role, &self.proxy.role) == Response::Collide
                {
                    let parts = state.parts(wall);
                    let touching = parts
                        .iter()
                        .filter(|piece| Manifold::whole(piece, probe, 0.0).distance <= 0.0);
                    touching.for_each(&mut *visit);
                }
            });
        })
    }
}
