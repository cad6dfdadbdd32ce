//! One index, which finds contacts during a step and answers the game's queries between steps.

use super::state::State;
use clawfin_spatial::{Index, Items};
use std::sync::{Mutex, OnceLock, PoisonError};

/// The index is in exactly one of the two places.
#[derive(Debug, Default)]
pub(super) struct View {
    current: OnceLock<Index>,
    stale: Mutex<Index>,
}

impl View {
    pub(super) fn on(mut index: Index) -> Self {
        index.clear_wrap();
        Self { current: OnceLock::new(), stale: index.into() }
    }

    /// Gives up what the index holds, and lends it out.
    pub(super) fn invalidate(&mut self) -> &mut Index {
        let stale = self.stale.get_mut().unwrap_or_else(PoisonError::into_inner);
        if let Some(index) = self.current.take() {
            *stale = index;
        }
        stale
    }

    /// Keeps up with a change to one item, which costs less than a rebuild for the next query.
    pub(super) fn edit<T, E>(&mut self, edit: impl FnOnce(&mut Index) -> Result<T, E>) {
        if self.current.get_mut().is_some_and(|index| edit(index).is_err()) {
            self.invalidate();
        }
    }

    pub(super) fn of(&self, state: &State) -> &Index {
        self.current.get_or_init(|| {
            let mut index =
                std::mem::take(&mut *self.stale.lock().unwrap_or_else(PoisonError::into_inner));
            let layers_of = |row: usize| state.dynamics.properties[row].surface.layers;
            let rows = || state.bodies.ids().iter().copied().enumerate();
            let discs = rows().filter(|&(row, _)| !state.dynamics.properties[row].is_arm).flat_map(
                |(row, id)| state.shapes(row).map(move |shape| (shape, id, layers_of(row))),
            );
            let walls = state.walls.iter().map(|wall| (wall.shape, wall.id, wall.surface.layers));
            let (shapes, keys, layers): (Vec<_>, Vec<_>, Vec<_>) = discs.chain(walls).collect();
            clawfin_core::threads::alone(|| {
                index.rebuild(Items::shapes(&shapes).keys(&keys).layers(&layers))?;
                rows().filter(|&(row, _)| state.dynamics.properties[row].is_arm).try_for_each(
                    |(row, id)| {
                        index.insert_compound(
                            id,
                            &state.shapes(row).collect::<Vec<_>>(),
                            layers_of(row),
                        )
                    },
                )
            })
            .expect("a world's limits are within an index's");
            index
        })
    }
}
