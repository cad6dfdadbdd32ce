//! The fish, as columns.

use crate::{Error, MAX_FISH, Rules};
use clawfin_core::hash::{self, pack};
use clawfin_core::threads::Spare;
use clawfin_spatial::Bodies;
use clawfin_spatial::Index;

/// A copy of one fish's fields.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fish {
    /// Its id, which no other fish has had or will have, unless a snapshot is restored.
    pub id: u64,
    /// Its centre.
    pub position: [f32; 2],
    /// Its radius.
    pub radius: f32,
    /// The number that the game gave it. Newcomers have 0.
    pub tag: u64,
    /// Its place in [`Rules::species`].
    pub species: u8,
    /// The way that it last swam, with its share of full speed for a length.
    pub heading: [f32; 2],
    /// From 1 when fresh to 0 when spent.
    pub stamina: f32,
}

impl Fish {
    /// A fresh fish of the first species, before it has an id.
    pub(crate) fn new(position: [f32; 2], radius: f32, tag: u64) -> Self {
        Self { id: 0, position, radius, tag, species: 0, heading: [0.0; 2], stamina: 1.0 }
    }

    pub(crate) fn hash(&self) -> u64 {
        let floats = [self.position, self.heading, [self.radius, self.stamina]].map(pack);
        hash::of_words([self.id, self.tag, self.species.into()].into_iter().chain(floats))
    }
}

/// Every fish of an ocean, as structure-of-arrays columns. The order of the rows changes every tick.
#[derive(Clone, Debug, Default)]
pub struct Shoal {
    pub(crate) bodies: Bodies,
    pub(crate) species: Vec<u8>,
    pub(crate) headings: Vec<[f32; 2]>,
    pub(crate) staminas: Vec<f32>,
    /// Only for drawing, so a snapshot's is empty.
    pub(crate) previous: Vec<[f32; 2]>,
    spares: (Spare<u8>, Spare<[f32; 2]>, Spare<f32>),
}

impl Shoal {
    /// Adds `fish` under the next id, and returns it with that.
    #[inline]
    pub(crate) fn push(&mut self, fish: Fish) -> Result<Fish, Error> {
        if self.len() >= MAX_FISH {
            return Err(Error::Full);
        }
        let id = self.next_id();
        self.bodies.spawn(fish.position, fish.radius, fish.tag).map_err(|error| match error {
            clawfin_spatial::Error::BadItem { flaw, .. } => Error::BadFish { id, flaw },
            _ => Error::Full,
        })?;
        self.species.push(fish.species);
        self.headings.push(fish.heading);
        self.staminas.push(fish.stamina);
        self.previous.push(fish.position);
        Ok(Fish { id, ..fish })
    }

    /// Makes room for so many more. Growing by doubling could take twice the memory.
    pub(crate) fn reserve(&mut self, more: usize) {
        let more = more.min(MAX_FISH - self.len());
        self.bodies.reserve(more);
        self.species.reserve(more);
        self.headings.reserve(more);
        self.staminas.reserve(more);
        self.previous.reserve(more);
    }

    pub(crate) fn remove(&mut self, row: usize) {
        self.bodies.despawn_row(row);
        self.species.swap_remove(row);
        self.headings.swap_remove(row);
        self.staminas.swap_remove(row);
        self.previous.swap_remove(row);
    }

    /// A copy of all that a snapshot holds.
    pub(crate) fn without_previous(&self) -> Self {
        Self {
            bodies: self.bodies.clone(),
            species: self.species.clone(),
            headings: self.headings.clone(),
            staminas: self.staminas.clone(),
            ..Self::default()
        }
    }

    /// Makes every previous position the present one.
    pub(crate) fn forget_moves(&mut self) {
        self.previous = (0..self.len()).map(|row| self.position(row)).collect();
    }

    pub(crate) fn remove_marked(&mut self, marked: &[bool]) {
        // From the end, so that the row moved into a gap has already been looked at. Few are marked, and a
        // whole run is tested at once.
        const RUN: usize = 64;
        for (nth, run) in marked
            .chunks(RUN)
            .enumerate()
            .rev()
            .filter(|(_, run)| run.iter().fold(false, |any, &one| any | one))
        {
            (0..run.len()).rev().filter(|&at| run[at]).for_each(|at| self.remove(nth * RUN + at));
        }
    }

    #[inline]
    pub(crate) fn position(&self, row: usize) -> [f32; 2] {
        [self.xs()[row], self.ys()[row]]
    }

    #[inline]
    pub(crate) fn place(&mut self, row: usize, [x, y]: [f32; 2], radius: f32) {
        let [xs, ys, radii] = self.bodies.columns_mut();
        (xs[row], ys[row], radii[row]) = (x, y, radius);
    }

    /// Rebuilds `index`, and makes the rows its slots. A column that `rules` keep uniform stays put.
    pub(crate) fn sort_into(&mut self, index: &mut Index, rules: &Rules) {
        let (species, pairs, staminas) = &mut self.spares;
        let follow = |order: &[u32]| {
            pairs.reorder(&mut self.headings, order);
            pairs.reorder(&mut self.previous, order);
            if rules.species.len() > 1 {
                species.reorder(&mut self.species, order);
            }
            if rules.stamina.enabled {
                staminas.reorder(&mut self.staminas, order);
            }
        };
        self.bodies.sort_into(index, follow).expect("motion and growth stop at the index's limits");
    }

    pub(crate) fn hash(&self) -> u64 {
        hash::of_words([
            self.next_id(),
            self.iter().map(|fish| fish.hash()).fold(0, u64::wrapping_add),
        ])
    }

    #[inline]
    pub(crate) fn fish(&self, row: usize) -> Fish {
        Fish {
            id: self.ids()[row],
            position: self.position(row),
            radius: self.radii()[row],
            tag: self.tags()[row],
            species: self.species[row],
            heading: self.headings[row],
            stamina: self.staminas[row],
        }
    }

    /// The number of fish.
    #[inline]
    pub fn len(&self) -> usize {
        self.bodies.len()
    }

    /// Whether there are no fish.
    pub fn is_empty(&self) -> bool {
        self.bodies.is_empty()
    }

    /// The id that the next fish will get.
    pub fn next_id(&self) -> u64 {
        self.bodies.next_id()
    }

    /// The fish with this id.
    pub fn get(&self, id: u64) -> Option<Fish> {
        self.row_of(id).map(|row| self.fish(row))
    }

    /// The present row of the fish with this id.
    pub fn row_of(&self, id: u64) -> Option<usize> {
        self.bodies.row_of(id)
    }

    /// The fish in this row.
    #[inline]
    pub fn at(&self, row: usize) -> Option<Fish> {
        (row < self.len()).then(|| self.fish(row))
    }

    /// Every fish, in the order of the rows.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Fish> {
        (0..self.len()).map(|row| self.fish(row))
    }

    /// Every fish, by id. It sorts them first.
    pub fn by_id(&self) -> impl ExactSizeIterator<Item = Fish> {
        let mut rows: Vec<u32> = (0..self.len() as u32).collect();
        rows.sort_unstable_by_key(|&row| self.ids()[row as usize]);
        rows.into_iter().map(|row| self.fish(row as usize))
    }

    /// Each id.
    #[inline]
    pub fn ids(&self) -> &[u64] {
        self.bodies.ids()
    }

    /// The x of each centre.
    #[inline]
    pub fn xs(&self) -> &[f32] {
        self.bodies.xs()
    }

    /// The y of each centre.
    #[inline]
    pub fn ys(&self) -> &[f32] {
        self.bodies.ys()
    }

    /// Each centre before the last tick, to draw between ticks. A fish that has appeared, been put
    /// somewhere or been restored since then has its present one.
    pub fn previous_positions(&self) -> &[[f32; 2]] {
        &self.previous
    }

    /// Each radius.
    #[inline]
    pub fn radii(&self) -> &[f32] {
        self.bodies.radii()
    }

    /// Each tag.
    #[inline]
    pub fn tags(&self) -> &[u64] {
        self.bodies.tags()
    }

    /// Each [species](Fish::species).
    pub fn species(&self) -> &[u8] {
        &self.species
    }

    /// Each [heading](Fish::heading).
    pub fn headings(&self) -> &[[f32; 2]] {
        &self.headings
    }

    /// Each [stamina](Fish::stamina).
    pub fn staminas(&self) -> &[f32] {
        &self.staminas
    }
}
