//! Rays, and swept circles and boxes.

mod batch;
mod bracket;
mod contact;
mod course;
mod hit;
mod impact;
mod legs;
mod line;
mod pairs;
mod ray;
mod screen;
mod single;
mod sink;
mod trace;
mod volley;

pub use batch::Casts;
pub use course::Course;
pub use hit::RayHit;
pub use ray::Ray;
pub use single::Cast;
