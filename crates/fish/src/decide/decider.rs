//! The steps of deciding, for the whole ocean.

use super::aim::{Aimer, Aims};
use super::classic;
use super::headings::{Headings, set_heading};
use super::species::SpeciesParameters;
use super::steering::{Steering, tire};
use crate::behaviour::Behaviour;
use crate::rules::Rules;
use crate::state::State;
use bumpalo::Bump;
use clawfin_ai::{BySize, FoodWeb};
use clawfin_core::lanes::{Floats, LANES, dispatch};
use clawfin_core::math;
use clawfin_spatial::{Block, Index};

pub(super) const CHECKED: &str =
    "the rules were checked, and the columns were made to fit the index";

/// The rules of deciding, worked out once.
#[derive(Debug)]
pub(crate) struct Decider {
    pub(super) species: Vec<SpeciesParameters>,
    is_classic: bool,
}

impl Decider {
    pub(crate) fn new(rules: &Rules) -> Self {
        let species = rules.species.iter().map(|species| SpeciesParameters::new(species, rules));
        Self {
            species: species.collect::<Result<_, _>>().expect(CHECKED),
            is_classic: classic::suffices(rules),
        }
    }

    /// The heading of every fish, block by block. It also tires those that flee. `player_rows` are those
    /// of the living players.
    pub(crate) fn decide<'a>(
        &self,
        state: &mut State,
        index: &Index,
        behaviour: &Behaviour,
        player_rows: &[usize],
        scratch: &'a Bump,
    ) -> &'a [Headings] {
        let (rules, dice) = (&state.settings.rules, state.next_dice());
        let headings = scratch.alloc_slice_fill_default(index.block_count());
        if self.is_classic && behaviour.is_built_in() {
            classic::decide(index, (rules, &self.species[0]), dice, headings).expect(CHECKED);
        } else {
            let aimer = Aimer::new(rules, &self.species, &state.shoal, behaviour);
            let reaches = reaches(&aimer, player_rows, scratch);
            // The usual case gets a kernel of its own, with no calls in its loops.
            let aims = match aimer.is_by_size {
                true => aim_all(&aimer, BySize, index, reaches, scratch),
                false => aim_all(&aimer, &aimer, index, reaches, scratch),
            };
            let steering = Steering::new(&state.settings, &state.shoal, dice);
            steering.steer_all(aims, reaches, aggressions(state, index, scratch), headings);
            if behaviour.steers_any() {
                let_the_game_steer(&aimer, index, aims, reaches, headings);
            }
            if rules.stamina.enabled {
                tire(&mut state.shoal.table.stamina, aims, &rules.stamina);
            }
        }
        for (player, &row) in state.players.living().zip(player_rows) {
            set_heading(headings, row, player.input);
        }
        headings
    }
}

/// How far each fish looks for the edges of others, or NaN if it does not decide.
fn reaches<'a>(aimer: &Aimer<'_>, player_rows: &[usize], scratch: &'a Bump) -> &'a mut [f32] {
    let reaches = scratch.alloc_slice_copy(aimer.shoal.radii());
    match aimer.species {
        [only] => {
            dispatch!(_ => reaches.iter_mut().for_each(|radius| *radius = only.reach(*radius)))
        }
        _ => (0..reaches.len())
            .for_each(|row| reaches[row] = aimer.species_of(row).reach(reaches[row])),
    }
    player_rows.iter().for_each(|&row| reaches[row] = f32::NAN);
    reaches
}

fn aim_all<'a>(
    aimer: &Aimer<'_>,
    web: impl FoodWeb + Sync,
    index: &Index,
    reaches: &[f32],
    scratch: &'a Bump,
) -> &'a [Aims] {
    let aims = scratch.alloc_slice_fill_default(index.block_count());
    let aim = |block: &mut Block<'_>| {
        dispatch!(simd => {
            let none_decides = Floats::load(simd, &reaches[block.slots().start..]).is_nan().all();
            if none_decides { Aims::default() } else { aimer.aim(block.agents(simd), web) }
        })
    };
    let pass = index.neighbours_touching_by_slot(reaches);
    pass.and_then(|pass| pass.map_blocks(aims, aim)).expect(CHECKED);
    aims
}

/// Replaces the headings of the species that the game steers.
fn let_the_game_steer(
    aimer: &Aimer<'_>,
    index: &Index,
    aims: &[Aims],
    reaches: &mut [f32],
    headings: &mut [Headings],
) {
    let Aimer { shoal, behaviour, .. } = aimer;
    for (row, reach) in reaches.iter_mut().enumerate() {
        let is_steered = !reach.is_nan() && behaviour.steers(shoal.species()[row]);
        *reach =
            if is_steered { aimer.species_of(row).outlook(shoal.radii()[row]) } else { f32::NAN };
    }
    let (reaches, built_in) = (&*reaches, &*headings);
    let (_, steered) = index.neighbours_touching_by_slot(reaches).expect(CHECKED).fold(
        || (Vec::new(), Vec::new()),
        |(neighbours, steered), fish, near| {
            let row = fish.slot();
            if !reaches[row].is_nan() {
                neighbours.clear();
                neighbours.extend(near.map(|other| shoal.fish(other.slot())));
                let decision =
                    aims[row / LANES].decision(row % LANES, &built_in[row / LANES], shoal);
                steered.push((row, behaviour.steer(&shoal.fish(row), neighbours, &decision)));
            }
        },
        |mut first, (_, mut more)| {
            first.1.append(&mut more);
            first
        },
    );
    steered.into_iter().for_each(|(row, heading)| set_heading(headings, row, heading));
}

/// For each fish, the share of its speed that the players around it add to a chase. `None` if that is 0
/// for all.
fn aggressions<'a>(state: &State, index: &Index, scratch: &'a Bump) -> Option<&'a [f32]> {
    let rules = &state.settings.rules;
    let mut grown = state.players.living().filter(|player| player.level(rules) > 0.0).peekable();
    grown.peek().filter(|_| rules.difficulty.enabled)?;
    let aggressions = scratch.alloc_slice_fill_copy(index.len(), 0.0);
    for player in grown {
        let aggression = player.aggression(rules);
        index.centred_in(player.surroundings(rules)).expect(CHECKED).for_each(|fish| {
            aggressions[fish.slot()] = math::max(aggressions[fish.slot()], aggression);
        });
    }
    Some(aggressions)
}
