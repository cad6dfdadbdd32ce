//! The fish, as columns.

use crate::error::Error;
use crate::fish::Fish;
use crate::limits::MAX_FISH;
use clawfin_core::hash;
use clawfin_spatial::{Index, Items, Shape};
use clawfin_table::{Table, columns};

columns! {
    #[derive(Clone, Copy, Default)]
    pub(crate) struct FishRow {
        pub(crate) x: f32,
        pub(crate) y: f32,
        pub(crate) radius: f32,
        pub(crate) tag: u64,
        pub(crate) species: u8,
        pub(crate) heading: [f32; 2],
        pub(crate) stamina: f32,
        /// Its centre before the last tick, which is only for drawing.
        #[column(transient)]
        pub(crate) previous: [f32; 2],
    }
}

impl FishRow {
    #[inline]
    fn of(Fish { position: [x, y], radius, tag, species, heading, stamina, .. }: Fish) -> Self {
        Self { x, y, radius, tag, species, heading, stamina, previous: [x, y] }
    }

    #[inline]
    pub(crate) fn with_id(self, id: u64) -> Fish {
        let Self { x, y, radius, tag, species, heading, stamina, .. } = self;
        Fish { id, position: [x, y], radius, tag, species, heading, stamina }
    }
}

/// Every fish of an ocean, as structure-of-arrays columns. The order of the rows changes every tick.
#[derive(Clone, Debug, Default)]
pub struct Shoal {
    pub(crate) table: Table<FishRow>,
}

impl Shoal {
    /// Some fish of an ocean, with the ids that they have there.
    pub(crate) fn of(fish: impl Iterator<Item = Fish>) -> Self {
        let mut table = Table::<FishRow>::new();
        fish.for_each(|fish| table.insert(fish.id, FishRow::of(fish)).expect("each comes once"));
        Self { table }
    }

    /// Adds `fish` under the next id, and returns it with that.
    #[inline]
    pub(crate) fn push(&mut self, fish: Fish) -> Result<Fish, Error> {
        if self.len() >= MAX_FISH {
            return Err(Error::Full);
        }
        let shape = Shape::circle(fish.position, fish.radius);
        shape.check().map_err(|flaw| Error::BadFish { id: self.next_id(), flaw })?;
        Ok(Fish { id: self.table.spawn(FishRow::of(fish)), ..fish })
    }

    /// Makes room for so many more. Growing by doubling could take twice the memory.
    pub(crate) fn reserve(&mut self, more: usize) {
        self.table.reserve(more.min(MAX_FISH - self.len()));
    }

    /// Makes every previous position the present one.
    pub(crate) fn forget_moves(&mut self) {
        let fish = self.table.columns_mut();
        for (previous, (&x, &y)) in fish.previous.iter_mut().zip(fish.x.iter().zip(&fish.y)) {
            *previous = [x, y];
        }
    }

    #[inline]
    pub(crate) fn position(&self, row: usize) -> [f32; 2] {
        [self.table.x[row], self.table.y[row]]
    }

    #[inline]
    pub(crate) fn place(&mut self, row: usize, [x, y]: [f32; 2], radius: f32) {
        (self.table.x[row], self.table.y[row], self.table.radius[row]) = (x, y, radius);
    }

    /// Rebuilds `index`, and makes the rows its slots.
    pub(crate) fn sort_into(&mut self, index: &mut Index) {
        let sorted = index
            .sort_table(&mut self.table, |fish| Items::circles(&fish.x, &fish.y, &fish.radius));
        sorted.expect("motion and growth stop at the index's limits");
    }

    /// Replays hold hashes, so this cannot be the table's own.
    pub(crate) fn hash(&self) -> u64 {
        hash::of_words([
            self.next_id(),
            self.iter().map(|fish| fish.hash()).fold(0, u64::wrapping_add),
        ])
    }

    #[inline]
    pub(crate) fn fish(&self, row: usize) -> Fish {
        self.table.at(row).unwrap_or_default().with_id(self.ids()[row])
    }

    /// The number of fish.
    #[inline]
    pub fn len(&self) -> usize {
        self.table.len()
    }

    /// Whether there are no fish.
    pub fn is_empty(&self) -> bool {
        self.table.is_empty()
    }

    /// The id that the next fish will get.
    pub fn next_id(&self) -> u64 {
        self.table.next_id()
    }

    /// The fish with this id.
    pub fn get(&self, id: u64) -> Option<Fish> {
        self.row_of(id).map(|row| self.fish(row))
    }

    /// The present row of the fish with this id.
    pub fn row_of(&self, id: u64) -> Option<usize> {
        self.table.row_of(id)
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
        self.table.by_id().map(|(id, row)| row.with_id(id))
    }

    /// Each id.
    #[inline]
    pub fn ids(&self) -> &[u64] {
        self.table.ids()
    }

    /// The x of each centre.
    #[inline]
    pub fn xs(&self) -> &[f32] {
        &self.table.x
    }

    /// The y of each centre.
    #[inline]
    pub fn ys(&self) -> &[f32] {
        &self.table.y
    }

    /// Each centre before the last tick, to draw between ticks. A fish that has appeared, been put
    /// somewhere or been restored since then has its present one.
    pub fn previous_positions(&self) -> &[[f32; 2]] {
        &self.table.previous
    }

    /// Each radius.
    #[inline]
    pub fn radii(&self) -> &[f32] {
        &self.table.radius
    }

    /// Each tag.
    #[inline]
    pub fn tags(&self) -> &[u64] {
        &self.table.tag
    }

    /// Each [species](Fish::species).
    pub fn species(&self) -> &[u8] {
        &self.table.species
    }

    /// Each [heading](Fish::heading).
    pub fn headings(&self) -> &[[f32; 2]] {
        &self.table.heading
    }

    /// Each [stamina](Fish::stamina).
    pub fn staminas(&self) -> &[f32] {
        &self.table.stamina
    }
}
