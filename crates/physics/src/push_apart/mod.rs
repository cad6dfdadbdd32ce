//! Keeps a crowd of circles from overlapping, with no velocities and no solver.
//!
//! `agents` reads the caller's columns. `push` decides each agent's move from those that it overlaps,
//! and `brake` shortens the strides of the fast. `walls` has the last word. `pass` calls them in that order.

mod agents;
mod brake;
mod lanes;
mod pass;
mod push;
mod walls;

pub use pass::PushApart;
