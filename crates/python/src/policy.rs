use crate::error::Result;
use crate::threads::work;
use crate::values::{self, Given, claw_number, keywords, pickled};
use clawfin::claw::{self, Scoring, Settings, Snapshot};
use clawfin::settings::Setting;
use clawfin_host::{Error, Kind};
use clawfin_learn::{AnyPolicy, Dqn, Weights};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};

/// A player for `Machine.step`. It keeps its plans from tick to tick, so give each machine its own.
#[pyclass(module = "clawfin")]
pub(crate) struct Policy(pub(crate) AnyPolicy);

#[pymethods]
impl Policy {
    /// Goes for the doll with the best score. The keywords are those of `scoring` in a settings file.
    #[staticmethod]
    #[pyo3(signature = (**scoring))]
    fn greedy(scoring: Option<&Bound<'_, PyDict>>) -> Result<Self> {
        let mut weights = Scoring::default();
        weights.set(&keywords(scoring)?, &())?;
        Ok(Self(claw::Policy::greedy().with_scoring(weights)?.into()))
    }

    /// Aims anywhere in the bin.
    #[staticmethod]
    fn random() -> Self {
        Self(claw::Policy::random().into())
    }

    /// Plays with the weights from `clawfin train claw`, as a path or as bytes, or else with those built in.
    #[staticmethod]
    #[pyo3(signature = (weights=None))]
    fn dqn(weights: Option<Given<'_>>) -> Result<Self> {
        let read = |mut given: Given<'_>| {
            if given.is_instance_of::<PyString>() || given.hasattr("__fspath__")? {
                given = given
                    .py()
                    .import("pathlib")?
                    .getattr("Path")?
                    .call1((given,))?
                    .call_method0("read_bytes")?;
            }
            Result::Ok(Weights::from_bytes(&values::bytes("weights", &given)?)?)
        };
        Ok(Self(Dqn::new(weights.map(read).transpose()?.unwrap_or_default()).into()))
    }

    /// A copy that leaves a claw to you, or to another policy.
    fn without_claw(&self, claw: Given<'_>) -> Result<Self> {
        Ok(Self(self.0.clone().without_claw(claw_number(&claw)?)))
    }

    /// The id of the doll that a claw is going for.
    fn target(&self, claw: Given<'_>) -> Result<Option<u64>> {
        Ok(self.0.target(claw_number(&claw)?))
    }

    /// The policy that `Machine.to_bytes` saved.
    #[staticmethod]
    fn from_snapshot(data: Given<'_>) -> Result<Self> {
        let bytes = values::bytes("data", &data)?;
        let player =
            AnyPolicy::from_snapshot(&work(data.py(), 0, || Snapshot::from_bytes(&bytes))??)?;
        Ok(Self(
            player.ok_or_else(|| {
                Error::new(Kind::BadFile, "the file has a machine, but no policy")
            })?,
        ))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Result<Given<'py>> {
        let empty = claw::Machine::new(Settings::new(0, 1))?;
        pickled::<Self>(py, "from_snapshot", (self.0.snapshot(&empty).to_bytes(),))
    }
}
