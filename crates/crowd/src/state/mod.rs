//! All that a crowd's future depends on, and the calls that change it between ticks.

mod agent;
mod all;
mod edit;
mod event;
mod file;
mod order;
mod settings;
mod weapons;

pub use agent::{Agent, Status};
pub(crate) use agent::{Agents, Leg, Stance};
pub(crate) use all::State;
pub use event::Event;
pub use order::Order;
pub use settings::Settings;
pub use weapons::{Blast, Projectile};
