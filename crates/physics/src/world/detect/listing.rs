//! Makes a strip's contacts of its pairs.

use super::cache::{self, Cache};
use super::fuse::Fused;
use super::links::{Links, Watch};
use super::narrowphase::Narrowphase;
use super::owner::{Owner, Scene};
use super::pairs::Pairs;
use super::simple::Simple;
use super::strips::Slot;
use crate::world::event::Event;
use crate::world::geometry::Hull;
use crate::world::state::Record;

/// The contacts that one strip's bodies own, and what else the rest of the step needs of them.
#[derive(Debug, Default)]
pub(crate) struct Listing {
    pub(crate) pairs: Pairs,
    pub(crate) links: Links,
    pub(crate) watches: Vec<Watch>,
    pub(crate) events: Vec<Event>,
    pub(crate) fused: Fused,
    narrowphase: Narrowphase,
}

impl Listing {
    pub(crate) fn list(&mut self, scene: &Scene<'_>, strip: usize) {
        self.links.clear_contacts();
        self.watches.clear();
        self.events.clear();
        self.pairs.sort_complex(scene.strips.all()[strip].proxies.len());
        self.list_discs(scene, strip);
        self.list_others(scene, strip);
    }

    fn list_discs(&mut self, scene: &Scene<'_>, number: usize) {
        let Self { pairs, links, events, .. } = self;
        let Scene { state, strips, .. } = *scene;
        let strip = &strips.all()[number];
        let own_ids = &strip.ids[..];
        let id = |nth: u32| own_ids[nth as usize];
        let mut cache = Cache::new(
            strip
                .homes
                .iter()
                .map(|(page, ids)| Record::of_owners(&state.pages.page(*page).discs, ids)),
        );

        // The simple pairs in runs, with each complex one in its place between them.
        let mut simple = &pairs.simple[1][..];
        for complex in pairs.complex[1].iter().map(Some).chain([None]) {
            let ids =
                complex.map_or([u64::MAX; 2], |pair| [id(pair.owner.nth() as u32), pair.other_id]);
            let count =
                simple.partition_point(|&[owner, other]| (id(owner), id(other)) < (ids[0], ids[1]));
            let run = simple.split_off(..count).unwrap_or_default();
            let slot = |nth: u32| Slot::new(number, nth as usize);
            links.discs.extend(run.iter().map(|&[owner, other]| [slot(other), slot(owner)]));
            cache.take_pairs(
                run,
                |&[owner, other]| [id(owner), id(other)],
                &mut links.page.discs,
                events,
            );
            if let Some(pair) = complex {
                links.discs.push([strips.slot(state, pair.other), pair.owner]);
                cache.take_pairs(&[ids], |&ids| ids, &mut links.page.discs, events);
            }
        }
        cache.skip_to([u64::MAX; 2], events);
    }

    fn list_others(&mut self, scene: &Scene<'_>, number: usize) {
        let Self { pairs, links, watches, events, fused, narrowphase } = self;
        let strip = &scene.strips.all()[number];
        let pages = &scene.state.pages;
        let mut cache = Cache::new(
            strip
                .homes
                .iter()
                .map(|(page, ids)| Record::of_owners(&pages.page(*page).contacts, ids)),
        );
        let mut simple = Simple::new(strip, number, &pairs.simple[0]);
        let mut complex = &pairs.complex[0][..];
        while let Some(nth) = simple
            .next_owner()
            .into_iter()
            .chain(complex.first().map(|pair| pair.owner.nth()))
            .min()
        {
            let (slot, proxy) = (Slot::new(number, nth), &strip.proxies[nth]);
            let circle;
            let parts = match strip.hulls(nth) {
                [] => {
                    circle = [Hull::circle(proxy.position, proxy.radius)];
                    &circle
                }
                parts => parts,
            };
            let before = cache.take_owner(proxy.role.id, events);
            let start = links.contacts.len();
            let mut owner = Owner { scene, slot, proxy, parts, before, links, watches };
            simple.run(&mut owner);
            let count = complex.iter().take_while(|pair| pair.owner == slot).count();
            if count > 0 {
                let middle = owner.links.contacts.len();
                narrowphase.run(&mut owner, complex.split_off(..count).unwrap_or_default());
                links.merge(start, middle);
            }
            cache::inherit(
                before,
                &mut links.page.contacts[start..],
                &mut links.contacts[start..],
                events,
            );
            if count > 0 {
                fused.find(links, start);
            }
        }
        cache.skip_to([u64::MAX; 2], events);
    }
}
