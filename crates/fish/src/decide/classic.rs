//! Deciding with no switch on: flee, or else chase the most appealing prey, or else wander.

use super::headings::{Headings, in_pieces};
use super::species::SpeciesParameters;
use crate::rules::{Rules, Species};
use clawfin_ai::Senses;
use clawfin_core::Dice;
use clawfin_core::lanes::{LANES, Vectors, dispatch};
use clawfin_spatial::{Block, Error, Index};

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
    let aim = |block: &mut Block<'_>| {
        dispatch!(simd => {
            let fish = block.agents(simd);
            let senses = Senses::new(fish);
            let away = species.flight.in_lanes(&fish).direction(&senses);
            let flees = away.has_direction();
            let chase = species.hunt.in_lanes(&fish).choose(&senses.only(!flees));
            flees.select(away, chase.offset()).to_parts()
        })
    };
    index.neighbours(rules.sight.max(rules.flee_range))?.map_blocks(headings, aim)?;

    // A loop of its own, as each heading is a long chain of steps, which overlap only here.
    in_pieces(headings, |first, headings| {
        let ids = index.keys()[first * LANES..].chunks(LANES);
        dispatch!(simd => for (heading, ids) in headings.iter_mut().zip(ids) {
            let aim = Vectors::from_parts(simd, *heading);
            let has_aim = aim.has_direction();
            let way = has_aim.select(aim, dice.directions(simd, ids));
            *heading = (way / way.length() * has_aim.select(1.0, rules.wander_share)).to_parts();
        });
    });
    Ok(())
}
