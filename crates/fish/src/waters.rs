//! The walls and the zones: where a fish of some size may be.

use crate::Settings;
use clawfin_core::math;
use clawfin_spatial::{MAX_COORDINATE, Rect};

#[derive(Debug)]
pub(crate) struct Waters {
    pub(crate) bounds: Rect,
    /// Each zone's place and cap. One at a wall goes on past it, for fish that were put there.
    zones: Vec<(Rect, f32)>,
    /// A fish no larger than this may go anywhere.
    pub(crate) least_cap: f32,
}

impl Waters {
    pub(crate) fn new(settings: &Settings) -> Self {
        let endless = |corner: [f32; 2], shares: [f32; 2]| {
            [0, 1].map(|axis| match shares[axis] {
                0.0 => f32::NEG_INFINITY,
                1.0 => f32::INFINITY,
                _ => corner[axis],
            })
        };
        let zones = settings.rules.zones.iter().map(|zone| {
            let Rect { min, max } = zone.within(settings.bounds);
            (Rect::new(endless(min, zone.area.min), endless(max, zone.area.max)), zone.cap)
        });
        let least_cap =
            settings.rules.zones.iter().map(|zone| zone.cap).fold(MAX_COORDINATE, math::min);
        Self { bounds: settings.bounds, zones: zones.collect(), least_cap }
    }

    #[inline]
    pub(crate) fn zone_at(&self, [x, y]: [f32; 2]) -> Option<usize> {
        self.zones.iter().rposition(|(Rect { min, max }, _)| {
            (min[0] <= x) & (x <= max[0]) & (min[1] <= y) & (y <= max[1])
        })
    }

    #[inline]
    pub(crate) fn cap_at(&self, place: [f32; 2]) -> f32 {
        self.zone_at(place).map_or(MAX_COORDINATE, |zone| self.zones[zone].1)
    }

    /// The nearest place to `place` where the fish is inside the walls. Along an axis that is too short
    /// for it, that is the middle.
    #[inline]
    pub(crate) fn inside(&self, place: [f32; 2], radius: f32) -> [f32; 2] {
        [0, 1].map(|axis| {
            let (low, high) = (self.bounds.min[axis] + radius, self.bounds.max[axis] - radius);
            if low > high {
                self.bounds.centre()[axis]
            } else {
                math::clamp(place[axis], low, high)
            }
        })
    }

    /// The position and radius of a fish that tries to get from `from` to `to`, which is inside the walls.
    /// It slides along a zone that is too small for it, and shrinks only if a wall forces it in.
    pub(crate) fn passage(&self, from: [f32; 2], to: [f32; 2], radius: f32) -> ([f32; 2], f32) {
        // A fish that the game has put where it is too large is the game's business.
        if radius <= self.least_cap || radius <= self.cap_at(to) || radius > self.cap_at(from) {
            return (to, radius);
        }
        let stay = self.inside(from, radius);
        let mut slides = [[to[0], stay[1]], [stay[0], to[1]]].into_iter();
        let place = slides.find(|&place| radius <= self.cap_at(place)).unwrap_or(stay);
        (place, math::min(radius, self.cap_at(place)))
    }
}

impl crate::Zone {
    /// Its place in an ocean with these bounds.
    pub fn within(&self, bounds: Rect) -> Rect {
        part_of(bounds, self.area)
    }
}

/// The box that lies at these `shares` of the width and height of `bounds`.
pub(crate) fn part_of(bounds: Rect, shares: Rect) -> Rect {
    let corner =
        |shares: [f32; 2]| [0, 1].map(|axis| bounds.min[axis] + shares[axis] * bounds.size()[axis]);
    Rect::new(corner(shares.min), corner(shares.max))
}
