//! A world's joints, and the ways to find them.

use super::by_id::ById;
use crate::world::event::lower_first;
use crate::world::joint::{JointState, Jump};
use clawfin_core::math;
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Debug, Default)]
pub(crate) struct Joints {
    pub(crate) all: ById<JointState>,
    /// The id of each end, with that of its joint.
    by_end: BTreeSet<[u64; 2]>,
    /// How many joints keep two things from colliding, lower id first.
    exempt: FxHashMap<[u64; 2], u32>,
    /// At least every joint with an end that is awake. Each step tidies it.
    pub(crate) awake: Vec<u64>,
    /// The joints with an end that was teleported.
    jumped: BTreeSet<u64>,
}

impl Joints {
    pub(super) fn insert(&mut self, joint: JointState) {
        self.all.insert(joint.id, joint);
        self.by_end.extend(joint.ends.map(|end| [end, joint.id]));
        self.awake.push(joint.id);
        self.jumped.extend(joint.jumps.iter().any(Option::is_some).then_some(joint.id));
        if !joint.collides {
            *self.exempt.entry(lower_first(joint.ends)).or_default() += 1;
        }
    }

    pub(super) fn remove(&mut self, id: u64) -> Option<JointState> {
        let joint = self.all.remove(id)?;
        joint.ends.iter().for_each(|&end| _ = self.by_end.remove(&[end, id]));
        self.jumped.remove(&id);
        let ends = lower_first(joint.ends);
        if let Some(count) = self.exempt.get_mut(&ends).filter(|_| !joint.collides) {
            *count -= 1;
            if *count == 0 {
                self.exempt.remove(&ends);
            }
        }
        Some(joint)
    }

    /// The joints of one thing, by id.
    pub(crate) fn of(&self, thing: u64) -> impl Iterator<Item = &JointState> {
        let ends = self.by_end.range([thing, 0]..=[thing, u64::MAX]);
        ends.filter_map(|&[_, joint]| self.all.with_id(joint))
    }

    /// Adds to the jump of one end of a joint.
    pub(crate) fn add_jump(&mut self, id: u64, end: u64, Jump { from, turn }: Jump) {
        if let Some(place) = self.all.place_of(id) {
            let joint = &mut self.all[place];
            let jump = joint.jumps[usize::from(joint.ends[1] == end)]
                .get_or_insert(Jump { from, turn: 0.0 });
            jump.turn = math::wrap_angle(jump.turn + turn);
            self.jumped.insert(id);
        }
    }

    /// Takes the jumps out of the joints that have any.
    pub(crate) fn take_jumps(&mut self) -> BTreeMap<u64, [Option<Jump>; 2]> {
        let take = |id: u64| {
            let place = self.all.place_of(id)?;
            Some((id, std::mem::take(&mut self.all[place].jumps)))
        };
        std::mem::take(&mut self.jumped).into_iter().filter_map(take).collect()
    }

    pub(super) fn wake_those_of(&mut self, thing: u64) {
        self.awake
            .extend(self.by_end.range([thing, 0]..=[thing, u64::MAX]).map(|&[_, joint]| joint));
    }

    /// Whether a joint keeps two things from colliding.
    #[inline]
    pub(crate) fn exempts(&self, ids: [u64; 2]) -> bool {
        self.exempt.contains_key(&lower_first(ids))
    }
}
