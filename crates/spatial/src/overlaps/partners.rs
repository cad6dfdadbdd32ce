//! One item's partners, from the list or else from a search of the index.

use super::pair::Pair;
use super::wanted::Wanted;
use crate::Index;
use crate::broadphase::Run;

/// The circles with higher keys that one circle overlaps. They cost nothing until asked for.
#[derive(Debug)]
pub struct Partners<'a> {
    index: &'a Index,
    pairs: &'a mut [Pair],
    /// Memory for the search, if one is needed and has not been made.
    unsearched: Option<&'a mut Vec<Pair>>,
    wanted: Wanted<'a>,
}

impl<'a> Partners<'a> {
    /// `pairs` are the entries of one owner.
    #[inline(always)]
    pub(super) fn new(
        index: &'a Index,
        pairs: &'a mut [Pair],
        spare: &'a mut Vec<Pair>,
        wanted: Wanted<'a>,
    ) -> Self {
        let unsearched = (pairs[0].partner == Pair::SEARCH).then_some(spare);
        Self { index, pairs, unsearched, wanted }
    }

    /// Their slots, in no promised order.
    #[inline(always)]
    pub fn unordered(&mut self) -> impl Iterator<Item = usize> {
        self.find();
        self.pairs.iter().map(|pair| pair.partner as usize)
    }

    /// Their slots, by rising key.
    #[inline(always)]
    pub fn by_key(mut self) -> impl Iterator<Item = usize> + 'a {
        self.find();
        let keys = self.index.keys();
        self.pairs.sort_unstable_by_key(|pair| keys[pair.partner as usize]);
        self.pairs.iter().map(|pair| pair.partner as usize)
    }

    #[inline(always)]
    fn find(&mut self) {
        if let Some(found) = self.unsearched.take() {
            search(self.index, self.pairs[0], self.wanted, found);
            self.pairs = found;
        }
    }
}

/// Replaces `found` with the `wanted` pairs of the owner of `entry`.
fn search(index: &Index, entry: Pair, wanted: Wanted<'_>, found: &mut Vec<Pair>) {
    let (keys, own, own_key) = (index.keys(), index.item(entry.owner as usize), entry.key);
    // In a crowd, half of the candidates have lower keys. They tend to come first in a run, and
    // skipping them is cheaper than testing them.
    let skip_lower_keys = |run: Run| {
        let lower = keys[run.slots()].iter().take_while(|&&key| key <= own_key).count();
        Run { start: run.start + lower as u32, end: run.end }
    };
    found.clear();
    let search = index.touching(own.shape()).expect("an item's own shape is a valid query");
    search.run_trimmed(skip_lower_keys, |slots| {
        let partners = slots
            .iter()
            .filter(|&&slot| keys[slot as usize] > own_key && wanted.has([entry.owner, slot]));
        found.extend(partners.map(|&partner| Pair { partner, ..entry }));
    });
    // A compound's shape is only the box around its parts.
    if own.parts().nth(1).is_some() {
        found.retain(|pair| own.touches_item(index.item(pair.partner as usize)));
    }
}
