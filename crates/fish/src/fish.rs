//! One fish.

use clawfin_core::hash::{self, pack};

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
    /// Its place in [`Rules::species`](crate::Rules::species).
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
