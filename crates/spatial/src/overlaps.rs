//! Overlapping circles in order of (lower key, higher key), in memory linear in the circles.
//!
//! One parallel pass chains to each circle its partners with higher keys. The circles then take turns by
//! key. A crowd on one spot has quadratically many pairs, so the chains have only so many links, and a
//! circle that has run out of them looks its partners up when its turn comes.

use crate::{Index, Item};
use clawfin_core::sort::sort_by_key;
use clawfin_simd::{dispatch, set_bits};
use std::ops::{ControlFlow, Range};
use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering::Relaxed};

/// In place of a link: the chain ends, and it has all the partners, or else it lacks some.
const WHOLE: u32 = 0;
const CUT: u32 = 1;
/// A thread takes this many links at a time, so that threads seldom share a counter or a cache line.
const HANDFUL: usize = 64;
/// Heads are looked through this many at a time.
const RUN: usize = u32::BITS as usize;

/// Finds overlapping circles in an order that is the same on every backend, for rules where the
/// order matters. Keep one between ticks: it reuses its memory.
#[derive(Debug, Default)]
pub struct Overlaps {
    /// For each slot, its first link.
    heads: Vec<AtomicU32>,
    /// Each is a partner's slot, and the next link.
    links: Vec<[AtomicU32; 2]>,
    links_taken: usize,
    turns: Vec<Keyed>,
    partners: Vec<Keyed>,
    spare: Vec<Keyed>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Keyed {
    key: u64,
    slot: u32,
}

impl Overlaps {
    /// Visits, by rising key, the slot of each circle that overlaps one with a higher key, along
    /// with those partners. In a crush of hundreds on each spot, it also visits those that have none.
    pub fn for_each(&mut self, index: &Index, mut visit: impl FnMut(usize, Partners<'_>)) {
        self.chain_partners(index);
        self.list_turns(index.keys());
        for &turn in &self.turns {
            let (link, found) = (*self.heads[turn.slot as usize].get_mut(), &mut self.partners);
            found.clear();
            let partners = Partners { index, of: turn, links: &self.links, link, found };
            visit(turn.slot as usize, partners);
        }
    }

    fn chain_partners(&mut self, index: &Index) {
        self.heads.clear();
        self.heads.resize_with(index.keys().len().next_multiple_of(RUN), || AtomicU32::new(WHOLE));
        if is_crush(index) {
            return index.iter().for_each(|item| *self.heads[item.slot()].get_mut() = CUT);
        }
        // Twice what the last tick took, so that a quiet game touches little memory.
        let most = 64 * HANDFUL + index.len();
        let wanted = (2 * self.links_taken).clamp(most / 4, most).max(self.links.len());
        self.links.reserve(most.min(1 << 20).saturating_sub(self.links.len()));
        self.links.resize_with(wanted, Default::default);
        // The first handful is never used, so that no link is taken for the end of a chain.
        let taken = AtomicUsize::new(HANDFUL);
        let chain = |free: &mut Range<usize>, a: Item<'_>, b: Item<'_>| {
            let (lower, higher) = if a.key() < b.key() { (a, b) } else { (b, a) };
            let head = &self.heads[lower.slot()];
            if free.start == free.end && taken.load(Relaxed) < self.links.len() {
                let first = taken.fetch_add(HANDFUL, Relaxed);
                *free = first..self.links.len().min(first + HANDFUL);
            }
            // A link that comes after a cut leads to it, so the outcome has no race.
            if let Some(link) = free.next() {
                let [partner, next] = &self.links[link];
                partner.store(higher.slot() as u32, Relaxed);
                next.store(head.swap(link as u32, Relaxed), Relaxed);
            } else if head.load(Relaxed) != CUT {
                head.store(CUT, Relaxed);
            }
        };
        index.pairs().fold(|| 0..0, chain, |first, _| first);
        self.links_taken = taken.into_inner();
    }

    fn list_turns(&mut self, keys: &[u64]) {
        // Room to spare, so that a somewhat busier tick does not allocate.
        for list in [&mut self.turns, &mut self.spare] {
            list.clear();
            list.reserve(64 + keys.len().min(1 << 20) / 2);
        }
        self.partners.reserve(1024);
        dispatch!(_ => for (first, heads) in (0..).step_by(RUN).zip(self.heads.as_chunks_mut::<RUN>().0) {
            let mut bits = 0_u32;
            for (nth, head) in heads.iter_mut().enumerate() {
                bits |= u32::from(*head.get_mut() != WHOLE) << nth;
            }
            for slot in set_bits(bits.into()).map(|nth| first + nth) {
                self.turns.push(Keyed { key: keys[slot], slot: slot as u32 });
            }
        });
        sort_by_key(&mut self.turns, &mut self.spare, |turn| turn.key);
    }
}

/// Whether most of a sample touch so many that nearly every chain would be cut.
fn is_crush(index: &Index) -> bool {
    const SAMPLE: usize = 8;
    const MANY: usize = 256;
    let touches_many = |item: &Item<'_>| {
        let mut left = 0..MANY;
        let count = |_| left.next().map_or(ControlFlow::Break(()), |_| ControlFlow::Continue(()));
        index.touching(item.shape()).is_ok_and(|found| found.try_for_each(count).is_break())
    };
    let sample = (0..SAMPLE).filter_map(|nth| index.at(nth * index.len() / SAMPLE));
    index.len() > MANY && sample.filter(touches_many).count() > SAMPLE / 2
}

/// The circles with higher keys that one circle overlaps. They cost nothing until asked for.
#[derive(Debug)]
pub struct Partners<'a> {
    index: &'a Index,
    of: Keyed,
    links: &'a [[AtomicU32; 2]],
    /// The first that is yet to be followed.
    link: u32,
    found: &'a mut Vec<Keyed>,
}

impl<'a> Partners<'a> {
    /// Their slots, in no promised order.
    #[inline]
    pub fn unordered(&mut self) -> impl Iterator<Item = usize> {
        self.find();
        self.found.iter().map(|partner| partner.slot as usize)
    }

    /// Their slots, by rising key.
    #[inline]
    pub fn by_key(mut self) -> impl Iterator<Item = usize> + 'a {
        self.find();
        self.found.sort_unstable_by_key(|partner| partner.key);
        self.found.iter().map(|partner| partner.slot as usize)
    }

    #[inline]
    fn find(&mut self) {
        while self.link > CUT {
            let slot;
            [slot, self.link] =
                self.links[self.link as usize].each_ref().map(|part| part.load(Relaxed));
            self.found.push(Keyed { key: self.index.keys()[slot as usize], slot });
        }
        if std::mem::replace(&mut self.link, WHOLE) == CUT {
            self.found.clear();
            self.search().expect("an item's own shape is a valid query");
        }
    }

    fn search(&mut self) -> Result<(), crate::Error> {
        let (index, keys) = (self.index, self.index.keys());
        let Some(own) = index.at(self.of.slot as usize) else { return Ok(()) };
        let (found, key) = (&mut *self.found, self.of.key);
        let keyed = |slot: usize| Keyed { key: keys[slot], slot: slot as u32 };
        let others = index.touching(own.shape())?;
        others.for_each(|other| found.extend((other.key() > key).then(|| keyed(other.slot()))));
        Ok(())
    }
}
