//! A claw machine, where nothing is scripted and a doll is held only by contact.
//!
//! ```
//! use clawfin_claw::{Event, Machine, Policy, Settings};
//!
//! let (mut machine, mut policy) = (Machine::new(Settings::default())?, Policy::greedy());
//! while machine.tries() < 3 {
//!     policy.drive(&mut machine);
//!     machine.step();
//!     for event in machine.events() {
//!         if let Event::Prize { doll, .. } = event {
//!             println!("won doll {}, of weight {}", doll.id, doll.weight);
//!         }
//!     }
//! }
//! # Ok::<(), clawfin_claw::Error>(())
//! ```
//!
//! The machine holds rules and state only: it does no I/O and reads no clock. The same settings and
//! calls give the same bits on every backend, thread count and processor. The [`classic`] game has no
//! physics, and always wins.

pub mod classic;
mod claw;
mod dolls;
mod error;
mod event;
mod formats;
mod layout;
mod machine;
mod phase;
mod policy;
mod rail;
mod scoring;
mod settings;
mod snapshot;
mod stock;

pub use claw::Claw;
pub use dolls::{Doll, Dolls};
pub use error::Error;
pub use event::Event;
pub use formats::FORMATS;
pub use machine::Machine;
pub use phase::Phase;
pub use policy::Policy;
pub use scoring::{Score, Scoring};
pub use settings::{MAX_CLAWS, MAX_DOLLS, Rules, Settings};
pub use snapshot::Snapshot;
