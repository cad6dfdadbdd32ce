//! Entities that are rigid bodies.

mod body;
mod resource;
mod step;

pub use body::RigidBody;
pub(crate) use body::{disable, enable, follow_transforms, replace_transform};
pub use resource::{Physics, PhysicsSnapshot};
pub use step::PhysicsEvent;
pub(crate) use step::{move_entities, step};
