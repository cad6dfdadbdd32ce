//! Which way to run.

use crate::Error;
use crate::check::{FACTOR, LENGTH, around};
use crate::screen::Screen;
use clawfin_core::check;
use clawfin_core::lane_sum::LaneSum;
use clawfin_simd::*;
use clawfin_spatial::{Block, Candidates, Index, Sum};

/// A threat nearer than the root of this is on the agent's own spot, and shows no way to run.
const SAME_SPOT_SQUARED: f32 = 1e-30;

/// Flight from larger neighbours.
///
/// A *threat* has a radius above `threat_ratio` times the agent's, and its centre at a distance `d`
/// with `0 < d < range`. Each adds a unit vector pointing away from it, weighted
/// `(range − d) / range`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Flight {
    range: f32,
    threat_ratio: f32,
}

impl Flight {
    /// Classic fish use a range of 120 and a ratio of 1.05. With a ratio of 0, anything with a
    /// radius is a threat, which makes this separation.
    pub fn new(range: f32, threat_ratio: f32) -> Result<Self, Error> {
        Ok(Self {
            range: check("range", range, LENGTH)?,
            threat_ratio: check("threat_ratio", threat_ratio, FACTOR)?,
        })
    }

    /// The sum of the pushes on one agent. It is zero when there is no threat, or they cancel.
    pub fn direction(
        &self,
        index: &Index,
        centre: impl Into<[f32; 2]>,
        radius: f32,
    ) -> Result<[f32; 2], Error> {
        let (centre, mut sums) = (centre.into(), [Sum::default(); 2]);
        around(index, centre, radius, self.range)?.for_each(|other| {
            let [dx, dy] = [0, 1].map(|axis| centre[axis] - other.centre()[axis]);
            let squared = dx * dx + dy * dy;
            let in_range = SAME_SPOT_SQUARED < squared && squared < self.range * self.range;
            if in_range && other.radius() > radius * self.threat_ratio {
                let distance = squared.sqrt();
                let push = (self.range - distance) / (distance * self.range);
                sums[0] += dx * push;
                sums[1] += dy * push;
            }
        });
        Ok(sums.map(Sum::value))
    }

    /// [`direction`](Self::direction) for each lane of a block: the x parts, then the y parts.
    #[inline(always)]
    pub fn directions(&self, block: &mut Block<'_>) -> [[f32; LANES]; 2] {
        let agents = [block.xs(), block.ys(), block.radii()];
        let mut sums = [LaneSum::default(); 2];
        block.scan_within(
            self.range,
            |near| dispatch!(simd => self.add_pushes(simd, agents, near, &mut sums)),
        );
        [sums[0].values(), sums[1].values()]
    }

    #[inline(always)]
    fn add_pushes<S: Simd>(
        &self,
        simd: S,
        [xs, ys, radii]: [&[f32; LANES]; 3],
        near: Candidates<'_>,
        sums: &mut [LaneSum; 2],
    ) {
        let (x, y) = (load(simd, xs, 0), load(simd, ys, 0));
        let feared_above = load(simd, radii, 0) * self.threat_ratio;
        let (range, zero) = (splat(simd, self.range), splat(simd, 0.0));
        // A lane with no agent must add zeros, not NaN.
        let present = x.simd_eq(x);
        let (x, y) = (present.select(x, zero), present.select(y, zero));
        let range_squared = present.select(range * range, zero);
        let range_in_steps = range * Sum::STEP;
        let (mut sum_x, mut sum_y) = (sums[0].begin(simd), sums[1].begin(simd));
        let radii = &feared_above.to_array();
        let screen = Screen {
            centres: [xs, ys],
            lanes: u8::MAX,
            range_squared: self.range * self.range,
            radii,
            above: true,
        };
        screen.for_each(
            simd,
            near,
            #[inline(always)]
            |nth| {
                let (dx, dy) = (x - near.xs()[nth], y - near.ys()[nth]);
                let squared = dx * dx + dy * dy;
                let threat = squared.simd_lt(range_squared)
                    & squared.simd_gt(splat(simd, SAME_SPOT_SQUARED))
                    & feared_above.simd_lt(splat(simd, near.radii()[nth]));
                let distance = squared.sqrt();
                let push = threat.select((range - distance) / (distance * range_in_steps), zero);
                sum_x.add(dx * push);
                sum_y.add(dy * push);
            },
        );
        sums[0].end(simd, sum_x);
        sums[1].end(simd, sum_y);
    }
}
