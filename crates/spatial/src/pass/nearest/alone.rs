//! The nearest neighbours of one item, by their exact distances and keys.

use super::task::{MAX_COUNT, Task};
use crate::Item;
use crate::limits::{FARTHEST, GROW, TINY};
use crate::nearest::Probe;
use crate::scope::Scope;

/// Memory for one item's neighbours.
#[derive(Default)]
pub(in crate::pass) struct Alone {
    /// The bits of each distance, which are in its order, with the key and the slot.
    ranked: Vec<(u32, u64, u32)>,
    slots: Vec<u32>,
    /// For a list that was ranked in lanes.
    pub(super) few: [u32; MAX_COUNT],
}

impl Alone {
    /// The slots of the `count` of `others` that are nearest to `own`, in order.
    pub(in crate::pass) fn nearest_of<'a>(
        &mut self,
        own: Item<'_>,
        others: impl Iterator<Item = Item<'a>>,
        count: usize,
    ) -> &[u32] {
        self.ranked.clear();
        self.ranked.extend(
            others
                .map(|other| (own.distance_to(other).to_bits(), other.key(), other.slot() as u32)),
        );
        self.finish(count)
    }

    /// The same, by a single query.
    #[inline(never)]
    pub(super) fn search(
        &mut self,
        &Task { plan, layers, criteria, count }: &Task<'_>,
        own: Item<'_>,
    ) -> &[u32] {
        let (among, range, mask) =
            (plan.among.owner, plan.reach_of(own.slot()).min(FARTHEST), criteria.mask_of(own));
        let probe = Probe {
            scope: if layers.is_none() { Scope::whole(among, mask) } else { plan.among },
            point: among.wrap().map_or(own.centre(), |wrap| wrap.viewpoint(own.centre())),
            max_distance: range * GROW + TINY,
            by_centres: true,
            cone: criteria.cone_of(own),
        };
        let is_neighbour = |other: Item<'_>| {
            let [dx, dy] = own.offset_to(other);
            dx * dx + dy * dy <= range * range
                && mask.is_none_or(|mask| other.layers() & mask != 0)
                && !(plan.is_in_one_index() && other.slot() == own.slot())
        };
        self.ranked.clear();
        let mut farthest_wanted = FARTHEST * GROW;
        if count > 0 {
            probe.search(count, &mut |distances, slots, _| {
                let found = distances
                    .iter()
                    .zip(slots)
                    .map(|(distance, &slot)| (distance, among.item(slot as usize)));
                let found = found.filter(|&(_, other)| is_neighbour(other));
                self.ranked.extend(found.map(|(distance, other)| {
                    (distance.to_bits(), other.key(), other.slot() as u32)
                }));
                if self.ranked.len() >= count {
                    farthest_wanted =
                        f32::from_bits(self.ranked.select_nth_unstable(count - 1).1.0);
                    self.ranked.truncate(count);
                }
                (self.ranked.len(), farthest_wanted)
            });
        }
        self.finish(count)
    }

    fn finish(&mut self, count: usize) -> &[u32] {
        if self.ranked.len() > count.saturating_add(MAX_COUNT) {
            self.ranked.select_nth_unstable(count);
            self.ranked.truncate(count);
        }
        self.ranked.sort_unstable();
        self.slots.clear();
        self.slots.extend(self.ranked.iter().take(count).map(|&(.., slot)| slot));
        &self.slots
    }
}
