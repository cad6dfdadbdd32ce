//! Passes over every item, eight at a time.
//!
//! Neighbouring slots are neighbours in space, so one backend query serves a whole block of eight.
//! A vector filter packs the candidates inside the block's box into short contiguous columns. A
//! kernel then holds the eight items in its lanes and takes the candidates one by one, so it needs
//! no lane masks, no scalar tail and no horizontal sums.
//!
//! `prefetch` gathers the candidates of many blocks at once. `scan` serves the blocks that do not fit
//! there, one at a time.

mod batch;
mod block;
mod contacts;
mod criteria;
mod lanes;
mod lists;
mod nearest;
mod neighbours;
mod packed;
mod pairs;
mod prefetch;
mod reach;
mod scan;
mod selection;

pub use batch::{Batch, BatchBlock};
pub use block::{Block, LANES};
pub use lanes::{Agents, LaneBest, Near, NearIter, Neighbour, Others, Results, Screened};
pub use lists::Neighbourhood;
pub use neighbours::Neighbours;
pub use packed::Candidates;
pub use pairs::Pairs;
pub use selection::Selection;

/// Blocks in one thread's piece of a pass.
const GRAIN: usize = 256;
