//! Takes each agent from its place in the index to the end of its move, as far as walls let it.
//!
//! Immovable agents that stand go first, then those that walk. Each rank is a wall to the later ones.

mod escape;
mod memory;
mod mover;
mod obstacles;
mod pass;
mod slide;
mod sweep;
mod wall;

pub(super) use pass::WallPass;
