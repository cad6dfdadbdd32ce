//! The walls that eight agents can touch, if none is wider than a tile. All of it is in tiles.

use crate::map::{Cell, TileMap};
use clawfin_core::lanes::{Ints, LANES, Mask, Simd, Vectors};

/// In a lane of `walls`, above the bits of a [`Cell`].
const IN_WALL: i32 = 1 << 8;

#[derive(Clone, Copy)]
pub(super) struct Surroundings<S: Simd> {
    /// The low corner of each agent's tile.
    pub(super) tile: Vectors<S>,
    /// From there to the agent.
    pub(super) within: Vectors<S>,
    walls: Ints<S>,
}

impl<S: Simd> Surroundings<S> {
    /// `None` if there is no wall near any of them.
    #[inline(always)]
    pub(super) fn of(map: &TileMap, position: Vectors<S>) -> Option<Self> {
        let place = (position - map.frame.origin.to_array()) * map.frame.tile_size.recip();
        let tile = Vectors::new(place.x.floor(), place.y.floor());
        let (xs, ys) = (tile.x.to_ints().to_array(), tile.y.to_ints().to_array());
        let (mut walls, mut any) = ([0; LANES], 0);
        for lane in 0..LANES {
            let cell = map.cell([xs[lane], ys[lane]]);
            walls[lane] = i32::from(cell.walls) | (IN_WALL * i32::from(cell.tile.is_wall()));
            any |= walls[lane];
        }
        if any == 0 {
            return None;
        }
        Some(Self { tile, within: place - tile, walls: Ints::new(position.simd(), walls) })
    }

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
