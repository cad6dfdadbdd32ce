use crate::arrays;
use crate::error::Result;
use crate::outputs::deliver;
use crate::policy::Policy;
use crate::threads::{repeat, work};
use crate::values::{self, Given, claw_number, index_on, keywords, number, pickled, whole_or};
use clawfin::claw::{self, Snapshot};
use clawfin::settings::Setting;
use clawfin_host::{Events, record, settings};
use pyo3::prelude::*;
use pyo3::types::PyDict;

/// A claw machine, with a settled pile in each bin. y points down.
///
/// The keywords are `backend`, `dolls`, `claws`, `bins`, `bin`, `seed` and `rules`, as in a settings file.
/// Columns are read-only copies with a row for each doll, by id.
#[pyclass(module = "clawfin")]
pub(crate) struct Machine(pub(crate) claw::Machine, Events<claw::Event>);

impl From<claw::Machine> for Machine {
    fn from(machine: claw::Machine) -> Self {
        Self(machine, Events::default())
    }
}

#[pymethods]
impl Machine {
    #[new]
    #[pyo3(signature = (**settings))]
    fn new(py: Python<'_>, settings: Option<&Bound<'_, PyDict>>) -> Result<Self> {
        let mut table = keywords(settings)?;
        let (index, settings) = (settings::take_backend(&mut table)?, settings::machine(&table)?);
        work(py, settings.dolls, || {
            let mut machine = claw::Machine::new(settings)?;
            machine.set_index(index);
            Ok(machine.into())
        })?
    }

    /// Advances one tick, a sixtieth of a second, or so many. A `policy` gives the inputs before each.
    #[pyo3(signature = (ticks=None, *, policy=None), text_signature = "($self, ticks=1, *, policy=None)")]
    fn step(
        &mut self,
        py: Python<'_>,
        ticks: Option<Given<'_>>,
        mut policy: Option<PyRefMut<'_, Policy>>,
    ) -> Result {
        let mut player = policy.as_mut().map(|policy| &mut policy.0);
        let ticks = whole_or("ticks", ticks, 1)?;
        self.1 = Events::default();
        repeat(py, self.size(), ticks, || {
            player.iter_mut().for_each(|player| player.drive(&mut self.0));
            self.0.step();
            self.1.add(self.0.events());
        })
    }

    /// Sends a free claw's carriage towards `x`.
    fn aim(&mut self, claw: Given<'_>, x: Given<'_>) -> Result {
        Ok(self.0.aim(claw_number(&claw)?, number("x", &x)?)?)
    }

    /// Drops a free claw, with each arm open by so many radians.
    fn drop(&mut self, claw: Given<'_>, opening: Given<'_>) -> Result {
        Ok(self.0.drop(claw_number(&claw)?, number("opening", &opening)?)?)
    }

    /// Closes a dropping claw now. Left alone, it closes when it lands.
    fn close(&mut self, claw: Given<'_>) -> Result {
        Ok(self.0.close(claw_number(&claw)?)?)
    }

    /// The settings in force, in full.
    fn settings<'py>(&self, py: Python<'py>) -> Result<Given<'py>> {
        deliver(py, self.0.settings().value())
    }

    /// The claws, from the left.
    fn claws<'py>(&self, py: Python<'py>) -> Result<Given<'py>> {
        deliver(py, record::claws(&self.0))
    }

    /// What happened in the last `step`, tick by tick. A tick has prizes, then the tries that ended, then new dolls.
    fn events<'py>(&self, py: Python<'py>) -> Result<Given<'py>> {
        deliver(py, record::machine_events(self.1.all()?))
    }

    /// The number of ticks so far.
    #[getter]
    fn ticks(&self) -> u64 {
        self.0.ticks()
    }

    /// The number of tries that have ended.
    #[getter]
    fn tries(&self) -> u64 {
        self.0.tries()
    }

    /// The number of those that won anything.
    #[getter]
    fn wins(&self) -> u64 {
        self.0.wins()
    }

    /// The number of dolls that have fallen down a chute.
    #[getter]
    fn prizes(&self) -> u64 {
        self.0.prizes()
    }

    /// Each doll's id.
    #[getter]
    fn ids<'py>(&self, py: Python<'py>) -> Result<Given<'py>> {
        arrays::copied(py, self.0.dolls().iter().map(|own| [own.id as i64]))
    }

    /// Each centre.
    #[getter]
    fn positions<'py>(&self, py: Python<'py>) -> Result<Given<'py>> {
        arrays::copied(py, self.0.dolls().iter().map(|own| own.position))
    }

    /// Each radius.
    #[getter]
    fn radii<'py>(&self, py: Python<'py>) -> Result<Given<'py>> {
        arrays::copied(py, self.0.dolls().iter().map(|own| [own.radius]))
    }

    /// Each weight.
    #[getter]
    fn weights<'py>(&self, py: Python<'py>) -> Result<Given<'py>> {
        arrays::copied(py, self.0.dolls().iter().map(|own| [own.weight]))
    }

    /// Whether each is a box, and not a disc.
    #[getter]
    fn are_boxes<'py>(&self, py: Python<'py>) -> Result<Given<'py>> {
        arrays::copied(py, self.0.dolls().iter().map(|own| [own.is_box]))
    }

    /// How far each has turned, in radians.
    #[getter]
    fn angles<'py>(&self, py: Python<'py>) -> Result<Given<'py>> {
        arrays::copied(py, self.0.dolls().iter().map(|own| [own.angle]))
    }

    /// A hash of the state, which is the same in every host.
    fn hash(&self, py: Python<'_>) -> Result<u64> {
        work(py, self.size(), || self.0.hash())
    }

    /// The cabinet, the dolls and the claws as lines and circles, in the form that `World.debug_draw` gives.
    fn debug_draw<'py>(&self, py: Python<'py>) -> Result<Given<'py>> {
        deliver(py, work(py, 0, || clawfin_host::calls::world::debug_draw(self.0.world(), None))??)
    }

    /// The whole state, and perhaps that of a policy, as a file that `clawfin claw --load` reads too.
    #[pyo3(signature = (*, policy=None))]
    fn to_bytes(&self, py: Python<'_>, policy: Option<PyRef<'_, Policy>>) -> Result<Vec<u8>> {
        let player = policy.as_ref().map(|policy| &policy.0);
        work(py, self.size(), || {
            player.map_or_else(|| self.0.snapshot(), |player| player.snapshot(&self.0)).to_bytes()
        })
    }

    /// The machine in such a file, which goes on with the same bits.
    #[staticmethod]
    #[pyo3(signature = (data, backend="grid"))]
    fn from_bytes(data: Given<'_>, backend: &str) -> Result<Self> {
        let (bytes, index) = (values::bytes("data", &data)?, index_on(backend)?);
        work(data.py(), 0, || {
            let mut machine = claw::Machine::from(Snapshot::from_bytes(&bytes)?);
            machine.set_index(index);
            Ok(machine.into())
        })?
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Result<Given<'py>> {
        pickled::<Self>(
            py,
            "from_bytes",
            (self.to_bytes(py, None)?, self.0.world().index().backend_name()),
        )
    }
}

impl Machine {
    fn size(&self) -> usize {
        self.0.dolls().len()
    }
}
