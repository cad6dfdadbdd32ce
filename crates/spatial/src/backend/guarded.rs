use crate::{Boxes, Broadphase, Query, Rect, Runs};

/// Wraps a backend from outside the crate. An order that is not a permutation would lose items,
/// so such a build is set aside, and queries search everything until the next.
pub(crate) struct Guarded<B> {
    backend: B,
    seen: Vec<bool>,
    sound: bool,
}

impl<B> Guarded<B> {
    pub(crate) fn new(backend: B) -> Self {
        Self { backend, seen: Vec::new(), sound: true }
    }
}

impl<B: Broadphase> Broadphase for Guarded<B> {
    fn build(&mut self, boxes: Boxes<'_>, order: &mut [u32]) {
        self.backend.build(boxes, order);
        self.seen.clear();
        self.seen.resize(order.len(), false);
        let first_sight = |seen: &mut bool| !std::mem::replace(seen, true);
        self.sound =
            order.iter().all(|&row| self.seen.get_mut(row as usize).is_some_and(first_sight));
        if !self.sound {
            order.iter_mut().zip(0..).for_each(|(row, slot)| *row = slot);
        }
    }

    fn candidates(&self, query: &Query, runs: &mut Runs<'_>) {
        if self.sound { self.backend.candidates(query, runs) } else { runs.push(0..u32::MAX) }
    }

    fn insert(&mut self, slot: u32, bounds: Rect) -> bool {
        self.sound && self.backend.insert(slot, bounds)
    }

    fn remove(&mut self, slot: u32) {
        if self.sound {
            self.backend.remove(slot);
        }
    }

    fn name(&self) -> &str {
        self.backend.name()
    }
}
