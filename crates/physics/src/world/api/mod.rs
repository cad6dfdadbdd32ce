//! The public `World`: `simulation` has the type and its step, and each other file some of its calls.

mod blueprint;
mod character;
mod draw;
mod edit;
mod joining;
mod motion;
mod properties;
mod shelf;
mod simulation;
mod slide;
mod touching;
mod view;
mod walk;

pub use blueprint::Blueprint;
pub use character::{Character, Slide};
pub use motion::Motion;
pub use properties::Properties;
pub use shelf::Shelf;
pub use simulation::{Wall, World};
pub use touching::ContactPoint;
