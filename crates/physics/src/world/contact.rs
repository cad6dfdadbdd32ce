//! Contact points, and the cache that carries their impulses from one step to the next.

use super::event::Event;
use clawfin_core::hash::{self, pack};

/// The feature of an impact that no contact foresaw. It sorts after those of points.
const IMPACT: u32 = u32::MAX - 1;

/// One place where two things touch, or may within a step. Lists of these are by ids, then feature.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct ContactPoint {
    /// Lower first.
    pub(super) ids: [u64; 2],
    /// Tells apart the places of one pair.
    pub(super) feature: u32,
    /// What it last applied in a substep: the normal, tangent and rolling impulses.
    pub(super) impulses: [f32; 3],
    /// Along the normal, over the whole step.
    pub(super) total_impulse: f32,
    pub(super) touching: bool,
}

impl ContactPoint {
    /// Takes in the outcome of a step. Once touching, it goes on until the gap passes `slop`, so
    /// that a resting contact does not flicker.
    #[inline(always)]
    pub(super) fn store_impulses(
        &mut self,
        impulses: [f32; 3],
        total_impulse: f32,
        gap: f32,
        slack: f32,
    ) {
        self.impulses = impulses.map(|impulse| impulse + 0.0);
        self.total_impulse = total_impulse + 0.0;
        self.touching = (total_impulse > 0.0) | (gap <= 0.0) | (self.touching & (gap <= slack));
    }

    /// The event, if this is its pair's only place and has just begun or ceased to touch.
    pub(super) fn event(&self) -> Event {
        let &Self { ids, total_impulse: impulse, .. } = self;
        if self.touching { Event::Began { ids, impulse } } else { Event::Ended { ids } }
    }

    pub(super) fn hash(&self) -> u64 {
        let [normal, tangent, rolling] = self.impulses;
        let [a, b] = self.ids;
        let flags = u64::from(self.feature) << 1 | u64::from(self.touching);
        hash::of_words([a, b, flags, pack([normal, tangent]), rolling.to_bits().into()])
    }
}

/// The last step's contact points, for warm starting. Both steps' lists are sorted, so one walk matches them.
pub(super) struct ContactCache<'a> {
    before: &'a [ContactPoint],
    /// Those that touched, and are gone.
    lost: &'a mut Vec<ContactPoint>,
}

impl<'a> ContactCache<'a> {
    pub(super) fn new(before: &'a [ContactPoint], lost: &'a mut Vec<ContactPoint>) -> Self {
        lost.clear();
        Self { before, lost }
    }

    /// The part of the last step's list that has not been walked.
    pub(super) fn remaining(&self) -> &'a [ContactPoint] {
        self.before
    }

    pub(super) fn lost(&self) -> &[ContactPoint] {
        self.lost
    }

    /// The contact point with this key, and with what it had in the last step. Keys must be asked for in order.
    #[inline(always)]
    pub(super) fn lookup(&mut self, ids: [u64; 2], feature: u32) -> ContactPoint {
        while let [old, rest @ ..] = self.before {
            if (old.ids == ids) & (old.feature == feature) {
                self.before = rest;
                return *old;
            }
            if (old.ids, old.feature) > (ids, feature) {
                break;
            }
            self.lost.extend(old.touching.then_some(*old));
            self.before = rest;
        }
        ContactPoint { ids, feature, ..ContactPoint::default() }
    }

    pub(super) fn finish(&mut self) {
        self.lost.extend(self.before.iter().filter(|old| old.touching));
    }
}

/// The pairs that touch in a list, each once, with the impulse between them.
pub(super) fn touching(list: &[ContactPoint]) -> impl Iterator<Item = ([u64; 2], f32)> {
    let (mut rest, mut last) = (list, [0; 2]);
    std::iter::from_fn(move || {
        let first = rest.iter().position(|contact| contact.touching && contact.ids != last)?;
        last = rest[first].ids;
        let places = rest[first..].iter().take_while(|contact| contact.ids == last);
        let impulse = places.fold(0.0, |sum, contact| sum + contact.total_impulse);
        rest = &rest[first + 1..];
        Some((last, impulse))
    })
}

/// Whether two things touch anywhere in a list.
pub(super) fn were_touching(list: &[ContactPoint], ids: [u64; 2]) -> bool {
    let first = list.partition_point(|contact| contact.ids < ids);
    list[first..].iter().take_while(|contact| contact.ids == ids).any(|contact| contact.touching)
}

/// Marks the two things of each impact as touching, and adds its events for [`merge`](super::event::merge).
pub(super) fn add_hits(
    list: &mut Vec<ContactPoint>,
    mut hits: Vec<([u64; 2], f32)>,
    events: &mut Vec<Event>,
) {
    hits.sort_by_key(|&(ids, _)| ids);
    let known = list.len();
    let mut first = 0;
    for hits in hits.chunk_by(|a, b| a.0 == b.0) {
        let ids = hits[0].0;
        let impulse = hits.iter().fold(0.0, |sum, hit| sum + hit.1);
        first += list[first..known].iter().take_while(|contact| contact.ids < ids).count();
        let mut places = list[first..known].iter().take_while(|contact| contact.ids == ids);
        events.extend(places.any(|contact| contact.touching).then_some(Event::Ended { ids }));
        events.push(Event::Began { ids, impulse });
        match list[first..known].first_mut().filter(|contact| contact.ids == ids) {
            Some(contact) => {
                contact.touching = true;
                contact.total_impulse += impulse;
            }
            None => list.push(ContactPoint {
                ids,
                feature: IMPACT,
                total_impulse: impulse,
                touching: true,
                ..ContactPoint::default()
            }),
        }
    }
    if list.len() > known {
        list.sort_by_key(|contact| contact.ids);
    }
}
