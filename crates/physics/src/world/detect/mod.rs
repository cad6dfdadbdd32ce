//! Finds a step's contacts, in an order that is the same on every backend.
//!
//! A contact is listed while there is still a gap, if the gap could close within the step. The solver
//! then lets it close and no more.

mod pairs;
mod points;

pub(super) use pairs::Pairs;
pub(super) use points::{Point, Points};

use super::state::State;
use clawfin_internal::vector::{Vec2, least};
use clawfin_spatial::{Index, Items};

/// Even a still body looks this share of its radius beyond its edge.
const MARGIN: f32 = 0.02;
/// Things go on touching while their gap is within this share of the smaller radius.
pub(super) const SLACK: f32 = 0.01;

/// How far from its centre each body looks.
#[derive(Debug, Default)]
pub(super) struct Reaches(Vec<f32>);

impl Reaches {
    /// Fills `index` with these circles, keyed by row.
    pub(super) fn index<'a>(&mut self, state: &State, index: &'a mut Index) -> &'a Index {
        let (bodies, seconds) = (&state.bodies, state.settings.step_seconds);
        let reach = |(row, &radius): (usize, &f32)| {
            let speed = Vec2::from(state.velocities[row]).length();
            if state.builds[row].is_arm {
                return radius * (1.0 + MARGIN)
                    + (speed + state.spins[row].abs() * radius) * seconds;
            }
            // Without a cap, a spray of fast discs would all be each other's candidates.
            radius * (1.0 + MARGIN) + least(speed * seconds, radius)
        };
        self.0.clear();
        self.0.extend(bodies.radii().iter().enumerate().map(reach));
        self.0.iter_mut().for_each(|reach| *reach = least(*reach, 1e12));
        index
            .rebuild(Items::circles(bodies.xs(), bodies.ys(), &self.0))
            .expect("motion stops at the limits");
        index
    }

    /// How far beyond its edge a body looks.
    #[inline]
    fn margin(&self, state: &State, row: usize) -> f32 {
        self.0[row] - state.bodies.radii()[row]
    }
}
