//! Where each fish wants to go: away from its threats, or else at its best prey.

use super::decision::{Decision, Intent};
use super::headings::Headings;
use super::species::SpeciesParameters;
use crate::behaviour::Behaviour;
use crate::rules::Rules;
use crate::shoal::Shoal;
use clawfin_ai::{Flight, FoodWeb, Hunt, Risk, Senses};
use clawfin_core::lanes::{Floats, LANES, Simd, Vectors, portable};
use clawfin_spatial::Agents;

/// Where the fish of one block want to go.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Aims {
    /// The sum of the pushes on a fish that flees, or else the way to its prey, or else zero.
    pub(super) toward: Headings,
    /// See [`clawfin_ai::Pushes`].
    pub(super) squeeze: Headings,
    /// The row of each hunter's prey.
    targets: [i32; LANES],
    /// A bit for each fish that flees.
    pub(super) flees: u8,
}

impl Aims {
    /// What the fish in one lane has decided, given the block's headings.
    pub(super) fn decision(&self, lane: usize, [xs, ys]: &Headings, shoal: &Shoal) -> Decision {
        let has_aim = Vectors::from_parts(portable(), self.toward).has_direction().to_array()[lane];
        let intent = match self.flees >> lane & 1 {
            1 => Intent::Flee,
            _ if has_aim => Intent::Chase,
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
        }
    }

    #[inline(always)]
    pub(super) fn species_of(&self, row: usize) -> &'a SpeciesParameters {
        &self.species[usize::from(self.shoal.species()[row])]
    }

    #[inline(always)]
    pub(super) fn instincts<S: Simd, W: FoodWeb>(
        &self,
        fish: Agents<'a, S>,
        web: W,
    ) -> Instincts<'a, S, W> {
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

    #[inline(always)]
    pub(super) fn aim<S: Simd>(&self, fish: Agents<'a, S>, web: impl FoodWeb) -> Aims {
        let Instincts { senses, flight, hunt, risk } = self.instincts(fish, web);
        let pushes = flight.pushes(&senses);
        // Without steering, a fish between two equal threats does not flee.
        let flees = if self.rules.steering { pushes.any() } else { pushes.sum.has_direction() };
        let hunters = senses.only(!flees);
        let mut chase = hunt.choose(&hunters);
        if self.rules.risk_at_prey {
            hunt.avoid(&hunters, &risk, &mut chase);
        }
        Aims {
            toward: flees.select(pushes.sum, chase.offset()).to_parts(),
            squeeze: pushes.squeeze.to_parts(),
            targets: chase.slot().to_array(),
            flees: flees.to_bits(),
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
