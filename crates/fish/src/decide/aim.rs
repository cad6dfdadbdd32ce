//! Where each fish wants to go: away from its threats, or else at its best prey.

use super::decision::{Decision, Intent};
use super::headings::Headings;
use super::species::SpeciesParameters;
use crate::behaviour::Behaviour;
use crate::rules::Rules;
use crate::shoal::Shoal;
use clawfin_ai::{Flight, FoodWeb, Hunt, Pushes, Risk, Senses};
use clawfin_core::lanes::{Floats, Ints, LANES, Mask, Simd, Vectors};
use clawfin_spatial::{Agents, Batch};

/// Where the fish of one block want to go.
#[derive(Clone, Copy)]
pub(super) struct Aims<S: Simd> {
    /// The sum of the pushes on a fish that flees, or else the way to its prey, or else zero.
    pub(super) toward: Vectors<S>,
    /// See [`Pushes`].
    pub(super) squeeze: Vectors<S>,
    pub(super) flees: Mask<S>,
    /// The row of each hunter's prey.
    targets: Ints<S>,
}

impl<S: Simd> Aims<S> {
    #[inline(always)]
    pub(super) fn chases(&self) -> Mask<S> {
        self.toward.has_direction() & !self.flees
    }

    #[inline(always)]
    pub(super) fn intents(&self) -> Intents {
        Intents {
            flees: self.flees.to_bits(),
            chases: self.chases().to_bits(),
            targets: self.targets.to_array(),
        }
    }
}

/// What the fish of one block are up to, with a bit for each.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Intents {
    pub(super) flees: u8,
    chases: u8,
    targets: [i32; LANES],
}

impl Intents {
    pub(super) fn give_up_chase(&mut self, lane: usize) {
        self.chases &= !(1 << lane);
    }

    /// What the fish in one lane has decided, given the block's headings.
    pub(super) fn decision(&self, lane: usize, [xs, ys]: &Headings, shoal: &Shoal) -> Decision {
        let intent = match [self.flees, self.chases].map(|bits| bits >> lane & 1) {
            [1, _] => Intent::Flee,
            [_, 1] => Intent::Chase,
            _ => Intent::Wander,
        };
        let target = (intent == Intent::Chase).then(|| shoal.ids()[self.targets[lane] as usize]);
        Decision { intent, target, heading: [xs[lane], ys[lane]] }
    }
}

/// All that fish go by when they aim. The rows of `shoal` are the slots of the index.
#[derive(Clone, Copy)]
pub(super) struct Aimer<'a> {
    pub(super) rules: &'a Rules,
    pub(super) species: &'a [SpeciesParameters],
    pub(super) shoal: &'a Shoal,
    pub(super) behaviour: &'a Behaviour,
    /// Whether size alone says who eats whom, and what they are worth.
    pub(super) is_by_size: bool,
    /// Of any species.
    least_core: f32,
}

/// The behaviours of eight fish, each with the weights of its species.
pub(super) struct Instincts<'a, S: Simd, W> {
    pub(super) senses: Senses<'a, S, W>,
    pub(super) flight: Flight<Floats<S>>,
    pub(super) hunt: Hunt<Floats<S>>,
    pub(super) risk: Risk<Floats<S>>,
}

impl<'a> Aimer<'a> {
    pub(super) fn new(
        rules: &'a Rules,
        species: &'a [SpeciesParameters],
        shoal: &'a Shoal,
        behaviour: &'a Behaviour,
    ) -> Self {
        let are_alike =
            rules.species.iter().all(|species| species.eats && species.food_value == 1.0);
        Self {
            rules,
            species,
            shoal,
            behaviour,
            is_by_size: are_alike && !behaviour.has_eating_rule(),
            least_core: species.iter().map(|species| species.core).fold(f32::INFINITY, f32::min),
        }
    }

    #[inline(always)]
    pub(super) fn species_of(&self, row: usize) -> &'a SpeciesParameters {
        &self.species[usize::from(self.shoal.species()[row])]
    }

    #[inline(always)]
    pub(super) fn instincts<'b, S: Simd, W: FoodWeb>(
        &self,
        fish: Agents<'b, S>,
        web: W,
    ) -> Instincts<'b, S, W> {
        let (flight, hunt, risk, core) = match self.species {
            [only] => (
                only.flight.in_lanes(&fish),
                only.hunt.in_lanes(&fish),
                only.risk.in_lanes(&fish),
                fish.splat(only.core),
            ),
            _ => (
                Flight::of_each(&fish, |row| &self.species_of(row).flight),
                Hunt::of_each(&fish, |row| &self.species_of(row).hunt),
                Risk::of_each(&fish, |row| &self.species_of(row).risk),
                fish.each(|row| self.species_of(row).core),
            ),
        };
        Instincts { senses: Senses::new(fish).rim_sight(core).food_web(web), flight, hunt, risk }
    }

    /// The same without rim sight, which gives the same bits where no radius is above its core.
    #[inline(always)]
    fn instincts_of_small<'b, S: Simd, W: FoodWeb>(
        &self,
        fish: Agents<'b, S>,
        web: W,
    ) -> Instincts<'b, S, W> {
        Instincts { senses: Senses::new(fish).food_web(web), ..self.instincts(fish, web) }
    }

    /// The aims of each block of `batch`. Each stage is a loop of its own, so that the processor can work on several
    /// blocks at once.
    ///
    /// Most blocks have no fish large enough to have a rim. With `SKIPS_RIMS` they get a faster copy of each stage, at
    /// the price of twice the code.
    #[inline(always)]
    pub(super) fn aim<S: Simd, const SKIPS_RIMS: bool>(
        &self,
        simd: S,
        batch: &Batch<'_>,
        web: impl FoodWeb,
        aims: &mut [Option<Aims<S>>; Batch::MAX],
    ) {
        let mut is_small = [false; Batch::MAX];
        macro_rules! with_instincts {
            ($block:ident, $nth:ident, |$instincts:pat_param| $stage:expr) => {
                if SKIPS_RIMS && is_small[$nth] {
                    let $instincts = self.instincts_of_small($block.agents(simd), web);
                    $stage
                } else {
                    let $instincts = self.instincts($block.agents(simd), web);
                    $stage
                }
            };
        }
        if SKIPS_RIMS {
            for (block, is_small) in batch.iter().zip(&mut is_small) {
                *is_small = block.agents(simd).max_radius() <= self.least_core;
            }
        }
        for (nth, block) in batch.iter().enumerate() {
            let pushes = with_instincts!(block, nth, |fish| fish.flight.pushes(&fish.senses));
            let Pushes { sum, squeeze } = pushes;
            // Without steering, a fish between two equal threats does not flee.
            let flees = if self.rules.steering { pushes.any() } else { sum.has_direction() };
            aims[nth] = Some(Aims { toward: sum, squeeze, flees, targets: Ints::splat(simd, 0) });
        }
        for (nth, block) in batch.iter().enumerate() {
            let Some(aims) = &mut aims[nth] else { continue };
            let chase = with_instincts!(block, nth, |Instincts { senses, hunt, risk, .. }| {
                hunt.choose_with_capped_risk(
                    &senses.only(!aims.flees),
                    self.rules.risk_at_prey.then_some(&risk),
                )
            });
            aims.toward = aims.flees.select(aims.toward, chase.offset());
            aims.targets = chase.slot();
        }
    }
}

impl FoodWeb for &Aimer<'_> {
    #[inline]
    fn eats(&self, eater: usize, prey: usize) -> bool {
        self.rules.species[usize::from(self.shoal.species()[eater])].eats
            && self.behaviour.allows(|row| self.shoal.fish(row), eater, prey)
    }

    #[inline]
    fn food_value(&self, prey: usize) -> f32 {
        self.rules.species[usize::from(self.shoal.species()[prey])].food_value
    }

    #[inline(always)]
    fn is_by_size(&self) -> bool {
        self.is_by_size
    }
}
