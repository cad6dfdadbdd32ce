//! What a contact keeps from one step to the next, and the events that come of it.

use clawfin_internal::hash::{self, pack};

/// A change in what touches what. `ids` are the two things', lower first.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// Two things began to touch, or one entered a sensor.
    #[non_exhaustive]
    Began {
        /// The two things.
        ids: [u64; 2],
        /// How hard they met: the impulse between them in this step. It is 0 for a sensor.
        impulse: f32,
    },
    /// They parted, or one of them was despawned.
    #[non_exhaustive]
    Ended {
        /// The two things.
        ids: [u64; 2],
    },
}

impl Event {
    /// The two things, lower id first.
    pub fn ids(&self) -> [u64; 2] {
        let (Self::Began { ids, .. } | Self::Ended { ids }) = *self;
        ids
    }
}

/// One place where two things touch, or may within a step. Lists of these are by ids, then feature.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Touch {
    /// Lower first.
    pub(super) ids: [u64; 2],
    /// Tells apart the places of one pair.
    pub(super) feature: u32,
    /// What it last applied in a substep: along the normal, against sliding and against rolling.
    pub(super) impulses: [f32; 3],
    /// Along the normal, over the whole step.
    pub(super) total: f32,
    pub(super) touching: bool,
}

impl Touch {
    /// Takes in the outcome of a step. Once touching, it goes on until the gap passes `slack`, so
    /// that a resting contact does not flicker.
    #[inline(always)]
    pub(super) fn settle(&mut self, impulses: [f32; 3], total: f32, gap: f32, slack: f32) {
        (self.impulses, self.total) = (impulses.map(|impulse| impulse + 0.0), total + 0.0);
        self.touching = (total > 0.0) | (gap <= 0.0) | (self.touching & (gap <= slack));
    }

    /// The event, if this is its pair's only place and has just begun or ceased to touch.
    pub(super) fn change(&self) -> Event {
        let &Self { ids, total: impulse, .. } = self;
        if self.touching { Event::Began { ids, impulse } } else { Event::Ended { ids } }
    }

    pub(super) fn hash(&self) -> u64 {
        let ([normal, sliding, rolling], [a, b]) = (self.impulses, self.ids);
        let flags = u64::from(self.feature) << 1 | u64::from(self.touching);
        hash::of_words([a, b, flags, pack([normal, sliding]), rolling.to_bits().into()])
    }
}

/// Walks the last step's list alongside this step's.
pub(super) struct Recall<'a> {
    before: &'a [Touch],
    /// The ids of those that touched, and are gone.
    lost: &'a mut Vec<[u64; 2]>,
}

impl<'a> Recall<'a> {
    pub(super) fn new(before: &'a [Touch], lost: &'a mut Vec<[u64; 2]>) -> Self {
        Self { before, lost }
    }

    /// The touch at one place, with what it had before. Places must be asked for in order.
    #[inline(always)]
    pub(super) fn touch(&mut self, ids: [u64; 2], feature: u32) -> Touch {
        while let [old, rest @ ..] = self.before {
            if (old.ids == ids) & (old.feature == feature) {
                self.before = rest;
                return *old;
            }
            if (old.ids, old.feature) > (ids, feature) {
                break;
            }
            self.lost.extend(old.touching.then_some(old.ids));
            self.before = rest;
        }
        Touch { ids, feature, ..Touch::default() }
    }

    pub(super) fn finish(self) {
        self.lost.extend(self.before.iter().filter(|old| old.touching).map(|old| old.ids));
    }
}

/// The pairs that touch in a list, each once, with the impulse between them.
pub(super) fn touching(list: &[Touch]) -> impl Iterator<Item = ([u64; 2], f32)> {
    let (mut rest, mut last) = (list, [0; 2]);
    std::iter::from_fn(move || {
        let first = rest.iter().position(|touch| touch.touching && touch.ids != last)?;
        last = rest[first].ids;
        let places = rest[first..].iter().take_while(|touch| touch.ids == last);
        let impulse = places.fold(0.0, |sum, touch| sum + touch.total);
        rest = &rest[first + 1..];
        Some((last, impulse))
    })
}

/// Adds the events that turn `before` into `now`.
pub(super) fn compare(before: &[Touch], now: &[Touch], events: &mut Vec<Event>) {
    let mut before = touching(before).map(|(ids, _)| ids).peekable();
    for (ids, impulse) in touching(now) {
        while let Some(ids) = before.next_if(|&old| old < ids) {
            events.push(Event::Ended { ids });
        }
        if before.next_if_eq(&ids).is_none() {
            events.push(Event::Began { ids, impulse });
        }
    }
    events.extend(before.map(|ids| Event::Ended { ids }));
}
