//! The pairs of things whose proxies meet, as one strip has them.

use super::proxy::Proxy;
use super::strips::Slot;
use crate::world::state::{Response, State, Thing};
use clawfin_core::sort::CountingSort;
use clawfin_core::threads::Threads;

/// Two things that may have contacts.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Pair {
    pub(super) owner: Slot,
    pub(super) other: Thing,
    pub(super) other_id: u64,
}

/// Each kind of list is there twice: for other shapes, and for two plain discs.
#[derive(Debug, Default)]
pub(crate) struct Pairs {
    /// Two dynamic bodies of this strip, with one part each and no joints: nearly all of a pile's pairs. They are the
    /// places of the owner and of the other, in order.
    pub(super) simple: [Vec<[u32; 2]>; 2],
    /// The rest of those whose owner is in this strip, and those whose owner is in another.
    pub(super) complex: [Vec<Pair>; 2],
    pub(super) sent: [Vec<Pair>; 2],
    /// Things that can only raise events.
    pub(crate) passing: Vec<[Thing; 2]>,
    spares: (Vec<[u32; 2]>, Vec<Pair>),
    ends: Vec<u32>,
}

impl Pairs {
    pub(super) fn clear(&mut self) {
        self.simple.iter_mut().for_each(Vec::clear);
        self.complex.iter_mut().chain(&mut self.sent).for_each(Vec::clear);
        self.passing.clear();
    }

    /// Adds one of the strip's own bodies with a wall or a sleeper.
    #[inline]
    pub(super) fn add_resting(&mut self, state: &State, owner: Slot, body: &Proxy, other: Thing) {
        let role = state.role(other);
        match state.response(&body.role, &role) {
            Response::Ignore => {}
            Response::Sense | Response::Pass => self.passing.push([body.thing, other]),
            Response::Collide => self.complex[0].push(Pair { owner, other, other_id: role.id }),
        }
    }

    /// Two counting sorts: by the other, and then by the owner. It adds each body's pairs to its degree.
    pub(super) fn sort_simple(&mut self, degrees: &mut [u32]) {
        self.ends.resize(degrees.len(), 0);
        for pairs in self.simple.iter_mut().filter(|pairs| !pairs.is_empty()) {
            sort_by(|&[_, other]| other, pairs, &mut self.spares.0, &mut self.ends, degrees);
            sort_by(|&[owner, _]| owner, &self.spares.0, pairs, &mut self.ends, degrees);
        }
    }

    /// Puts the complex pairs in order of their two ids. The strip has so many `bodies`.
    pub(super) fn sort_complex(&mut self, bodies: usize) {
        self.ends.resize(bodies, 0);
        for pairs in &mut self.complex {
            if pairs.len() > bodies / 8 {
                sort_by(
                    |pair| pair.owner.nth() as u32,
                    pairs,
                    &mut self.spares.1,
                    &mut self.ends,
                    &mut [],
                );
                std::mem::swap(pairs, &mut self.spares.1);
                pairs
                    .chunk_by_mut(|a, b| a.owner == b.owner)
                    .for_each(|run| run.sort_unstable_by_key(|pair| pair.other_id));
            } else {
                pairs.sort_unstable_by_key(|pair| (pair.owner.nth(), pair.other_id));
            }
        }
    }
}

#[inline(always)]
fn sort_by<T: Copy + Default + Send + Sync>(
    body_of: impl Fn(&T) -> u32 + Sync,
    pairs: &[T],
    sorted: &mut Vec<T>,
    ends: &mut [u32],
    degrees: &mut [u32],
) {
    let sort = CountingSort::count(pairs, body_of, ends, Threads::ONE);
    degrees.iter_mut().zip(sort.counts()).for_each(|(degree, count)| *degree += count);
    sort.write_items(sorted).expect("every such body is in the strip");
}
