//! Makes a wall that is built from pieces act as one piece. The same goes for the parts of one body.
//!
//! The corner of a tile that lies flush with its neighbour is no corner of the wall, and a contact there is what Box2D
//! calls a ghost collision. Nothing is joined up beforehand, so adding or removing a piece costs nothing more: each
//! contact is tested against the pieces around it.

use super::hull::Hull;
use super::manifold::{Feature, Manifold, Point};
use super::vector::rounding;
use clawfin_core::math;
use clawfin_spatial::MAX_CORNERS;
use glam::Vec2;

/// Cracks and lips below this share of a part's thickness count as flush.
const FLUSH: f32 = 2e-3;
/// A polygon looks at a contact from this share of its thickness within itself, as a circle does from its centre.
const SETBACK: f32 = 0.25;
/// The search for a way out of a wall crosses at most this many pieces, in all directions together.
const MAX_PIECES: usize = 4096;

/// A `part` that meets one `piece` among `others`.
pub(crate) struct Seam<'a, Others> {
    piece: &'a Hull,
    part: &'a Hull,
    others: Others,
    /// The thickness that tolerances are shares of.
    scale: f32,
    flush: f32,
}

impl<'a, Others: Iterator<Item = &'a Hull> + Clone> Seam<'a, Others> {
    pub(crate) fn new(piece: &'a Hull, part: &'a Hull, others: Others, scale: f32) -> Self {
        Self { piece, part, others, scale, flush: flush(piece, part.centre, scale) }
    }

    /// The manifold without its ghosts. If it was all ghost, the part may still meet another face of the piece.
    pub(crate) fn correct(&self, mut manifold: Manifold, reach: f32) -> Manifold {
        if manifold.points().is_empty() || self.others.clone().next().is_none() {
            return manifold;
        }
        if self.part.is_circle() {
            let is_ghost = self.hides_from_circle(&manifold);
            manifold.retain(|_| !is_ghost);
            return manifold;
        }
        let whole = manifold;
        manifold.retain(|point| !self.hides(&whole, point));
        // A corner's normal stands or falls with the corner, which is the nearest point.
        let is_real = match whole.feature {
            Feature::FirstFace(_) => true,
            _ => {
                manifold.nearest(self.piece, self.part).distance
                    <= whole.nearest(self.piece, self.part).distance
            }
        };
        if is_real && !manifold.points().is_empty() {
            return manifold;
        }
        manifold.retain(|_| false);
        self.on_open_face(reach).unwrap_or(manifold)
    }

    /// Drops the points at which a face only goes on as that of the next piece. They add nothing to those at the
    /// part's own ends, and slow the solver's convergence.
    pub(crate) fn drop_joins(&self, manifold: &mut Manifold, slop: f32) {
        let Manifold { normal, feature: Feature::FirstFace(_), .. } = *manifold else { return };
        let tangent = normal.perp();
        let goes_on = |point: &Point| {
            let on_face = point.on_first(normal);
            let outward = tangent * (on_face - self.piece.centre).dot(tangent).signum();
            self.others.clone().any(|other| {
                // From just above, as a segment has no one normal at a point that is on it.
                let probe = on_face + (outward * 4.0 + normal * 2.0) * self.flush;
                let beyond = Manifold::with_circle(other, probe, 0.0);
                (beyond.distance - 2.0 * self.flush).abs() <= self.flush
                    && beyond.normal.dot(normal) > 0.0
                    && beyond.normal.perp_dot(normal).abs() < 1e-4
            })
        };
        manifold.retain(|point| point.overhang <= 2.0 * slop + self.flush || !goes_on(point));
    }

    /// A circle's contact is a ghost if its point lies on or behind another piece, which is nearer.
    fn hides_from_circle(&self, manifold: &Manifold) -> bool {
        let Hull { centre, radius, .. } = *self.part;
        // A corner counts as a little farther, so that it loses to a face that is just as near.
        let distance = |manifold: &Manifold| {
            manifold.distance + if manifold.feature == Feature::Corners { self.flush } else { 0.0 }
        };
        let on_piece = manifold.points()[0].on_first(manifold.normal);
        self.others.clone().any(|other| {
            distance(&Manifold::with_circle(other, centre, radius))
                < distance(manifold) - 0.5 * self.flush
                && self.is_on_line(other, centre, on_piece)
        })
    }

    /// A face is hidden where another piece covers it, and a corner where another rises above it.
    fn hides(&self, manifold: &Manifold, point: &Point) -> bool {
        let Manifold { normal, feature, .. } = *manifold;
        let on_piece = point.on_first(normal);
        let setback = SETBACK * self.scale;
        if let Feature::FirstFace(face) = feature {
            // The foot of a real wall is covered by the floor, so this looks a little nearer to the part's middle.
            let along = |to: Vec2| (to - on_piece).dot(normal.perp());
            let [start, end] = [face, face + 1].map(|nth| along(self.piece.corner(nth.into())));
            let shift =
                math::clamp(math::clamp(along(self.part.centre), -setback, setback), start, end);
            let probe = on_piece + normal.perp() * shift + normal * (4.0 * self.flush);
            let covers = |other| Manifold::with_circle(other, probe, self.flush).distance <= 0.0;
            return self.others.clone().any(covers);
        }
        let eye = on_piece + normal * math::max(point.distance + setback, 0.0);
        let lip = rounding(on_piece) + 0.02 * self.flush;
        self.others.clone().any(|other| {
            other.height_over(on_piece, normal) > lip && self.is_on_line(other, eye, on_piece)
        })
    }

    fn is_on_line(&self, other: &Hull, from: Vec2, to: Vec2) -> bool {
        Manifold::whole(other, &Hull::capsule(from, to, self.flush), self.flush).distance <= 0.0
    }

    /// The manifold on the best face of the piece that is not hidden, and that the part's middle is in front of.
    fn on_open_face(&self, reach: f32) -> Option<Manifold> {
        let Self { piece, part, .. } = *self;
        let heights = piece.separations::<MAX_CORNERS>(&Hull::circle(part.centre, 0.0));
        let faces =
            (0..piece.len()).filter(|&face| !piece.is_circle() && heights[face] > piece.radius);
        let manifolds = faces.map(|face| {
            let whole = Manifold::clipped(piece, face, part, -self.flush);
            let mut open = whole;
            open.retain(|point| point.distance <= reach && !self.hides(&whole, point));
            open
        });
        manifolds
            .filter(|manifold| !manifold.points().is_empty())
            .reduce(|best, next| if next.distance > best.distance { next } else { best })
    }
}

fn flush(piece: &Hull, near: Vec2, scale: f32) -> f32 {
    FLUSH * scale + rounding(near) + rounding(Vec2::splat(1.5 * piece.outer))
}

/// Whether all of `piece` is behind the face that has this point and normal.
pub(crate) fn is_behind(piece: &Hull, point: Vec2, normal: Vec2, scale: f32) -> bool {
    piece.height_over(point, normal) <= flush(piece, point, scale)
}

/// The direction and the length of the shortest way from a buried point out of the whole wall. The nearest side of its
/// own piece, whose normal is `nearest`, may only lead into the next. `visit_touching` finds the pieces at a circle.
pub(crate) fn way_out(
    from: Vec2,
    nearest: Vec2,
    scale: f32,
    visit_touching: impl Fn(&Hull, &mut dyn FnMut(&Hull)),
) -> Option<(Vec2, f32)> {
    let flush = FLUSH * scale + rounding(from);
    let mut ways =
        [nearest, -nearest, Vec2::NEG_Y, Vec2::Y, Vec2::NEG_X, Vec2::X].map(|way| (way, 0.0));
    for _ in 0..MAX_PIECES {
        // The shortest way so far goes on, so the first to come out is the shortest.
        let (direction, length) = ways.iter_mut().min_by(|a, b| f32::total_cmp(&a.1, &b.1))?;
        let ahead = from + *direction * (*length + 2.0 * flush);
        let mut depth = None;
        visit_touching(&Hull::circle(ahead, flush), &mut |piece| {
            depth =
                Some(math::max(depth.unwrap_or(0.0), thickness(piece, ahead, *direction, flush)));
        });
        let Some(depth) = depth else { return Some((*direction, *length)) };
        *length += 2.0 * flush + depth;
    }
    None
}

/// How far it is from `inside` to the far side of `piece`. It closes in from beyond that side.
fn thickness(piece: &Hull, inside: Vec2, direction: Vec2, flush: f32) -> f32 {
    let mut length = math::max(piece.height_over(inside, direction), 0.0);
    for _ in 0..MAX_CORNERS {
        let Manifold { normal, distance, .. } =
            Manifold::with_circle(piece, inside + direction * length, 0.0);
        let closing = normal.dot(direction);
        if distance <= flush || closing <= 0.0 {
            break;
        }
        length = math::max(length - distance / closing, 0.0);
    }
    length
}
