//! Keeps a circle out of the walls, however large or fast it is. All of it is in tiles.

use super::frame::tile_of;
use super::tile_map::TileMap;
use glam::DVec2;

/// What is left of a move after this many walls is dropped.
const DEFLECTIONS: usize = 4;
/// The most walls that a circle is pushed out of, one after another.
const PUSHES: usize = 6;

impl TileMap {
    /// Where a circle that is bound from one place for another ends, and the normal of the last wall that it met. One whose
    /// centre is in a wall stays there.
    pub(crate) fn slide(&self, from: DVec2, to: DVec2, radius: f64) -> (DVec2, DVec2) {
        let (skin, mut normal) = (f64::from(self.frame.skin), DVec2::ZERO);
        let (outer, mut motion) = (radius + skin, to - from);
        if self.is_open(from.min(to) - outer, from.max(to) + outer) {
            return (to, normal);
        }
        if self.cell(tile_of(from)).tile.is_wall() {
            return (from, normal);
        }
        let mut at = self.push_out(from, outer);
        // With a little play, a corridor may be exactly as wide as the circle.
        let inner = (radius - 2.0 * skin).max(0.5 * outer);
        for _ in 0..DEFLECTIONS {
            let Some(contact) = self.sweep(at, motion, inner) else {
                at += motion;
                break;
            };
            (at, normal) = (at + motion * contact.time, contact.normal);
            motion *= 1.0 - contact.time;
            motion -= normal * (1.000_001 * motion.dot(normal));
        }
        (self.push_out(at, outer), normal)
    }

    /// Whether a circle has its centre on open ground, and overlaps no wall.
    pub(crate) fn has_room(&self, centre: DVec2, radius: f64) -> bool {
        let cell = self.cell(tile_of(centre));
        (cell.is_clear() && radius <= 1.0)
            || (!cell.tile.is_wall() && self.nearest_wall(centre, radius).is_none())
    }

    fn is_open(&self, min: DVec2, max: DVec2) -> bool {
        let mut is_open = min.cmpge(DVec2::ZERO).all()
            && max.cmple(self.frame.extent()).all()
            && (max - min).max_element() < 256.0;
        if is_open {
            self.for_each_wall(min, max, |_, _| is_open = false);
        }
        is_open
    }

    /// The distance to the nearest wall and its normal, if that is less than `reach` from a place on open ground.
    fn nearest_wall(&self, at: DVec2, reach: f64) -> Option<(f64, DVec2)> {
        let (to_far_edge, mut nearest) = (self.frame.extent() - at, (reach, DVec2::ZERO));
        let mut offer = |distance: f64, normal: DVec2| {
            if distance < nearest.0 {
                nearest = (distance, normal);
            }
        };
        for (axis, normal) in DVec2::AXES.into_iter().enumerate() {
            offer(at[axis], normal);
            offer(to_far_edge[axis], -normal);
        }
        self.for_each_wall(at - reach, at + reach, |tile, _| {
            let low = DVec2::from(tile.map(f64::from));
            let outward = at - at.clamp(low, low + 1.0);
            // From the very face of a wall, the way out is to the middle of the tile that it is on.
            let to_middle = || DVec2::from(tile_of(at).map(f64::from)) + 0.5 - at;
            let normal = outward.try_normalize().unwrap_or_else(|| to_middle().normalize());
            offer(outward.length(), normal);
        });
        (nearest.0 < reach).then_some(nearest)
    }

    /// A circle that is too wide for its place stays between the walls that squeeze it.
    fn push_out(&self, mut at: DVec2, radius: f64) -> DVec2 {
        let mut last = None::<(DVec2, f64, DVec2)>;
        for _ in 0..PUSHES {
            let Some((distance, normal)) = self.nearest_wall(at, radius - 1e-9) else { break };
            let mut push = normal * (radius - distance);
            if let Some((before, gap, _)) = last.filter(|last| last.2.dot(normal) < -0.99) {
                return at + normal * (0.5 * (gap + before.distance(at) - distance));
            }
            if let Some(contact) = self.sweep(at, push, 0.0) {
                push *= 0.5 * contact.time;
            }
            (last, at) = (Some((at, distance, normal)), at + push);
        }
        at
    }
}
