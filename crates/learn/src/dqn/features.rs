//! What the network takes in and gives out. Saved weights depend on all of it.
//!
//! It sees only the part of the pile around one place, so that what it learns at one holds at all. To
//! choose a place, it is asked about each in turn.

use crate::attempt::{LAST, Pose, Sight, Stage};
use clawfin::math;
use std::ops::Range;

/// The skyline is sampled this many times, this far apart.
const SAMPLES: usize = 25;
const SAMPLE_PITCH: f32 = 2.0;
/// Dolls' centres are spread over the nearest nodes of a grid, this many across and down, this far apart.
const GRID: [usize; 2] = [11, 6];
const GRID_PITCH: f32 = 4.0;
/// A node has the amounts of doll, of weight and of size.
const CHANNELS: usize = 3;
/// Heights are measured from the mean of the skyline over this many samples in the middle.
const MIDDLE: usize = 9;
const USUAL_WEIGHT: f32 = 1.75;
const USUAL_RADIUS: f32 = 5.0;

pub(crate) const INPUTS: usize = 6 + 2 * SAMPLES + CHANNELS * GRID[0] * GRID[1];

/// The settings of each later dial that it chooses among. The first is the one that it tries most at first.
const SWINGS: [u8; 4] = [LAST, 0, 18, 36];
const OPENINGS: [u8; 5] = [36, 20, 28, 46, LAST];
const CLOSES: [u8; 4] = [LAST, 24, 32, 40];

/// The worth of a place, and then that of each of those settings.
pub(crate) const OUTPUTS: usize = 1 + SWINGS.len() + OPENINGS.len() + CLOSES.len();

/// The settings that a later stage chooses among, and their outputs.
pub(crate) fn options(stage: Stage) -> (&'static [u8], Range<usize>) {
    let (dials, first): (&[u8], _) = match stage {
        Stage::Place => (&[0], 0),
        Stage::Swing => (&SWINGS, 1),
        Stage::Opening => (&OPENINGS, 1 + SWINGS.len()),
        Stage::Close => (&CLOSES, 1 + SWINGS.len() + OPENINGS.len()),
    };
    (dials, first..first + dials.len())
}

/// A claw that has yet to go to `x`.
pub(crate) fn resting_at(x: f32) -> Pose {
    [x, 0.0, 0.0, 0.0, 0.0]
}

/// `facing` is 1, or −1 for the mirror image, which plays nearly the same.
pub(crate) fn inputs(
    sight: &Sight,
    [x, swing, carriage, head, opening]: Pose,
    facing: f32,
) -> [f32; INPUTS] {
    let mut inputs = [0.0; INPUTS];
    let (claw, rest) = inputs.split_at_mut(6);
    let (skyline, grid) = rest.split_at_mut(2 * SAMPLES);
    let (heights, weights) = skyline.split_at_mut(SAMPLES);
    let offset = |sample: usize| (sample as f32 - (SAMPLES / 2) as f32) * SAMPLE_PITCH;
    let dolls = sight
        .dolls
        .iter()
        .map(|&[at, y, radius, weight]| [(at - x) * facing, y, radius, weight - USUAL_WEIGHT]);
    let dolls = dolls.filter(|&[dx, _, radius, _]| dx.abs() < offset(SAMPLES) + radius);

    for [dx, y, radius, weight] in dolls.clone() {
        for sample in 0..SAMPLES {
            let squared = radius * radius - (dx - offset(sample)) * (dx - offset(sample));
            if squared > 0.0 && y + squared.sqrt() > heights[sample] {
                (heights[sample], weights[sample]) = (y + squared.sqrt(), weight);
            }
        }
    }
    let is_inside =
        |sample: &usize| (0.0..=sight.bin_width).contains(&(x + offset(*sample) * facing));
    let middle = ((SAMPLES - MIDDLE) / 2..(SAMPLES + MIDDLE) / 2).filter(is_inside);
    let level = middle.clone().fold(0.0, |sum, sample| sum + heights[sample])
        / math::max(middle.count() as f32, 1.0);
    for (sample, height) in heights.iter_mut().enumerate() {
        *height =
            if is_inside(&sample) { math::clamp((*height - level) / 6.0, -3.0, 3.0) } else { 3.0 };
    }

    for [dx, y, radius, weight] in dolls {
        let [across, down] =
            [dx / GRID_PITCH + (GRID[0] / 2) as f32, (level - y) / GRID_PITCH + 0.5];
        let near = |at: f32, nodes: usize| {
            (0..nodes)
                .map(move |node| (node, 1.0 - (at - node as f32).abs()))
                .filter(|&(_, share)| share > 0.0)
        };
        for (column, by_x) in near(across, GRID[0]) {
            for (row, by_y) in near(down, GRID[1]) {
                let node = &mut grid[CHANNELS * (row * GRID[0] + column)..];
                for (sum, amount) in
                    node.iter_mut().zip([2.0, 2.0 * weight, 2.0 * (radius - USUAL_RADIUS)])
                {
                    *sum += by_x * by_y * amount;
                }
            }
        }
    }

    let opening = if opening > 0.0 { 4.0 * opening - 2.5 } else { 0.0 };
    claw.copy_from_slice(&[
        level / 10.0 - 3.5,
        facing,
        swing * facing,
        carriage * facing / 10.0,
        head * facing / 5.0,
        opening,
    ]);
    inputs
}
