//! Makes a wall that is built from pieces act as one piece.
//!
//! The corner of a tile that lies flush with its neighbour is no corner of the wall, and a contact
//! there is what Box2D calls a ghost collision. Nothing is joined up beforehand: a contact is a ghost
//! if its point lies on or behind another piece, which is nearer to the body.

use super::gap::{Core, Gap, rounding};
use clawfin_core::math;
use clawfin_spatial::{Index, Item, Ray, Shape};
use glam::Vec2;

/// Cracks and lips below this share of a body's radius count as flush.
const FLUSH: f32 = 2e-3;
/// The search for a way out of a wall crosses at most this many pieces, in all directions together.
const MAX_PIECES: usize = 4096;

/// A contact with one piece, which others may make a ghost.
pub(super) struct Seam {
    piece: Shape,
    /// On the piece.
    point: Vec2,
    /// Of the circle that meets it.
    centre: Vec2,
    flush: f32,
    /// From the centre to the piece.
    distance: f32,
}

impl Seam {
    /// Whether any of the `others` makes a ghost of the `gap` from `piece`.
    pub(super) fn is_hidden(
        piece: &Shape,
        gap: &Gap,
        mut others: impl Iterator<Item = Shape>,
    ) -> bool {
        let mut seam = None;
        others.any(|other| {
            seam.get_or_insert_with(|| Self::new(piece, gap, gap.radius)).is_hidden_by(&other)
        })
    }

    /// Whether a corner of `piece` under an arm's side is only a joint in a flat face of the `pieces`, which
    /// include it. Such points add nothing to those at the ends, and slow the solver's convergence.
    pub(super) fn is_flat(
        piece: &Shape,
        gap: &Gap,
        pieces: impl Iterator<Item = Shape> + Clone,
    ) -> bool {
        let Self { point, flush, .. } = Self::new(piece, gap, gap.radius);
        [-4.0, 4.0].into_iter().all(|side| {
            let beside = Shape::circle(point + gap.normal.perp() * (side * flush), flush);
            pieces
                .clone()
                .any(|piece| Core::of(&piece).is_face(gap.normal) && piece.touches(&beside))
        })
    }

    /// Whether the `gap` from `piece` to `part` is on a seam between an arm's `parts`. Only a corner or
    /// a curve can catch there.
    pub(super) fn is_on_arm(
        [piece, part]: [&Shape; 2],
        gap: &Gap,
        mut parts: impl Iterator<Item = Shape>,
    ) -> bool {
        let core = Core::of(piece);
        matches!(part, Shape::Capsule { .. }) && !core.is_face(gap.normal) && {
            let seam = Self::new(part, &gap.flipped(core.radius), gap.radius);
            parts.any(|other| other != *part && seam.is_hidden_by(&other))
        }
    }

    /// Whether all of `piece` is behind the face that `gap` is measured from.
    pub(super) fn is_behind(piece: &Shape, gap: &Gap) -> bool {
        let core = Core::of(piece);
        let height = (core.support(gap.normal) - gap.on_first()).dot(gap.normal) + core.radius;
        height <= Self::new(piece, gap, gap.radius).flush
    }

    /// A shape that touches every piece that could make a ghost of the `gap` to `piece`.
    pub(super) fn surroundings(piece: &Shape, gap: &Gap) -> Shape {
        Self::new(piece, gap, gap.radius).sight()
    }

    fn new(piece: &Shape, gap: &Gap, radius: f32) -> Self {
        let flush = FLUSH * radius + rounding(gap.centre) + rounding(piece.bounds().size().into());
        let mut seam =
            Self { piece: *piece, point: gap.on_first(), centre: gap.centre, flush, distance: 0.0 };
        seam.distance = seam.distance_to(piece, gap);
        seam
    }

    /// The line from the centre to the point.
    fn sight(&self) -> Shape {
        Shape::capsule(self.centre, self.point, self.flush)
    }

    /// A corner under an arm's side may also lose to a face of its own piece, once another joins it there.
    fn is_hidden_by(&self, other: &Shape) -> bool {
        let is_nearer = |piece: &Shape| {
            self.distance_to(piece, &Gap::to_circle(piece, self.centre, 0.0))
                < self.distance - 0.5 * self.flush
        };
        other.touches(&self.sight()) && (is_nearer(other) || is_nearer(&self.piece))
    }

    /// A corner counts as a little farther, so that it loses to a face that is just as near.
    fn distance_to(&self, piece: &Shape, gap: &Gap) -> f32 {
        let handicap = if Core::of(piece).is_face(gap.normal) { 0.0 } else { self.flush };
        gap.distance + gap.radius + handicap
    }
}

/// Whether the centre of the gap's circle is inside the other shape.
pub(super) fn is_buried(gap: &Gap) -> bool {
    gap.distance + gap.radius <= 0.0
}

/// The gap of a buried circle to the whole wall. Its piece's nearest side may only lead into the next.
pub(super) fn way_out(walls: &Index, is_solid: impl Fn(Item<'_>) -> bool, gap: Gap) -> Gap {
    let flush = FLUSH * gap.radius + rounding(gap.centre);
    let directions = [gap.normal, -gap.normal, Vec2::NEG_Y, Vec2::Y, Vec2::NEG_X, Vec2::X];
    let mut ways = directions.map(|direction| (0.0, direction));
    for _ in 0..MAX_PIECES {
        // The shortest way so far goes on, so the first to come out is the shortest.
        let (length, normal) =
            ways.iter_mut().min_by(|a, b| f32::total_cmp(&a.0, &b.0)).expect("there are six");
        let ahead = gap.centre + *normal * (*length + 2.0 * flush);
        let mut depth = None;
        if let Ok(pieces) = walls.touching(Shape::circle(ahead, flush)) {
            pieces.for_each(|piece| {
                if is_solid(piece) {
                    depth = Some(math::max(depth.unwrap_or(0.0), thickness(piece, ahead, *normal)));
                }
            });
        }
        let Some(depth) = depth else {
            return Gap { normal: *normal, distance: -(*length + gap.radius), ..gap };
        };
        *length += 2.0 * flush + depth;
    }
    gap
}

/// How far it is from `inside` to the far side of `piece`.
fn thickness(piece: Item<'_>, inside: Vec2, direction: Vec2) -> f32 {
    let beyond = 2.5 * piece.radius();
    let back = Ray::between(inside + direction * beyond, inside).hit(&piece.shape());
    back.ok().flatten().map_or(0.0, |hit| beyond - hit.distance)
}
