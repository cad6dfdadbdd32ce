//! The way around a wall.
//!
//! `clusters` joins pieces into walls. An agent takes the `tangent` to a wall of one piece, and
//! a `route` by the `corners` of any other. `steering` chooses between the two, and `pass` does so for a crowd.

mod clusters;
mod corners;
mod pass;
mod route;
mod steering;
mod tangent;

pub use pass::Detour;
