//! An ocean where big fish eat small fish.
//!
//! ```
//! use clawfin_fish::{Event, Ocean, Settings};
//!
//! let mut ocean = Ocean::new(Settings::classic(1_000))?;
//! let player = ocean.spawn_player([400.0, 300.0], 10.0, 0)?;
//! ocean.steer(player, [1.0, 0.0], 1.0)?;
//! ocean.step();
//!
//! for event in ocean.events() {
//!     if let Event::Ate { eater, prey, .. } = event {
//!         println!("{eater} ate {}", prey.id);
//!     }
//! }
//! assert_eq!(ocean.fish().get(player).map(|fish| fish.position), Some([402.5, 300.0]));
//! # Ok::<(), clawfin_fish::Error>(())
//! ```
//!
//! The ocean holds rules and state only: it does no I/O and reads no clock. The same settings and
//! calls give the same bits on every backend, thread count and processor.

mod decide;
mod eat;
mod error;
mod event;
mod ocean;
mod players;
mod refill;
mod rules;
mod settings;
mod swim;
mod tick;

pub use error::Error;
pub use event::Event;
pub use ocean::Ocean;
pub use rules::{Rules, SizeBand};
pub use settings::{MAX_FISH, Settings};
pub use tick::Phase;
