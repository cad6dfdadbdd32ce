//! Indexes that keep up with a world at the cost of what has changed.

use super::data::State;
use super::things::Thing;
use clawfin_spatial::{Index, Items, Shape};

const WITHIN_LIMITS: &str = "a world's limits are within an index's";

/// An index of some of a world's things, keyed by id, and the ids whose items are out of date.
#[derive(Debug, Default)]
pub(crate) struct Mirror {
    index: Index,
    changed: Vec<u64>,
    /// Unless it is, so much has changed that the index is better built anew.
    is_worth_editing: bool,
}

impl Mirror {
    pub(crate) fn on(index: Index) -> Self {
        Self { index, ..Self::default() }
    }

    /// It must have been refreshed since the last change.
    #[inline(always)]
    pub(crate) fn index(&self) -> &Index {
        &self.index
    }

    pub(crate) fn invalidate(&mut self) {
        self.changed.clear();
        self.is_worth_editing = false;
    }

    /// Notes things that have come, gone or changed.
    #[inline]
    pub(crate) fn note(&mut self, ids: impl IntoIterator<Item = u64>) {
        if !self.is_worth_editing {
            return;
        }
        // An edit costs about as much as building for eight items.
        let limit = 8 + self.index.len() / 8;
        self.changed.extend(ids);
        if self.changed.len() > 2 * limit {
            self.changed.sort();
            self.changed.dedup();
            if self.changed.len() > limit {
                self.invalidate();
            }
        }
    }

    /// Catches up. `rebuild` gives the index every item. `insert` gives it that of one id, if it should have one.
    pub(crate) fn refresh(
        &mut self,
        rebuild: impl FnOnce(&mut Index) -> Result<(), clawfin_spatial::Error>,
        insert: impl Fn(&mut Index, u64) -> Result<(), clawfin_spatial::Error>,
    ) {
        if !std::mem::replace(&mut self.is_worth_editing, true) {
            return rebuild(&mut self.index).expect(WITHIN_LIMITS);
        }
        self.changed.sort();
        self.changed.dedup();
        for id in self.changed.drain(..) {
            let _ = self.index.remove(id);
            insert(&mut self.index, id).expect(WITHIN_LIMITS);
        }
    }
}

/// What a step searches but never visits.
#[derive(Debug, Default)]
pub(crate) struct Resting {
    pub(crate) walls: Mirror,
    /// The circle around each, with its margin.
    pub(crate) sleepers: Mirror,
}

impl Resting {
    pub(crate) fn refresh_walls(&mut self, state: &State) {
        self.walls.refresh(
            |index| rebuild(index, state.walls.iter().map(|wall| (wall.id, wall.shape))),
            |index, id| state.walls.with_id(id).map_or(Ok(()), |wall| index.insert(id, wall.shape)),
        );
    }

    pub(crate) fn refresh_sleepers(&mut self, state: &State) {
        let sleeper = |row: usize| {
            let radius = state.bodies.radii()[row];
            let radius = radius + state.dynamics.build[row].still_margin(radius);
            let circle = Shape::circle(state.position(row), radius);
            state.dynamics.sleep[row].asleep.then_some((state.bodies.ids()[row], circle))
        };
        self.sleepers.refresh(
            |index| rebuild(index, (0..state.bodies.len()).filter_map(sleeper)),
            |index, id| {
                state
                    .bodies
                    .row_of(id)
                    .and_then(sleeper)
                    .map_or(Ok(()), |(_, circle)| index.insert(id, circle))
            },
        );
    }

    /// Visits each wall that `shape` may touch.
    #[inline]
    pub(crate) fn for_each_wall(&self, state: &State, shape: Shape, mut visit: impl FnMut(Thing)) {
        self.walls.index.touching(shape).expect(WITHIN_LIMITS).for_each(|wall| {
            state.walls.place_of(wall.key()).map(Thing::wall).into_iter().for_each(&mut visit);
        });
    }

    /// Visits each sleeper whose circle touches `shape`.
    #[inline]
    pub(crate) fn for_each_sleeper(
        &self,
        state: &State,
        shape: Shape,
        mut visit: impl FnMut(Thing),
    ) {
        self.sleepers.index.touching(shape).expect(WITHIN_LIMITS).for_each(|sleeper| {
            state.bodies.row_of(sleeper.key()).map(Thing::body).into_iter().for_each(&mut visit);
        });
    }
}

fn rebuild(
    index: &mut Index,
    items: impl Iterator<Item = (u64, Shape)>,
) -> Result<(), clawfin_spatial::Error> {
    let (ids, shapes): (Vec<u64>, Vec<Shape>) = items.unzip();
    index.rebuild(Items::shapes(&shapes).keys(&ids)).map(drop)
}
