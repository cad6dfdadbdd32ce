//! Phase 3: overlapping pairs are taken in order of (lower id, higher id), and the big eat the small.

use crate::{Event, Rules};
use clawfin_physics::{Bodies, Overlaps};
use clawfin_spatial::{Index, MAX_COORDINATE};

/// One tick's eating. Rows of `fish` are slots of the index.
pub(crate) struct Feast<'a> {
    pub(crate) rules: &'a Rules,
    pub(crate) fish: &'a mut Bodies,
    pub(crate) eaten: &'a mut [bool],
    pub(crate) events: &'a mut Vec<Event>,
}

impl Feast<'_> {
    /// The index keeps the radii from before the first meal, which decide who overlaps.
    pub(crate) fn run(mut self, index: &Index, overlaps: &mut Overlaps) {
        overlaps.for_each(index, |first, mut partners| {
            // Where nobody eats, the order does not matter: a crowd of equals is not worth sorting.
            if self.eaten[first]
                || partners.unordered().all(|second| self.meal(first, second).is_none())
            {
                return;
            }
            for second in partners.by_key() {
                match self.meal(first, second) {
                    Some([eater, prey]) if prey == first => return self.eat(eater, prey),
                    Some([eater, prey]) => self.eat(eater, prey),
                    None => {}
                }
            }
        });
        self.fish.despawn_rows(self.eaten);
    }

    /// The eater and the prey, if one of the two can eat the other. `first` is alive.
    #[inline]
    fn meal(&self, first: usize, second: usize) -> Option<[usize; 2]> {
        let outsizes = |[eater, prey]: &[usize; 2]| {
            self.fish.radii()[*eater] > self.rules.eat_ratio * self.fish.radii()[*prey]
        };
        [[first, second], [second, first]]
            .into_iter()
            .find(outsizes)
            .filter(|_| !self.eaten[second])
    }

    fn eat(&mut self, eater: usize, prey: usize) {
        self.eaten[prey] = true;
        self.events.extend(
            self.fish.at(prey).map(|prey| Event::Ate { eater: self.fish.ids()[eater], prey }),
        );
        let [_, _, radii] = self.fish.columns_mut();
        let grown =
            (radii[eater] * radii[eater] + self.rules.growth * (radii[prey] * radii[prey])).sqrt();
        radii[eater] = grown.min(MAX_COORDINATE);
    }
}
