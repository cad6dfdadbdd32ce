//! Phase 1: every fish picks a heading, from the state at the start of the tick.
//!
//! One pass over the neighbours finds each fish's aim: away from its `threats`, or else at its best
//! `prey`. Then `steer` turns aims into headings. Rules with none of the switches that bear on this take
//! the shorter way of `classic`, to the same bits.

mod classic;
mod explain;
mod nature;
mod prey;
mod risk;
mod senses;
mod steer;
mod threats;

pub use explain::{Decision, Explanation, Intent, Prey, Threat};

use crate::Rules;
use crate::behaviour::Behaviour;
use crate::ocean::State;
use bumpalo::Bump;
use clawfin_core::math;
use clawfin_core::threads::{STREAM_GRAIN, Threads};
use clawfin_simd::*;
use clawfin_spatial::{Block, Index};
use nature::Nature;
use senses::{Eight, Senses, Surroundings};
use steer::{Directions, Helm};

/// The headings of one block of fish: the x parts, then the y parts. A heading's length is the
/// share of its full speed at which the fish swims.
pub(crate) type Headings = [[f32; LANES]; 2];

/// Shorter than the root of this, a vector shows no direction.
const NO_DIRECTION_SQUARED: f32 = 1e-30;
const SOUND: &str = "the rules were checked, and the columns were made to fit the index";

/// The rules of deciding, worked out once.
#[derive(Debug)]
pub(crate) struct Mind {
    classic: Option<classic::Mind>,
    /// By species.
    natures: Vec<Nature>,
}

/// Where the fish of one block want to go.
#[derive(Clone, Copy, Default)]
struct Aims {
    /// The sum of the pushes on a fish that flees, or else the way to its prey, or else zero.
    toward: Headings,
    /// See [`threats::Pushes`].
    squeeze: Headings,
    /// The row of each hunter's prey.
    targets: [u32; LANES],
    /// A bit for each fish that flees.
    flees: u8,
}

impl Mind {
    pub(crate) fn new(rules: &Rules) -> Self {
        let natures = rules.species.iter().map(|species| Nature::new(species, rules)).collect();
        Self { classic: classic::Mind::new(rules), natures }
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
        let headings = scratch.alloc_slice_fill_default(index.block_count());
        match self.classic.as_ref().filter(|_| behaviour.is_built_in()) {
            Some(classic) => classic.decide(index, state.next_dice(), headings),
            None => {
                let senses = self.senses(state, behaviour);
                let reaches = senses.reaches(player_rows, scratch);
                let aims = senses.aim_all(index, reaches, scratch);
                Helm::new(state).steer_all(
                    aims,
                    reaches,
                    aggressions(state, index, scratch),
                    headings,
                );
                if behaviour.steers_any() {
                    senses.let_the_game_steer(index, aims, reaches, headings);
                }
                steer::tire(&mut state.shoal.staminas, aims, &state.settings.rules.stamina);
            }
        }
        for (player, &row) in state.players.living().zip(player_rows) {
            set_lane(headings, row, player.input);
        }
        headings
    }

    fn senses<'a>(&'a self, state: &'a State, behaviour: &'a Behaviour) -> Senses<'a> {
        let (rules, natures) = (&state.settings.rules, &self.natures[..]);
        let by_size = !behaviour.has_eating_rule()
            && rules.species.iter().all(|species| species.eats && species.food_value == 1.0);
        let least_core = natures
            .iter()
            .filter(|nature| nature.moves)
            .map(|nature| nature.core)
            .fold(f32::MAX, f32::min);
        Senses { rules, natures, shoal: &state.shoal, behaviour, by_size, least_core }
    }
}

impl Senses<'_> {
    /// How far each fish looks for the rims of others, or NaN if it does not decide.
    fn reaches<'a>(&self, player_rows: &[usize], scratch: &'a Bump) -> &'a mut [f32] {
        let reaches = scratch.alloc_slice_copy(self.shoal.radii());
        match self.natures {
            [only] => {
                dispatch!(_ => reaches.iter_mut().for_each(|radius| *radius = only.reach(*radius)))
            }
            _ => (0..reaches.len())
                .for_each(|row| reaches[row] = self.nature(row).reach(reaches[row])),
        }
        player_rows.iter().for_each(|&row| reaches[row] = f32::NAN);
        reaches
    }

    fn aim_all<'a>(&self, index: &Index, reaches: &[f32], scratch: &'a Bump) -> &'a [Aims] {
        let aims = scratch.alloc_slice_fill_default(index.block_count());
        let aim = |block: &mut Block<'_>| {
            let rows = block.slots();
            dispatch!(simd => {
                let reach = load_repeating(simd, reaches, rows.start);
                let deciders = reach.simd_eq(reach).to_bitmask() & ((1 << rows.len()) - 1);
                if deciders == 0 { Aims::default() } else { Eight::new(simd, self, rows.start).aim(deciders as u8, block) }
            })
        };
        index
            .neighbours_touching_by_slot(reaches)
            .and_then(|pass| pass.map_blocks(aims, aim))
            .expect(SOUND);
        aims
    }

    /// Replaces the headings of the species that the game steers.
    fn let_the_game_steer(
        &self,
        index: &Index,
        aims: &[Aims],
        reaches: &mut [f32],
        headings: &mut [Headings],
    ) {
        for (row, reach) in reaches.iter_mut().enumerate() {
            let is_steered = !reach.is_nan() && self.behaviour.steers(self.shoal.species[row]);
            *reach = if is_steered {
                self.nature(row).outlook(self.shoal.radii()[row])
            } else {
                f32::NAN
            };
        }
        let (reaches, built_in) = (&*reaches, &*headings);
        let (_, steered) = index.neighbours_touching_by_slot(reaches).expect(SOUND).fold(
            || (Vec::new(), Vec::new()),
            |(neighbours, steered), fish, near| {
                let row = fish.slot();
                if !reaches[row].is_nan() {
                    neighbours.clear();
                    neighbours.extend(near.map(|other| self.shoal.fish(other.slot())));
                    let decision =
                        self.decision(&aims[row / LANES], &built_in[row / LANES], row % LANES);
                    steered.push((
                        row,
                        self.behaviour.steer(&self.shoal.fish(row), neighbours, &decision),
                    ));
                }
            },
            |mut first, (_, mut more)| {
                first.1.append(&mut more);
                first
            },
        );
        steered.into_iter().for_each(|(row, heading)| set_lane(headings, row, heading));
    }

    fn decision(&self, aims: &Aims, [xs, ys]: &Headings, lane: usize) -> Decision {
        let intent = aims.intent(lane);
        let target =
            (intent == Intent::Chase).then(|| self.shoal.ids()[aims.targets[lane] as usize]);
        Decision { intent, target, heading: [xs[lane], ys[lane]] }
    }
}

impl<S: Simd> Eight<'_, S> {
    /// The aims of the `deciders`, one a bit.
    #[inline(always)]
    fn aim(&self, deciders: u8, around: &mut impl Surroundings) -> Aims {
        let (simd, pushes) = (self.simd, self.pushes(deciders, around, |_, _| {}));
        let flees = pushes.fleers(simd);
        let choices = self.choose(deciders & !flees, around);
        let toward = Directions::load(simd, &pushes.sum).or(
            mask32x8::from_bitmask(simd, flees.into()),
            Directions { x: choices.x - self.x, y: choices.y - self.y },
        );
        Aims {
            toward: toward.to_arrays(),
            squeeze: pushes.squeeze,
            targets: choices.row.to_array(),
            flees,
        }
    }
}

impl Aims {
    fn intent(&self, lane: usize) -> Intent {
        let [x, y] = [self.toward[0][lane], self.toward[1][lane]];
        match self.flees >> lane & 1 {
            1 => Intent::Flee,
            _ if x * x + y * y > NO_DIRECTION_SQUARED => Intent::Chase,
            _ => Intent::Wander,
        }
    }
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
        index.centred_in(player.surroundings(rules)).expect(SOUND).for_each(|fish| {
            aggressions[fish.slot()] = math::max(aggressions[fish.slot()], aggression);
        });
    }
    Some(aggressions)
}

fn set_lane(headings: &mut [Headings], row: usize, heading: [f32; 2]) {
    let [xs, ys] = &mut headings[row / LANES];
    [xs[row % LANES], ys[row % LANES]] = heading;
}

/// Runs `job` on pieces of `headings`, each with the number of its first block.
fn in_pieces(headings: &mut [Headings], job: impl Fn(usize, &mut [Headings]) + Sync) {
    let threads = Threads::for_rows(headings.len() * LANES);
    threads.for_each((0..headings.len(), headings), STREAM_GRAIN / LANES, |(blocks, headings)| {
        job(blocks.start, headings);
    });
}
