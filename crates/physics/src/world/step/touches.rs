//! Raises the events of solid things that began or ceased to touch.

use crate::world::detect::{Link, Listing, Slot, Strips};
use crate::world::event::{Event, Meeting, lower_first};
use crate::world::solver::Solver;
use crate::world::state::{Contact, DiscContact, Record, State, Thing};
use glam::Vec2;

/// For one strip's contacts, once they have their impulses.
pub(super) fn report(state: &State, strips: &Strips, solver: &Solver, listing: &mut Listing) {
    let Listing { links, events, .. } = listing;
    for (place, contact) in links.page.discs.iter().enumerate() {
        if contact.has_changed {
            let meeting = || of_discs(state, strips, solver, contact, links.discs[place]);
            events.push(change(contact.ids, contact.touching.then(meeting)));
        }
    }
    let mut start = 0;
    for pair in links.page.contacts.chunk_by(|a, b| a.ids == b.ids) {
        let link = &links.contacts[start];
        start += pair.len();
        let is_touching = pair.iter().any(|contact| contact.touching);
        if is_touching != link.was_touching {
            events.push(change(
                pair[0].ids,
                is_touching.then(|| of_parts(state, strips, solver, pair, link)),
            ));
        }
    }
}

/// The meeting's normal points toward the owner.
fn change([owner, other]: [u64; 2], meeting: Option<Meeting>) -> Event {
    meeting.map_or(Event::ended([other, owner]), |meeting| Event::began([other, owner], meeting))
}

fn of_discs(
    state: &State,
    strips: &Strips,
    solver: &Solver,
    contact: &DiscContact,
    ends: [Slot; 2],
) -> Meeting {
    let [other, owner] = ends.map(|slot| strips.proxy(slot));
    let [from, to] = ends.map(|slot| strips.proxy(slot).position + solver.outcome(slot).travel);
    let normal = (to - from).normalize_or(Vec2::Y);
    let point = to - normal * owner.radius;
    let approach = state.velocity_at(other.thing, other.position)
        - state.velocity_at(owner.thing, owner.position);
    let impulse = contact.impulses[3]
        + impulse_to_come(
            state,
            strips,
            solver,
            ends,
            owner.position - normal * owner.radius,
            normal,
        );
    Meeting { point, normal, approach_speed: approach.dot(normal), impulse }
}

/// It is where the greatest impulse was.
fn of_parts(
    state: &State,
    strips: &Strips,
    solver: &Solver,
    pair: &[Contact],
    link: &Link,
) -> Meeting {
    let impulse = |contact: &Contact| contact.total_impulses[0] + contact.total_impulses[1];
    let touching = pair.iter().filter(|contact| contact.touching);
    let hardest = touching
        .reduce(|best, next| if impulse(next) > impulse(best) { next } else { best })
        .unwrap_or(&pair[0]);
    let share = match hardest.gaps.map(|gap| gap <= link.slop) {
        [true, false] => 0.0,
        [false, true] => 1.0,
        _ => 0.5,
    };
    let owner = strips.proxy(link.ends[1]);
    let point = owner.position + hardest.anchors[0].lerp(hardest.anchors[1], share);
    let approach = state.velocity_at(link.other, point) - state.velocity_at(owner.thing, point);
    Meeting {
        point: point + solver.outcome(link.ends[1]).travel,
        normal: hardest.normal,
        approach_speed: approach.dot(hardest.normal),
        impulse: pair.iter().map(impulse).sum::<f32>()
            + impulse_to_come(state, strips, solver, link.ends, point, hardest.normal),
    }
}

/// Things that meet as a step ends are not yet stopped. This is what the next step takes to do that.
fn impulse_to_come(
    state: &State,
    strips: &Strips,
    solver: &Solver,
    ends: [Slot; 2],
    point: Vec2,
    normal: Vec2,
) -> f32 {
    let [(first_speed, first_give), (second_speed, second_give)] = ends.map(|slot| {
        if slot == Slot::GROUND {
            return (0.0, 0.0);
        }
        let (proxy, outcome) = (strips.proxy(slot), solver.outcome(slot));
        let build = &state.dynamics.build[proxy.thing.place()];
        let arm = (point - proxy.position).perp_dot(normal);
        let in_rims = arm * build.inverse_rim();
        (
            outcome.velocity.dot(normal) + outcome.spin * arm,
            build.inverse_mass() * (1.0 + 2.0 * in_rims * in_rims),
        )
    });
    let (closing, give) = (first_speed - second_speed, first_give + second_give);
    if closing > 0.0 && give > 0.0 { closing / give } else { 0.0 }
}

/// Marks the two things of each impact as touching, and adds its events for [`merge`](crate::world::event::merge).
pub(super) fn add_hits(state: &mut State, hits: &[([Thing; 2], Meeting)], events: &mut Vec<Event>) {
    let ids_of = |things: [Thing; 2]| things.map(|thing| state.id_of(thing));
    let mut hits: Vec<_> =
        hits.iter().map(|&(things, meeting)| (ids_of(things), things, meeting)).collect();
    hits.sort_by_key(|&(ids, ..)| lower_first(ids));
    for hits in hits.chunk_by(|a, b| a.0 == b.0) {
        // The second of an impact is the owner.
        let (ids @ [other, owner], [_, body], _) = hits[0];
        let impulse: f32 = hits.iter().map(|(.., meeting)| meeting.impulse).sum();
        events.extend(hits.iter().map(|&(ids, _, meeting)| Event::began(ids, meeting)));
        let was_touching =
            state.touching_pairs_of(body.place()).any(|pair| pair == lower_first(ids));
        // All but the first of those beginnings are taken back.
        events.extend(std::iter::repeat_n(
            Event::ended(ids),
            hits.len() - usize::from(!was_touching),
        ));

        let page = state.pages.page_mut(state.dynamics.home[body.place()].page);
        let is_noted = page.is_some_and(|page| {
            let (discs, contacts) = (
                Record::of_pair(&page.discs, [owner, other]),
                Record::of_pair(&page.contacts, [owner, other]),
            );
            if let Some(contact) = page.discs[discs].first_mut() {
                contact.impulses[3] += impulse;
                contact.touching = true;
            } else if let Some(contact) = page.contacts[contacts].first_mut() {
                contact.total_impulses[0] += impulse;
                contact.touching = true;
            } else {
                return false;
            }
            true
        });
        if !is_noted && !was_touching {
            state.parting.push(lower_first(ids));
        }
    }
}
