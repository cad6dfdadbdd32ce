//! What a contact keeps from one step to the next, and the events that come of it.

use clawfin_core::hash::{self, pack};

/// The feature of an impact that no contact foresaw. It sorts after those of points.
const IMPACT: u32 = u32::MAX - 1;

/// A change in what touches what. `ids` are the two things', lower first.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// Two things began to touch, or one entered a sensor.
    #[non_exhaustive]
    Began {
        /// The two things.
        ids: [u64; 2],
        /// How hard they met: the impulse between them in this step. It is 0 for a sensor, and where
        /// neither can be pushed.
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
    /// Those that touched, and are gone.
    lost: &'a mut Vec<Touch>,
}

impl<'a> Recall<'a> {
    pub(super) fn new(before: &'a [Touch], lost: &'a mut Vec<Touch>) -> Self {
        lost.clear();
        Self { before, lost }
    }

    /// The part of the last step's list that has not been walked.
    pub(super) fn remaining(&self) -> &'a [Touch] {
        self.before
    }

    pub(super) fn lost(&self) -> &[Touch] {
        self.lost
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
            self.lost.extend(old.touching.then_some(*old));
            self.before = rest;
        }
        Touch { ids, feature, ..Touch::default() }
    }

    pub(super) fn finish(&mut self) {
        self.lost.extend(self.before.iter().filter(|old| old.touching));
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

/// Whether two things touch anywhere in a list.
pub(super) fn were_touching(list: &[Touch], ids: [u64; 2]) -> bool {
    let first = list.partition_point(|touch| touch.ids < ids);
    list[first..].iter().take_while(|touch| touch.ids == ids).any(|touch| touch.touching)
}

/// Adds the events that turn the pairs that touched `before` into those that do `now`.
pub(super) fn compare(
    before: impl Iterator<Item = ([u64; 2], f32)>,
    now: impl Iterator<Item = ([u64; 2], f32)>,
    events: &mut Vec<Event>,
) {
    let mut before = before.map(|(ids, _)| ids).peekable();
    for (ids, impulse) in now {
        while let Some(ids) = before.next_if(|&old| old < ids) {
            events.push(Event::Ended { ids });
        }
        if before.next_if_eq(&ids).is_none() {
            events.push(Event::Began { ids, impulse });
        }
    }
    events.extend(before.map(|ids| Event::Ended { ids }));
}

/// Marks the two things of each impact as touching, and adds its events for [`merge`].
pub(super) fn add_hits(
    list: &mut Vec<Touch>,
    mut hits: Vec<([u64; 2], f32)>,
    events: &mut Vec<Event>,
) {
    hits.sort_by_key(|&(ids, _)| ids);
    let (known, mut first) = (list.len(), 0);
    for hits in hits.chunk_by(|a, b| a.0 == b.0) {
        let (ids, impulse) = (hits[0].0, hits.iter().fold(0.0, |sum, hit| sum + hit.1));
        first += list[first..known].iter().take_while(|touch| touch.ids < ids).count();
        let mut places = list[first..known].iter().take_while(|touch| touch.ids == ids);
        events.extend(places.any(|touch| touch.touching).then_some(Event::Ended { ids }));
        events.push(Event::Began { ids, impulse });
        match list[first..known].first_mut().filter(|touch| touch.ids == ids) {
            Some(touch) => (touch.touching, touch.total) = (true, touch.total + impulse),
            None => list.push(Touch {
                ids,
                feature: IMPACT,
                total: impulse,
                touching: true,
                ..Touch::default()
            }),
        }
    }
    if list.len() > known {
        list.sort_by_key(|touch| touch.ids);
    }
}

/// Sorts a step's events, and leaves each two things with their net change. Its impulse is the sum of theirs.
pub(super) fn merge(events: &mut Vec<Event>) {
    events.sort_by_key(Event::ids);
    let (mut kept, mut next) = (0, 0);
    while let Some(ids) = events.get(next).map(Event::ids) {
        let (mut change, mut impulse) = (0, 0.0);
        while let Some(event) = events.get(next).filter(|event| event.ids() == ids) {
            match event {
                Event::Began { impulse: more, .. } => {
                    (change, impulse) = (change + 1, impulse + more)
                }
                Event::Ended { .. } => change -= 1,
            }
            next += 1;
        }
        events[kept] =
            if change > 0 { Event::Began { ids, impulse } } else { Event::Ended { ids } };
        kept += usize::from(change != 0);
    }
    events.truncate(kept);
}
