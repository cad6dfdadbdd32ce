//! Gets a circle out of the walls that it starts in.
//!
//! Usually it only overlaps them a little, and is pushed to the nearest place where it fits. If it
//! is squeezed between walls, or its centre is inside one, it searches along rays for such a place.

use super::mover::Mover;
use super::obstacles::{Id, Obstacle};
use super::wall::Gap;
use glam::DVec2;

/// The most walls that one push-out reckons with.
const PLANES: usize = 8;
/// In radii: how far a push-out moves a circle, and how far one that is lightly squeezed looks for room.
const NEARBY: f64 = 2.0;
/// The steps that all the rays of one search may take.
const STEPS: usize = 4096;
/// A sixteenth of a turn.
const TURN: DVec2 = DVec2::new(0.923_879_532_511_286_7, 0.382_683_432_365_089_8);

impl Mover<'_> {
    /// Where the circle goes, and how much of its radius is clear of walls there.
    pub(super) fn free(&mut self, at: DVec2) -> (DVec2, f64) {
        let radius = self.radius;
        self.obstacles.near([at; 2], radius, self.near);
        let Some(nearest) = self.nearest(at).filter(|gap| gap.distance < radius) else {
            return (at, radius);
        };
        let freed = if nearest.distance > 0.0 {
            self.push_out(at, radius).ok_or_else(|| self.squeeze_out(at, nearest))
        } else {
            self.dig_out(at, nearest.normal).ok_or((at, radius))
        };
        freed.map_or_else(|stuck| stuck, |place| (place, radius))
    }

    fn nearest(&self, at: DVec2) -> Option<Gap> {
        let gaps = self.near.iter().map(|obstacle| obstacle.wall.gap(at));
        gaps.reduce(|nearest, gap| if gap.distance < nearest.distance { gap } else { nearest })
    }

    /// The nearest place where a circle fits, if its centre can get there in a short, straight line.
    /// Each round adds the plane of the deepest wall, so a wall in pieces gives one plane.
    fn push_out(&mut self, from: DVec2, radius: f64) -> Option<DVec2> {
        let (mut planes, mut shift) = ([(DVec2::ZERO, 0.0); PLANES], DVec2::ZERO);
        for count in 0..PLANES {
            let at = from + shift;
            self.obstacles.near([from, at], radius, self.near);
            let slop = if count == 0 { 0.0 } else { 0.5 * self.skin };
            let Some(gap) = self.nearest(at).filter(|gap| gap.distance < radius - slop) else {
                let crosses =
                    |near: &Obstacle| near.wall.time_of_impact(from, shift, 0.0).is_some();
                return (!self.near.iter().any(crosses)).then_some(at);
            };
            let (normal, offset) = (gap.normal, gap.normal.dot(shift) + radius - gap.distance);
            shift = shortest_on_plane(normal, offset, &planes[..count], 0.5 * self.skin)
                .filter(|shift| shift.length() <= NEARBY * self.radius)?;
            planes[count] = (normal, offset);
        }
        None
    }

    /// For a circle with no room between walls. It slips out along the gap, or else waits in its middle.
    fn squeeze_out(&mut self, from: DVec2, nearest: Gap) -> (DVec2, f64) {
        let (mut at, mut fits, mut too_large) = (from, nearest.distance, self.radius);
        for _ in 0..6 {
            let radius = 0.5 * (fits + too_large);
            match self.push_out(from, radius) {
                Some(place) => (at, fits) = (place, radius),
                None => too_large = radius,
            }
        }
        let (is_crushed, nearby) = (fits < 0.5 * self.radius, NEARBY * self.radius);
        let limit = if is_crushed { f64::INFINITY } else { nearby };
        let mut place = self.search(at, nearest.normal, limit, &|_| true);
        // A crevice in a block of round pieces is inside the block.
        if place.is_none() && is_crushed {
            let mut ways = directions(nearest.normal).into_iter();
            if ways.all(|way| self.is_barred(at, way * nearby, &|_| true)) {
                place =
                    self.search(at, nearest.normal, limit, &|near| near.wall.has_no_thickness());
            }
        }
        place.map_or((at, fits), |place| (place, self.radius))
    }

    /// For a centre inside walls. It crosses no others if it can help it, so a door that closes on
    /// it does not put it through the wall beside the door.
    fn dig_out(&mut self, at: DVec2, normal: DVec2) -> Option<DVec2> {
        let holds = |near: &&Obstacle| near.wall.gap(at).distance <= self.skin;
        let holders: Vec<Id> = self.near.iter().filter(holds).map(|near| near.id).collect();
        let is_in_wall = holders.iter().any(|id| !id.is_agent);
        let is_other = |near: &Obstacle| !holders.contains(&near.id);
        let is_fence = |near: &Obstacle| {
            is_other(near) && !near.id.is_agent && (!is_in_wall || near.wall.has_no_thickness())
        };
        self.search(at, normal, f64::INFINITY, &is_other)
            .or_else(|| self.search(at, normal, f64::INFINITY, &is_fence))
            .or_else(|| self.search(at, normal, f64::INFINITY, &|_| !is_in_wall))
    }

    /// The first place with room on any ray from `from`. A ray ends at `limit`, or at a wall that `bars` it.
    fn search(
        &mut self,
        from: DVec2,
        normal: DVec2,
        limit: f64,
        bars: &dyn Fn(&Obstacle) -> bool,
    ) -> Option<DVec2> {
        let mut rays: Vec<(f64, DVec2)> = directions(normal).map(|way| (0.0, way)).into();
        for _ in 0..STEPS {
            let shortest = (0..rays.len()).min_by(|&a, &b| rays[a].0.total_cmp(&rays[b].0))?;
            let (length, way) = rays[shortest];
            let at = from + way * length;
            self.obstacles.near([at; 2], self.skin, self.near);
            let holders = self.near.iter().filter(|near| near.wall.gap(at).distance < self.skin);
            let exit =
                holders.map(|near| near.wall.exit(at, way, 2.0 * self.skin)).reduce(f64::max);
            if exit.is_none()
                && length > 0.0
                && let Some(place) = self.push_out(at, self.radius)
            {
                return Some(place);
            }
            let step = exit.unwrap_or(0.5 * self.radius + 0.125 * length).max(self.skin);
            if length + step > limit || self.is_barred(at, way * step, bars) {
                rays.remove(shortest);
            } else {
                rays[shortest].0 += step;
            }
        }
        None
    }

    fn is_barred(&mut self, from: DVec2, step: DVec2, bars: &dyn Fn(&Obstacle) -> bool) -> bool {
        self.obstacles.near([from, from + step], self.skin, self.near);
        let hits =
            |near: &Obstacle| near.wall.time_of_impact(from, step, 0.25 * self.skin).is_some();
        self.near.iter().any(|near| bars(near) && hits(near))
    }
}

/// Out of the nearest wall and along it, and then all round.
fn directions(normal: DVec2) -> [DVec2; 20] {
    let mut directions = [normal; 20];
    for (nth, first) in [normal, DVec2::X, TURN, TURN.rotate(TURN), TURN.rotate(TURN).rotate(TURN)]
        .into_iter()
        .enumerate()
    {
        directions[4 * nth..][..4].copy_from_slice(&[first, first.perp(), -first.perp(), -first]);
    }
    directions
}

/// The shortest shift with `shift · normal = offset` that also clears the `others`, to within `slop`.
/// It is one step of Seidel's incremental linear program.
fn shortest_on_plane(
    normal: DVec2,
    offset: f64,
    others: &[(DVec2, f64)],
    slop: f64,
) -> Option<DVec2> {
    let (foot, tangent) = (normal * offset, normal.perp());
    let (mut low, mut high) = (f64::MIN, f64::MAX);
    for &(other, offset) in others {
        let (short, slope) = (offset - 0.5 * slop - other.dot(foot), other.dot(tangent));
        if slope > 0.0 {
            low = low.max(short / slope);
        } else if slope < 0.0 {
            high = high.min(short / slope);
        } else if short > 0.0 {
            return None;
        }
    }
    (low <= high).then(|| foot + tangent * 0.0_f64.clamp(low, high))
}
