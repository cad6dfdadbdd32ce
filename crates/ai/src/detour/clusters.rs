//! Joins the pieces that leave no room between them into clusters.

use super::corners::Corners;
use super::tangent::core;
use crate::Error;
use clawfin_core::math;
use clawfin_spatial::{Index, Item, Items, MAX_COORDINATE, Rect, Shape};
use glam::Vec2;
use std::ops::ControlFlow;
use std::sync::OnceLock;

/// Everything here follows from the walls and the widest agent, and is kept while they stay the same.
#[derive(Debug, Default)]
pub(super) struct Clusters {
    /// By slot: the key, shape and layers of each piece.
    pieces: Vec<Option<(u64, Shape, u32)>>,
    /// Pieces this near each other are joined. It is a power of two, so that it seldom changes.
    gap: f32,
    /// By slot. A piece that stands alone has none.
    cluster_of: Vec<Option<u32>>,
    clusters: Vec<Cluster>,
    /// The bounds of the clusters.
    bounds: Index,
}

#[derive(Debug)]
struct Cluster {
    slots: Vec<usize>,
    /// With room for an agent that walks round it.
    bounds: Rect,
    corners: OnceLock<Corners>,
}

impl Clone for Clusters {
    /// A clone works it all out again.
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Clusters {
    pub(super) fn update(&mut self, walls: &Index, crowd: &Index) -> Result<(), Error> {
        let radii = crowd.radii().iter().zip(crowd.xs());
        let widest = radii.map(|(radius, x)| if x.is_nan() { 0 } else { radius.abs().to_bits() });
        const FRACTION: u32 = (1 << (f32::MANTISSA_DIGITS - 1)) - 1;
        let gap = 2.0 * f32::from_bits((widest.fold(0, u32::max) + FRACTION) & !FRACTION);
        let pieces = (0..walls.keys().len())
            .map(|slot| walls.at(slot).map(|piece| (piece.key(), piece.shape(), piece.layers())));
        if gap == self.gap && pieces.clone().eq(self.pieces.iter().copied()) {
            return Ok(());
        }
        *self = Self { pieces: pieces.collect(), gap, ..Self::default() };
        self.cluster_of.resize(self.pieces.len(), None);
        for piece in walls.iter() {
            if self.cluster_of(piece).is_none() {
                self.flood(walls, piece)?;
            }
        }
        // An index refuses a box that reaches past its largest coordinate.
        let limit = |at: f32| at.clamp(-MAX_COORDINATE, MAX_COORDINATE);
        let bounds = self.clusters.iter().map(|Cluster { bounds, .. }| {
            Shape::rect(bounds.min.map(limit), bounds.max.map(limit))
        });
        self.bounds.rebuild(Items::shapes(&bounds.collect::<Vec<_>>()))?;
        Ok(())
    }

    /// Makes a cluster of all that is joined to `first`, if anything is.
    fn flood(&mut self, walls: &Index, first: Item<'_>) -> Result<(), Error> {
        let (id, mut pieces, mut done) = (Some(self.clusters.len() as u32), vec![first], 0);
        self.cluster_of[first.slot()] = id;
        while let Some(&piece) = pieces.get(done) {
            walls.touching(piece.shape().widened(self.gap))?.for_each(|other| {
                if self.cluster_of[other.slot()].is_none() && are_joined(piece, other, self.gap) {
                    self.cluster_of[other.slot()] = id;
                    pieces.push(other);
                }
            });
            done += 1;
        }
        if pieces.len() == 1 {
            self.cluster_of[first.slot()] = None;
            return Ok(());
        }
        pieces.sort_unstable_by_key(|piece| piece.key());
        let bounds =
            pieces.iter().fold(Rect::EMPTY, |all, piece| all.union(&piece.shape().bounds()));
        self.clusters.push(Cluster {
            slots: pieces.iter().map(|piece| piece.slot()).collect(),
            bounds: Shape::from(bounds).widened(self.gap).bounds(),
            corners: OnceLock::new(),
        });
        Ok(())
    }

    /// Whether a cluster around any of these agents could be between it and its goal. In an open arena,
    /// this spares each of them a long ray.
    pub(super) fn may_block<'a>(
        &self,
        walls: &Index,
        trips: impl Iterator<Item = (Item<'a>, Vec2)>,
    ) -> bool {
        if self.clusters.is_empty() {
            return false;
        }
        let (mut starts, mut goals) = (Rect::EMPTY, Rect::EMPTY);
        for (agent, goal) in trips {
            starts = starts.union(&Rect::new(agent.centre(), agent.centre()));
            goals = goals.union(&Rect::new(goal, goal));
        }
        let is_joined = |piece| match self.cluster_of(piece) {
            Some(cluster) if self.clusters[cluster as usize].bounds.touches(&starts) => {
                ControlFlow::Break(())
            }
            _ => ControlFlow::Continue(()),
        };
        let area = Shape::from(starts.union(&goals)).widened(0.5 * self.gap);
        self.bounds.touching(starts.into()).is_ok_and(|around| around.any())
            && walls.touching(area).is_ok_and(|pieces| pieces.try_for_each(is_joined).is_break())
    }

    pub(super) fn gap(&self) -> f32 {
        self.gap
    }

    pub(super) fn cluster_of(&self, piece: Item<'_>) -> Option<u32> {
        self.cluster_of[piece.slot()]
    }

    pub(super) fn surrounds(&self, cluster: u32, place: [f32; 2]) -> bool {
        self.clusters[cluster as usize].bounds.touches(&Rect::new(place, place))
    }

    pub(super) fn any_surrounds(&self, place: [f32; 2]) -> bool {
        !self.clusters.is_empty()
            && self.bounds.touching(Shape::rect(place, place)).is_ok_and(|around| around.any())
    }

    pub(super) fn corners(&self, cluster: u32, walls: &Index) -> &Corners {
        let Cluster { slots, corners, .. } = &self.clusters[cluster as usize];
        corners.get_or_init(|| Corners::of(slots.iter().filter_map(|&slot| walls.at(slot)), walls))
    }
}

/// Where two convex shapes do not cross, they are nearest at a corner of one of them.
fn are_joined(a: Item<'_>, b: Item<'_>, gap: f32) -> bool {
    let from_corners = |own: Shape, other: Shape| {
        let (corners, radius) = core(own);
        corners
            .map(|corner| other.distance_to(Vec2::from(corner)) - radius)
            .into_iter()
            .fold(f32::MAX, math::min)
    };
    let (a, b) = (a.shape(), b.shape());
    a.touches(&b) || from_corners(a, b) < gap || from_corners(b, a) < gap
}
