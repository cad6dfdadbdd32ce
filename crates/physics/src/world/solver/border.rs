//! The constraints whose two bodies are in different strips.
//!
//! They are one more batch, with copies of their bodies, which one thread solves between the strips' turns.

use super::batch::Batch;
use super::bodies::SolverBodies;
use crate::world::detect::{JointLink, Link, Links, Listing, Proxy, Slot, Strips};
use crate::world::state::{MAX_STRIPS, State};

/// The strip that the copies' slots have.
const BORDER: usize = MAX_STRIPS;

#[derive(Debug, Default)]
pub(super) struct Border {
    pub(super) batch: Batch,
    pub(super) links: Links,
    proxies: Vec<Proxy>,
    /// For each strip: the row there and the row here of each body that is copied.
    copies: [Vec<[u32; 2]>; MAX_STRIPS],
    /// For each strip and each of its rows, the slot of the copy, or the ground.
    slots: [Vec<Slot>; MAX_STRIPS],
}

impl Border {
    /// Collects what the strips' `batches` left out, and starts the first substep as they have.
    pub(super) fn begin(
        &mut self,
        state: &State,
        strips: &Strips,
        listings: &[Listing],
        batches: &[Batch],
    ) {
        let Self { links, proxies, copies, slots, .. } = self;
        links.clear_contacts();
        links.joints.clear();
        proxies.clear();
        for ((copies, slots), batch) in copies.iter_mut().zip(&mut *slots).zip(batches) {
            copies.drain(..).for_each(|[row, _]| slots[row as usize] = Slot::GROUND);
            slots.resize(batch.bodies.velocities.len(), Slot::GROUND);
        }
        let mut copy = |slot: Slot| {
            let Some(copy) = slots.get_mut(slot.strip()).map(|slots| &mut slots[slot.nth()]) else {
                return slot;
            };
            if *copy == Slot::GROUND {
                *copy = Slot::new(BORDER, proxies.len());
                copies[slot.strip()].push([slot.nth() as u32, proxies.len() as u32]);
                proxies.push(*strips.proxy(slot));
            }
            *copy
        };
        for (Listing { links: all, .. }, batch) in listings.iter().zip(batches) {
            for place in places(&batch.discs.colours.crossing) {
                links.page.discs.push(all.page.discs[place]);
                links.discs.push(all.discs[place].map(&mut copy));
            }
            for place in places(&batch.manifolds.colours.crossing) {
                links.page.contacts.push(all.page.contacts[place]);
                links.contacts.push(Link {
                    ends: all.contacts[place].ends.map(&mut copy),
                    ..all.contacts[place]
                });
            }
            for joint in places(&batch.joints.crossing).map(|place| all.joints[place]) {
                links.joints.push(JointLink { ends: joint.ends.map(&mut copy), ..joint });
            }
        }
        self.batch.load(state, BORDER, &self.proxies);
        self.batch.prepare(state, &self.links);
        self.read(batches);
        self.batch.warm_start();
    }

    /// Takes the velocities and the moves that the strips have given its bodies.
    pub(super) fn read(&mut self, batches: &[Batch]) {
        let own = &mut self.batch.bodies;
        for (copies, Batch { bodies, .. }) in self.copies.iter().zip(batches) {
            for [from, to] in copies.iter().map(|rows| rows.map(|row| row as usize)) {
                own.velocities[to] = bodies.velocities[from];
                own.substep_moves[to] = bodies.substep_moves[from];
                own.moves[to] = bodies.moves[from];
            }
        }
    }

    /// Gives one strip's bodies the velocities of their copies.
    pub(super) fn write(&self, bodies: &mut SolverBodies) {
        for &[to, from] in &self.copies[bodies.strip] {
            bodies.velocities[to as usize] = self.batch.bodies.velocities[from as usize];
        }
    }

    /// Takes the solved contacts back to their owners' pages.
    pub(super) fn store_contacts(&mut self, listings: &mut [Listing], batches: &[Batch]) {
        self.batch.store_contacts(&mut self.links.page);
        let (mut discs, mut contacts) =
            (self.links.page.discs.iter(), self.links.page.contacts.iter());
        for (listing, batch) in listings.iter_mut().zip(batches) {
            let page = &mut listing.links.page;
            places(&batch.discs.colours.crossing)
                .zip(&mut discs)
                .for_each(|(place, &solved)| page.discs[place] = solved);
            let crossing = places(&batch.manifolds.colours.crossing);
            crossing.zip(&mut contacts).for_each(|(place, &solved)| page.contacts[place] = solved);
        }
    }
}

fn places(list: &[u32]) -> impl Iterator<Item = usize> {
    list.iter().map(|&place| place as usize)
}
