//! What a game does to an ocean between ticks. Each call that succeeds is recorded.

use crate::call::Call;
use crate::players::heading;
use crate::refill::safe_start;
use crate::{Error, Fish, Ocean, PlayerId};
use clawfin_core::BadValue;
use clawfin_spatial::{Rect, Shape};

const INDEXED: &str = "the index holds every fish, and this one was checked";

impl Ocean {
    /// Adds a fish of the first species, and returns its id. The `tag` is yours.
    pub fn spawn(
        &mut self,
        position: impl Into<[f32; 2]>,
        radius: f32,
        tag: u64,
    ) -> Result<u64, Error> {
        let position = position.into();
        let fish = self.add(Fish::new(position, radius, tag))?;
        self.record(Call::Spawn(position, radius, tag));
        Ok(fish.id)
    }

    /// Removes a fish, and returns it. If it is a player's, they are dead, with no event.
    pub fn despawn(&mut self, id: u64) -> Result<Fish, Error> {
        let fish = self.remove(id)?;
        self.record(Call::Despawn(id));
        Ok(fish)
    }

    /// Adds random fish up to each species' count now, without waiting for a tick and without events.
    pub fn refill(&mut self) {
        self.spawner.refill(&mut self.state, &self.waters, None, |_| {});
        self.reindex();
        self.record(Call::Refill);
    }

    /// Puts a fish somewhere else at once. It stays there, even across a wall, until it next moves.
    pub fn set_position(&mut self, id: u64, position: impl Into<[f32; 2]>) -> Result<(), Error> {
        let (row, position) = (self.row(id)?, position.into());
        self.reshape(row, position, self.fish().radii()[row])?;
        self.state.shoal.table.previous[row] = position;
        self.record(Call::SetPosition(id, position));
        Ok(())
    }

    /// Resizes a fish. One that is then over its zone's cap does not grow, and swims where it likes
    /// until it is in a zone that it fits.
    pub fn set_radius(&mut self, id: u64, radius: f32) -> Result<(), Error> {
        let row = self.row(id)?;
        self.reshape(row, self.fish().position(row), radius)?;
        self.record(Call::SetRadius(id, radius));
        Ok(())
    }

    /// Makes a fish one of another species, by its place in [`Rules::species`](crate::Rules::species).
    pub fn set_species(&mut self, id: u64, species: u8) -> Result<(), Error> {
        self.settings().rules.check_species(species)?;
        let row = self.row(id)?;
        self.state.shoal.table.species[row] = species;
        self.state.players.follow_one(self.state.shoal.fish(row));
        self.record(Call::SetSpecies(id, species));
        Ok(())
    }

    /// Adds a player, whose fish has the reference radius and this `tag`, and starts idle at a random
    /// place away from larger fish. Their [grace](crate::Rules::grace_ticks) begins.
    pub fn join(&mut self, tag: u64) -> Result<PlayerId, Error> {
        let (position, radius) =
            safe_start(&self.state, &self.waters, &self.index, self.waters.bounds);
        self.join_at(position, radius, tag)
    }

    /// Like [`join`](Self::join), at a place and a size of your choice.
    pub fn join_at(
        &mut self,
        position: impl Into<[f32; 2]>,
        radius: f32,
        tag: u64,
    ) -> Result<PlayerId, Error> {
        let position = position.into();
        let fish = self.add(Fish::new(position, radius, tag))?;
        let player = self.state.players.join(fish, self.settings().rules.grace_ticks);
        self.record(Call::Join(position, radius, tag));
        Ok(player)
    }

    /// A random place in `area` where a new player would be away from larger fish, or else the safest of those tried.
    pub fn safe_place(&self, area: Rect) -> Result<[f32; 2], Error> {
        Shape::Rect(area)
            .check()
            .map_err(|flaw| BadValue::new("area", area, format!("a valid box: {flaw}")))?;
        Ok(safe_start(&self.state, &self.waters, &self.index, area).0)
    }

    /// Sets a player's input, which holds until the next, and through a death: a direction of any length,
    /// and a share of full speed that is capped at 1. With either zero, the player idles.
    pub fn steer(
        &mut self,
        player: PlayerId,
        direction: impl Into<[f32; 2]>,
        share: f32,
    ) -> Result<(), Error> {
        self.set_input(player, heading(direction.into(), share)?)
    }

    pub(crate) fn set_input(&mut self, player: PlayerId, input: [f32; 2]) -> Result<(), Error> {
        let nth = self.state.players.find(player)?;
        let before = std::mem::replace(&mut self.state.players.all[nth].input, input);
        if before.map(f32::to_bits) != input.map(f32::to_bits) {
            self.record(Call::Steer(player, input));
        }
        Ok(())
    }

    /// Gives a dead player a new fish, placed as by [`join`](Self::join), and returns its id. It has the
    /// tag and species of their last. Their score and their grace start again.
    pub fn respawn(&mut self, player: PlayerId) -> Result<u64, Error> {
        let nth = self.state.players.find(player)?;
        let last = self.players()[nth];
        if last.alive {
            return Err(Error::StillAlive(player));
        }
        let (position, radius) =
            safe_start(&self.state, &self.waters, &self.index, self.waters.bounds);
        let fish = self.add(Fish {
            species: last.fish.species,
            ..Fish::new(position, radius, last.fish.tag)
        })?;
        self.state.players.revive(nth, fish, self.settings().rules.grace_ticks);
        self.record(Call::Respawn(player));
        Ok(fish.id)
    }

    /// Removes a player, and their fish if it is alive.
    pub fn leave(&mut self, player: PlayerId) -> Result<(), Error> {
        let nth = self.state.players.find(player)?;
        if self.players()[nth].alive {
            self.remove(self.players()[nth].fish.id)?;
        }
        self.state.players.all.remove(nth);
        self.record(Call::Leave(player));
        Ok(())
    }

    fn row(&self, id: u64) -> Result<usize, Error> {
        self.fish().row_of(id).ok_or(Error::UnknownId(id))
    }

    fn add(&mut self, fish: Fish) -> Result<Fish, Error> {
        let fish = self.state.shoal.push(fish)?;
        self.index.insert(fish.id, Shape::circle(fish.position, fish.radius)).expect(INDEXED);
        self.edited = true;
        Ok(fish)
    }

    fn remove(&mut self, id: u64) -> Result<Fish, Error> {
        let row = self.row(id)?;
        let fish = self.fish().fish(row);
        self.state.shoal.table.despawn_row(row);
        self.state.players.lose(fish);
        self.index.remove(id).expect(INDEXED);
        self.edited = true;
        Ok(fish)
    }

    fn reshape(&mut self, row: usize, position: [f32; 2], radius: f32) -> Result<(), Error> {
        let (id, shape) = (self.fish().ids()[row], Shape::circle(position, radius));
        shape.check().map_err(|flaw| Error::BadFish { id, flaw })?;
        self.state.shoal.place(row, position, radius);
        self.state.players.follow_one(self.state.shoal.fish(row));
        self.index.update(id, shape).expect(INDEXED);
        self.edited = true;
        Ok(())
    }
}
