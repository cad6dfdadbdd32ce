//! Which pairs a caller is shown.

use crate::{Index, Item};
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

#[derive(Clone, Copy, Debug)]
pub(super) enum Wanted<'a> {
    All,
    /// Those with a slot that is marked here.
    Active(&'a [AtomicBool]),
}

impl Wanted<'_> {
    #[inline(always)]
    pub(super) fn has(self, slots: [u32; 2]) -> bool {
        let Self::Active(marks) = self else { return true };
        let [a, b] = slots.map(|slot| marks[slot as usize].load(Relaxed));
        a | b
    }

    /// Whether `owner` has a pair that is wanted.
    pub(super) fn has_any_of(self, index: &Index, owner: Item<'_>) -> bool {
        let is_partner = |other: Item<'_>| {
            other.key() > owner.key() && self.has([owner, other].map(|item| item.slot() as u32))
        };
        // Where keys rise with the slots, a search would first go through all the lower ones.
        find_touching(index, owner, index.at(owner.slot() + 1), is_partner).is_some()
    }
}

/// Another item that touches `own` and passes `test`. It tries the `likely` one first.
pub(super) fn find_touching<'a>(
    index: &'a Index,
    own: Item<'a>,
    likely: Option<Item<'a>>,
    test: impl Fn(Item<'a>) -> bool,
) -> Option<Item<'a>> {
    // A compound's shape is only the box around its parts, so the search alone does not settle it.
    let passes =
        |other: Item<'a>| other.slot() != own.slot() && test(other) && own.touches_item(other);
    likely.filter(|&other| passes(other)).or_else(|| {
        let stop_at = |other| {
            if passes(other) { ControlFlow::Break(other) } else { ControlFlow::Continue(()) }
        };
        index.touching(own.shape()).ok()?.try_for_each(stop_at).break_value()
    })
}
