//! Contacts, as they last from one step to the next.
//!
//! Each belongs to one of its two things, its *owner*: the dynamic one, or of two the younger. Its `ids` are the
//! owner's and then the other's, and its normal points toward the owner.

use crate::world::geometry::Manifold;
use clawfin_core::hash::{self, pack};
use glam::Vec2;
use std::ops::{Range, RangeInclusive};

/// The contacts of some bodies. Both lists are by ids.
#[derive(Clone, Debug, Default)]
pub(crate) struct Page {
    pub(crate) discs: Vec<DiscContact>,
    pub(crate) contacts: Vec<Contact>,
}

/// Two dynamic discs that touch, or may within a step. Their centres say where.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct DiscContact {
    pub(crate) ids: [u64; 2],
    /// The normal, tangent and rolling impulses of the last substep, and then the normal impulse of the whole step.
    pub(crate) impulses: [f32; 4],
    pub(crate) touching: bool,
    /// Whether the last step changed that. It only serves to raise the event.
    pub(crate) has_changed: bool,
}

/// Any other two parts that touch, or may within a step. The solver loads its floats four at a time, in this order.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub(crate) struct Contact {
    pub(crate) ids: [u64; 2],
    pub(crate) normal: Vec2,
    /// Between the surfaces at each point.
    pub(crate) gaps: [f32; 2],
    /// From the owner's centre to each point. With one point, both are the same.
    pub(crate) anchors: [Vec2; 2],
    /// What it applied in the last substep: along the normal at each point, along the tangent, and against rolling.
    pub(crate) impulses: [f32; 4],
    /// Along the normal at each point, over the whole step.
    pub(crate) total_impulses: [f32; 2],
    /// Which part of the other thing, and which of the owner.
    pub(crate) parts: [u16; 2],
    pub(crate) has_two_points: bool,
    pub(crate) touching: bool,
}

/// What the two kinds of contact share.
pub(crate) trait Record: Copy {
    fn ids(&self) -> [u64; 2];

    fn is_touching(&self) -> bool;

    /// The contacts of these owners, in a sorted list.
    #[inline]
    fn of_owners<'a>(list: &'a [Self], owners: &RangeInclusive<u64>) -> &'a [Self] {
        let rest = &list[list.partition_point(|record| record.ids()[0] < *owners.start())..];
        &rest[..rest.partition_point(|record| record.ids()[0] <= *owners.end())]
    }

    /// Where the contacts between two things are.
    fn of_pair(list: &[Self], ids: [u64; 2]) -> Range<usize> {
        list.partition_point(|record| record.ids() < ids)
            ..list.partition_point(|record| record.ids() <= ids)
    }

    /// The ids of the pairs that touch, each once.
    #[inline]
    fn touching_pairs(list: &[Self]) -> impl Iterator<Item = [u64; 2]> {
        let pairs = list.chunk_by(|a, b| a.ids() == b.ids());
        pairs.filter(|pair| pair.iter().any(Self::is_touching)).map(|pair| pair[0].ids())
    }
}

impl Record for DiscContact {
    #[inline(always)]
    fn ids(&self) -> [u64; 2] {
        self.ids
    }

    #[inline(always)]
    fn is_touching(&self) -> bool {
        self.touching
    }
}

impl Record for Contact {
    #[inline(always)]
    fn ids(&self) -> [u64; 2] {
        self.ids
    }

    #[inline(always)]
    fn is_touching(&self) -> bool {
        self.touching
    }
}

impl DiscContact {
    pub(crate) fn hash(&self) -> u64 {
        let [normal, tangent, rolling, _] = self.impulses;
        let rest = [self.touching.into(), pack([normal, tangent]), rolling.to_bits().into()];
        hash::of_words(self.ids.into_iter().chain(rest))
    }
}

impl Contact {
    /// With no impulses yet. The manifold has a point, and `centre` is the owner's.
    #[inline(always)]
    pub(crate) fn new(ids: [u64; 2], parts: [u16; 2], manifold: &Manifold, centre: Vec2) -> Self {
        let has_two_points = manifold.points().len() == 2;
        let [first, second] = manifold.both_points();
        let second = if has_two_points { second } else { first };
        Self {
            ids,
            parts,
            normal: manifold.normal,
            anchors: [first.on_second - centre, second.on_second - centre],
            gaps: [first.distance, second.distance],
            has_two_points,
            ..Self::default()
        }
    }

    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        1 + usize::from(self.has_two_points)
    }

    pub(crate) fn hash(&self) -> u64 {
        let [first, second, tangent, rolling] = self.impulses;
        let [theirs, own] = self.parts.map(u64::from);
        let flags = theirs << 32 | own << 16 | u64::from(self.touching);
        hash::of_words(self.ids.into_iter().chain([
            flags,
            pack([first, second]),
            pack([tangent, rolling]),
        ]))
    }
}

impl Page {
    pub(crate) fn clear(&mut self) {
        self.discs.clear();
        self.contacts.clear();
    }
}
