//! What one step knows of its contacts and joints, beyond what lasts.

use super::strips::Slot;
use crate::world::state::{Material, Page, Thing};
use glam::Vec2;

/// Some contacts and joints, as the solver takes them.
#[derive(Debug, Default)]
pub(crate) struct Links {
    pub(crate) page: Page,
    /// For each of the page's discs: the other body, and the owner.
    pub(crate) discs: Vec<[Slot; 2]>,
    /// For each of its other contacts.
    pub(crate) contacts: Vec<Link>,
    pub(crate) joints: Vec<JointLink>,
}

/// The solver loads the offset, the slop and the friction at once.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub(crate) struct Link {
    /// The other thing, and the owner.
    pub(crate) ends: [Slot; 2],
    pub(crate) other: Thing,
    /// From the other's centre to the owner's.
    pub(crate) offset: Vec2,
    pub(crate) slop: f32,
    pub(crate) material: Material,
    /// Of the disc that rolls, or 0 if neither is one.
    pub(crate) rolling_radius: f32,
    /// Whether a body is on a rigid joint. Only the solver knows what that adds to its mass, so it makes the bounce.
    pub(crate) is_hinged: bool,
    /// Whether the two things touched anywhere in the last step.
    pub(crate) was_touching: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct JointLink {
    /// Among the world's joints.
    pub(crate) place: u32,
    pub(crate) ends: [Slot; 2],
    pub(crate) things: [Thing; 2],
}

/// Two things that need a sweep if the solver's moves close them by more than some room.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Watch {
    pub(crate) ends: [Slot; 2],
    pub(crate) other: Thing,
    /// Toward the owner. If it is zero, a move in any direction counts.
    pub(crate) normal: Vec2,
    pub(crate) room: f32,
}

impl Links {
    /// Makes one sorted run of the two that the contacts from `start` on are. The second begins at `middle`.
    pub(super) fn merge(&mut self, mut start: usize, middle: usize) {
        for next in middle..self.contacts.len() {
            let contacts = &mut self.page.contacts;
            start +=
                contacts[start..next].partition_point(|contact| contact.ids <= contacts[next].ids);
            contacts[start..=next].rotate_right(1);
            self.contacts[start..=next].rotate_right(1);
        }
    }

    pub(crate) fn clear_contacts(&mut self) {
        self.page.clear();
        self.discs.clear();
        self.contacts.clear();
    }
}
