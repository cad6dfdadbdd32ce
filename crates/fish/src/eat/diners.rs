//! The fish, as one thread has them while they eat.

use super::meal_log::MealLog;
use crate::{Fish, Shoal};
use clawfin_core::threads::{KeepsRows, Rows, Split};

/// Some rows of the columns that eating changes, and all of the rest.
pub(super) struct Diners<'a> {
    x: Rows<'a, f32>,
    y: Rows<'a, f32>,
    pub(super) radius: Rows<'a, f32>,
    pub(super) eaten: Rows<'a, bool>,
    pub(super) meals: MealLog<'a>,
    pub(super) fixed: Fixed<'a>,
}

#[derive(Clone, Copy)]
pub(super) struct Fixed<'a> {
    pub(super) id: &'a [u64],
    pub(super) species: &'a [u8],
    tag: &'a [u64],
    heading: &'a [[f32; 2]],
    stamina: &'a [f32],
}

impl<'a> Diners<'a> {
    pub(super) fn new(shoal: &'a mut Shoal, eaten: &'a mut [bool], meals: MealLog<'a>) -> Self {
        let (id, fish) = shoal.table.ids_and_columns_mut();
        let [x, y, radius] =
            [&mut fish.x, &mut fish.y, &mut fish.radius].map(|column| Rows::of(column));
        let (species, tag, heading, stamina) =
            (&fish.species, &fish.tag, &fish.heading, &fish.stamina);
        let fixed = Fixed { id, species, tag, heading, stamina };
        Self { x, y, radius, eaten: Rows::of(eaten), meals, fixed }
    }

    #[inline(always)]
    pub(super) fn position(&self, row: usize) -> [f32; 2] {
        [self.x[row], self.y[row]]
    }

    #[inline(always)]
    pub(super) fn place(&mut self, row: usize, [x, y]: [f32; 2], radius: f32) {
        (self.x[row], self.y[row], self.radius[row]) = (x, y, radius);
    }

    pub(super) fn fish(&self, row: usize) -> Fish {
        let Fixed { id, species, tag, heading, stamina } = self.fixed;
        Fish {
            id: id[row],
            position: self.position(row),
            radius: self.radius[row],
            tag: tag[row],
            species: species[row],
            heading: heading[row],
            stamina: stamina[row],
        }
    }
}

impl KeepsRows for Diners<'_> {}

impl Split for Diners<'_> {
    fn rows(&self) -> usize {
        self.eaten.rows()
    }

    fn split(self, at: usize) -> (Self, Self) {
        let Self { x, y, radius, eaten, meals, fixed } = self;
        let (low, high) = (x, y, radius, eaten).split(at);
        let part = |(x, y, radius, eaten), meals| Self { x, y, radius, eaten, meals, fixed };
        (part(low, meals.fork()), part(high, meals))
    }
}
