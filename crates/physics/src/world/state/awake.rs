//! The list of the bodies that are awake.

use super::dynamics::Sleep;
use crate::Bodies;

#[derive(Clone, Debug, Default)]
pub(crate) struct Awake {
    /// At least those of the bodies that are in no island.
    ids: Vec<u64>,
    rows: Vec<u32>,
    /// Whether the ids are just those, in order, and `rows` are theirs.
    is_tidy: bool,
}

impl Awake {
    #[inline]
    pub(super) fn add(&mut self, id: u64) {
        self.ids.push(id);
        self.is_tidy = false;
    }

    /// For after a body is despawned, or falls asleep.
    pub(super) fn invalidate(&mut self) {
        self.is_tidy = false;
    }

    /// Every island that was disturbed must have been woken.
    pub(super) fn tidy(&mut self, bodies: &Bodies, sleeps: &[Sleep]) {
        if std::mem::replace(&mut self.is_tidy, true) {
            return;
        }
        self.ids.sort();
        self.ids.dedup();
        self.rows.clear();
        self.ids.retain(|&id| {
            let row = bodies.row_of(id).filter(|&row| !sleeps[row].asleep);
            self.rows.extend(row.map(|row| row as u32));
            row.is_some()
        });
    }

    /// In order, during a step.
    pub(crate) fn ids(&self) -> &[u64] {
        &self.ids
    }

    /// By id, during a step.
    pub(crate) fn rows(&self) -> &[u32] {
        &self.rows
    }
}
