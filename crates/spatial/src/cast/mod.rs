//! Rays and swept circles.

mod hit;
mod impact;
mod line;
mod ray;
mod trace;

pub use hit::RayHit;
pub use ray::Ray;
pub use trace::Cast;
