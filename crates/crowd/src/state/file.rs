//! A crowd's state as bytes, and as a hash. `docs/formats.md` describes the bytes.

use super::agent::{Agent, Leg};
use super::all::State;
use super::settings::Settings;
use super::weapons::{Blast, Projectile};
use crate::Error;
use crate::field::size_of_agent;
use crate::map::{MapReader, MapWriter};
use crate::navigation::Navigation;
use clawfin_core::{check, hash};
use clawfin_spatial::MAX_ITEMS;
use clawfin_store::file::{Reader, Writer, require};
use clawfin_table::Table;
use glam::Vec2;

impl State {
    pub(crate) fn write(&self, file: &mut Writer) {
        let mut maps = MapWriter::start(&self.map, file.settings(&self.settings));
        self.write_small_parts(&mut maps, file);
        file.bytes(&self.agents.to_bytes()).bytes(&self.projectiles.to_bytes());
    }

    fn write_small_parts(&self, maps: &mut MapWriter<'_>, file: &mut Writer) {
        file.put(self.ticks).put(self.enemies).list(&self.blasts, |file, &blast| file.put(blast));
        maps.write(&self.last_map, file);
        self.navigation.write(maps, file);
    }

    pub(crate) fn hash(&self) -> u64 {
        let mut small = Writer::default();
        small.put(self.settings.step_seconds).put(self.settings.tiles_per_tick);
        self.write_small_parts(&mut MapWriter::Hashes, &mut small);
        let words = small
            .as_bytes()
            .chunks(8)
            .map(|bytes| bytes.iter().fold(0, |word, &byte| word << 8 | u64::from(byte)));
        hash::of_words(words.chain([self.map.hash(), self.agents.hash(), self.projectiles.hash()]))
    }

    pub(crate) fn read(file: &mut Reader<'_>) -> Result<Self, Error> {
        let settings = file.settings(Settings::default())?;
        let mut maps = MapReader::start(file)?;
        let state = Self {
            settings,
            map: maps.present().clone(),
            ticks: file.counter()?,
            enemies: file.get()?,
            blasts: file.list(Reader::get)?,
            last_map: maps.read(file)?,
            navigation: Navigation::read(&mut maps, file)?,
            agents: Table::from_bytes(file.bytes()?)?,
            projectiles: Table::from_bytes(file.bytes()?)?,
        };
        state.check().map(|()| state)
    }

    fn check(&self) -> Result<(), Error> {
        check("the number of agents", self.agents.len(), 0..=MAX_ITEMS)?;
        let next_id =
            check("the next id", self.agents.next_id(), self.projectiles.next_id()..=1 << 61)?;
        require(self.navigation.goals.keys().all(|&id| id < next_id), "a field's id is too high")?;
        self.blasts.iter().try_for_each(Blast::check)?;
        self.projectiles.iter().try_for_each(|(_, each): (_, Projectile)| each.check(&self.map))?;
        self.agents.iter().try_for_each(|(id, agent)| self.check_agent(id, &agent))
    }

    fn check_agent(&self, id: u64, agent: &Agent) -> Result<(), Error> {
        agent.check(&self.map)?;
        let bounds = self.map.bounds();
        let is_on_map = |at: [f32; 2]| {
            Vec2::from(at).cmpge(bounds.min.into()).all()
                && Vec2::from(at).cmple(bounds.max.into()).all()
        };
        require(
            is_on_map(agent.position()) && is_on_map(agent.previous),
            "an agent is off the map",
        )?;
        let size = size_of_agent(self.map.frame.length_in_tiles(agent.radius));
        let is_sound = agent.team_bit == 1 << agent.team
            && self
                .navigation
                .get(agent.destination)
                .map_or(agent.destination == 0, |to| to.size == size)
            && (agent.leg == Leg::Routed) == self.navigation.router.routes.contains_key(&id)
            && agent.memory.is_finite()
            && (agent.walked + agent.walked_error).is_finite();
        Ok(require(is_sound, "an agent's order makes no sense")?)
    }
}
