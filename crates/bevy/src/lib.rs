#![doc = include_str!("../README.md")]

mod batch;
mod clock;
mod collider;
pub mod crowd;
mod indexing;
mod interpolation;
#[cfg(feature = "fish")]
mod ocean;
mod physics;
mod placed;
mod plugin;
mod pose;
mod push_apart;
mod refused;
pub mod rollback;
mod roster;
mod spatial;

pub use clawfin;
pub use collider::{Collider, PolygonCollider};
pub use interpolation::{Blend, Interpolated};
#[cfg(feature = "fish")]
pub use ocean::{Ocean, OceanEvent};
pub use physics::{Contacts, Physics, PhysicsEvent, PhysicsSnapshot, RigidBody};
pub use plugin::{ClawfinPlugin, ClawfinSystems};
pub use push_apart::{Crowd, CrowdWall};
pub use refused::Refused;
pub use spatial::{Spatial, ToEntities, ToEntity};
