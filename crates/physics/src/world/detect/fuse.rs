//! Has the solver take two points on one plane of the ground as one contact, though they are on different pieces.
//!
//! It finds the impulses of a contact's two points together. Without this, a box that lands across a seam, or a table on
//! its two legs, would be rocked by the order of two contacts.

use super::links::Links;
use super::strips::Slot;
use crate::world::state::Contact;

#[derive(Debug, Default)]
pub(crate) struct Fused(Vec<Fusion>);

/// The first contact has the point of the second as well.
#[derive(Clone, Copy, Debug)]
struct Fusion {
    places: [usize; 2],
    were_touching: [bool; 2],
}

impl Fused {
    /// Among one owner's contacts, which are those from `start` on.
    pub(super) fn find(&mut self, links: &mut Links, start: usize) {
        let is_single = |links: &Links, place: usize| {
            let [other, owner] = links.contacts[place].ends;
            other == Slot::GROUND
                && owner != Slot::GROUND
                && !links.page.contacts[place].has_two_points
        };
        let mut last = None;
        for second in start..links.contacts.len() {
            if !is_single(links, second) {
                continue;
            }
            let Some(first) =
                last.replace(second).filter(|&first| are_on_one_plane(links, [first, second]))
            else {
                continue;
            };
            last = None;
            let contacts = &mut links.page.contacts;
            let Contact { anchors, gaps, impulses, touching, .. } = contacts[second];
            let both = &mut contacts[first];
            self.0
                .push(Fusion { places: [first, second], were_touching: [both.touching, touching] });
            (both.anchors[1], both.gaps[1], both.has_two_points) = (anchors[0], gaps[0], true);
            both.impulses = [both.impulses[0], impulses[0], both.impulses[2] + impulses[2], 0.0];
            links.contacts[second].ends[1] = Slot::GROUND;
        }
    }

    /// Gives each contact back its own point, with what the solver found for it.
    pub(crate) fn split(&mut self, links: &mut Links) {
        for Fusion { places, were_touching } in self.0.drain(..) {
            links.contacts[places[1]].ends = links.contacts[places[0]].ends;
            let Contact { anchors, gaps, impulses, total_impulses, .. } =
                links.page.contacts[places[0]];
            let pressure = impulses[0] + impulses[1];
            for (point, place) in places.into_iter().enumerate() {
                let share = if pressure > 0.0 { impulses[point] / pressure } else { 0.0 };
                let allowed = if were_touching[point] { links.contacts[place].slop } else { 0.0 };
                links.page.contacts[place] = Contact {
                    anchors: [anchors[point]; 2],
                    gaps: [gaps[point]; 2],
                    impulses: [impulses[point], 0.0, impulses[2] * share + 0.0, 0.0],
                    total_impulses: [total_impulses[point], 0.0],
                    has_two_points: false,
                    touching: total_impulses[point] > 0.0 || gaps[point] <= allowed,
                    ..links.page.contacts[place]
                };
            }
        }
    }
}

fn are_on_one_plane(links: &Links, places: [usize; 2]) -> bool {
    let [first, second] = places.map(|place| &links.page.contacts[place]);
    let [link, other] = places.map(|place| &links.contacts[place]);
    let height =
        (second.anchors[0] - first.anchors[0]).dot(first.normal) - (second.gaps[0] - first.gaps[0]);
    link.material == other.material
        && link.rolling_radius + other.rolling_radius == 0.0
        && first.normal.dot(second.normal) > 0.0
        && first.normal.perp_dot(second.normal).abs() < 1e-4
        && height.abs() <= link.slop
}
