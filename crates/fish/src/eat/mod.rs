//! Phase 3: overlapping pairs are taken in order of (lower id, higher id). The big eat the small, and
//! equals bounce.
//!
//! It has a search of its own. That asks for a far smaller box than deciding does, and takes sixteen fish at a time, so
//! it costs less in a crowd than one more screen of each fish's candidates would.

mod diners;
mod meal_log;
mod phase;

pub(crate) use phase::EatingPhase;
