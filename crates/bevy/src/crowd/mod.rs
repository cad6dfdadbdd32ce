//! Entities that find their way over a tile map.
//!
//! Spawn a [`TileMap`], and an [`Agent`] with an [`Order`] for each walker. The [`Crowd`] resource has every call of the
//! engine's crowd.

mod components;
mod event;
mod resource;
mod step;
mod sync;

pub use components::{Agent, FlowField, Order, TileMap};
pub use event::CrowdEvent;
pub use resource::Crowd;
pub(crate) use resource::Snapshot;
pub(crate) use step::{move_entities, step};
pub(crate) use sync::{follow_agents, follow_fields, follow_map, give_orders};
