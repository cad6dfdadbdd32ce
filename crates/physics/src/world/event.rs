//! What a step reports: which things began to touch, and which parted.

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

/// Sorts a step's events, and leaves each two things with their net change. Its impulse is the sum of theirs.
pub(super) fn merge(events: &mut Vec<Event>) {
    events.sort_by_key(Event::ids);
    let mut kept = 0;
    let mut next = 0;
    while let Some(ids) = events.get(next).map(Event::ids) {
        let mut change = 0;
        let mut impulse = 0.0;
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
