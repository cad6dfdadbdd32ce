//! The order of the solver's passes. The [module's page](super) explains why each is there.

use super::batch::Batch;
use super::bodies::{Outcome, SolverBodies};
use super::border::Border;
use super::pass::Passes;
use crate::world::detect::{Listing, Slot, Strips, for_each_strip};
use crate::world::state::{MAX_STRIPS, State};

/// A bounce and the joints that bear it take turns at most this often.
const BOUNCE_PASSES: usize = 32;

#[derive(Debug, Default)]
pub(crate) struct Solver {
    /// One for each strip, which must [begin](Batch::begin) before the solver runs.
    pub(crate) batches: Box<[Batch; MAX_STRIPS]>,
    border: Border,
}

impl Solver {
    /// Solves one step. The joints' impulses go into `state`. The new velocities and the moves stay in the batches, as
    /// continuous collision may still change them.
    pub(crate) fn run(&mut self, state: &mut State, strips: &Strips, listings: &mut [Listing]) {
        let passes = Passes::new(&state.settings);
        let (batches, border) = (&mut self.batches[..listings.len()], &mut self.border);
        border.begin(state, strips, listings, batches);
        for substep in 0..state.settings.substeps {
            if substep > 0 {
                border.batch.bodies.integrate_velocities();
            }
            border.batch.solve_soft(&passes);
            for_each_strip(batches, &mut [(); MAX_STRIPS], |_, batch, ()| {
                if substep > 0 {
                    batch.bodies.integrate_velocities();
                }
                border.write(&mut batch.bodies);
                batch.solve_soft(&passes);
                batch.bodies.integrate_positions(passes.substep);
                batch.relax(&passes);
            });
            border.read(batches);
            border.batch.relax(&passes);
        }

        // A bounce is no steady load, so the joints store their impulses before they bear one.
        batches
            .iter()
            .zip(&*listings)
            .for_each(|(batch, listing)| batch.store_joints(state, &listing.links));
        border.batch.store_joints(state, &border.links);
        // The joints take back part of each bounce, so the two alternate until it holds.
        for _ in 0..BOUNCE_PASSES {
            if !in_turn(batches, border, Batch::bounce) {
                break;
            }
            in_turn(batches, border, |batch| {
                batch.bear_bounces(&passes);
                false
            });
        }
        batches.iter_mut().for_each(|batch| border.write(&mut batch.bodies));
        border.store_contacts(listings, batches);
    }

    #[inline(always)]
    pub(crate) fn batch(&self, strip: usize) -> &Batch {
        &self.batches[strip]
    }

    /// The bodies of a slot's strip, unless it is the ground.
    #[inline(always)]
    pub(crate) fn bodies(&self, slot: Slot) -> Option<&SolverBodies> {
        self.batches.get(slot.strip()).map(|batch| &batch.bodies)
    }

    #[inline(always)]
    pub(crate) fn outcome(&self, slot: Slot) -> Outcome {
        self.bodies(slot).map_or_else(Outcome::default, |bodies| bodies.outcome(slot.nth()))
    }

    /// The ids of the discs whose contacts the solver left alone, because they bounce or pass too fast.
    pub(crate) fn left_to_sweep<'a>(
        &'a self,
        listings: &'a [Listing],
    ) -> impl Iterator<Item = [u64; 2]> {
        let strips = self.batches.iter().zip(listings.iter().map(|listing| &listing.links));
        strips.chain([(&self.border.batch, &self.border.links)]).flat_map(|(batch, links)| {
            batch.discs.left_to_sweep.iter().map(|&place| links.page.discs[place as usize].ids)
        })
    }
}

/// Runs a pass on each strip and then on the border, and returns whether it gave `true` for any.
fn in_turn(batches: &mut [Batch], border: &mut Border, pass: impl Fn(&mut Batch) -> bool) -> bool {
    let mut any = false;
    for batch in &mut *batches {
        border.write(&mut batch.bodies);
        any |= pass(batch);
    }
    border.read(batches);
    pass(&mut border.batch) | any
}
