//! The steps of deciding, for the whole ocean.

use super::aim::{Aimer, Intents};
use super::classic;
use super::headings::{Headings, set_heading};
use super::mercy::show_mercy;
use super::species::SpeciesParameters;
use super::steering::{Steering, tire};
use crate::behaviour::Behaviour;
use crate::room::resized;
use crate::rules::Rules;
use crate::state::State;
use clawfin_ai::{BySize, FoodWeb};
use clawfin_core::lanes::{Floats, LANES, dispatch};
use clawfin_core::math;
use clawfin_core::threads::{STREAM_GRAIN, Threads};
use clawfin_spatial::{Batch, Index};

pub(super) const CHECKED: &str =
    "the rules were checked, and the columns were made to fit the index";

/// The rules of deciding, worked out once.
#[derive(Debug)]
pub(crate) struct Decider {
    pub(super) species: Vec<SpeciesParameters>,
    is_classic: bool,
}

/// The columns that deciding works in.
#[derive(Debug, Default)]
pub(crate) struct Deliberation {
    reaches: Vec<f32>,
    intents: Vec<Intents>,
    aggressions: Vec<f32>,
    headings: Vec<Headings>,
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
        scratch: &'a mut Deliberation,
    ) -> &'a [Headings] {
        let (rules, dice) = (&state.settings.rules, state.next_dice());
        let headings = resized(&mut scratch.headings, index.block_count());
        if self.is_classic && behaviour.is_built_in() {
            classic::decide(index, (rules, &self.species[0]), dice, headings).expect(CHECKED);
        } else {
            let aimer = Aimer::new(rules, &self.species, &state.shoal, behaviour);
            let reaches = reaches(&aimer, player_rows, &mut scratch.reaches);
            let intents = resized(&mut scratch.intents, index.block_count());
            let pass = Pass {
                aimer,
                steering: Steering::new(&state.settings, &state.shoal, dice),
                reaches,
                aggressions: aggressions(state, index, &mut scratch.aggressions),
            };
            // The usual case gets a kernel of its own, with no calls in its loops.
            match aimer.is_by_size {
                true => pass.run::<true>(BySize, index, headings, intents),
                false => pass.run::<false>(&aimer, index, headings, intents),
            }
            show_mercy(state, index, intents, headings);
            if behaviour.steers_any() {
                let_the_game_steer(&aimer, index, intents, reaches, headings);
            }
            if rules.stamina.enabled {
                tire(&mut state.shoal.table.stamina, intents, &rules.stamina);
            }
        }
        for (player, &row) in state.players.living().zip(player_rows) {
            set_heading(headings, row, player.input);
        }
        headings
    }
}

/// How far each fish looks for the edges of others, or NaN if it does not decide.
fn reaches<'a>(aimer: &Aimer<'_>, player_rows: &[usize], list: &'a mut Vec<f32>) -> &'a mut [f32] {
    let radii = aimer.shoal.radii();
    let reaches = resized(list, radii.len());
    let columns = (0..radii.len(), &mut *reaches);
    Threads::for_rows(radii.len()).for_each(columns, 2 * STREAM_GRAIN, |(rows, reaches)| {
        let fish = reaches.iter_mut().zip(&radii[rows.clone()]);
        match aimer.species {
            &[only] => fish.for_each(|(reach, &radius)| *reach = only.reach(radius)),
            _ => fish
                .zip(rows)
                .for_each(|((reach, &radius), row)| *reach = aimer.species_of(row).reach(radius)),
        }
    });
    player_rows.iter().for_each(|&row| reaches[row] = f32::NAN);
    reaches
}

/// The pass over the neighbours, from aims to headings.
struct Pass<'a> {
    aimer: Aimer<'a>,
    steering: Steering<'a>,
    /// A fish whose reach is NaN stays still.
    reaches: &'a [f32],
    aggressions: Option<&'a [f32]>,
}

impl Pass<'_> {
    fn run<const SKIPS_RIMS: bool>(
        &self,
        web: impl FoodWeb + Sync,
        index: &Index,
        headings: &mut [Headings],
        intents: &mut [Intents],
    ) {
        let decide = |batch: &Batch<'_>, (headings, intents): (&mut [Headings], &mut [Intents])| {
            dispatch!(simd => {
                let mut aims = [None; Batch::MAX];
                self.aimer.aim::<_, SKIPS_RIMS>(simd, batch, web, &mut aims);
                for ((block, aims), results) in batch.iter().zip(&aims).zip(headings.iter_mut().zip(intents)) {
                    let (row, Some(aims)) = (block.first_slot(), aims) else { continue };
                    let aggression = match self.aggressions {
                        Some(column) => Floats::load(simd, &column[row..]),
                        None => Floats::splat(simd, 0.0),
                    };
                    let is_still = Floats::load(simd, &self.reaches[row..]).is_nan();
                    *results.0 = is_still.select([0.0; 2], self.steering.steer(row, aims, aggression)).to_parts();
                    *results.1 = aims.intents();
                }
            })
        };
        let pass = index.neighbours_touching_by_slot(self.reaches);
        pass.and_then(|pass| pass.map_batches((headings, intents), decide)).expect(CHECKED);
    }
}

/// Replaces the headings of the species that the game steers.
fn let_the_game_steer(
    aimer: &Aimer<'_>,
    index: &Index,
    intents: &[Intents],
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
                    intents[row / LANES].decision(row % LANES, &built_in[row / LANES], shoal);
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
fn aggressions<'a>(state: &State, index: &Index, list: &'a mut Vec<f32>) -> Option<&'a [f32]> {
    let rules = &state.settings.rules;
    let mut grown = state.players.living().filter(|player| player.level(rules) > 0.0).peekable();
    grown.peek().filter(|_| rules.difficulty.enabled)?;
    let aggressions = resized(list, index.len());
    aggressions.fill(0.0);
    for player in grown {
        let aggression = player.aggression(rules);
        index.centred_in(player.surroundings(rules)).expect(CHECKED).for_each(|fish| {
            aggressions[fish.slot()] = math::max(aggressions[fish.slot()], aggression);
        });
    }
    Some(aggressions)
}
