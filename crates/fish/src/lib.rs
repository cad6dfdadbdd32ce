//! An ocean where big fish eat small fish.
//!
//! ```
//! use clawfin_fish::{Event, Ocean, Settings};
//!
//! let mut ocean = Ocean::new(Settings::new(1_000))?;
//! let player = ocean.join_at([400.0, 300.0], 10.0, 0)?;
//! ocean.steer(player, [1.0, 0.0], 1.0)?;
//! ocean.step();
//!
//! for event in ocean.events() {
//!     if let Event::Ate { eater, prey, .. } = event {
//!         println!("{eater} ate {}", prey.id);
//!     }
//! }
//! assert_eq!(ocean.player(player).map(|player| player.fish.position), Some([402.5, 300.0]));
//! # Ok::<(), clawfin_fish::Error>(())
//! ```
//!
//! The ocean holds rules and state only: it does no I/O and reads no clock. The same settings and
//! calls give the same bits on every backend, thread count and processor.

mod arrivals;
mod behaviour;
mod call;
mod decide;
mod eat;
mod edit;
mod error;
mod event;
mod famine;
mod fish;
mod formats;
mod limits;
mod memory;
mod ocean;
mod own_rules;
mod player;
mod players;
mod recorder;
mod recording;
mod refill;
mod replay;
mod restore;
mod room;
mod rules;
mod scratch;
mod settings;
mod shoal;
mod snapshot;
mod spawn_regions;
mod state;
mod swim;
mod tick;
mod waters;

pub use decide::{Decision, Explanation, Intent, Prey, Threat};
pub use error::Error;
pub use event::Event;
pub use fish::Fish;
pub use formats::FORMATS;
pub use limits::MAX_FISH;
pub use ocean::Ocean;
pub use player::{Player, PlayerId};
pub use replay::{Playback, Replay};
pub use rules::{Difficulty, Famine, HeadStart, Rules, SizeBand, Species, Stamina, Zone};
pub use settings::Settings;
pub use shoal::Shoal;
pub use snapshot::Snapshot;
pub use tick::Phase;
