//! Phase 3: overlapping pairs are taken in order of (lower id, higher id). The big eat the small, and
//! equals bounce.

mod diners;
mod meal_log;
mod phase;

pub(crate) use phase::EatingPhase;
