//! Where a moving circle first meets a wall. All of it is in tiles.
//!
//! Only the faces and corners that border on open ground are tested, so a wall has no seams.

use super::frame::tile_of;
use super::tile::Cell;
use super::tile_map::TileMap;
use glam::{DVec2, Vec2};

/// Faces overlap by this much, so that no rounding lets a thin ray between two.
const OVERLAP: f64 = 1e-9;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Contact {
    /// The share of the motion that comes before it.
    pub(crate) time: f64,
    pub(crate) normal: DVec2,
    /// It is off the map for the map's edge.
    pub(crate) tile: [i32; 2],
}

impl TileMap {
    /// A wall that the circle already overlaps stops it only if it heads farther in.
    #[inline]
    pub(crate) fn sweep(&self, from: DVec2, motion: DVec2, radius: f64) -> Option<Contact> {
        let skin = f64::from(self.frame.skin);
        let edge = self.meet_edge(from, motion, DVec2::splat(radius));
        self.trace(from, motion, radius, edge, |tile, cell| {
            let (low, path) = (DVec2::from(tile.map(f64::from)) - from, (motion, radius));
            let face = meet_face(low, cell, path, 0, skin);
            let face = face.or_else(|| meet_face(low, cell, path, 1, skin));
            let corner = || meet_corner(low, cell, path);
            face.or_else(corner).map(|(time, normal)| Contact { time, normal, tile })
        })
    }

    /// A quick test, in the game's coordinates, that a short path stays over `radius` from all walls. It may say no to one that does.
    #[inline(always)]
    pub(crate) fn is_plainly_free(&self, from: Vec2, to: Vec2, radius: f32) -> bool {
        const MOST_LEGS: f32 = 8.0;
        let per_tile = self.frame.tile_size.recip();
        let (from, motion) = ((from - self.frame.origin) * per_tile, (to - from) * per_tile);
        // A clear cell vouches for all within a tile of any place in it.
        let legs = motion.abs().max_element() / (1.8 - 2.0 * radius * per_tile);
        let count = (legs as i32).saturating_add(1);
        let middle = |nth: i32| from + motion * ((nth as f32 + 0.5) / count as f32);
        let is_clear =
            |at: Vec2| at.min_element() >= 0.0 && self.cell([at.x as i32, at.y as i32]).is_clear();
        radius * per_tile < 0.8 && legs < MOST_LEGS && (0..count).map(middle).all(is_clear)
    }

    /// For something that reaches `half` from its middle.
    #[inline]
    pub(super) fn meet_edge(&self, from: DVec2, motion: DVec2, half: DVec2) -> Option<Contact> {
        let (end, extent) = (from + motion, self.frame.extent());
        if end.cmpgt(half).all() && (end + half).cmplt(extent).all() {
            return None;
        }
        let along = |axis: usize| {
            let limit = if motion[axis] > 0.0 { extent[axis] - half[axis] } else { half[axis] };
            let time = ((limit - from[axis]) / motion[axis]).max(0.0);
            let normal = -DVec2::AXES[axis] * motion[axis].signum();
            let tile = tile_of(from + motion * time - normal * (half[axis] + 0.5));
            (motion[axis] != 0.0 && time <= 1.0).then_some(Contact { time, normal, tile })
        };
        earlier(along(0), along(1))
    }

    /// The first contact that `meet` gives for the walls within `reach` of a path, unless one that is known comes sooner.
    #[inline]
    pub(super) fn trace(
        &self,
        from: DVec2,
        motion: DVec2,
        reach: f64,
        mut first: Option<Contact>,
        mut meet: impl FnMut([i32; 2], Cell) -> Option<Contact>,
    ) -> Option<Contact> {
        // The legs of a thin path are so short that the cell in the middle of each knows all the walls near it.
        let is_thin = reach < 0.7;
        let leg = if is_thin { 1.99 - 2.0 * reach } else { reach.max(1.0) };
        let (step, mut start) = (leg / motion.abs().max_element().max(leg), 0.0);
        loop {
            let end = 1.0_f64.min(start + step);
            let (a, b) = (from + motion * start, from + motion * end);
            if !(is_thin && self.cell(tile_of(a.midpoint(b))).is_clear()) {
                let margin = reach + OVERLAP;
                self.for_each_wall(a.min(b) - margin, a.max(b) + margin, |tile, cell| {
                    first = earlier(first, meet(tile, cell).filter(|contact| contact.time <= 1.0));
                });
            }
            if end >= first.map_or(1.0, |contact| contact.time) {
                return first;
            }
            start = end;
        }
    }

    /// Visits the walls on the map that touch a box.
    #[inline(always)]
    pub(super) fn for_each_wall(
        &self,
        min: DVec2,
        max: DVec2,
        mut visit: impl FnMut([i32; 2], Cell),
    ) {
        let [width, height] = self.frame.size.map(u32::cast_signed);
        let ([left, top], [right, bottom]) = (tile_of(min), tile_of(max));
        for y in top.max(0)..bottom.min(height - 1) + 1 {
            let row = self.row(y);
            for x in left.max(0)..right.min(width - 1) + 1 {
                if row[x as usize].tile.is_wall() {
                    visit([x, y], row[x as usize]);
                }
            }
        }
    }
}

#[inline(always)]
fn earlier(first: Option<Contact>, second: Option<Contact>) -> Option<Contact> {
    match (first, second) {
        (Some(a), Some(b)) if b.time < a.time => second,
        _ => first.or(second),
    }
}

/// The time and normal at which a circle from zero meets a face across `axis`, of the tile whose low corner is `low`.
#[inline(always)]
fn meet_face(
    low: DVec2,
    cell: Cell,
    (motion, radius): (DVec2, f64),
    axis: usize,
    skin: f64,
) -> Option<(f64, DVec2)> {
    let (other, is_forward) = (1 - axis, motion[axis] > 0.0);
    let (gap, side) = if is_forward { (low[axis], -1) } else { (-1.0 - low[axis], 1) };
    let beside = if axis == 0 { [side, 0] } else { [0, side] };
    if motion[axis] == 0.0 || cell.has_wall_at(beside) || gap < -skin {
        return None;
    }
    let time = (gap - radius).max(0.0) / motion[axis].abs();
    let along = motion[other] * time - low[other];
    (-OVERLAP..=1.0 + OVERLAP).contains(&along).then(|| (time, beside.map(f64::from).into()))
}

#[inline(always)]
fn meet_corner(low: DVec2, cell: Cell, (motion, radius): (DVec2, f64)) -> Option<(f64, DVec2)> {
    let mut first = None::<(f64, DVec2)>;
    for [dx, dy] in [[-1, -1], [1, -1], [-1, 1], [1, 1]] {
        if radius == 0.0 || cell.has_wall_at([dx, 0]) || cell.has_wall_at([0, dy]) {
            continue;
        }
        let corner = low + DVec2::new(f64::from(dx > 0), f64::from(dy > 0));
        let (ahead, aside) = (corner.dot(motion), corner.perp_dot(motion));
        let chord_squared = radius * radius * motion.length_squared() - aside * aside;
        if ahead > 0.0 && chord_squared >= 0.0 {
            let time = (ahead - chord_squared.sqrt()).max(0.0) / motion.length_squared();
            if first.is_none_or(|(soonest, _)| time < soonest) {
                first = Some((time, (motion * time - corner).normalize_or_zero()));
            }
        }
    }
    first
}
