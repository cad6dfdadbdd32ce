//! Players that learn Clawfin's games, and the environments to train your own in.
//!
//! ```
//! use clawfin::claw::{Machine, Settings};
//! use clawfin_learn::Dqn;
//!
//! let (mut machine, mut player) = (Machine::new(Settings::default())?, Dqn::default());
//! while machine.tries() < 3 {
//!     player.drive(&mut machine);
//!     machine.step();
//! }
//! # Ok::<(), clawfin::claw::Error>(())
//! ```
//!
//! | to | use |
//! | --- | --- |
//! | play the claw with trained weights | [`Dqn`], [`Weights`] |
//! | train such weights, with the feature `train` | `Training` |
//! | evolve a species of fish | [`Evolution`], [`Arena`] |
//! | bring your own learner | [`ClawEnv`], [`FishEnv`], [`Batch`] |

mod any_policy;
mod attempt;
mod dqn;
mod env;
mod error;
mod evolution;
mod formats;
#[cfg(feature = "train")]
mod train;

pub use any_policy::AnyPolicy;
pub use dqn::{Dqn, Weights};
pub use env::{Batch, ClawEnv, Environment, FishEnv, MAX_ENVIRONMENTS, Outcome};
pub use error::Error;
pub use evolution::{Arena, Evolution, EvolutionSettings, Fitness, Generation, Genes, Trial};
pub use formats::FORMATS;
#[cfg(feature = "train")]
pub use train::{Round, Training, TrainingSettings};
