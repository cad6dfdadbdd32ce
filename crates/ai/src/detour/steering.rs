//! The direction of one agent, around the first walls in its way.

use super::clusters::Clusters;
use super::route::{PROBE, Router, Trip};
use super::tangent::{around, unit};
use clawfin_spatial::{Index, Item, Ray};
use glam::Vec2;

/// On its way round one wall, an agent may find another in the way. It reckons with this many.
const WALLS: usize = 3;

pub(super) struct Steering<'a> {
    walls: &'a Index,
    clusters: &'a Clusters,
    range: f32,
    router: Router,
}

impl<'a> Steering<'a> {
    pub(super) fn new(walls: &'a Index, clusters: &'a Clusters, range: f32) -> Self {
        Self { walls, clusters, range, router: Router::default() }
    }

    pub(super) fn direction(&mut self, agent: Item<'_>, mut goal: Vec2) -> Vec2 {
        let (from, radius, layers) = (Vec2::from(agent.centre()), agent.radius(), agent.layers());
        let mut passed = [None; WALLS];
        for nth in 0..WALLS {
            let Some(piece) = self.obstacle(agent, goal, &passed) else { break };
            let Some(cluster) = self.clusters.cluster_of(piece) else {
                return around(piece.shape(), from, radius, unit(goal - from));
            };
            let (walls, clusters) = (self.walls, self.clusters);
            let trip = Trip { walls, clusters, cluster, from, goal, radius, layers };
            goal = self.router.first_waypoint(trip).unwrap_or(goal);
            passed[nth] = Some(cluster);
        }
        unit(goal - from)
    }

    /// The piece between an agent and its goal that it must get round first.
    ///
    /// A cluster whose bounds it is in comes before all else, and at any range. Otherwise it would turn
    /// back half way out of a deep pocket.
    fn obstacle(&self, agent: Item<'_>, goal: Vec2, passed: &[Option<u32>]) -> Option<Item<'a>> {
        let (from, clusters) = (agent.centre(), self.clusters);
        let is_new = |cluster: u32| !passed.contains(&Some(cluster));
        let is_around = |cluster: u32| is_new(cluster) && clusters.surrounds(cluster, from);
        let ray = Ray::between(from, goal);
        let around =
            || self.first(agent, ray, |piece| clusters.cluster_of(piece).is_some_and(is_around));
        clusters.any_surrounds(from).then(around).flatten().or_else(|| {
            let ray = ray.max_distance(self.range);
            self.first(agent, ray, |piece| clusters.cluster_of(piece).is_none_or(is_new))
        })
    }

    /// The first piece in an agent's way. If it overlaps some, it looks with the part of it that is
    /// clear, and if its centre is in one, it sees none.
    fn first(
        &self,
        agent: Item<'_>,
        ray: Ray,
        counts: impl Fn(Item<'_>) -> bool,
    ) -> Option<Item<'a>> {
        let mut radius = agent.radius();
        loop {
            let cast = self.walls.cast(ray.radius(PROBE * radius)).ok()?.layers(agent.layers());
            let hit = cast.filter(&counts).first()?;
            let piece = self.walls.get(hit.key)?;
            if hit.distance > 0.0 {
                return Some(piece);
            }
            radius =
                Some(piece.shape().distance_to(agent.centre())).filter(|&clear| clear < radius)?;
        }
    }
}
