//! Overlapping circles in order of (lower key, higher key), in memory linear in the circles.
//!
//! A crowd on one spot has quadratically many pairs, so they are never all stored. One parallel
//! pass notes for each circle either its only partner or that it has several. The circles then take
//! turns by key, and one with several partners looks them up when its turn comes.

use crate::Circles;
use clawfin_spatial::{Index, Item};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

const NONE: u32 = u32::MAX;
const SEVERAL: u32 = u32::MAX - 1;

/// Finds overlapping circles in an order that is the same on every backend, for rules where the
/// order matters. Keep one between ticks: it reuses its memory.
#[derive(Debug, Default)]
pub struct Overlaps {
    /// For each slot, the slot of its one partner with a higher key.
    notes: Vec<AtomicU32>,
    turns: Vec<Keyed>,
    partners: Vec<Keyed>,
}

#[derive(Clone, Copy, Debug)]
struct Keyed {
    key: u64,
    slot: u32,
}

impl Overlaps {
    /// Visits, by rising key, the slot of each circle that overlaps one with a higher key, along
    /// with those partners.
    pub fn for_each(&mut self, index: &Index, mut visit: impl FnMut(usize, Partners<'_>)) {
        self.note_partners(index);
        self.turns.clear();
        self.partners.clear();
        // Room to spare, so that a somewhat busier tick does not allocate.
        self.turns.reserve(64 + index.len() / 2);
        self.partners.reserve(1024);
        let noted = self
            .notes
            .iter_mut()
            .zip(0..)
            .filter_map(|(note, slot)| (*note.get_mut() != NONE).then_some(slot));
        self.turns.extend(noted.map(|slot| Keyed { key: index.keys()[slot as usize], slot }));
        self.turns.sort_unstable_by_key(|turn| turn.key);
        for &turn in &self.turns {
            let note = *self.notes[turn.slot as usize].get_mut();
            self.partners.clear();
            visit(
                turn.slot as usize,
                Partners { index, of: turn, note, found: &mut self.partners },
            );
        }
    }

    fn note_partners(&mut self, index: &Index) {
        self.notes.clear();
        self.notes.resize_with(index.keys().len(), || AtomicU32::new(NONE));
        // Whichever thread comes second ends by storing `SEVERAL`, so the outcome has no race.
        let note_pair = |(): &mut (), a: Item<'_>, b: Item<'_>| {
            let (lower, higher) = if a.key() < b.key() { (a, b) } else { (b, a) };
            let note = &self.notes[lower.slot()];
            if note.load(Relaxed) != SEVERAL && note.swap(higher.slot() as u32, Relaxed) != NONE {
                note.store(SEVERAL, Relaxed);
            }
        };
        index.pairs().fold(|| (), note_pair, |(), ()| ());
    }
}

/// The circles with higher keys that one circle overlaps. They cost nothing until asked for.
#[derive(Debug)]
pub struct Partners<'a> {
    index: &'a Index,
    of: Keyed,
    note: u32,
    found: &'a mut Vec<Keyed>,
}

impl<'a> Partners<'a> {
    /// Their slots, in no promised order.
    pub fn unordered(&mut self) -> impl Iterator<Item = usize> {
        self.find();
        self.found.iter().map(|partner| partner.slot as usize)
    }

    /// Their slots, by rising key.
    pub fn by_key(mut self) -> impl Iterator<Item = usize> + 'a {
        self.find();
        self.found.sort_unstable_by_key(|partner| partner.key);
        self.found.iter().map(|partner| partner.slot as usize)
    }

    fn find(&mut self) {
        match std::mem::replace(&mut self.note, NONE) {
            NONE => {}
            SEVERAL => self.search().expect("an item's own shape is a valid query"),
            slot => self.found.push(Keyed { key: self.index.keys()[slot as usize], slot }),
        }
    }

    fn search(&mut self) -> Result<(), clawfin_spatial::Error> {
        let (index, keys) = (self.index, self.index.keys());
        let Some(own) = index.at(self.of.slot as usize) else { return Ok(()) };
        let mut note = |slot: usize| {
            if keys[slot] > self.of.key {
                self.found.push(Keyed { key: keys[slot], slot: slot as u32 });
            }
        };
        match Circles::of(index) {
            Some(circles) => index.candidates(own.shape(), |run| {
                circles.touching(run, own.centre(), own.radius(), &mut note)
            }),
            None => {
                index.touching(own.shape()).map(|found| found.for_each(|item| note(item.slot())))
            }
        }
    }
}
