//! Many lines of sight from one place. A wall that hides one thing tends to hide the next, so the last few are tried first.

use super::frame::tile_of;
use super::sweep::Contact;
use super::tile_map::TileMap;
use glam::{DVec2, Vec2};

/// The walls that are remembered.
const FACES: usize = 4;
/// In tiles: how far a wall is followed to each side of where it was met.
const LONGEST: i32 = 32;
/// In tiles: only what is hidden by more than this counts, so the answer is always that of a cast.
const DOUBT: f64 = 1e-6;

/// A straight run of wall, as seen from the eye.
#[derive(Clone, Copy, Default)]
struct Face {
    /// The axis that it lies across.
    axis: usize,
    /// One over its offset along that axis.
    per_depth: f64,
    /// The offsets of its ends along the other axis.
    ends: [f64; 2],
}

pub(crate) struct Shadow<'a> {
    map: &'a TileMap,
    eye: DVec2,
    is_blind: bool,
    faces: [Face; FACES],
    count: usize,
}

impl<'a> Shadow<'a> {
    pub(crate) fn new(map: &'a TileMap, eye: Vec2) -> Self {
        let eye = map.frame.to_tiles(eye);
        Self {
            map,
            eye,
            is_blind: map.is_inside_wall(eye, 0.0),
            faces: Default::default(),
            count: 0,
        }
    }

    /// The same as [`TileMap::sees`].
    #[inline]
    pub(crate) fn sees(&mut self, point: Vec2) -> bool {
        let offset = self.map.frame.to_tiles(point) - self.eye;
        let hides = |face: &Face| {
            let (beyond, aside) =
                (offset[face.axis % 2] * face.per_depth, offset[1 - face.axis % 2]);
            (beyond > 1.0 + DOUBT)
                & (aside > face.ends[0] * beyond)
                & (aside < face.ends[1] * beyond)
        };
        if self.is_blind || self.faces.iter().fold(false, |any, face| any | hides(face)) {
            return false;
        }
        self.map.sweep(self.eye, offset, 0.0).map(|contact| self.remember(contact)).is_none()
    }

    fn remember(&mut self, Contact { normal, tile, .. }: Contact) {
        let (axis, step) = if normal.x != 0.0 { (0, [0, 1]) } else { (1, [1, 0]) };
        let is_wall =
            |nth: i32| self.map.cell([0, 1].map(|n| tile[n] + nth * step[n])).tile.is_wall();
        let [before, after] =
            [-1, 1].map(|side| (1..LONGEST).take_while(|nth| is_wall(side * nth)).count() as f64);
        let low = DVec2::from(tile.map(f64::from)) - self.eye;
        let depth = low[axis] + f64::from(normal[axis] > 0.0);
        if depth.abs() > DOUBT && tile != tile_of(self.eye) {
            let ends = [low[1 - axis] - before + DOUBT, low[1 - axis] + 1.0 + after - DOUBT];
            self.faces[self.count % FACES] = Face { axis, per_depth: depth.recip(), ends };
            self.count += 1;
        }
    }
}
