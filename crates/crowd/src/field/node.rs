//! One node of a flow, in two words that lanes can hold.

use crate::map::Tile;
use glam::Vec2;

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(crate) enum Kind {
    /// It is closed, or the wave has not come to it.
    Unreached,
    /// It leads down the slope of the distance.
    Slope,
    /// It sees a place of the goal, and leads straight there.
    Straight,
    /// It touches a place of the goal.
    End,
    /// Like `Slope` and `End`, on an *island*: ground that is cut off from the goal. Its end is its node nearest to that.
    IslandSlope,
    IslandEnd,
}

/// The marks of nodes that have no distance. They are above every distance.
pub(super) const CLOSED: i32 = i32::MAX;
pub(super) const FRESH: i32 = CLOSED - 1;
/// Fresh, on an island whose end has been found.
pub(super) const FLOODED: i32 = CLOSED - 2;
pub(super) const QUEUED: i32 = CLOSED - 3;

#[derive(Clone, Copy, Debug)]
#[repr(C, align(8))]
pub(crate) struct Node {
    /// Its steps to its end, counted from `i32::MIN`, as lanes compare with signs. Or else a mark.
    pub(super) level: i32,
    /// From the lowest byte: two for the way, its cost, and its kind. The way is a slope's x and y, or the number of a place
    /// of the goal.
    pub(super) fields: i32,
}

impl Node {
    pub(crate) const CLOSED: Self = Self { level: CLOSED, fields: 0 };
    pub(super) const COST: i32 = 1 << 16;
    pub(super) const KIND: i32 = 1 << 24;

    #[inline(always)]
    pub(super) fn unreached(tile: Tile) -> Self {
        Self {
            level: FRESH + i32::from(tile.is_wall()),
            fields: i32::from(tile.cost()) * Self::COST,
        }
    }

    /// The same node, as one that leads to a place of the goal.
    #[inline(always)]
    pub(super) fn leading_to(self, place: usize, kind: Kind, steps: u32) -> Self {
        let fields =
            kind as i32 * Self::KIND + self.cost().cast_signed() * Self::COST + place as i32;
        Self { level: steps.cast_signed() ^ i32::MIN, fields }
    }

    /// The cost of the way to its end, in the plan's units.
    #[inline(always)]
    pub(super) fn steps(self) -> u32 {
        (self.level ^ i32::MIN).cast_unsigned()
    }

    #[inline(always)]
    pub(super) fn cost(self) -> u32 {
        self.fields.to_le_bytes()[2].into()
    }

    #[inline(always)]
    pub(super) fn kind(self) -> Kind {
        match self.fields.to_le_bytes()[3] {
            0 => Kind::Unreached,
            1 => Kind::Slope,
            2 => Kind::Straight,
            3 => Kind::End,
            4 => Kind::IslandSlope,
            _ => Kind::IslandEnd,
        }
    }

    #[inline(always)]
    pub(crate) fn is(self, kind: Kind) -> bool {
        self.fields.to_le_bytes()[3] == kind as u8
    }

    #[inline(always)]
    pub(super) fn is_open(self) -> bool {
        self.level != CLOSED
    }

    #[inline(always)]
    pub(crate) fn is_reached(self) -> bool {
        self.level < QUEUED
    }

    #[inline(always)]
    pub(super) fn place(self) -> usize {
        usize::from(self.fields as u16)
    }

    #[inline(always)]
    pub(super) fn slope(self) -> Vec2 {
        Vec2::new((self.fields as i8).into(), ((self.fields >> 8) as i8).into())
    }
}
