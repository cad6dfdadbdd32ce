//! What a step reports: which things began to touch, and which parted.

use glam::Vec2;

/// A change in what touches what. `ids` are the two things', lower first.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// Two things began to touch, or one entered a sensor.
    #[non_exhaustive]
    Began {
        /// The two things.
        ids: [u64; 2],
        /// Where they met. For two flat sides, it is the middle of what they share.
        point: [f32; 2],
        /// The unit vector across their surfaces there, from the first thing toward the second.
        normal: [f32; 2],
        /// How fast they were closing along that normal, in units a second.
        approach_speed: f32,
        /// How hard they met: the impulse that stops or bounces them. It is 0 for a sensor, and where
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

/// Where and how two things met, with the normal from the first to the second.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Meeting {
    pub(crate) point: Vec2,
    pub(crate) normal: Vec2,
    pub(crate) approach_speed: f32,
    pub(crate) impulse: f32,
}

impl Event {
    /// The two things, lower id first.
    pub fn ids(&self) -> [u64; 2] {
        let (Self::Began { ids, .. } | Self::Ended { ids }) = *self;
        ids
    }

    pub(crate) fn began(ids: [u64; 2], meeting: Meeting) -> Self {
        let normal = if ids[0] < ids[1] { meeting.normal } else { -meeting.normal };
        // Adding zero turns −0 into 0, on which processors may differ.
        Self::Began {
            ids: lower_first(ids),
            point: (meeting.point + 0.0).into(),
            normal: (normal + 0.0).into(),
            approach_speed: clawfin_core::math::max(meeting.approach_speed, 0.0),
            impulse: meeting.impulse + 0.0,
        }
    }

    pub(crate) fn ended(ids: [u64; 2]) -> Self {
        Self::Ended { ids: lower_first(ids) }
    }

    /// Two beginnings as one: the faster, with the impulse of both.
    fn and(mut self, mut other: Self) -> Self {
        let Self::Began { approach_speed: speed, impulse, .. } = &mut self else { return other };
        let Self::Began { approach_speed, impulse: more, .. } = &mut other else { return self };
        *impulse += *more;
        *more = *impulse;
        if approach_speed > speed { other } else { self }
    }
}

#[inline(always)]
pub(crate) fn lower_first([a, b]: [u64; 2]) -> [u64; 2] {
    [a.min(b), a.max(b)]
}

/// Sorts a step's events, and leaves each two things with their net change.
pub(crate) fn merge(events: &mut Vec<Event>) {
    events.sort_by_key(Event::ids);
    let mut kept = 0;
    let mut next = 0;
    while let Some(ids) = events.get(next).map(Event::ids) {
        let mut change = 0;
        let mut whole = Event::Ended { ids };
        while let Some(&event) = events.get(next).filter(|event| event.ids() == ids) {
            change += if matches!(event, Event::Began { .. }) { 1 } else { -1 };
            whole = whole.and(event);
            next += 1;
        }
        events[kept] = if change > 0 { whole } else { Event::Ended { ids } };
        kept += usize::from(change != 0);
    }
    events.truncate(kept);
}
