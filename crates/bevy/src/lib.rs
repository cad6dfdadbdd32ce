#![doc = include_str!("../README.md")]

mod clock;
mod collider;
mod crowd;
mod indexing;
#[cfg(feature = "fish")]
mod ocean;
mod physics;
mod pieces;
mod plugin;
mod pose;
mod refused;
mod spatial;

pub use clawfin;
pub use collider::{Collider, CrowdWall};
pub use crowd::Crowd;
#[cfg(feature = "fish")]
pub use ocean::{Ocean, OceanEvent};
pub use physics::{Physics, PhysicsEvent, PhysicsSnapshot, RigidBody};
pub use plugin::{ClawfinPlugin, ClawfinSystems};
pub use refused::Refused;
pub use spatial::{Spatial, ToEntities, ToEntity};
