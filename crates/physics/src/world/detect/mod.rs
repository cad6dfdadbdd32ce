//! Finds a step's contacts, in an order that is the same on every backend.
//!
//! A contact is *speculative*: it is listed while there is still a gap, if the gap could close within
//! the step. The solver takes it for a flat face, and lets it close and no more. A contact that will
//! bounce, or whose bodies pass too fast for a flat face to serve, is left to
//! [continuous collision](super::continuous).

mod crush;
mod pairs;
mod points;
mod probes;

pub(super) use crush::is_ground_of;
pub(super) use points::Point;

use super::arm::Capsule;
use super::filter::Filter;
use super::memory::Recall;
use super::state::State;
use clawfin_core::math;
use clawfin_spatial::{Index, Items, Shape};
use crush::Crush;
use glam::Vec2;
use pairs::Pairs;
use points::Points;
use probes::Probes;
use std::ops::Range;

/// Even a still body looks this share of its radius beyond its edge.
const MARGIN: f32 = 0.02;
/// Things go on touching while their gap is within this share of the smaller radius.
pub(super) const SLACK: f32 = 0.01;
/// A flat face serves for a curved one if the step's sideways move, squared, is within this share of
/// the smaller radius times the sum of the two. It then errs by a fiftieth of the smaller radius.
pub(super) const FLAT_ENOUGH: f32 = 0.04;
/// No part of a body sinks into a wall or a kinematic body by more than this share of its radius.
pub(super) const MAX_DEPTH: f32 = 0.75;

/// What the start of a step knows of who may meet.
#[derive(Debug, Default)]
pub(super) struct Contacts {
    pub(super) filter: Filter,
    pub(super) reaches: Reaches,
    pub(super) crush: Crush,
    pub(super) pairs: Pairs,
    pub(super) points: Points,
    probes: Probes,
    /// Things that are near each other, and can only raise events.
    pub(super) passing: Vec<[u32; 2]>,
}

impl Contacts {
    /// Fills `index` with each body's reach, and lists the contacts in `state`. `recalls` are of the
    /// last step's pairs and points.
    pub(super) fn find(
        &mut self,
        state: &mut State,
        index: &mut Index,
        walls: &Index,
        recalls: [Recall<'_>; 2],
    ) {
        let Self { filter, reaches, crush, pairs, points, probes, passing } = self;
        filter.load(state);
        reaches.load(state, index);
        crush.clear();
        let is_whole = pairs.find(index, filter, crush, passing, true);
        crush.find(state, index, filter, reaches, pairs.degrees());
        if !is_whole || !crush.is_empty() {
            pairs.find(index, filter, crush, passing, false);
        }
        probes.run(state, index, filter, crush, reaches, passing);
        let [mut pair_recall, mut point_recall] = recalls;
        pairs.list(state, &mut pair_recall);
        let before = point_recall.remaining();
        points
            .find(&points::Scene { state, filter, crush, reaches, walls, before }, probes.found());
        points.list(state, &mut point_recall);
    }
}

/// Where each body is, and how far it looks.
#[derive(Debug, Default)]
pub(super) struct Reaches {
    /// Beyond its edge.
    margins: Vec<f32>,
    /// From its centre.
    radii: Vec<f32>,
    /// Every arm's capsules, each with its arm's row.
    capsules: Vec<(u32, Capsule)>,
}

impl Reaches {
    /// Fills `index` with these circles, keyed by row.
    fn load(&mut self, state: &State, index: &mut Index) {
        let (bodies, seconds) = (&state.bodies, state.settings.step_seconds);
        // Without a cap, a spray of fast bodies would all be each other's candidates.
        let margin = |(&velocity, &radius): (&[f32; 2], &f32)| {
            radius * MARGIN + math::min(Vec2::from(velocity).length() * seconds, radius)
        };
        self.margins.clear();
        self.margins.extend(state.velocities.iter().zip(bodies.radii()).map(margin));
        self.capsules.clear();
        for (arm, row) in state.arms.iter().filter_map(|arm| Some((arm, state.sorted_row(arm.id)?)))
        {
            let radius = bodies.radii()[row];
            let speed =
                Vec2::from(state.velocities[row]).length() + state.spins[row].abs() * radius;
            let thickest = arm
                .capsules
                .iter()
                .fold(0.0, |thickest, capsule| math::max(thickest, capsule.radius));
            // A long thin arm that looked by its length would see a great many like it.
            let still = math::min(radius * MARGIN, thickest / 4.0);
            self.margins[row] =
                still + math::min(speed * seconds, math::max(thickest, radius / 4.0));
            let placed = arm.placed(state.position(row), state.angles[row]);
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

    /// How far each body can move, and meet only what its reach holds.
    pub(super) fn margins(&self) -> &[f32] {
        &self.margins
    }

    /// Which of all the capsules are a body's. A disc has none.
    fn capsules_of(&self, row: u32) -> Range<usize> {
        let end = |row| self.capsules.partition_point(|&(owner, _)| owner < row);
        end(row)..end(row + 1)
    }

    /// A disc's circle, or an arm's capsules.
    fn parts(&self, state: &State, row: u32) -> impl Iterator<Item = Shape> + Clone {
        let (at, is_arm) = (row as usize, state.builds[row as usize].is_arm);
        let disc = (!is_arm).then(|| Shape::circle(state.position(at), state.bodies.radii()[at]));
        let capsules = if is_arm { &self.capsules[self.capsules_of(row)] } else { &[] };
        disc.into_iter().chain(capsules.iter().map(|(_, capsule)| capsule.shape()))
    }
}
