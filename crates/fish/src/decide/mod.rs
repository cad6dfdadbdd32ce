//! Phase 1: every fish picks a heading, from the state at the start of the tick.
//!
//! The `decider` runs one pass over the neighbours, and takes each batch of fish through its stages. In `aim`, they
//! first flee their threats, and those with none then choose prey. The flight, the hunt and the risk are those of
//! `clawfin_ai`, with the weights of each `species`. Then `steering` turns aims into headings, and
//! `mercy` changes those of the few fish around a new or small player.
//!
//! Rules with none of the switches that bear on this take the shorter way of `classic`, to the same bits. `explain`
//! runs the same code for one fish.

mod aim;
mod classic;
mod decider;
mod decision;
mod explain;
mod headings;
mod mercy;
mod species;
mod steering;

pub(crate) use decider::{Decider, Deliberation};
pub use decision::{Decision, Intent};
pub use explain::{Explanation, Prey, Threat};
pub(crate) use headings::Headings;
