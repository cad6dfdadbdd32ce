use crate::error::Result;
use crate::outputs::deliver;
use crate::threads::interruptible;
use crate::values::{self, Given, keywords, named, pickled, whole};
use clawfin::BadValue;
use clawfin::settings::{Setting, Value};
use clawfin_host::record::table;
use clawfin_host::{Error, Kind};
use clawfin_learn::{Arena, EvolutionSettings, Fitness, Generation, Genes};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// The evolution of a species of fish, as `clawfin train fish` runs it.
///
/// The keywords are `seed`, `population`, `generations`, `oceans` and `arena`, which is a dict with any of
/// `count`, `crowding` and `ticks`.
#[pyclass(module = "clawfin")]
pub(crate) struct Evolution(clawfin_learn::Evolution);

#[pymethods]
impl Evolution {
    #[new]
    #[pyo3(signature = (**settings))]
    fn new(settings: Option<&Bound<'_, PyDict>>) -> Result<Self> {
        let mut own = EvolutionSettings::default();
        own.set(&keywords(settings)?, &())?;
        Ok(Self(clawfin_learn::Evolution::new(own)?))
    }

    /// Plays the next generation on this machine, and returns how it did. After the last, it returns None.
    fn advance<'py>(&mut self, py: Python<'py>) -> Result<Option<Given<'py>>> {
        interruptible(py, usize::MAX, |stop| self.0.advance_until(|| stop.load(Relaxed)))??
            .map(|own| described(py, &own))
            .transpose()
    }

    /// What the next generation must play, as keywords for `fitness`. It is empty after the last.
    fn trials<'py>(&self, py: Python<'py>) -> Result<Given<'py>> {
        let arena = self.0.settings().arena.value();
        let trials = self.0.trials().into_iter();
        let trials = trials.map(|own| {
            table([
                ("genes", own.genes.value()),
                ("seed", own.seed.value()),
                ("arena", arena.clone()),
            ])
        });
        deliver(py, Value::List(trials.collect()))
    }

    /// Takes the `fitness` of each trial, in their order, and breeds the next generation.
    fn advance_with<'py>(&mut self, results: Given<'py>) -> Result<Given<'py>> {
        let fitness = |one: PyResult<Given<'_>>| {
            let one = one?;
            PyResult::Ok(Fitness::new(
                one.getattr("own")?.extract()?,
                one.getattr("default")?.extract()?,
            ))
        };
        let all = results.try_iter().and_then(|all| all.map(fitness).collect::<PyResult<Vec<_>>>());
        let all = all.map_err(|_| {
            BadValue::new(
                "results",
                format_args!("something else"),
                "a list of what `fitness` returns",
            )
        })?;
        described(results.py(), &self.0.advance_with(&all)?)
    }

    /// The settings in force, in full.
    fn settings<'py>(&self, py: Python<'py>) -> Result<Given<'py>> {
        deliver(py, self.0.settings().value())
    }

    /// How each generation so far did.
    fn generations<'py>(&self, py: Python<'py>) -> Result<Vec<Given<'py>>> {
        self.0.generations().iter().map(|own| described(py, own)).collect()
    }

    /// The best genes of the last generation that was played.
    fn winner<'py>(&self, py: Python<'py>) -> Result<Given<'py>> {
        deliver(py, self.best()?.value())
    }

    /// The winner as a settings file, for `clawfin fish --config`.
    fn to_toml(&self) -> Result<String> {
        Ok(self.0.settings().arena.to_toml(self.best()?))
    }

    /// A checkpoint, which `clawfin train fish --checkpoint` reads too.
    fn to_bytes(&self) -> Vec<u8> {
        self.0.to_bytes()
    }

    /// The evolution in a checkpoint, which goes on to the same result.
    #[staticmethod]
    fn from_bytes(data: Given<'_>) -> Result<Self> {
        Ok(Self(clawfin_learn::Evolution::from_bytes(&values::bytes("data", &data)?)?))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Result<Given<'py>> {
        pickled::<Self>(py, "from_bytes", (self.to_bytes(),))
    }
}

impl Evolution {
    fn best(&self) -> Result<Genes> {
        Ok(self
            .0
            .winner()
            .ok_or_else(|| Error::new(Kind::BadArgument, "no generation has been played"))?)
    }
}

/// Plays the ocean that `seed` names, and returns the `Fitness` of the genes and of the default species.
#[pyfunction]
#[pyo3(signature = (genes, seed, arena=None))]
pub(crate) fn fitness<'py>(
    genes: Given<'py>,
    seed: Given<'_>,
    arena: Option<Given<'_>>,
) -> Result<Given<'py>> {
    let arena: Arena = arena.map(|given| changed("arena", &given)).transpose()?.unwrap_or_default();
    let (py, genes, seed): (_, Genes, _) =
        (genes.py(), changed("genes", &genes)?, whole("seed", &seed, u64::MAX)?);
    let play = |stop: &AtomicBool| arena.fitness_until(genes, seed, || stop.load(Relaxed));
    let Fitness { own, default, .. } = interruptible(py, 2 * arena.count, play)??;
    values::made(py, "Fitness", (own, default))
}

fn changed<T: Default + Setting<Limits = ()>>(name: &str, given: &Given<'_>) -> Result<T> {
    let mut own = T::default();
    named(name, given, |table| own.set(table, &())).map(|()| own)
}

fn described<'py>(py: Python<'py>, generation: &Generation) -> Result<Given<'py>> {
    let Generation { best, best_score, mean_score, .. } = *generation;
    let [best_score, mean_score] = [best_score, mean_score].map(Value::Double);
    deliver(
        py,
        table([("best", best.value()), ("best_score", best_score), ("mean_score", mean_score)]),
    )
}
