//! What agents of one size that go to one place share.

use crate::field::FlowField;
use crate::map::{Frame, TileMap};
use clawfin_core::hash;
use clawfin_spatial::Shape;
use glam::{DVec2, Vec2};
use std::f32::consts::SQRT_2;
use std::f64::consts::PI;

/// A group settles within the ground that it would cover if it filled this share.
const PACKING: f64 = 0.68;
/// Its middle may be this share of its radius from its goal.
const LOPSIDED: f32 = 0.25;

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

/// Some agents at the start of a tick. The sums are of whole numbers, so their order cannot matter.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tally {
    pub(crate) members: u32,
    /// The rest is of those that have settled.
    settled: u32,
    squared_radii: u64,
    places: [i64; 2],
}

impl Tally {
    /// In tiles.
    const UNIT: f64 = 1.0 / 2048.0;

    /// One agent.
    #[inline(always)]
    pub(crate) fn of(frame: &Frame, settled: Option<(Vec2, f32)>) -> Self {
        let Some((position, radius)) = settled else {
            return Self { members: 1, ..Self::default() };
        };
        let per_unit = (frame.tile_size * Self::UNIT as f32).recip();
        let places = ((position - frame.origin) * per_unit).to_array().map(|at| at as i64);
        Self { members: 1, settled: 1, squared_radii: ((radius * per_unit) as u64).pow(2), places }
    }

    #[inline(always)]
    pub(super) fn plus(self, other: Self) -> Self {
        Self {
            members: self.members + other.members,
            settled: self.settled + other.settled,
            squared_radii: self.squared_radii + other.squared_radii,
            places: [0, 1].map(|axis| self.places[axis] + other.places[axis]),
        }
    }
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
    /// An agent may settle against others if it is within this distance of the goal.
    pub(crate) room: f32,
    /// The way that those who have settled still have to go together, to stand around the goal and not to one side of it.
    pub(crate) drift: Vec2,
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
            room: 0.0,
            drift: Vec2::ZERO,
        }
    }

    /// `tally` is that of all sizes.
    pub(super) fn measure(&mut self, tally: Tally, map: &TileMap) {
        (self.room, self.drift) = (0.0, Vec2::ZERO);
        if tally.settled == 0 {
            return;
        }
        let (frame, radius) =
            (map.frame, (tally.squared_radii as f64 / PACKING).sqrt() * Tally::UNIT);
        let disc = radius as f32 * frame.tile_size;
        let centre = match self.field.as_deref() {
            Some(field) => {
                let (whole, places) = (field.flows().next_back(), field.goal().places());
                let on_map =
                    whole.map_or(disc, |flow| flow.distance_holding((PI * radius * radius) as f32));
                // All of them may have gone to one place of several.
                self.room = if places.len() > 1 { on_map.max(disc) } else { on_map };
                let is_in_the_open = on_map <= 1.1 * disc + frame.tile_size;
                matches!(places, [Shape::Circle { .. }] if is_in_the_open)
                    .then(|| places[0].centre().into())
            }
            None => {
                let centre =
                    self.place.as_point().filter(|&at| map.has_room(frame.to_tiles(at), radius));
                // Against a wall there is half a disc.
                self.room = if centre.is_some() { disc } else { SQRT_2 * disc };
                centre
            }
        };
        let middle = DVec2::from(tally.places.map(|sum| sum as f64))
            * (Tally::UNIT / f64::from(tally.settled));
        let (offset, allowed) = (
            centre.map_or(Vec2::ZERO, |centre: Vec2| centre - frame.to_point(middle)),
            LOPSIDED * (disc + frame.tile_size),
        );
        if offset.length() > allowed {
            self.drift = offset - offset.clamp_length_max(0.9 * allowed);
        }
    }
}
