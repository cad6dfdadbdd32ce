//! What an index should hold, and the answers that a test of each item gives.

use crate::convex::Convex;
use crate::{Ray, Wrap};
use std::collections::BTreeMap;

#[derive(Default)]
pub(super) struct Model {
    /// Each key's piece, inside the world, and its layers.
    pub(super) items: BTreeMap<u64, (Convex, u32)>,
    pub(super) wrap: Option<Wrap>,
}

impl Model {
    pub(super) fn brought(&self, piece: &Convex) -> Convex {
        self.wrap.map_or(*piece, |wrap| wrap.bring(piece))
    }

    /// The items in any of `layers`, by key.
    pub(super) fn in_layers(&self, layers: Option<u32>) -> impl Iterator<Item = (u64, &Convex)> {
        let items = self
            .items
            .iter()
            .filter(move |(_, item)| layers.is_none_or(|layers| item.1 & layers != 0));
        items.map(|(&key, (piece, _))| (key, piece))
    }

    pub(super) fn touch(&self, a: &Convex, b: &Convex) -> bool {
        self.wrap.map_or_else(|| a.touches(b), |wrap| wrap.touches(a, b))
    }

    pub(super) fn offset(&self, from: [f32; 2], to: [f32; 2]) -> [f32; 2] {
        self.wrap.map_or([to[0] - from[0], to[1] - from[1]], |wrap| wrap.offset(from, to))
    }

    pub(super) fn distance(&self, point: [f32; 2], piece: &Convex) -> f32 {
        self.wrap.map_or_else(
            || piece.distance_to(point),
            |wrap| wrap.distance(wrap.viewpoint(point), piece),
        )
    }

    /// How far `ray` goes to meet `piece`. In a world that wraps, it must be no longer than that is wide.
    pub(super) fn cast(&self, ray: Ray, piece: &Convex) -> Option<f32> {
        let Some(wrap) = &self.wrap else { return Some(ray.hit_piece(piece).ok()??.distance) };
        let laps = |axis: usize| if wrap.period[axis] > 0.0 { -2..=2 } else { 0..=0 };
        let tiles = laps(0).flat_map(|x| laps(1).map(move |y| [x, y].map(f64::from)));
        tiles.filter_map(|tile| ray.image_distance(wrap, tile, piece)).min_by(f32::total_cmp)
    }
}

/// Distances and keys, in the order of every query.
pub(super) fn ranked(found: impl Iterator<Item = (f32, u64)>) -> Vec<(f32, u64)> {
    let mut found: Vec<_> = found.collect();
    found.sort_unstable_by_key(|&(distance, key)| (distance.to_bits(), key));
    found
}
