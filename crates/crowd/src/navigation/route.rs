//! One agent's way to a point, as a few straight legs.

use crate::field::{Flow, Kind, Way};
use crate::map::{TileMap, tile_of};
use clawfin_spatial::Shape;
use glam::Vec2;

/// The share of its radius that an agent needs clear on a new leg.
const CLEARANCE: f32 = 0.99;
/// In tiles: how far ahead it checks a leg.
const LOOKAHEAD: f32 = 8.0;

/// An agent that goes to a point with no field.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Walker {
    pub(crate) id: u64,
    pub(crate) position: Vec2,
    pub(crate) radius: f32,
    pub(crate) point: Vec2,
    pub(crate) destination: u32,
    pub(crate) size: u32,
}

clawfin_table::plain! {
    /// Whether a route waits for a search. Until then, its agent goes on as it was.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
    pub(crate) enum Need {
        None,
        /// It still serves, but the map has changed, and there may be a shorter way.
        Idle,
        Urgent,
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Route {
    /// The ends of its legs, last first, each with the length of the way on from there. It is empty until a search is done.
    pub(super) ends: Vec<(Vec2, f32)>,
    /// The point that it is for. If that cannot be reached, the last leg ends as near as it can.
    pub(super) point: Vec2,
    pub(super) reaches_point: bool,
    /// The hash of the map that it was last checked on.
    pub(super) map: u64,
    pub(crate) need: Need,
}

impl Route {
    pub(crate) fn awaited(point: Vec2) -> Self {
        Self { ends: Vec::new(), point, reaches_point: true, map: 0, need: Need::Urgent }
    }

    /// Follows a flow to its end, and pulls that trail tight.
    pub(super) fn along(flow: &Flow, walker: &Walker) -> Option<Self> {
        let (map, point) = (&flow.plan.map, flow.plan.goal.places()[0].centre().into());
        let (mut trail, reaches_point) = flow.trail(walker.position)?;
        trail.insert(0, walker.position);
        trail.extend(reaches_point.then_some(point));
        let is_short_cut = |from: usize, to: usize| {
            let cheapest =
                || trail[from..=to].iter().map(|&at| cost_at(map, at)).min().unwrap_or(1);
            is_clear(map, [trail[from], trail[to]], CLEARANCE * walker.radius)
                && (!map.has_costs() || dearest(map, [trail[from], trail[to]]) <= cheapest())
        };
        let corners = pull(&trail, is_short_cut);
        let mut ends: Vec<(Vec2, f32)> = Vec::with_capacity(corners.len());
        for end in corners.into_iter().skip(1).rev().map(|nth| trail[nth]) {
            ends.push((end, ends.last().map_or(0.0, |&(next, rest)| rest + end.distance(next))));
        }
        Some(Self { ends, point, reaches_point, map: map.hash(), need: Need::None })
    }

    /// For an agent that is too large for where it stands.
    pub(super) fn nowhere(map: &TileMap, walker: &Walker) -> Self {
        let ends = vec![(walker.position, 0.0)];
        Self { ends, point: walker.point, reaches_point: false, map: map.hash(), need: Need::None }
    }

    pub(crate) fn way(&self, from: Vec2) -> Option<Way> {
        let &(end, rest) = self.ends.last()?;
        let is_last = self.ends.len() == 1;
        let kind = match (self.reaches_point, is_last) {
            (true, true) => Kind::End,
            (true, false) => Kind::Straight,
            (false, true) => Kind::IslandEnd,
            (false, false) => Kind::IslandSlope,
        };
        Some(Way {
            aim: end - from,
            distance: end.distance(from) + rest,
            kind,
            end: is_last.then(|| Shape::point(end)),
        })
    }

    /// Takes the next leg once the agent can. If it `looks`, also notes whether the route still serves.
    pub(crate) fn follow(&mut self, map: &TileMap, walker: &Walker, stride: f32, looks: bool) {
        let (from, tile) = (walker.position, map.tile_size());
        if walker.point != self.point {
            self.move_point(walker.point, tile);
        }
        // A short cut from farther off could cross dear ground.
        let near = stride + if map.has_costs() { 0.5 * tile } else { 1.5 * tile + walker.radius };
        while let [.., (next, _), (end, _)] = self.ends[..] {
            let gap = end.distance(from);
            if gap > stride + 0.05 * tile
                && (gap > near || !is_clear(map, [from, next], core(map, walker, 0.6)))
            {
                break;
            }
            self.ends.pop();
        }
        if let Some(&(end, _)) = self.ends.last().filter(|_| looks) {
            let has_changed = std::mem::replace(&mut self.map, map.hash()) != map.hash();
            if !is_still_clear(map, walker, end) || (has_changed && !self.is_whole(map, walker)) {
                self.need = Need::Urgent;
            } else if has_changed {
                self.need = self.need.max(Need::Idle);
            }
        }
    }

    /// Whether no wall cuts any leg.
    fn is_whole(&self, map: &TileMap, walker: &Walker) -> bool {
        let starts = self.ends.iter().skip(1).map(|&(start, _)| start).chain([walker.position]);
        starts.zip(&self.ends).all(|(start, &(end, _))| is_clear(map, [start, end], 0.0))
    }

    /// A point that has only moved a little keeps its route, so an order that is given anew each tick gets somewhere.
    pub(super) fn move_point(&mut self, point: Vec2, tile: f32) {
        let moved = point.distance(std::mem::replace(&mut self.point, point));
        match self.ends.first_mut() {
            _ if moved > LOOKAHEAD * tile => self.ends.clear(),
            Some((last, _)) if self.reaches_point => *last = point,
            _ => {}
        }
        if moved > tile || !self.reaches_point {
            self.need = Need::Urgent;
        }
    }
}

/// Whether the straight line to its point is free, and sure to be the cheapest way.
pub(crate) fn walks_straight(map: &TileMap, walker: &Walker) -> bool {
    let line = [walker.position, walker.point];
    is_clear(map, line, CLEARANCE * walker.radius) && (!map.has_costs() || dearest(map, line) == 1)
}

/// Whether the next stretch of a leg is free. The very end need not be, as a point may be nearer to a wall than the radius.
pub(crate) fn is_still_clear(map: &TileMap, walker: &Walker, end: Vec2) -> bool {
    let leg = end - walker.position;
    let length = (leg.length() - 1.5 * walker.radius).min(LOOKAHEAD * map.tile_size());
    let line = [walker.position, walker.position + leg.clamp_length_max(length.max(0.0))];
    length <= 0.0 || is_clear(map, line, core(map, walker, 0.75))
}

/// An agent's radius, less a share of that with which it may clip a corner, as it slides round those. A large one may clip
/// no more than a small one, so that it notices a gap that is too narrow.
fn core(map: &TileMap, walker: &Walker, share: f32) -> f32 {
    walker.radius - share * walker.radius.min(0.4 * map.tile_size())
}

fn is_clear(map: &TileMap, line: [Vec2; 2], radius: f32) -> bool {
    let [from, to] = line.map(|end| map.frame.to_tiles(end));
    map.sweep(from, to - from, map.frame.length_in_tiles(radius)).is_none()
}

fn cost_at(map: &TileMap, point: Vec2) -> u8 {
    map.cell(tile_of(map.frame.to_tiles(point))).tile.cost()
}

/// The highest cost under a line on the map, at every half tile.
fn dearest(map: &TileMap, [from, to]: [Vec2; 2]) -> u8 {
    let steps = (2.0 * from.distance(to) / map.tile_size()) as u32 + 1;
    (0..=steps).map(|nth| cost_at(map, from.lerp(to, nth as f32 / steps as f32))).max().unwrap_or(1)
}

/// The places of `trail` at which a taut way turns, with its first and its last.
fn pull(trail: &[Vec2], is_short_cut: impl Fn(usize, usize) -> bool) -> Vec<usize> {
    let (mut corners, last) = (vec![0], trail.len() - 1);
    while let Some(&from) = corners.last().filter(|&&from| from < last) {
        // Doubling, and then halving, finds a far place in sight with few tests.
        let (mut seen, mut leap) = (from + 1, 1);
        while seen < last && is_short_cut(from, last.min(seen + leap)) {
            (seen, leap) = (last.min(seen + leap), 2 * leap);
        }
        while leap > 1 {
            leap /= 2;
            if seen + leap <= last && is_short_cut(from, seen + leap) {
                seen += leap;
            }
        }
        corners.push(seen);
    }
    // The farthest place in sight may be well past the wall that the way turns at. So each corner moves back to where
    // its two legs are shortest.
    for nth in 1..corners.len() - 1 {
        let (before, after) = (corners[nth - 1], corners[nth + 1]);
        let length =
            |at: usize| trail[before].distance(trail[at]) + trail[at].distance(trail[after]);
        for at in (before + 1..corners[nth]).rev().take(32) {
            if length(at) < length(corners[nth])
                && is_short_cut(at, after)
                && is_short_cut(before, at)
            {
                corners[nth] = at;
            }
        }
    }
    corners
}
