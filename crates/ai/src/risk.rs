//! How dangerous a place is.

use crate::Error;
use crate::check::{FACTOR, LENGTH, around};
use clawfin_core::check;
use clawfin_spatial::{Index, Sum};

/// The danger from larger neighbours, and what it takes off a score.
///
/// Each neighbour with a larger radius, at a distance `d` below `range`, adds
/// `(its radius − the agent's) / (1 + d / falloff)`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Risk {
    range: f32,
    per_falloff: f32,
    weight: f32,
    panic_ratio: f32,
    panic_weight: f32,
}

impl Risk {
    /// Classic fish use a range of 200, a falloff of 30 and a weight of 0.5.
    pub fn new(range: f32, falloff: f32, risk_weight: f32) -> Result<Self, Error> {
        Ok(Self {
            range: check("range", range, 0.0..=*LENGTH.end())?,
            per_falloff: 1.0 / check("falloff", falloff, LENGTH)?,
            weight: check("risk_weight", risk_weight, FACTOR)?,
            panic_ratio: 0.0,
            panic_weight: 0.0,
        })
    }

    /// Weighs a risk above `panic_ratio` times the agent's radius by a further `panic_weight`.
    /// Classic fish use 2 and 10.
    pub fn with_panic(self, panic_ratio: f32, panic_weight: f32) -> Result<Self, Error> {
        Ok(Self {
            panic_ratio: check("panic_ratio", panic_ratio, FACTOR)?,
            panic_weight: check("panic_weight", panic_weight, FACTOR)?,
            ..self
        })
    }

    /// The risk to an agent of this radius at `centre`.
    pub fn at(
        &self,
        index: &Index,
        centre: impl Into<[f32; 2]>,
        radius: f32,
    ) -> Result<f32, Error> {
        let (centre, mut risk) = (centre.into(), Sum::default());
        around(index, centre, radius, self.range)?.for_each(|threat| {
            let [dx, dy] = [0, 1].map(|axis| threat.centre()[axis] - centre[axis]);
            let squared = dx * dx + dy * dy;
            if threat.radius() > radius && squared < self.range * self.range {
                risk += (threat.radius() - radius) / (squared.sqrt() * self.per_falloff + 1.0);
            }
        });
        Ok(risk.value())
    }

    /// What `risk` takes off the score of an agent of this radius.
    pub fn penalty(&self, risk: f32, radius: f32) -> f32 {
        let panic = if risk > self.panic_ratio * radius { self.panic_weight * risk } else { 0.0 };
        self.weight * risk + panic
    }
}
