//! Carries impulses from the last step's contacts to this one's, for warm starting.

use super::links::Link;
use crate::world::event::Event;
use crate::world::state::{Contact, DiscContact, Record};

/// Two normals are taken for one if their cosine is above this.
const SAME_SIDE: f32 = 0.7;

/// The last step's contacts of a strip's bodies. Both steps' are sorted, so one walk matches them.
pub(super) struct Cache<'a, T, Lists> {
    current: &'a [T],
    rest: Lists,
}

impl<'a, T: Record, Lists: Iterator<Item = &'a [T]>> Cache<'a, T, Lists> {
    /// No owner has contacts in two of the `lists`.
    pub(super) fn new(lists: Lists) -> Self {
        Self { current: &[], rest: lists }
    }

    /// Skips the contacts before `ids`, and ends those of them that touched.
    #[inline]
    pub(super) fn skip_to(&mut self, ids: [u64; 2], events: &mut Vec<Event>) {
        loop {
            let lost = self.current.iter().take_while(|old| old.ids() < ids).count();
            let (lost, rest) = self.current.split_at(lost);
            events.extend(T::touching_pairs(lost).map(Event::ended));
            self.current = rest;
            if !rest.is_empty() {
                return;
            }
            let Some(next) = self.rest.next() else { return };
            self.current = next;
        }
    }

    /// The contacts of one owner. Owners must be asked for in order.
    #[inline(always)]
    pub(super) fn take_owner(&mut self, owner: u64, events: &mut Vec<Event>) -> &'a [T] {
        if self.current.first().is_none_or(|old| old.ids()[0] < owner) {
            self.skip_to([owner, 0], events);
        }
        let count = self.current.iter().take_while(|old| old.ids()[0] == owner).count();
        self.current.split_off(..count).unwrap_or_default()
    }
}

impl<'a, Lists: Iterator<Item = &'a [DiscContact]>> Cache<'a, DiscContact, Lists> {
    /// Adds the contact of each of some `pairs`, with what it had. They must be asked for in order.
    #[inline(always)]
    pub(super) fn take_pairs<P>(
        &mut self,
        mut pairs: &[P],
        ids_of: impl Fn(&P) -> [u64; 2],
        contacts: &mut Vec<DiscContact>,
        events: &mut Vec<Event>,
    ) {
        while let Some(ids) = pairs.first().map(&ids_of) {
            self.skip_to(ids, events);
            // Most have not changed, and are copied in long runs.
            let same = self
                .current
                .iter()
                .zip(pairs)
                .take_while(|&(old, pair)| old.ids == ids_of(pair))
                .count();
            match self.current.split_off(..same) {
                Some(run @ [_, ..]) => contacts.extend_from_slice(run),
                _ => contacts.push(DiscContact { ids, ..DiscContact::default() }),
            }
            pairs = &pairs[same.max(1)..];
        }
    }
}

/// Gives one body's `new` contacts what its `old` ones had, and ends the pairs that are gone.
#[inline(always)]
pub(super) fn inherit(
    old: &[Contact],
    new: &mut [Contact],
    links: &mut [Link],
    events: &mut Vec<Event>,
) {
    let is_unchanged = old.len() == new.len()
        && old
            .iter()
            .zip(&*new)
            .fold(true, |all, (old, new)| all & (old.ids[1] == new.ids[1]) & is_same(old, new))
        && !old.windows(2).any(|two| two[0].ids[1] == two[1].ids[1]);
    if !is_unchanged {
        return inherit_changed(old, new, links, events);
    }
    for ((old, new), link) in old.iter().zip(new).zip(links) {
        new.impulses = old.impulses;
        new.touching = old.touching;
        link.was_touching = old.touching;
    }
}

/// Whether two contacts of the same two things have the same points.
#[inline(always)]
fn is_same(old: &Contact, new: &Contact) -> bool {
    (old.parts == new.parts)
        & (old.has_two_points == new.has_two_points)
        & (old.normal.dot(new.normal) > SAME_SIDE)
}

fn inherit_changed(
    old: &[Contact],
    new: &mut [Contact],
    links: &mut [Link],
    events: &mut Vec<Event>,
) {
    let mut start = 0;
    for before in old.chunk_by(|a, b| a.ids[1] == b.ids[1]) {
        let other = before[0].ids[1];
        start += new[start..].iter().take_while(|contact| contact.ids[1] < other).count();
        let end = start + new[start..].iter().take_while(|contact| contact.ids[1] == other).count();
        let was_touching = before.iter().any(|contact| contact.touching);
        links[start..end].iter_mut().for_each(|link| link.was_touching = was_touching);
        if was_touching && start == end {
            events.push(Event::ended(before[0].ids));
        }

        let mut next = start;
        for old in before {
            next += new[next..end].iter().take_while(|contact| contact.parts < old.parts).count();
            match new[next..end].first_mut().filter(|contact| contact.parts == old.parts) {
                Some(contact) if is_same(old, contact) => {
                    contact.touching = old.touching;
                    contact.impulses =
                        std::array::from_fn(|nth| contact.impulses[nth] + old.impulses[nth]);
                }
                same_parts => {
                    if let Some(contact) = same_parts {
                        contact.touching = old.touching;
                    }
                    pass_on(old, new, links);
                }
            }
        }
    }
}

/// Gives the impulse at each point of a contact that has changed to the nearest point that takes its place. So a box
/// that tips, or a body that moves on to the next piece of a wall, keeps its warm start and does not dip.
fn pass_on(old: &Contact, new: &mut [Contact], links: &[Link]) {
    let [first, second, tangent, rolling] = old.impulses;
    for (anchor, impulse) in
        old.anchors.into_iter().zip([first, second]).filter(|&(_, impulse)| impulse > 0.0)
    {
        let mut nearest = None::<(f32, usize, usize)>;
        for (nth, (contact, link)) in new.iter().zip(links).enumerate() {
            let is_same_thing = contact.ids[1] == old.ids[1];
            // The slop is a hundredth of the thickness.
            let reach = link.slop * if is_same_thing { 100.0 } else { 25.0 };
            for point in (0..contact.len()).filter(|_| contact.normal.dot(old.normal) > SAME_SIDE) {
                let distance = contact.anchors[point].distance_squared(anchor);
                let is_near = distance <= reach * reach
                    && (is_same_thing || contact.gaps[point] <= link.slop);
                if is_near && nearest.is_none_or(|(least, ..)| distance < least) {
                    nearest = Some((distance, nth, point));
                }
            }
        }
        if let Some((_, nth, point)) = nearest {
            let share = impulse / (first + second);
            let impulses = &mut new[nth].impulses;
            impulses[point] += impulse;
            impulses[2] += tangent * share;
            impulses[3] += rolling * share;
        }
    }
}
