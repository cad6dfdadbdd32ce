//! Some bodies and the constraints among them, which one thread solves.

use super::bodies::SolverBodies;
use super::bounces::Bounces;
use super::discs::DiscConstraints;
use super::joints::JointConstraints;
use super::manifolds::ManifoldConstraints;
use super::pass::Passes;
use super::pins::PinConstraints;
use crate::world::detect::{Links, Proxy};
use crate::world::state::{Page, State};

/// Only its memory lasts from one step to the next.
#[derive(Debug, Default)]
pub(crate) struct Batch {
    pub(crate) bodies: SolverBodies,
    pub(super) discs: DiscConstraints,
    pub(super) manifolds: ManifoldConstraints,
    pub(super) joints: JointConstraints,
    pins: PinConstraints,
    bounces: Bounces,
}

impl Batch {
    /// Takes in the bodies of a strip.
    pub(crate) fn load(&mut self, state: &State, strip: usize, proxies: &[Proxy]) {
        self.bodies.prepare(state, strip, proxies, Passes::new(&state.settings).substep);
    }

    /// Takes in those of the strip's `links` that stay within it, and starts the first substep.
    pub(crate) fn begin(&mut self, state: &State, links: &Links) {
        self.prepare(state, links);
        self.warm_start();
    }

    pub(super) fn prepare(&mut self, state: &State, links: &Links) {
        let Self { bodies, discs, manifolds, joints, pins, bounces } = self;
        discs.prepare(&state.settings, links, bodies);
        manifolds.prepare(links, bodies);
        bounces.prepare(state.settings.bounce_speed, links, manifolds, bodies);
        pins.prepare(state, &links.joints, bodies);
        joints.prepare(state, &links.joints, bodies);
        bodies.integrate_velocities();
    }

    /// Applies the impulses that the last step ended with. Later substeps get theirs as the velocities are integrated.
    pub(super) fn warm_start(&mut self) {
        self.discs.warm_start(&mut self.bodies.velocities);
        self.manifolds.warm_start(&mut self.bodies.velocities);
        self.pins.warm_start(&mut self.bodies.velocities);
    }

    /// Stops the bodies from closing further, and pushes those apart that overlap.
    pub(super) fn solve_soft(&mut self, passes: &Passes) {
        let velocities = &mut self.bodies.velocities;
        self.joints.warm_start(velocities);
        self.joints.solve(passes.joints, velocities);
        self.pins.solve_soft(passes.joints.softness, velocities);
        self.discs.solve_soft(passes.bodies, velocities);
        self.manifolds.solve_soft(passes, velocities);
    }

    /// Follows the bodies' moves, takes back the speed that the soft pass pushed with, and applies friction.
    pub(super) fn relax(&mut self, passes: &Passes) {
        let SolverBodies { velocities, substep_moves, moves, .. } = &mut self.bodies;
        self.joints.follow(passes.substep, moves);
        self.joints.solve(passes.relax, velocities);
        self.pins.relax(Some(substep_moves), velocities);
        self.discs.relax(passes.relax, substep_moves, velocities);
        self.manifolds.relax(passes.relax, substep_moves, velocities);
    }

    /// Returns whether any bounce was still short of its speed.
    pub(super) fn bounce(&mut self) -> bool {
        self.bounces.solve(&self.manifolds, &mut self.bodies.velocities)
    }

    /// Has the joints take back their share of a bounce.
    pub(super) fn bear_bounces(&mut self, passes: &Passes) {
        self.joints.solve(passes.relax, &mut self.bodies.velocities);
        self.pins.relax(None, &mut self.bodies.velocities);
    }

    pub(super) fn store_joints(&self, state: &mut State, links: &Links) {
        self.joints.store_impulses(state);
        self.pins.store_impulses(state, &links.joints);
    }

    /// Gives the contacts their impulses, to warm-start the next step, and says which of them touch.
    pub(crate) fn store_contacts(&self, page: &mut Page) {
        self.discs.store_impulses(&mut page.discs);
        self.manifolds.store_impulses(&mut page.contacts);
        self.bounces.add_impulses(&mut page.contacts);
    }
}
