//! Which way to run.

use crate::Error;
use crate::check::{FACTOR, LENGTH, around};
use crate::senses::{FoodWeb, Senses};
use crate::weights::weights_in_lanes;
use clawfin_core::check;
use clawfin_core::lanes::{Floats, LANES, Mask, Simd, Vectors, dispatch};
use clawfin_spatial::{Agents, Block, Index, Near, Neighbour, Sum};

/// Between threats, how much an agent's last heading counts toward the side that it leaves by.
const SIDE_HABIT: f32 = 0.25;
/// A threat nearer than the root of this is on the agent's own spot, and shows no way to run.
const SAME_SPOT_SQUARED: f32 = 1e-30;

/// Flight from larger neighbours.
///
/// A *threat* has a radius above `threat_ratio` times the agent's, and its centre at a distance `d`
/// with `0 < d < range`. Each adds a unit vector pointing away from it, weighted
/// `(range − d) / range`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Flight<T = f32> {
    range: T,
    threat_ratio: T,
}

weights_in_lanes!(Flight { range, threat_ratio });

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
            let [dx, dy] = other.offset_from(centre).map(|part| 0.0 - part);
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
    pub fn directions(&self, block: &mut Block<'_>) -> [[f32; LANES]; 2] {
        dispatch!(simd => {
            let agents = block.agents_within(simd, self.range);
            self.in_lanes(&agents).direction(&Senses::new(agents)).to_parts()
        })
    }
}

impl<S: Simd> Flight<Floats<S>> {
    /// The sum of the pushes on each agent. It is zero where there is no threat, or they cancel.
    #[inline(always)]
    pub fn direction(&self, senses: &Senses<'_, S, impl FoodWeb>) -> Vectors<S> {
        let mut sum = senses.agents.sum();
        for other in self.threats(senses) {
            let push = self.push(senses, other);
            sum.add(push.lanes, push.vector);
        }
        sum.value()
    }

    /// Like [`direction`](Self::direction), with what an agent needs to slip out from between threats.
    #[inline(always)]
    pub fn pushes(&self, senses: &Senses<'_, S, impl FoodWeb>) -> Pushes<S> {
        let mut sums = senses.agents.sum();
        for other in self.threats(senses) {
            let push = self.push(senses, other);
            let away = other.offset() * (-1.0 / other.distance_squared().sqrt());
            sums.add(push.lanes, (push.vector, push.vector.rotate(away)));
        }
        let (sum, squeeze) = sums.value();
        Pushes { sum, squeeze }
    }

    /// The neighbours that are large and near enough to be threats.
    #[inline(always)]
    pub fn threats<'a>(&self, senses: &Senses<'a, S, impl FoodWeb>) -> Near<'a, S> {
        senses.near.nearer_than(self.range).larger_than(senses.agents.radius() * self.threat_ratio)
    }

    /// How one of the [`threats`](Self::threats) pushes each agent.
    #[inline(always)]
    pub fn push<'a>(
        &self,
        senses: &Senses<'a, S, impl FoodWeb>,
        threat: Neighbour<'a, S>,
    ) -> Push<S> {
        let threat = senses.feared(threat.only(threat.distance_squared().gt(SAME_SPOT_SQUARED)));
        let length = threat.distance_squared().sqrt();
        // Taking the rims off may round a threat to just beyond the range.
        let distance =
            if senses.has_rim_sight() { threat.distance().at_most(self.range) } else { length };
        let vector = threat.offset() * ((distance - self.range) / (length * self.range));
        Push { lanes: threat.mask(), distance, vector }
    }
}

/// One threat's push on eight agents.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Push<S: Simd> {
    /// The agents that it pushes. The other fields mean nothing in the other lanes.
    pub lanes: Mask<S>,
    /// How far away it is.
    pub distance: Floats<S>,
    /// Away from it, with a length from 0 at the range to 1 at no distance.
    pub vector: Vectors<S>,
}

/// All the pushes on eight agents.
#[derive(Clone, Copy, Debug)]
pub struct Pushes<S: Simd> {
    /// Their sum.
    pub sum: Vectors<S>,
    /// Their sum with each angle doubled, so that opposite ones add up instead of cancelling. It is longer than `sum`
    /// for an agent that is caught between threats, and half its angle is then the line that they lie on.
    pub squeeze: Vectors<S>,
}

impl<S: Simd> Pushes<S> {
    /// The agents that are pushed, even if from both sides alike.
    #[inline(always)]
    pub fn any(&self) -> Mask<S> {
        self.sum.has_direction() | self.squeeze.has_direction()
    }

    /// The sum, plus whatever cancelled in it, turned across the line of the threats. An agent leans to the side of its
    /// `last_heading`, which is a unit vector or zero.
    #[inline(always)]
    pub fn sidestep(&self, last_heading: Vectors<S>) -> Vectors<S> {
        let Self { sum, squeeze } = *self;
        let strength = squeeze.length();
        let cancelled = (strength - sum.length()).at_least(0.0);
        // Both are across half the angle of `squeeze`. Each vanishes where the other is longest.
        let across = squeeze.x.gt(0.0).select(
            Vectors::new(-squeeze.y, strength + squeeze.x),
            Vectors::new(strength - squeeze.x, -squeeze.y),
        );
        let across = across.normalize_or_zero();
        let is_backward = across.dot(sum + last_heading * (strength * SIDE_HABIT)).lt(0.0);
        sum + across * is_backward.select(-cancelled, cancelled)
    }
}
