//! The corners of a cluster, at which a way round it may turn.
//!
//! A circle that rounds a corner follows an arc. An octagon around that arc stands in for it, so a
//! corner of a box gives two places to turn at, and the end of a segment four.

use super::tangent::{core, unit};
use clawfin_core::math;
use clawfin_core::threads::alone;
use clawfin_spatial::{Index, Item, Items, Shape};
use glam::Vec2;
use std::collections::HashMap;
use std::sync::{Arc, PoisonError, RwLock};

/// The cosine and the sine of a sixteenth of a turn.
const COS: f32 = 0.923_879_5;
const SIN: f32 = 0.382_683_43;
/// With more corners than this, a search first tries the ways that go on to the [`NEAREST`], or to one on the hull.
const FEW: usize = 96;
const NEAREST: usize = 32;

/// Which corners a way may go on to, where there are more than a [`FEW`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Reach {
    Nearest,
    NearestAndHull,
    All,
}

/// A corner, the bits of a radius, layers, and a reach.
type LegsKey = ([u32; 3], Reach);

/// One vertex of the octagon around a corner.
#[derive(Clone, Copy, Debug)]
pub(super) struct Corner {
    centre: Vec2,
    rounding: f32,
    outward: Vec2,
    layers: u32,
    /// The layers for which another piece carries the wall straight on, or covers the corner.
    hidden: u32,
    /// Whether it is on the convex hull of the cluster.
    pub(super) is_on_hull: bool,
}

impl Corner {
    /// Where a circle of this radius turns.
    pub(super) fn place(&self, radius: f32) -> Vec2 {
        // Even a point must pass by more than it is rounded.
        let radius = radius + 16.0 * f32::EPSILON * self.centre.abs().max_element() + 1e-6;
        self.centre + self.outward * ((self.rounding + radius) / COS)
    }

    /// Whether a straight way from `other` could be part of a taut path through this corner. From
    /// inside the octagon, any way is.
    pub(super) fn is_tangent(&self, other: Vec2, radius: f32) -> bool {
        let offset = other - self.place(radius);
        let (squared, across) = (offset.length_squared(), offset.dot(self.outward));
        let reach = self.rounding + radius;
        across * across <= 1.2 * SIN * SIN * squared || squared <= reach * reach
    }
}

#[derive(Debug)]
pub(super) struct Corners {
    /// In the order of their pieces' keys.
    pub(super) all: Vec<Corner>,
    /// Their centres, if there are too many to try them all.
    index: Index,
    hull: Vec<u32>,
    /// The corners that a way can go on to.
    legs: RwLock<HashMap<LegsKey, Arc<[u32]>>>,
}

impl Corners {
    pub(super) fn of<'a>(pieces: impl Iterator<Item = Item<'a>>, walls: &Index) -> Self {
        let (mut all, mut touching) = (Vec::new(), Vec::new());
        for piece in pieces {
            let (shape, layers) = (piece.shape(), piece.layers());
            // Pieces may miss each other by rounding, so a circle of some size feels the seams.
            let feeler = 0.25 * size(shape);
            touching.clear();
            if let Ok(near) = walls.touching(shape.widened(0.1 * feeler)) {
                near.for_each(|other| {
                    touching.extend((other.slot() != piece.slot()).then_some(other))
                });
            }
            for (centre, outward) in vertices(shape) {
                let mut corner = Corner {
                    centre,
                    rounding: core(shape).1,
                    outward,
                    layers,
                    hidden: 0,
                    is_on_hull: false,
                };
                let place = centre + outward * ((corner.rounding + feeler) / COS);
                let slack = 1e-3 * feeler + 2.0 * f32::EPSILON * place.abs().max_element();
                for other in &touching {
                    let shape = other.shape();
                    if shape.distance_to(place) <= feeler + slack
                        && shape.distance_to(centre) <= corner.rounding + slack
                    {
                        corner.hidden |= other.layers();
                    }
                }
                all.extend((layers & !corner.hidden != 0).then_some(corner));
            }
        }
        let mut index = Index::default();
        if all.len() > FEW {
            let (xs, ys): (Vec<f32>, Vec<f32>) =
                all.iter().map(|at| (at.centre.x, at.centre.y)).unzip();
            // Other threads may be waiting for this. If it is refused, as too large, all are tried.
            let _ = alone(|| index.rebuild(Items::points(&xs, &ys)).map(drop));
        }
        let vertices = convex_hull(all.iter().map(|corner| corner.centre).collect());
        all.iter_mut().for_each(|corner| corner.is_on_hull = vertices.contains(&corner.centre));
        let hull =
            (0..).zip(&all).filter(|(_, corner)| corner.is_on_hull).map(|(nth, _)| nth).collect();
        Self { all, index, hull, legs: RwLock::default() }
    }

    pub(super) fn are_many(&self) -> bool {
        !self.index.is_empty()
    }

    /// Visits the corners that an agent in these layers may go on to from `place`.
    pub(super) fn near(
        &self,
        place: Vec2,
        layers: u32,
        reach: Reach,
        mut visit: impl FnMut(u32, &Corner),
    ) {
        let visit = |nth: u32| {
            let corner = &self.all[nth as usize];
            if corner.layers & layers != 0 && corner.hidden & layers == 0 {
                visit(nth, corner);
            }
        };
        match self.index.nearest(place, f32::INFINITY) {
            Ok(nearest) if self.are_many() && reach != Reach::All => {
                let nearest = nearest.take(NEAREST).into_iter().map(|hit| hit.key as u32);
                let hull = if reach == Reach::NearestAndHull { &self.hull[..] } else { &[] };
                nearest
                    .filter(|nth| hull.binary_search(nth).is_err())
                    .chain(hull.iter().copied())
                    .for_each(visit);
            }
            _ => (0..self.all.len() as u32).for_each(visit),
        }
    }

    /// What `find` gives for this corner, radius and layers. It is asked only the first time.
    pub(super) fn legs(
        &self,
        from: u32,
        radius: f32,
        layers: u32,
        reach: Reach,
        find: impl FnOnce() -> Vec<u32>,
    ) -> Arc<[u32]> {
        let key = ([from, radius.to_bits(), layers], reach);
        let known = self.legs.read().unwrap_or_else(PoisonError::into_inner).get(&key).cloned();
        known.unwrap_or_else(|| {
            let legs: Arc<[u32]> = find().into();
            self.legs.write().unwrap_or_else(PoisonError::into_inner).insert(key, legs.clone());
            legs
        })
    }
}

/// The vertices of the convex hull, by Andrew's monotone chain.
fn convex_hull(mut points: Vec<Vec2>) -> Vec<Vec2> {
    points.sort_unstable_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    let chain = |side: f32| {
        let mut chain: Vec<Vec2> = Vec::new();
        for &point in &points {
            while chain
                .last_chunk()
                .is_some_and(|&[a, b]| side * (b - a).perp_dot(point - a) <= 0.0)
            {
                chain.pop();
            }
            chain.push(point);
        }
        chain
    };
    [chain(1.0), chain(-1.0)].concat()
}

/// The length of a piece, or the shorter side of a box that has two.
fn size(shape: Shape) -> f32 {
    let extent = Vec2::from(shape.bounds().size());
    match shape {
        Shape::Rect(_) if extent.min_element() > 0.0 => math::min(extent.x, extent.y),
        _ => extent.length(),
    }
}

/// The centre and the outward direction of each vertex of the octagon around a piece.
fn vertices(shape: Shape) -> impl Iterator<Item = (Vec2, Vec2)> {
    let corners = core(shape).0.map(Vec2::from);
    let axis = match shape {
        Shape::Segment { .. } | Shape::Capsule { .. } if corners[0] != corners[1] => {
            unit(corners[1] - corners[0])
        }
        _ => Vec2::X,
    };
    let quarters = [axis, axis.perp(), -axis, -axis.perp()].into_iter();
    let ways = quarters
        .flat_map(|way| [Vec2::new(COS, SIN), Vec2::new(SIN, COS)].map(|turn| turn.rotate(way)));
    ways.map(move |outward| {
        let farther = |a: Vec2, b: Vec2| if (b - a).dot(outward) > 0.0 { b } else { a };
        (corners.into_iter().fold(corners[0], farther), outward)
    })
}
