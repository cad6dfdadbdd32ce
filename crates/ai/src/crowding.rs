//! How hemmed in something is.

use crate::Error;
use crate::check::{FACTOR, LENGTH};
use clawfin_core::check;
use clawfin_spatial::{Index, Item, Shape, Sum};

/// The crowding of an item: the sum of `1 / (d + softening)` over the other items whose centres are at
/// a distance `d` below `ratio` times its own radius.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Crowding {
    ratio: f32,
    softening: f32,
}

impl Crowding {
    /// The classic claw uses a ratio of 4 and a softening of 1.
    pub fn new(ratio: f32, softening: f32) -> Result<Self, Error> {
        Ok(Self {
            ratio: check("ratio", ratio, FACTOR)?,
            softening: check("softening", softening, LENGTH)?,
        })
    }

    /// The crowding of the item with this key.
    pub fn of(&self, index: &Index, key: u64) -> Result<f32, Error> {
        let own = index.get(key).ok_or(clawfin_spatial::Error::UnknownKey(key))?;
        let mut sum = Sum::default();
        index.centred_in(Shape::circle(own.centre(), self.ratio * own.radius()))?.for_each(
            |other| {
                if other.slot() != own.slot() {
                    sum += self.term(own, other);
                }
            },
        );
        Ok(sum.value())
    }

    /// Sets each item's [row](Item::row) of `results` to its crowding, in one parallel pass.
    pub fn of_all(&self, index: &Index, results: &mut [f32]) -> Result<(), Error> {
        Ok(index.neighbours_scaled(self.ratio)?.map(results, |own, near| {
            let mut sum = Sum::default();
            near.for_each(|other| sum += self.term(own, other));
            sum.value()
        })?)
    }

    #[inline(always)]
    fn term(&self, own: Item<'_>, other: Item<'_>) -> f32 {
        let [dx, dy] = own.offset_to(other);
        let (squared, range) = (dx * dx + dy * dy, self.ratio * own.radius());
        if squared < range * range { 1.0 / (squared.sqrt() + self.softening) } else { 0.0 }
    }
}
