//! Between an ocean and its snapshots.

use crate::call::Call;
use crate::decide::Decider;
use crate::refill::Spawner;
use crate::state::State;
use crate::waters::Waters;
use crate::{Ocean, Shoal, Snapshot};
use std::sync::Arc;

impl Ocean {
    /// Copies the whole state. It leaves out the backend and the events. Of the game's own behaviour, it
    /// notes only [that there is some](Snapshot::has_own_behaviour).
    pub fn snapshot(&self) -> Snapshot {
        let State { settings, shoal, players, ticks, meals, origin } = &self.state;
        Snapshot {
            settings: settings.clone(),
            fish: shoal.table.snapshot(),
            players: players.clone(),
            ticks: *ticks,
            meals: *meals,
            origin: *origin,
            has_own_behaviour: !self.behaviour.is_built_in(),
        }
    }

    /// Becomes the ocean of `snapshot`, which then goes on with the same bits. The backend and the game's
    /// own behaviour stay.
    pub fn restore(&mut self, snapshot: &Snapshot) {
        let (state, settings) = (&mut self.state, &snapshot.settings);
        if !Arc::ptr_eq(settings, &state.settings) {
            state.settings = settings.clone();
            self.decider = Decider::new(&settings.rules);
            self.waters = Waters::new(settings);
            self.spawner = Spawner::new(settings);
        }
        state.shoal.table.restore(&snapshot.fish);
        state.shoal.forget_moves();
        state.players.clone_from(&snapshot.players);
        (state.ticks, state.meals, state.origin) =
            (snapshot.ticks, snapshot.meals, snapshot.origin);
        self.events.clear();
        self.reindex();
        if self.recording.is_some() {
            self.record(Call::Restore(snapshot.clone().into()));
            if snapshot.origin != [0.0; 2] {
                self.record(Call::SetOrigin(snapshot.origin));
            }
        }
    }
}

impl From<Snapshot> for Ocean {
    /// The ocean of a snapshot, on the grid. Give it again any [behaviour](Snapshot::has_own_behaviour) that it had.
    fn from(Snapshot { settings, fish, players, ticks, meals, origin, .. }: Snapshot) -> Self {
        Self::of(State {
            settings,
            shoal: Shoal { table: fish.into() },
            players,
            ticks,
            meals,
            origin,
        })
    }
}

impl From<Ocean> for Snapshot {
    /// Like [`Ocean::snapshot`], with no copy.
    fn from(ocean: Ocean) -> Self {
        let has_own_behaviour = !ocean.behaviour.is_built_in();
        let State { settings, shoal, players, ticks, meals, origin } = ocean.state;
        Self {
            settings,
            fish: shoal.table.into(),
            players,
            ticks,
            meals,
            origin,
            has_own_behaviour,
        }
    }
}
