//! Where the bins, the chutes and the rail are.

use crate::Settings;
use clawfin_core::math;
use clawfin_spatial::{Rect, Shape};

/// A carriage stays this far from the cabinet's sides.
const END_STOP: f32 = 12.0;
/// Carriages head for places this much more than their spacing apart, so that they get there.
const ELBOW_ROOM: f32 = 2.0;
const WALL_RADIUS: f32 = 0.5;

impl Settings {
    /// The inside of the cabinet, from the rail to the floor.
    pub fn cabinet(&self) -> Rect {
        let spare_claws = self.claws.saturating_sub(self.bins) as f32;
        let left = self.bin.min[0] - self.rules.chute_width - spare_claws * self.claw_pitch();
        let right = self.bin_at(self.bins.saturating_sub(1)).max[0];
        Rect::new([left, self.bin.min[1] - self.rules.rail_height], [right, self.bin.max[1]])
    }

    /// The inside of a bin, counted from 0 at the left.
    pub fn bin_at(&self, nth: usize) -> Rect {
        let Rect { min, max } = self.bin;
        let shift = nth as f32 * self.bin_pitch();
        Rect::new([min[0] + shift, min[1]], [max[0] + shift, max[1]])
    }

    fn bin_pitch(&self) -> f32 {
        self.bin.size()[0] + self.rules.chute_width
    }

    pub(crate) fn claw_pitch(&self) -> f32 {
        self.rules.claw_spacing + ELBOW_ROOM
    }

    /// The bin at `x`, or the one whose chute is there.
    pub(crate) fn bay_of(&self, x: f32) -> usize {
        let bays = (x - self.bin.min[0] + self.rules.chute_width) / self.bin_pitch();
        (bays as usize).min(self.bins - 1)
    }

    /// The least and greatest x that a claw's carriage can reach, with the others out of its way.
    pub fn range_of(&self, claw: usize) -> [f32; 2] {
        let cabinet = self.cabinet();
        let end_stop = math::min(END_STOP, self.rules.chute_width / 2.0);
        [
            cabinet.min[0] + end_stop + claw as f32 * self.claw_pitch(),
            cabinet.max[0]
                - end_stop
                - self.claws.saturating_sub(claw).saturating_sub(1) as f32 * self.claw_pitch(),
        ]
    }

    /// The middle of a claw's share of the bins.
    pub(crate) fn home_of(&self, claw: usize) -> f32 {
        let share = (claw as f32 + 0.5) / self.claws as f32 * self.bins as f32;
        let [low, high] = self.range_of(claw);
        let bin = self.bin_at(share as usize);
        let across = if self.claws <= self.bins { 0.5 } else { share.fract() };
        math::clamp(bin.min[0] + across * bin.size()[0], low, high)
    }

    /// The place over a chute that is nearest to `x`, of those that a claw can reach.
    pub(crate) fn chute_for(&self, claw: usize, x: f32) -> f32 {
        let [low, high] = self.range_of(claw);
        let bay = self.bay_of(x);
        let half = self.rules.chute_width / 2.0;
        let middles = (bay.saturating_sub(1)..(bay + 2).min(self.bins))
            .map(|nth| self.bin_at(nth).min[0] - half);
        let cost = |middle: f32| {
            (middle - x).abs() + 1e3 * math::max(low - middle, middle - high).max(0.0)
        };
        math::clamp(middles.min_by(|&a, &b| cost(a).total_cmp(&cost(b))).unwrap_or(x), low, high)
    }

    /// The cabinet's sides, and each bin's floor and sides.
    pub(crate) fn walls(&self) -> impl Iterator<Item = Shape> {
        let Rect { min: [left, rail], max: [right, floor] } = self.cabinet();
        let outer =
            [left, right].map(|x| self.post(x, rail - 100.0 * self.rules.rail_height, x == right));
        let inner = (0..self.bins).flat_map(move |nth| {
            let Rect { min, max } = self.bin_at(nth);
            let sides = [
                Some(self.post(min[0], min[1], false)),
                (nth + 1 < self.bins).then(|| self.post(max[0], min[1], true)),
            ];
            sides.into_iter().flatten().chain([Shape::rect([min[0], floor], [max[0], floor + 4.0])])
        });
        outer.into_iter().chain(inner)
    }

    /// An upright wall from `top` to the floor, just to one side of `x`.
    pub(crate) fn post(&self, x: f32, top: f32, to_the_right: bool) -> Shape {
        let x = if to_the_right { x + WALL_RADIUS } else { x - WALL_RADIUS };
        Shape::capsule([x, top], [x, self.bin.max[1] + 4.0], WALL_RADIUS)
    }
}
