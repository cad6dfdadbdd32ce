use crate::arrays;
use crate::error::Result;
use crate::index::{Game, Index, Source};
use crate::outputs::deliver;
use crate::threads::{repeat, work};
use crate::values::{
    self, Given, index_on, keywords, named, number, pickled, vector, whole, whole_or,
};
use clawfin::fish::{self, PlayerId, Settings};
use clawfin::settings::Setting;
use clawfin::spatial;
use clawfin_host::{Events, record, settings, table};
use pyo3::prelude::*;
use pyo3::types::PyDict;

/// Big fish eat small fish.
///
/// The keywords are `backend` and those of a settings file: `preset`, `count`, `crowding`, `bounds`, `seed` and
/// `rules`. Columns are read-only copies with a row for each fish, by id.
#[pyclass(module = "clawfin")]
pub(crate) struct Ocean(pub(crate) fish::Ocean, Events<fish::Event>);

impl From<fish::Ocean> for Ocean {
    fn from(ocean: fish::Ocean) -> Self {
        Self(ocean, Events::default())
    }
}

#[pymethods]
impl Ocean {
    #[new]
    #[pyo3(signature = (**settings))]
    fn new(py: Python<'_>, settings: Option<&Bound<'_, PyDict>>) -> Result<Self> {
        let mut table = keywords(settings)?;
        let index = settings::take_backend(&mut table)?;
        let settings = settings::ocean(Settings::default(), 1.0, &table)?;
        Ok(Self::from(work(py, usize::MAX, || settings::filled(settings, index))??))
    }

    /// Advances one tick, a sixtieth of a second, or so many.
    #[pyo3(signature = (ticks=None), text_signature = "($self, ticks=1)")]
    fn step(&mut self, py: Python<'_>, ticks: Option<Given<'_>>) -> Result {
        let ticks = whole_or("ticks", ticks, 1)?;
        self.1 = Events::default();
        repeat(py, self.size(), ticks, || {
            self.0.step();
            self.1.add(self.0.events());
        })
    }

    fn __len__(&self) -> usize {
        self.0.fish().len()
    }

    /// The number of ticks so far.
    #[getter]
    fn ticks(&self) -> u64 {
        self.0.ticks()
    }

    /// The map coordinates that its positions are measured from. They are 0 unless it was saved from a scene far from zero.
    #[getter]
    fn origin(&self) -> (f64, f64) {
        self.0.origin().into()
    }

    /// The settings in force, in full.
    fn settings<'py>(&self, py: Python<'py>) -> Result<Given<'py>> {
        deliver(py, self.0.settings().value())
    }

    /// Each id, which no other fish has had or will have.
    #[getter]
    fn ids<'py>(&self, py: Python<'py>) -> Result<Given<'py>> {
        arrays::copied(py, self.0.fish().by_id().map(|own| [own.id as i64]))
    }

    /// Each tag: a number of your own.
    #[getter]
    fn tags<'py>(&self, py: Python<'py>) -> Result<Given<'py>> {
        arrays::copied(py, self.0.fish().by_id().map(|own| [own.tag]))
    }

    /// Each centre.
    #[getter]
    fn positions<'py>(&self, py: Python<'py>) -> Result<Given<'py>> {
        arrays::copied(py, self.0.fish().by_id().map(|own| own.position))
    }

    /// Each heading.
    #[getter]
    fn headings<'py>(&self, py: Python<'py>) -> Result<Given<'py>> {
        arrays::copied(py, self.0.fish().by_id().map(|own| own.heading))
    }

    /// Each radius.
    #[getter]
    fn radii<'py>(&self, py: Python<'py>) -> Result<Given<'py>> {
        arrays::copied(py, self.0.fish().by_id().map(|own| [own.radius]))
    }

    /// Each stamina, from 0 to 1.
    #[getter]
    fn staminas<'py>(&self, py: Python<'py>) -> Result<Given<'py>> {
        arrays::copied(py, self.0.fish().by_id().map(|own| [own.stamina]))
    }

    /// Each one's place in the species of the rules.
    #[getter]
    fn species<'py>(&self, py: Python<'py>) -> Result<Given<'py>> {
        arrays::copied(py, self.0.fish().by_id().map(|own| [own.species]))
    }

    /// The fish as an index to query, whose keys are their ids. It follows the ocean.
    ///
    /// `ocean.ids.searchsorted(keys)` gives their rows.
    fn index(own: Py<Self>) -> Index {
        Index(Source::Game(Box::new(own)))
    }

    /// What happened in the last `step`, tick by tick. A tick has meals, then deaths, then newcomers.
    fn events<'py>(&self, py: Python<'py>) -> Result<Given<'py>> {
        deliver(py, record::ocean_events(self.1.all()?))
    }

    /// The fish with this id, unless it is gone.
    fn get<'py>(&self, fish: Given<'py>) -> Result<Option<Given<'py>>> {
        self.0
            .fish()
            .get(id(&fish)?)
            .map(|found| deliver(fish.py(), record::fish(&found)))
            .transpose()
    }

    /// The player with this id, alive or not, unless they have left.
    fn player<'py>(&self, player: Given<'py>) -> Result<Option<Given<'py>>> {
        let found = self.0.player(player_id(&player)?);
        found.map(|found| deliver(player.py(), record::player(found))).transpose()
    }

    /// Everyone who has joined, and has not left.
    fn players<'py>(&self, py: Python<'py>) -> Result<Vec<Given<'py>>> {
        self.0.players().iter().map(|player| deliver(py, record::player(player))).collect()
    }

    /// Adds a fish, and returns its id.
    #[pyo3(signature = (position, radius, *, tag=None))]
    fn spawn(
        &mut self,
        position: Given<'_>,
        radius: Given<'_>,
        tag: Option<Given<'_>>,
    ) -> Result<u64> {
        let (size, tag) = (number("radius", &radius)?, whole_or("tag", tag, 0)?);
        let at = arrays::place(&position, size)?;
        self.edit(position.py(), |ocean| ocean.spawn(at, size, tag))
    }

    /// Removes a fish.
    fn despawn(&mut self, fish: Given<'_>) -> Result {
        let id = id(&fish)?;
        self.edit(fish.py(), |ocean| ocean.despawn(id).map(drop))
    }

    /// Puts a fish somewhere else at once.
    fn set_position(&mut self, fish: Given<'_>, position: Given<'_>) -> Result {
        let id = id(&fish)?;
        let position =
            arrays::place(&position, self.0.fish().get(id).map_or(0.0, |own| own.radius))?;
        self.edit(fish.py(), |ocean| ocean.set_position(id, position))
    }

    /// Resizes a fish.
    fn set_radius(&mut self, fish: Given<'_>, radius: Given<'_>) -> Result {
        let (id, radius) = (id(&fish)?, number("radius", &radius)?);
        self.edit(fish.py(), |ocean| ocean.set_radius(id, radius))
    }

    /// Makes a fish one of another species of the rules.
    fn set_species(&mut self, fish: Given<'_>, species: Given<'_>) -> Result {
        let (id, species) = (id(&fish)?, whole("species", &species, u8::MAX.into())? as u8);
        self.edit(fish.py(), |ocean| ocean.set_species(id, species))
    }

    /// Adds a player at a random place, and returns their id.
    #[pyo3(signature = (*, tag=None))]
    fn join<'py>(&mut self, py: Python<'py>, tag: Option<Given<'_>>) -> Result<Given<'py>> {
        let tag = whole_or("tag", tag, 0)?;
        deliver(py, record::player_id(self.edit(py, |ocean| ocean.join(tag))?))
    }

    /// Adds a player at this place and size, and returns their id.
    #[pyo3(signature = (position, radius, *, tag=None))]
    fn join_at<'py>(
        &mut self,
        position: Given<'py>,
        radius: Given<'_>,
        tag: Option<Given<'_>>,
    ) -> Result<Given<'py>> {
        let (size, tag) = (number("radius", &radius)?, whole_or("tag", tag, 0)?);
        let at = arrays::place(&position, size)?;
        deliver(
            position.py(),
            record::player_id(self.edit(position.py(), |ocean| ocean.join_at(at, size, tag))?),
        )
    }

    /// Makes a player swim in a direction, of any length, at a share of full speed, until steered again.
    #[pyo3(signature = (player, direction, share=None), text_signature = "($self, player, direction, share=1.0)")]
    fn steer(
        &mut self,
        player: Given<'_>,
        direction: Given<'_>,
        share: Option<Given<'_>>,
    ) -> Result {
        Ok(self.0.steer(
            player_id(&player)?,
            vector("direction", &direction)?,
            share.map_or(Ok(1.0), |share| number("share", &share))?,
        )?)
    }

    /// Gives a player a new fish.
    fn respawn(&mut self, player: Given<'_>) -> Result {
        let id = player_id(&player)?;
        self.edit(player.py(), |ocean| ocean.respawn(id).map(drop))
    }

    /// Removes a player and their fish.
    fn leave(&mut self, player: Given<'_>) -> Result {
        let id = player_id(&player)?;
        self.edit(player.py(), |ocean| ocean.leave(id))
    }

    /// A hash of the state, which is the same in every host.
    fn hash(&self, py: Python<'_>) -> Result<u64> {
        work(py, self.size(), || self.0.hash())
    }

    /// The whole state, as a file that every host and `clawfin fish --load` read.
    fn to_bytes(&self, py: Python<'_>) -> Result<Vec<u8>> {
        work(py, self.size(), || self.0.snapshot().to_bytes())
    }

    /// The ocean in such a file, which goes on with the same bits.
    #[staticmethod]
    #[pyo3(signature = (data, backend="grid"))]
    fn from_bytes(data: Given<'_>, backend: &str) -> Result<Self> {
        let (bytes, index) = (values::bytes("data", &data)?, index_on(backend)?);
        work(data.py(), usize::MAX, || {
            let mut ocean = fish::Ocean::from(clawfin_host::saved::ocean(&bytes)?);
            ocean.set_index(index);
            Ok(ocean.into())
        })?
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Result<Given<'py>> {
        pickled::<Self>(py, "from_bytes", (self.to_bytes(py)?, self.0.index().backend_name()))
    }
}

impl Ocean {
    fn size(&self) -> usize {
        self.0.fish().len().max(self.0.settings().count)
    }

    /// An edit may sort the index again, which must not start rayon's global pool: a fork could not use that.
    fn edit<T: Send>(
        &mut self,
        py: Python<'_>,
        edit: impl FnOnce(&mut fish::Ocean) -> std::result::Result<T, fish::Error> + Send,
    ) -> Result<T> {
        Ok(work(py, 0, || edit(&mut self.0))??)
    }
}

fn id(fish: &Given<'_>) -> Result<u64> {
    whole("fish", fish, u64::MAX)
}

fn player_id(given: &Given<'_>) -> Result<PlayerId> {
    named("player", given, table::player_id)
}

impl Game for Py<Ocean> {
    fn index<'a>(&'a self, py: Python<'a>) -> Result<Box<dyn AsRef<spatial::Index> + 'a>> {
        Ok(Box::new(Borrowed(self.try_borrow(py)?)))
    }
}

struct Borrowed<'py>(PyRef<'py, Ocean>);

impl AsRef<spatial::Index> for Borrowed<'_> {
    fn as_ref(&self) -> &spatial::Index {
        self.0.0.index()
    }
}
