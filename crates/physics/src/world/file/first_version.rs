//! The contacts of version 1, which has a record for each point, with no geometry, and no islands.

use super::contacts::adopt;
use crate::world::geometry::Manifold;
use crate::world::state::{Contact, DiscContact, Page, State, Thing};
use crate::world::tolerances::SLOP;
use clawfin_store::file::{BadFile, Reader};
use std::collections::BTreeMap;

/// The feature that marks an overlap among the points.
const OVERLAP: u32 = u32::MAX;

/// All the points of two things together.
#[derive(Clone, Copy, Default)]
struct Pair {
    /// As in a [`DiscContact`].
    impulses: [f32; 4],
    touching: bool,
}

pub(super) fn read_contacts(file: &mut Reader<'_>, state: &mut State) -> Result<(), BadFile> {
    let mut pairs = BTreeMap::<[u64; 2], Pair>::new();
    for _list in 0..2 {
        for _ in 0..file.count()? {
            let ([a, b], feature): ([u64; 2], u32) = (file.get()?, file.get()?);
            let (impulses, touching): ([f32; 4], bool) = (file.get()?, file.get()?);
            if a < b && feature == OVERLAP {
                state.overlaps.awake.push([a, b]);
            } else if a < b && touching {
                let pair = pairs.entry([a, b]).or_default();
                *pair = Pair {
                    impulses: std::array::from_fn(|nth| pair.impulses[nth] + impulses[nth]),
                    touching,
                };
            }
        }
    }

    let mut page = Page::default();
    for (ids, pair) in pairs {
        let is_kept = match ids.map(|id| state.thing(id)) {
            [Some(a), Some(b)] if state.role(a).owns(&state.role(b)) => {
                add(state, a, b, pair, &mut page)
            }
            [Some(a), Some(b)] if state.role(b).is_dynamic() => add(state, b, a, pair, &mut page),
            _ => false,
        };
        state.parting.extend((!is_kept).then_some(ids));
    }
    page.discs.sort_by_key(|contact| contact.ids);
    page.contacts.sort_by_key(|contact| contact.ids);
    adopt(state, page);

    // The file does not say what was changed beside a sleeper, so the next step wakes them all to look.
    let sleepers: Vec<usize> =
        (0..state.bodies.len()).filter(|&row| state.dynamics.sleep[row].asleep).collect();
    let page = state.make_island(sleepers.into_iter(), |_| true);
    state.pages.disturb(page);
    Ok(())
}

/// Shares a pair's impulses among the points at which its things touch, and returns whether there are any.
fn add(
    state: &State,
    owner: Thing,
    other: Thing,
    Pair { impulses, touching }: Pair,
    page: &mut Page,
) -> bool {
    let ids = [owner, other].map(|thing| state.id_of(thing));
    if state.role(owner).is_plain_disc && state.role(other).is_plain_disc {
        page.discs.push(DiscContact { ids, impulses, touching, has_changed: false });
        return true;
    }
    let start = page.contacts.len();
    for (number, piece) in (0..).zip(state.placed_parts(other)) {
        for (own, part) in (0..).zip(state.placed_parts(owner)) {
            let manifold =
                Manifold::between(&piece, &part, 2.0 * SLOP * part.inner, SLOP * part.inner);
            if !manifold.points().is_empty() {
                let contact = Contact::new(ids, [number, 2 * own], &manifold, state.pose(owner).0);
                page.contacts.push(Contact { touching, ..contact });
            }
        }
    }
    let contacts = &mut page.contacts[start..];
    let points: usize = contacts.iter().map(Contact::len).sum();
    let [normal, tangent, rolling, total] = impulses.map(|impulse| impulse / points as f32);
    for contact in contacts {
        let second = f32::from(contact.has_two_points);
        contact.impulses =
            [normal, normal * second, tangent * (1.0 + second), rolling * (1.0 + second)];
        contact.total_impulses = [total, total * second];
    }
    points > 0
}
