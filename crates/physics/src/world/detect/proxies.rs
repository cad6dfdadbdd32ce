//! The circle that stands for each body in the broadphase, grown by how far the body may move in the step.

use crate::world::arm::Capsule;
use crate::world::state::State;
use clawfin_core::math;
use clawfin_spatial::{Index, Items, Shape};
use glam::Vec2;
use std::ops::Range;

/// Even a still body looks this share of its radius beyond its edge.
const MARGIN: f32 = 0.02;
/// Where each body is, and how far it looks: what Box2D calls its proxy.
#[derive(Debug, Default)]
pub(in crate::world) struct Proxies {
    /// Beyond its edge.
    pub(super) margins: Vec<f32>,
    /// From its centre.
    pub(super) radii: Vec<f32>,
    /// Every arm's capsules, each with its arm's row.
    pub(super) capsules: Vec<(u32, Capsule)>,
}

impl Proxies {
    /// Fills `index` with these circles, keyed by row.
    pub(super) fn load(&mut self, state: &State, index: &mut Index) {
        let bodies = &state.bodies;
        let seconds = state.settings.step_seconds;
        // Without a cap, a spray of fast bodies would all be each other's candidates.
        let margin = |(&velocity, &radius): (&[f32; 2], &f32)| {
            radius * MARGIN + math::min(Vec2::from(velocity).length() * seconds, radius)
        };
        self.margins.clear();
        self.margins.extend(state.dynamics.velocity.iter().zip(bodies.radii()).map(margin));
        self.capsules.clear();
        for (arm, row) in state.arms.iter().filter_map(|arm| Some((arm, state.sorted_row(arm.id)?)))
        {
            let radius = bodies.radii()[row];
            let speed = Vec2::from(state.dynamics.velocity[row]).length()
                + state.dynamics.spin[row].abs() * radius;
            let thickest = arm
                .capsules
                .iter()
                .fold(0.0, |thickest, capsule| math::max(thickest, capsule.radius));
            // A long thin arm that looked by its length would see a great many like it.
            let still = math::min(radius * MARGIN, thickest / 4.0);
            self.margins[row] =
                still + math::min(speed * seconds, math::max(thickest, radius / 4.0));
            let placed = arm.placed(state.position(row), state.dynamics.angle[row]);
            self.capsules.extend(placed.map(|capsule| (row as u32, capsule)));
        }
        self.radii.clear();
        self.radii.extend(
            bodies.radii().iter().zip(&self.margins).map(|(radius, margin)| radius + margin),
        );
        index
            .rebuild(Items::circles(bodies.xs(), bodies.ys(), &self.radii))
            .expect("motion stops at the limits");
    }

    /// How far each body can move, and meet only what its proxy overlaps.
    pub(in crate::world) fn margins(&self) -> &[f32] {
        &self.margins
    }

    /// Which of all the capsules are a body's. A disc has none.
    fn capsules_of(&self, row: u32) -> Range<usize> {
        let end = |row| self.capsules.partition_point(|&(owner, _)| owner < row);
        end(row)..end(row + 1)
    }

    /// A disc's circle, or an arm's capsules.
    pub(super) fn parts(&self, state: &State, row: u32) -> impl Iterator<Item = Shape> + Clone {
        let at = row as usize;
        let is_arm = state.dynamics.properties[row as usize].is_arm;
        let disc = (!is_arm).then(|| Shape::circle(state.position(at), state.bodies.radii()[at]));
        let capsules = if is_arm { &self.capsules[self.capsules_of(row)] } else { &[] };
        disc.into_iter().chain(capsules.iter().map(|(_, capsule)| capsule.shape()))
    }
}
