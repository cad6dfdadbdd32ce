//! Collects the meals of all threads.

use crate::Event;
use std::sync::{Mutex, PoisonError};

/// One thread's latest meals. They join the others a batch at a time, and when it is dropped.
pub(super) struct MealLog<'a> {
    all: &'a Mutex<Vec<Event>>,
    batch: [Option<Event>; 32],
    len: usize,
}

impl<'a> MealLog<'a> {
    pub(super) fn new(all: &'a Mutex<Vec<Event>>) -> Self {
        Self { all, batch: [None; _], len: 0 }
    }

    /// One for another thread.
    pub(super) fn fork(&self) -> Self {
        Self::new(self.all)
    }

    pub(super) fn push(&mut self, meal: Event) {
        self.batch[self.len] = Some(meal);
        self.len += 1;
        if self.len == self.batch.len() {
            self.flush();
        }
    }

    fn flush(&mut self) {
        let batch = self.batch[..std::mem::take(&mut self.len)].iter().flatten();
        self.all.lock().unwrap_or_else(PoisonError::into_inner).extend(batch);
    }
}

impl Drop for MealLog<'_> {
    fn drop(&mut self) {
        self.flush();
    }
}

/// Every meal, in order of (lower id, higher id).
pub(super) fn in_order(all: Mutex<Vec<Event>>) -> Vec<Event> {
    let mut meals = all.into_inner().unwrap_or_else(PoisonError::into_inner);
    meals.sort_unstable_by_key(|meal| match *meal {
        Event::Ate { eater, prey } => Some((eater.min(prey.id), eater.max(prey.id))),
        _ => None,
    });
    meals
}
