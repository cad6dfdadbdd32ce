//! Casts a character's shape among the pieces around it. Places here are from where the character starts.
//!
//! A character keeps a thin *skin* away from everything, and a piece stops it only if it would come within half of that.
//! So the seams and the lips of the floor that it walks along never do.

use crate::world::geometry::seams::{Seam, way_out};
use crate::world::geometry::{Hull, Manifold};
use crate::world::tolerances::ONE_WAY_COSINE;
use clawfin_core::math;
use glam::Vec2;

const MAX_ITERATIONS: usize = 32;
/// A character is moved out of at most this many pieces in a step.
const MAX_NUDGES: usize = 8;
/// One that is still this many skins inside something after those has no room.
const CRUSH_DEPTH: f32 = 8.0;

/// One part of a thing that can stop a character.
#[derive(Clone, Copy)]
pub(super) struct Piece {
    pub(super) id: u64,
    pub(super) hull: Hull,
    /// Whether it shoves a character that it overlaps. A dynamic body is itself pushed out, by the solver.
    pub(super) is_firm: bool,
    pub(super) is_moving: bool,
    /// For a one-way platform.
    pub(super) solid_side: Option<Vec2>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Hit {
    pub(super) id: u64,
    /// Of the move, before the character is a skin away.
    pub(super) share: f32,
    /// Toward the character.
    pub(super) normal: Vec2,
    pub(super) point: Vec2,
    pub(super) is_one_way: bool,
}

pub(super) struct Surroundings {
    /// The character's.
    pub(super) parts: Vec<Hull>,
    /// By id.
    pub(super) pieces: Vec<Piece>,
    pub(super) skin: f32,
}

impl Surroundings {
    /// The first thing in the way of a move.
    pub(super) fn cast(&self, from: Vec2, by: Vec2) -> Option<Hit> {
        let pairs =
            self.pieces.iter().flat_map(|piece| self.parts.iter().map(move |part| (piece, part)));
        let hits = pairs.filter_map(|(piece, part)| self.cast_part(piece, &part.moved(from), by));
        hits.reduce(|first, next| if next.0 < first.0 { next } else { first }).map(|(_, hit)| hit)
    }

    /// By conservative advancement. It also gives the share of the move at which the hit was found.
    fn cast_part(&self, piece: &Piece, part: &Hull, by: Vec2) -> Option<(f32, Hit)> {
        if piece.hull.centre.distance(part.centre)
            > piece.hull.outer + part.outer + by.length() + self.skin
        {
            return None;
        }
        let mut manifold = Manifold::whole(&piece.hull, part, 0.0);
        if piece.solid_side.is_some() && manifold.distance < 0.0 {
            return None;
        }
        // One that is already nearer than that may still move along, though not closer.
        let nearest = math::min(0.5 * self.skin, manifold.distance - 0.1 * self.skin);
        let mut share = 0.0;
        for _ in 0..MAX_ITERATIONS {
            let closing = -by.dot(manifold.normal);
            let room = manifold.distance - nearest;
            if closing * (1.0 - share) <= math::max(room, 0.0) {
                return None;
            }
            if room <= 0.05 * self.skin {
                break;
            }
            share += room / closing;
            manifold = Manifold::whole(&piece.hull, &part.moved(by * share), 0.0);
        }
        let normal = manifold.normal;
        if piece.solid_side.is_some_and(|side| side.dot(normal) <= ONE_WAY_COSINE) {
            return None;
        }
        let moved = part.moved(by * share);
        let hit = Hit {
            id: piece.id,
            share: math::clamp(share - (self.skin - manifold.distance) / -by.dot(normal), 0.0, 1.0),
            normal,
            point: manifold.nearest(&piece.hull, &moved).on_first(normal),
            is_one_way: piece.solid_side.is_some(),
        };
        Some((share, hit))
    }

    /// The normal of the nearest part of one thing, at a point that is just outside it.
    pub(super) fn floor_under(&self, point: Vec2, id: u64) -> Option<Vec2> {
        let pieces = self.pieces.iter().filter(|piece| piece.id == id);
        let nearest = pieces
            .map(|piece| Manifold::with_circle(&piece.hull, point, 0.0))
            .min_by(|a, b| a.distance.total_cmp(&b.distance));
        nearest.filter(|manifold| manifold.distance > 0.0).map(|manifold| manifold.normal)
    }

    /// The place near `from` that is a skin away from the firm pieces. If one that moves leaves it no room, the character
    /// keeps out of the still ones only, and this gives the id of the one that crushes it.
    pub(super) fn clear(&self, from: Vec2) -> (Vec2, Option<u64>) {
        let (at, left) = self.nudged(from);
        let solid =
            || self.pieces.iter().filter(|piece| piece.is_firm && piece.solid_side.is_none());
        let meets = |piece: &Piece, shape: &dyn Fn(&Hull) -> Hull| {
            self.parts
                .iter()
                .any(|part| Manifold::whole(&piece.hull, &shape(part), 0.0).distance <= 0.0)
        };
        let path = |part: &Hull| Hull::capsule(part.centre + from, part.centre + at, 0.0);
        let has_no_room = left > CRUSH_DEPTH * self.skin
            || (at != from && solid().any(|piece| !piece.is_moving && meets(piece, &path)));
        let crusher = solid()
            .find(|piece| has_no_room && piece.is_moving && meets(piece, &|part| part.moved(from)));
        let Some(crusher) = crusher else { return (at, None) };
        let pieces = self.pieces.iter().filter(|piece| !piece.is_moving).copied().collect();
        let still = Self { parts: self.parts.clone(), pieces, skin: self.skin };
        (still.nudged(from).0, Some(crusher.id))
    }

    /// Where the firm pieces push it, and how far they would still push it from there.
    fn nudged(&self, mut at: Vec2) -> (Vec2, f32) {
        let nudge =
            |at| self.parts.iter().filter_map(|part| self.nudge(&part.moved(at))).reduce(longer);
        for _ in 0..MAX_NUDGES {
            let Some(nudge) = nudge(at) else { return (at, 0.0) };
            at += nudge;
        }
        (at, nudge(at).map_or(0.0, Vec2::length))
    }

    /// The move that takes one part out of the piece that it is deepest in.
    fn nudge(&self, part: &Hull) -> Option<Vec2> {
        let near = |piece: &&Piece| {
            piece.is_firm
                && piece.hull.centre.distance(part.centre)
                    <= piece.hull.outer + part.outer + self.skin
        };
        let solid = self
            .pieces
            .iter()
            .filter(near)
            .filter(|piece| piece.solid_side.is_none())
            .map(|piece| &piece.hull);
        let mut inside = solid.clone().map(|hull| Manifold::with_circle(hull, part.centre, 0.0));
        if let Some(buried) = inside.find(|manifold| manifold.distance <= 0.0) {
            let all =
                self.pieces.iter().filter(|piece| piece.is_firm && piece.solid_side.is_none());
            let (normal, length) =
                way_out(part.centre, buried.normal, part.inner, |probe, visit| {
                    let hulls = all.clone().map(|piece| &piece.hull);
                    hulls
                        .filter(|hull| Manifold::whole(hull, probe, 0.0).distance <= 0.0)
                        .for_each(visit);
                })?;
            return Some(normal * (length + part.height_over(part.centre, -normal) + self.skin));
        }
        let reach = 0.75 * self.skin;
        let of_piece = |piece: &Piece| {
            let others: Vec<&Hull> = solid.clone().filter(|&other| *other != piece.hull).collect();
            let whole = Manifold::between(&piece.hull, part, reach, 0.0);
            let manifold = Seam::new(&piece.hull, part, others.iter().copied(), part.inner)
                .correct(whole, reach);
            let distance =
                manifold.points().iter().map(|point| point.distance).reduce(math::min)?;
            let is_solid = piece
                .solid_side
                .is_none_or(|side| distance >= 0.0 && side.dot(manifold.normal) > ONE_WAY_COSINE);
            is_solid.then(|| manifold.normal * (self.skin - distance))
        };
        self.pieces.iter().filter(near).filter_map(of_piece).reduce(longer)
    }
}

fn longer(a: Vec2, b: Vec2) -> Vec2 {
    if b.length_squared() > a.length_squared() { b } else { a }
}
