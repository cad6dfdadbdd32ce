//! The headings of all fish, block by block.

use clawfin_core::lanes::LANES;

/// The headings of one block of fish: the x parts, then the y parts. A heading's length is the
/// share of its full speed at which the fish swims.
pub(crate) type Headings = [[f32; LANES]; 2];

pub(super) fn set_heading(headings: &mut [Headings], row: usize, heading: [f32; 2]) {
    let [xs, ys] = &mut headings[row / LANES];
    [xs[row % LANES], ys[row % LANES]] = heading;
}
