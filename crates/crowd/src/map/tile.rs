//! One tile, as users give it and as a map keeps it.

/// A wall, or ground with a cost.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Tile(u8);

impl Tile {
    /// Blocks agents, projectiles and sight.
    pub const WALL: Self = Self(0);
    /// Ground of cost 1, which is the least.
    pub const OPEN: Self = Self(1);

    /// Ground that a way counts so many times its length, so that agents go round it if they can. It does not slow them.
    /// A cost of 0 is a wall.
    pub const fn with_cost(cost: u8) -> Self {
        Self(cost)
    }

    /// Its cost, which is 0 for a wall.
    #[inline]
    pub const fn cost(self) -> u8 {
        self.0
    }

    /// Whether it is a wall.
    #[inline]
    pub const fn is_wall(self) -> bool {
        self.0 == 0
    }
}

/// A tile, and which of the eight around it are walls. So one load tells all that a small circle can touch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(2))]
pub(crate) struct Cell {
    pub(crate) tile: Tile,
    pub(crate) walls: u8,
}

impl Cell {
    /// What is beyond the map's edge.
    pub(crate) const OUTSIDE: Self = Self { tile: Tile::WALL, walls: u8::MAX };
    pub(super) const AROUND: [[i32; 2]; 8] =
        [[-1, -1], [0, -1], [1, -1], [-1, 0], [1, 0], [-1, 1], [0, 1], [1, 1]];

    /// The bit of `walls` for one of [`AROUND`](Self::AROUND).
    #[inline(always)]
    pub(crate) const fn bit([dx, dy]: [i32; 2]) -> u8 {
        let nth = 3 * (dy + 1) + dx + 1;
        1 << if nth > 4 { nth - 1 } else { nth }
    }

    #[inline(always)]
    pub(super) fn has_wall_at(self, offset: [i32; 2]) -> bool {
        self.walls & Self::bit(offset) != 0
    }

    /// Whether neither it nor any tile around it is a wall.
    #[inline(always)]
    pub(super) fn is_clear(self) -> bool {
        !self.tile.is_wall() && self.walls == 0
    }
}
