//! Marks the joints that an edit tears.
//!
//! Only the edit's own share of the error counts. A joint that a wall pulls at, little by little, may stretch far around
//! an obstacle, and must not take its body through that.

use super::joint::{End, strain};
use crate::world::state::State;

/// The joints of a thing that is about to be teleported, with their strains.
#[must_use]
pub(crate) struct Teleport {
    thing: u64,
    strains: Vec<(u64, f32)>,
}

impl Teleport {
    pub(crate) fn begin(state: &State, thing: u64) -> Self {
        let joints = state.joints.of(thing);
        let strains =
            joints.map(|joint| (joint.id, strain(joint, joint.ends.map(|id| End::of(state, id)))));
        Self { thing, strains: strains.collect() }
    }

    pub(crate) fn end(self, state: &mut State) {
        let after = Self::begin(state, self.thing);
        for ((joint, before), (_, after)) in self.strains.into_iter().zip(after.strains) {
            if after > before + 1.0 {
                state.joints.mark_teleported(joint, self.thing);
            }
        }
    }
}
