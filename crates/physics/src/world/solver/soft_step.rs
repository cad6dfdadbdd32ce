//! The order of the solver's passes. The [module's page](super) explains why each is there.

use super::bodies::SolverBodies;
use super::discs::DiscConstraints;
use super::joints::JointConstraints;
use super::pass::Passes;
use super::points::PointConstraints;
use crate::world::detect::Contacts;
use crate::world::event::Event;
use crate::world::state::State;

/// A bounce and the joints that bear it take turns at most this often.
const BOUNCE_PASSES: usize = 32;

/// The bodies and the constraints of one step. Only its memory lasts until the next.
#[derive(Debug, Default)]
pub(in crate::world) struct Solver {
    bodies: SolverBodies,
    discs: DiscConstraints,
    points: PointConstraints,
    joints: JointConstraints,
}

impl Solver {
    /// Solves one step. The constraints' impulses go into `state`, to warm-start the next step. The new velocities
    /// and the moves stay in [`bodies`](Self::bodies), as continuous collision may still change them.
    pub(in crate::world) fn run(
        &mut self,
        state: &mut State,
        contacts: &Contacts,
        events: &mut Vec<Event>,
    ) {
        let passes = Passes::new(&state.settings);
        self.prepare(state, contacts, passes.substep);
        for nth in 0..state.settings.substeps {
            self.bodies.integrate_velocities();
            self.warm_start(nth == 0);
            self.solve_soft(&passes);
            self.integrate_positions(passes.substep);
            self.relax(&passes);
        }
        self.discs.store_impulses(&mut state.pairs, events);
        // A bounce is no steady load, so the joints store their impulses before they bear one.
        self.joints.store_impulses(state);
        self.apply_restitution(&passes);
        self.points.store_impulses(&mut state.points);
    }

    /// The velocities and the moves that the last run ended with.
    #[inline(always)]
    pub(in crate::world) fn bodies(&self) -> &SolverBodies {
        &self.bodies
    }

    /// The rows of the discs whose contacts the solver left alone, because they bounce or pass too fast.
    pub(in crate::world) fn left_to_sweep(&self) -> &[[u32; 2]] {
        &self.discs.left_to_sweep
    }

    /// Copies the bodies in, and makes a constraint of each contact and joint that is awake.
    fn prepare(&mut self, state: &State, contacts: &Contacts, substep: f32) {
        self.bodies.prepare(state, substep);
        self.discs.prepare(state, contacts.pairs.rows(), &self.bodies.velocities);
        self.points.prepare(state, contacts.points.all(), &self.bodies.velocities);
        self.joints.prepare(state);
    }

    /// Applies the impulses that the constraints last ended with. Contacts need this only in the first substep:
    /// in later ones, integrating the velocities has already done it.
    fn warm_start(&mut self, is_first_substep: bool) {
        if is_first_substep {
            self.discs.warm_start(&mut self.bodies.velocities);
            self.points.warm_start(&mut self.bodies.velocities);
        }
        self.joints.warm_start(&mut self.bodies);
    }

    /// Stops the bodies from closing further, and pushes those apart that overlap.
    fn solve_soft(&mut self, passes: &Passes) {
        self.joints.solve(passes.joints, &mut self.bodies);
        self.discs.solve_soft(passes.discs, &mut self.bodies.velocities);
        self.points.solve_soft(passes.points, &mut self.bodies.velocities);
    }

    /// Moves the bodies, and the joints' anchors with them.
    fn integrate_positions(&mut self, substep: f32) {
        self.bodies.integrate_positions(substep);
        self.joints.update_anchors(substep, &self.bodies.moves);
    }

    /// Takes back the speed that the soft pass pushed with, and applies friction.
    fn relax(&mut self, passes: &Passes) {
        self.joints.solve(passes.relax, &mut self.bodies);
        let SolverBodies { velocities, substep_moves, .. } = &mut self.bodies;
        self.discs.relax(passes.relax, substep_moves, velocities);
        self.points.relax(passes.relax, substep_moves, velocities);
    }

    /// Makes hinged bodies bounce. Their joints take back part of each bounce, so the two alternate until it holds.
    fn apply_restitution(&mut self, passes: &Passes) {
        for _ in 0..BOUNCE_PASSES {
            if !self.points.apply_restitution(&mut self.bodies.velocities) {
                break;
            }
            self.joints.solve(passes.relax, &mut self.bodies);
        }
    }
}
