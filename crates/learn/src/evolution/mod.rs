//! A genetic algorithm over a species' weights. Genes are bred as logarithms, as each is a multiple.
//!
//! It uses tournaments of three, blend crossover, and a mutation that shrinks over the run, so a run cannot resume with
//! other settings. The best two genomes pass on unchanged. All genomes of a generation play the same oceans, and each
//! generation gets new ones.

mod arena;

pub use arena::{Arena, Fitness, Genes};

use crate::Error;
use crate::formats::EVOLUTION;
use arena::GENE;
use clawfin::file::{BadFile, Reader, Stored, Writer, require};
use clawfin::settings::check_fields;
use clawfin::threads::Threads;
use clawfin::{BadValue, Dice, Random, check, hash, math, settings};

/// This many of the best go on unchanged.
const ELITES: usize = 2;
/// A parent is the best of this many, drawn at random.
const TOURNAMENT: usize = 3;
/// A child's gene lies between its parents', or up to this share of their difference beyond either.
const BLEND: f32 = 0.25;
const MUTATION_CHANCE: f32 = 0.3;
/// The most doublings in a mutation of the first generation. It falls to a quarter of that by the last.
const MUTATION: f32 = 1.5;
/// The most oceans in a generation.
const MAX_TRIALS: usize = 200_000;
const MAX_SCORE: f64 = 1e100;
/// Keeps the oceans of training apart from those of any small seed.
const OCEANS: u64 = u64::from_le_bytes(*b"evolving");

settings! {
    /// What an [`Evolution`] is created from.
    #[derive(Clone, Copy, Debug, PartialEq)]
    #[non_exhaustive]
    pub struct EvolutionSettings {
        /// Decides the first genes, the breeding and the oceans: 1.
        pub seed: u64 where 0..=u64::MAX,
        /// The genomes in a generation: 24.
        pub population: usize where 4..=10_000,
        /// 20.
        pub generations: usize where 1..=100_000,
        /// The oceans that each genome plays. They are the same for a whole generation, and new for the next: 8.
        pub oceans: usize where 1..=1000,
        /// What those are like.
        pub arena: Arena,
    }
}

impl EvolutionSettings {
    fn check(&self) -> Result<(), BadValue> {
        check_fields(self)?;
        check("population × oceans", self.population * self.oceans, 1..=MAX_TRIALS).map(drop)
    }
}

impl Default for EvolutionSettings {
    fn default() -> Self {
        Self { seed: 1, population: 24, generations: 20, oceans: 8, arena: Arena::default() }
    }
}

/// One ocean to play, with [`Arena::fitness`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Trial {
    /// Those of the second species.
    pub genes: Genes,
    /// The ocean's.
    pub seed: u64,
}

/// How a generation did. Each genome has the [score](Fitness::score) of its oceans.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Generation {
    /// The genome with the best score.
    pub best: Genes,
    /// That score. As the best of many noisy ones, it is above what the genome gets in new oceans.
    pub best_score: f64,
    /// The mean score.
    pub mean_score: f64,
}

/// The evolution of a species. The same settings give the same genes everywhere, wherever the trials are played.
#[derive(Clone, Debug)]
pub struct Evolution {
    settings: EvolutionSettings,
    population: Vec<Genes>,
    generations: Vec<Generation>,
}

impl Evolution {
    /// One whose first generation is random.
    pub fn new(settings: EvolutionSettings) -> Result<Self, Error> {
        settings.check()?;
        let mut random = Dice::new(settings.seed, u64::MAX).random(0);
        let [low, high] = [GENE.start(), GENE.end()].map(|&limit| libm::log2f(limit));
        let genome = |_| from_doublings([(); 4].map(|()| random.between(low, high)));
        Ok(Self {
            settings,
            population: (0..settings.population).map(genome).collect(),
            generations: Vec::new(),
        })
    }

    /// Plays the next generation on the threads of the current rayon pool. It returns `None` after the last.
    pub fn advance(&mut self) -> Result<Option<Generation>, Error> {
        self.advance_until(|| false)
    }

    /// Like [`advance`](Self::advance), but gives up with [`Error::Stopped`] as soon as `stop` says so.
    pub fn advance_until(
        &mut self,
        stop: impl Fn() -> bool + Sync,
    ) -> Result<Option<Generation>, Error> {
        let (trials, arena) = (self.trials(), self.settings.arena);
        let play = |trial: &Trial| arena.fitness_until(trial.genes, trial.seed, &stop);
        let results = Threads::for_jobs(trials.len())
            .map(&trials, play)
            .into_iter()
            .collect::<Result<Vec<_>, _>>()?;
        (!results.is_empty()).then(|| self.advance_with(&results)).transpose()
    }

    /// What the next generation must play, to have that done elsewhere. It is empty after the last.
    pub fn trials(&self) -> Vec<Trial> {
        let EvolutionSettings { seed, generations, oceans, .. } = self.settings;
        let (played, oceans) =
            (self.generations.len(), if self.generations.len() < generations { oceans } else { 0 });
        let seeds =
            (0..oceans).map(|nth| hash::of_words([OCEANS, seed, played as u64, nth as u64]));
        self.population
            .iter()
            .flat_map(|&genes| seeds.clone().map(move |seed| Trial { genes, seed }))
            .collect()
    }

    /// Takes the results of the [`trials`](Self::trials), in their order, and breeds the next generation.
    pub fn advance_with(&mut self, results: &[Fitness]) -> Result<Generation, Error> {
        let (EvolutionSettings { seed, generations, oceans, .. }, played) =
            (self.settings, self.generations.len());
        if played >= generations {
            return Err(BadValue::new(
                "results",
                format_args!("for a generation past the last"),
                "for one of the trials",
            )
            .into());
        }
        let trials = self.population.len() * oceans;
        check("the number of results", results.len(), trials..=trials)?;
        for fitness in results.iter().flat_map(|result| [result.own, result.default]) {
            check("a fitness", fitness, 0.0..=1e100)?;
        }
        // Only in a tiny arena does the default species eat nothing. That shows no genome to be better.
        let score = |results| Fitness::score(results).map_or(1.0, |score| score.min(MAX_SCORE));
        let mut ranked: Vec<_> =
            results.chunks(oceans).map(score).zip(self.population.clone()).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mean_score = ranked.iter().map(|(score, _)| score).sum::<f64>() / ranked.len() as f64;
        let generation = Generation { best: ranked[0].1, best_score: ranked[0].0, mean_score };

        let ranked: Vec<_> = ranked.into_iter().map(|(_, genes)| genes).collect();
        let mut random = Dice::new(seed, played as u64).random(0);
        let mutation = MUTATION * (1.0 - 0.75 * played as f32 / generations as f32);
        let next =
            |nth| if nth < ELITES { ranked[nth] } else { child(&ranked, mutation, &mut random) };
        self.population = (0..ranked.len()).map(next).collect();
        self.generations.push(generation);
        Ok(generation)
    }

    /// The best genome of the last generation that was played.
    pub fn winner(&self) -> Option<Genes> {
        self.generations.last().map(|generation| generation.best)
    }

    /// The settings in force.
    pub fn settings(&self) -> &EvolutionSettings {
        &self.settings
    }

    /// The generations so far.
    pub fn generations(&self) -> &[Generation] {
        &self.generations
    }

    /// A checkpoint.
    pub fn to_bytes(&self) -> Vec<u8> {
        EVOLUTION.write(|file| {
            file.settings(&self.settings).list(self.population.iter().copied(), Writer::put);
            file.list(&self.generations, |file, own| {
                file.put(own.best).put([own.best_score, own.mean_score])
            });
        })
    }

    /// Reads a checkpoint, to go on from.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let generation = |file: &mut Reader<'_>| {
            let (best, [best_score, mean_score]) = (file.get()?, file.get::<[f64; 2]>()?);
            require(
                (0.0..=best_score * 2.0).contains(&mean_score) && best_score.is_finite(),
                "a score is impossible",
            )?;
            Ok(Generation { best, best_score, mean_score })
        };
        Ok(EVOLUTION.read(bytes, |file| {
            let settings = file.settings(EvolutionSettings::default())?;
            settings.check()?;
            let own = Self {
                settings,
                population: file.list(Reader::get)?,
                generations: file.list(generation)?,
            };
            require(own.population.len() == settings.population, "it lacks a genome").map(|()| own)
        })?)
    }
}

/// `ranked` has the best first.
fn child(ranked: &[Genes], mutation: f32, random: &mut Random) -> Genes {
    let mut parent = || {
        let rank = (0..TOURNAMENT).map(|_| random.below(ranked.len())).fold(usize::MAX, usize::min);
        ranked[rank].to_array().map(libm::log2f)
    };
    let (mother, father) = (parent(), parent());
    from_doublings(std::array::from_fn(|nth| {
        let crossed =
            mother[nth] + (father[nth] - mother[nth]) * random.between(-BLEND, 1.0 + BLEND);
        crossed
            + if random.unit() < MUTATION_CHANCE {
                mutation * (random.unit() - random.unit())
            } else {
                0.0
            }
    }))
}

fn from_doublings(doublings: [f32; 4]) -> Genes {
    Genes::from_array(
        doublings.map(|doublings| math::clamp(libm::exp2f(doublings), *GENE.start(), *GENE.end())),
    )
}

impl Stored for Genes {
    fn write(self, file: &mut Writer) {
        file.put(self.to_array());
    }

    fn read(file: &mut Reader<'_>) -> Result<Self, BadFile> {
        let genes = Self::from_array(file.get()?);
        Ok(check_fields(&genes).map(|()| genes)?)
    }
}
