//! The games as environments for reinforcement learning.

mod batch;
mod claw;
mod environment;
mod fish;

pub use batch::{Batch, MAX_ENVIRONMENTS};
pub use claw::ClawEnv;
pub use environment::{Environment, Outcome};
pub use fish::FishEnv;
