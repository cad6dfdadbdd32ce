//! Deciding with no switch on: flee, or else chase the most appealing prey, or else wander.

use super::headings::Headings;
use super::species::SpeciesParameters;
use crate::rules::{Rules, Species};
use clawfin_ai::Senses;
use clawfin_core::Dice;
use clawfin_core::lanes::{Vectors, dispatch};
use clawfin_spatial::{Batch, Error, Index};

/// Whether the rules ask for no more than this.
pub(super) fn suffices(rules: &Rules) -> bool {
    let switches = [
        rules.rim_sight,
        rules.only_edible_prey,
        rules.risk_at_prey,
        rules.steering,
        rules.safe_margin > 0.0,
        rules.stamina.enabled,
        rules.difficulty.enabled,
        rules.grace_ticks > 0,
        rules.head_start.enabled,
        rules.species != [Species::default()],
    ];
    !switches.contains(&true)
}

/// Sets the heading of every fish in `index`.
pub(super) fn decide(
    index: &Index,
    (rules, species): (&Rules, &SpeciesParameters),
    dice: Dice,
    headings: &mut [Headings],
) -> Result<(), Error> {
    // Each stage is a loop of its own, so that the processor can work on several blocks at once.
    let decide = |batch: &Batch<'_>, headings: &mut [Headings]| {
        dispatch!(simd => {
            for (block, aim) in batch.iter().zip(&mut *headings) {
                let fish = block.agents(simd);
                *aim = species.flight.in_lanes(&fish).direction(&Senses::new(fish)).to_parts();
            }
            for (block, aim) in batch.iter().zip(&mut *headings) {
                let (fish, away) = (block.agents(simd), Vectors::from_parts(simd, *aim));
                let flees = away.has_direction();
                let chase = species.hunt.in_lanes(&fish).choose(&Senses::new(fish).only(!flees));
                *aim = flees.select(away, chase.offset()).to_parts();
            }
            for (block, heading) in batch.iter().zip(headings) {
                let aim = Vectors::from_parts(simd, *heading);
                let has_aim = aim.has_direction();
                let way = has_aim.select(aim, dice.directions(simd, &index.keys()[block.first_slot()..]));
                *heading = (way / way.length() * has_aim.select(1.0, rules.wander_share)).to_parts();
            }
        })
    };
    index.neighbours(rules.sight.max(rules.flee_range))?.map_batches(headings, decide)
}
