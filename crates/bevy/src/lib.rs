#![doc = include_str!("../README.md")]

mod collider;
mod crowd;
mod ocean;
mod physics;
mod plugin;
mod refused;
mod spatial;

pub use clawfin;
pub use collider::Collider;
pub use crowd::{Crowd, CrowdWall};
pub use ocean::Ocean;
pub use physics::{Physics, PhysicsSnapshot, RigidBody};
pub use plugin::{ClawfinPlugin, ClawfinSystems};
pub use refused::Refused;
pub use spatial::{Spatial, ToEntities, ToEntity};
