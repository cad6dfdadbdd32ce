//! The walls that eight agents can touch, if none is wider than a tile. All of it is in tiles.

use crate::map::{Cell, TileMap};
use clawfin_core::lanes::{Floats, Ints, LANES, Mask, Simd, Vectors};

/// Agents are taken this many at a time, stage by stage, so that no stage waits for the one before.
pub(super) const RUN: usize = 128;
/// In a lane of `walls`, above the bits of a [`Cell`].
const IN_WALL: i32 = 1 << 8;

/// Where a run of agents are on the map.
pub(super) struct Ground {
    /// Along each axis, in whole half tiles.
    pub(super) halves: [[i32; RUN]; 2],
    /// For each axis, a range that holds all of those.
    pub(super) bounds: [[i32; 2]; 2],
    walls: [u32; RUN],
}

impl Ground {
    pub(super) const EMPTY: Self = Self { halves: [[0; _]; _], bounds: [[0; 2]; 2], walls: [0; _] };

    /// Looks up the first [`RUN`] places. Returns whether there is a wall near any.
    #[inline(always)]
    pub(super) fn survey<S: Simd>(
        &mut self,
        simd: S,
        map: &TileMap,
        xs: &[f32],
        ys: &[f32],
    ) -> bool {
        let len = xs.len().min(RUN);
        let mut bounds = [[Ints::splat(simd, i32::MAX), Ints::splat(simd, i32::MIN)]; 2];
        for at in (0..len).step_by(LANES) {
            let place = in_tiles(
                map,
                Vectors::new(Floats::load(simd, &xs[at..]), Floats::load(simd, &ys[at..])),
            );
            for ((column, [min, max]), part) in
                self.halves.iter_mut().zip(&mut bounds).zip([place.x, place.y])
            {
                let halves = (part * 2.0).floor().to_ints();
                column[at..at + LANES].copy_from_slice(&halves.to_array());
                (*min, *max) = (min.min(halves), max.max(halves));
            }
        }
        for (range, [min, max]) in self.bounds.iter_mut().zip(bounds) {
            *range = [
                min.to_array().into_iter().fold(i32::MAX, i32::min),
                max.to_array().into_iter().fold(i32::MIN, i32::max),
            ];
        }
        let mut any = 0;
        for ((walls, x), y) in
            self.walls[..len].iter_mut().zip(&self.halves[0]).zip(&self.halves[1])
        {
            let cell = map.cell([x >> 1, y >> 1]);
            *walls =
                u32::from(cell.walls) | (IN_WALL.cast_unsigned() * u32::from(cell.tile.is_wall()));
            any |= *walls;
        }
        any != 0
    }

    /// For the eight from `at` on, which are at `position`.
    #[inline(always)]
    pub(super) fn around<S: Simd>(
        &self,
        map: &TileMap,
        at: usize,
        position: Vectors<S>,
    ) -> Surroundings<S> {
        let place = in_tiles(map, position);
        let tile = Vectors::new(place.x.floor(), place.y.floor());
        Surroundings {
            tile,
            within: place - tile,
            walls: Ints::load(position.simd(), &self.walls[at..]),
        }
    }
}

#[inline(always)]
fn in_tiles<S: Simd>(map: &TileMap, position: Vectors<S>) -> Vectors<S> {
    (position - map.frame.origin.to_array()) * map.frame.tile_size.recip()
}

#[derive(Clone, Copy)]
pub(super) struct Surroundings<S: Simd> {
    /// The low corner of each agent's tile.
    pub(super) tile: Vectors<S>,
    /// From there to the agent.
    pub(super) within: Vectors<S>,
    walls: Ints<S>,
}

impl<S: Simd> Surroundings<S> {
    #[inline(always)]
    pub(super) fn is_clear(&self) -> Mask<S> {
        self.walls.eq(0)
    }

    #[inline(always)]
    pub(super) fn is_in_wall(&self) -> Mask<S> {
        (self.walls & IN_WALL).ne(0)
    }

    #[inline(always)]
    pub(super) fn has_wall_at(&self, offset: [i32; 2]) -> Mask<S> {
        (self.walls & i32::from(Cell::bit(offset))).ne(0)
    }

    /// The offset from each place `within` its tile to the nearest corner of that, and whether a wall juts out there.
    #[inline(always)]
    pub(super) fn corner(&self, within: Vectors<S>) -> (Vectors<S>, Mask<S>) {
        let (is_right, is_below) = (within.x.gt(0.5), within.y.gt(0.5));
        let bit = |offset: [i32; 2]| i32::from(Cell::bit(offset));
        let diagonal: Ints<S> = is_below.select(
            is_right.select::<Ints<S>>(bit([1, 1]), bit([-1, 1])),
            is_right.select::<Ints<S>>(bit([1, -1]), bit([-1, -1])),
        );
        let sides = is_right.select::<Ints<S>>(bit([1, 0]), bit([-1, 0]))
            | is_below.select::<Ints<S>>(bit([0, 1]), bit([0, -1]));
        let corner = Vectors::new(is_right.select(1.0, 0.0), is_below.select(1.0, 0.0));
        (corner - within, (self.walls & (diagonal | sides)).eq(diagonal))
    }
}
