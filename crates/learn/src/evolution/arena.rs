//! What a species is judged by.

use crate::Error;
use clawfin::fish::{Event, Ocean, Settings, Species};
use clawfin::settings::{Setting, check_fields};
use clawfin::{BadValue, settings};
use std::ops::RangeInclusive;

pub(super) const GENE: RangeInclusive<f32> = 1.0 / 16.0..=16.0;

settings! {
    /// The weights of a [`Species`] that bear on behaviour alone. Each is from 1/16 to 16, and 1 by default.
    #[derive(Clone, Copy, Debug, PartialEq)]
    #[non_exhaustive]
    pub struct Genes {
        /// The weight of gain in its scores.
        pub gain: f32 where GENE,
        /// The weight of distance in its scores.
        pub distance: f32 where GENE,
        /// The weight of risk in its scores.
        pub risk: f32 where GENE,
        /// Multiplies the range at which it flees, as far as it sees.
        pub flight: f32 where GENE,
    }
}

impl Default for Genes {
    fn default() -> Self {
        Self::from_array([1.0; 4])
    }
}

impl Genes {
    pub(super) fn from_array([gain, distance, risk, flight]: [f32; 4]) -> Self {
        Self { gain, distance, risk, flight }
    }

    pub(super) fn to_array(self) -> [f32; 4] {
        [self.gain, self.distance, self.risk, self.flight]
    }

    /// The default species with these weights, named "evolved".
    pub fn species(self) -> Species {
        let mut species = Species::default();
        species.name = "evolved".into();
        [species.gain, species.distance, species.risk, species.flight] = self.to_array();
        species
    }
}

settings! {
    /// An ocean under the default rules, which a species shares equally with the default one.
    #[derive(Clone, Copy, Debug, PartialEq)]
    #[non_exhaustive]
    pub struct Arena {
        /// The fish of each species: 100.
        pub count: usize where 1..=1_000_000,
        /// Of each species, as in an ocean's settings file: 1.
        pub crowding: f32 where 0.01..=100.0,
        /// How long it runs: 1,800.
        pub ticks: u64 where 1..=10_000_000,
    }
}

impl Default for Arena {
    fn default() -> Self {
        Self { count: 100, crowding: 1.0, ticks: 1800 }
    }
}

/// What a fish eats in its life: the sum of the squared radii of a species' meals, over the number of its fish that
/// have lived. It rises with the rate of growth, and with the length of life.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Fitness {
    /// That of the species on trial.
    pub own: f64,
    /// That of the default species, in the same ocean.
    pub default: f64,
}

impl Fitness {
    /// A result that was measured elsewhere.
    pub const fn new(own: f64, default: f64) -> Self {
        Self { own, default }
    }

    /// The score of some oceans together: their own fitness over the default species'. It is `None` if that
    /// species ate nothing.
    pub fn score(all: &[Self]) -> Option<f64> {
        let [own, default] =
            all.iter().fold([0.0; 2], |sums, one| [sums[0] + one.own, sums[1] + one.default]);
        Some(own / default).filter(|score| score.is_finite())
    }
}

impl Arena {
    /// The settings of the ocean that `seed` names. Its second species has these genes.
    pub fn ocean(&self, genes: Genes, seed: u64) -> Result<Settings, Error> {
        check_fields(self)?;
        check_fields(&genes)?;
        let (mut settings, mut species) =
            (Settings::new(self.count).with_crowding(self.crowding), genes.species());
        (species.count, settings.seed) = (self.count, seed);
        settings.rules.species.push(species);
        Ok(settings)
    }

    /// A settings file for such an ocean, which `clawfin fish --config` loads.
    pub fn to_toml(&self, genes: Genes) -> String {
        let Self { count, crowding, .. } = self;
        let genes: String = genes
            .value()
            .into_fields()
            .map(|gene| format!("{} = {}\n", gene.name, gene.value))
            .collect();
        format!(
            "# The default species and an evolved one, for `clawfin fish --config FILE`.\n\
             count = {count}\ncrowding = {crowding:?}\n\n\
             [[rules.species]]\n\n\
             [[rules.species]]\nname = \"evolved\"\ncount = {count}\n{genes}"
        )
    }

    /// Plays that ocean.
    pub fn fitness(&self, genes: Genes, seed: u64) -> Result<Fitness, Error> {
        self.fitness_until(genes, seed, || false)
    }

    /// Like [`fitness`](Self::fitness), but gives up with [`Error::Stopped`] at the first tick at which `stop` says so.
    pub fn fitness_until(
        &self,
        genes: Genes,
        seed: u64,
        stop: impl Fn() -> bool,
    ) -> Result<Fitness, Error> {
        let go_on = || if stop() { Err(Error::Stopped) } else { Ok(()) };
        go_on()?;
        let mut ocean = Ocean::new(self.ocean(genes, seed)?)
            .map_err(|error| BadValue::new("count", self.count, format!("less: {error}")))?;
        // Ids count up from 1, and an eater may be gone before its meal is reported.
        let mut species_by_id: Vec<u8> =
            [0].into_iter().chain(ocean.fish().by_id().map(|fish| fish.species)).collect();
        let (mut eaten, mut lives) = ([0.0; 2], [self.count as f64; 2]);
        for _ in 0..self.ticks {
            go_on()?;
            ocean.step();
            for event in ocean.events() {
                match *event {
                    Event::Ate { eater, prey, .. } => {
                        eaten[usize::from(species_by_id[eater as usize])] +=
                            f64::from(prey.radius * prey.radius);
                    }
                    Event::Appeared { fish, .. } => {
                        species_by_id.push(fish.species);
                        lives[usize::from(fish.species)] += 1.0;
                    }
                    _ => {}
                }
            }
        }
        Ok(Fitness { own: eaten[1] / lives[1], default: eaten[0] / lives[0] })
    }
}
