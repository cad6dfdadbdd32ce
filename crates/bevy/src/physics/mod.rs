//! Entities that are rigid bodies.

mod body;
mod contacts;
mod resource;
mod step;

pub use body::RigidBody;
pub(crate) use body::{disable, enable, follow_transforms, replace_transform};
pub(crate) use contacts::list_contacts;
pub use contacts::{Contacts, PhysicsEvent};
pub use resource::{Physics, PhysicsSnapshot};
pub(crate) use step::{move_entities, step};
