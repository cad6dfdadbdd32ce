//! Convex shapes: how two meet, how pieces make one wall, and what a shape weighs. Nothing here knows of bodies.

mod hull;
pub(crate) mod lanes;
mod limits;
mod manifold;
mod mass;
mod part;
pub(crate) mod seams;
mod vector;

pub(crate) use hull::Hull;
pub(crate) use limits::{THICKNESS, check_radius, check_shape};
pub(crate) use manifold::{Feature, Manifold, Point};
pub(crate) use mass::MassData;
pub use part::Part;
pub(crate) use vector::{clamp_vector, rotation, rounding};
