//! Joint projection: moves bodies to fit the joints that a teleport has torn, and leaves their velocities alone.
//!
//! The solver closes a gap in a joint within a few substeps. That is right for a small one, which is how joints follow
//! motion, but across a wide one it would fling the bodies. This runs as a step begins, when the game has made all its
//! edits, so their order does not matter and no body is carried twice.
//!
//! An edit `marks` the joints that it moves. `pass` walks those that are torn, and `joint` measures and mends one of them.

mod joint;
mod marks;
mod pass;

pub(crate) use marks::{jumps_on_return, mark_teleport};
pub(crate) use pass::project;
