//! What agents of one size that go to one place share.

use crate::field::FlowField;
use clawfin_core::hash;
use glam::Vec2;
use std::f32::consts::PI;

/// A group settles within the ground that it would cover if it filled this share. It really fills about 0.85, and the
/// rest lets it be a little lopsided.
const PACKING: f32 = 0.65;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Place {
    Field(u64),
    /// As bits.
    Point([u32; 2]),
}

impl Place {
    pub(crate) fn point(at: [f32; 2]) -> Self {
        Self::Point(at.map(|part| (part + 0.0).to_bits()))
    }

    pub(crate) fn as_point(self) -> Option<Vec2> {
        if let Self::Point(bits) = self { Some(bits.map(f32::from_bits).into()) } else { None }
    }
}

/// Its agents at the start of a tick.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tally {
    pub(crate) members: u32,
    /// The sum of the squares of the radii of those that have settled, in [`AREA_UNIT`](Self::AREA_UNIT)s of a tile.
    pub(crate) settled: u64,
}

impl Tally {
    pub(crate) const AREA_UNIT: f32 = 1.0 / (1 << 22) as f32;
}

#[derive(Clone, Debug)]
pub(crate) struct Destination {
    pub(crate) place: Place,
    /// Of its agents, in whole tiles.
    pub(crate) size: u32,
    pub(crate) field: Option<Box<FlowField>>,
    /// Whether its goal has changed since the last tick.
    pub(crate) has_moved: bool,
    /// The same for all sizes that go to its place. It is even, and not 0.
    pub(crate) group: u32,
    pub(crate) tally: Tally,
    /// An agent may settle against others if it is within this distance of the goal; and of the end of an island.
    pub(crate) rooms: [f32; 2],
}

impl Destination {
    pub(super) fn new(place: Place, size: u32, field: Option<FlowField>) -> Self {
        let name = match place {
            Place::Field(id) => hash::of_words([id]),
            Place::Point([x, y]) => hash::of_words([x.into(), y.into()]),
        };
        let (field, group) = (field.map(Box::new), (name as u32 | 2) & !1);
        Self {
            place,
            size,
            field,
            has_moved: false,
            group,
            tally: Tally::default(),
            rooms: [0.0; 2],
        }
    }

    /// `settled` is that of the tallies of all sizes.
    pub(super) fn measure_rooms(&mut self, settled: u64, tile_size: f32) {
        let tiles = settled as f32 * Tally::AREA_UNIT * (PI / PACKING);
        let disc = (tiles / PI).sqrt() * tile_size;
        let whole = self.field.as_ref().and_then(|field| field.flows().next_back());
        // An island's end is against a wall, which leaves half a disc. A route's end may be.
        let half_disc = 2.0_f32.sqrt() * disc;
        let places = self.field.as_ref().map_or(1, |field| field.goal().places().len());
        let on_map = whole.map_or(half_disc, |flow| flow.distance_holding(tiles));
        // All of them may have gone to one place of several.
        self.rooms = [if places > 1 { on_map.max(disc) } else { on_map }, half_disc];
    }
}
