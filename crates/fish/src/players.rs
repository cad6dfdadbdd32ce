//! The fish that follow input instead of deciding.

use crate::Error;
use clawfin_internal::hash;
use clawfin_internal::value::refuse;
use clawfin_physics::Bodies;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Player {
    pub(crate) id: u64,
    /// A direction whose length is the share of full speed.
    pub(crate) heading: [f32; 2],
}

#[derive(Debug)]
pub(crate) struct Players {
    /// By rising id, which is the order in which they joined.
    living: Vec<Player>,
    /// The first player's latest radius, which newcomers are sized against.
    pub(crate) reference_radius: f32,
}

impl Players {
    pub(crate) fn new(reference_radius: f32) -> Self {
        Self { living: Vec::new(), reference_radius }
    }

    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = &Player> {
        self.living.iter()
    }

    pub(crate) fn add(&mut self, id: u64) {
        self.living.push(Player { id, heading: [0.0; 2] });
    }

    pub(crate) fn remove(&mut self, id: u64, last_radius: f32) {
        if let Some(nth) = self.position(id) {
            self.living.remove(nth);
            if nth == 0 {
                self.reference_radius = last_radius;
            }
        }
    }

    /// Returns whether `id` is a player.
    pub(crate) fn steer(&mut self, id: u64, heading: [f32; 2]) -> bool {
        self.position(id).map(|nth| self.living[nth].heading = heading).is_some()
    }

    pub(crate) fn update_reference(&mut self, fish: &Bodies) {
        if let Some(first) = self.living.first().and_then(|first| fish.get(first.id)) {
            self.reference_radius = first.radius;
        }
    }

    pub(crate) fn hash(&self) -> u64 {
        let players = self.iter().flat_map(|player| [player.id, hash::pack(player.heading)]);
        hash::of_words(players.chain([self.reference_radius.to_bits().into()]))
    }

    fn position(&self, id: u64) -> Option<usize> {
        self.living.binary_search_by_key(&id, |player| player.id).ok()
    }
}

/// A player's input as a heading.
pub(crate) fn heading(direction: [f32; 2], share: f32) -> Result<[f32; 2], Error> {
    if !direction.iter().all(|part| part.is_finite()) {
        return Err(refuse("direction", direction, "finite").into());
    }
    if share.is_nan() || share < 0.0 {
        return Err(refuse("share", share, "0 or more").into());
    }
    // In f64, no finite direction overflows or vanishes when squared.
    let [x, y] = direction.map(f64::from);
    let length = (x * x + y * y).sqrt();
    if length == 0.0 || share == 0.0 {
        return Ok([0.0; 2]);
    }
    Ok([x, y].map(|part| (part / length * f64::from(share.min(1.0))) as f32))
}
