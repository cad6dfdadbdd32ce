//! Greedy choices from neighbour queries: what to run from, what to go for, and at what risk.
//!
//! [`Greedy`] weighs any terms of yours, [`assign`] shares targets out among agents, [`Detour`] goes
//! around walls, and [`Pid`] steers.
//!
//! [`Flight`], [`Hunt`] and [`Risk`] hold your weights, and answer for a single agent. In a kernel they answer for
//! eight at once, through their [`Senses`], which is how the ocean uses them.
//!
//! ```
//! use clawfin_ai::{Flight, Hunt};
//! use clawfin_spatial::{Index, Items};
//!
//! let mut index = Index::default();
//! index.rebuild(Items::circles(&[0.0, 30.0, -90.0], &[0.0; 3], &[10.0, 20.0, 4.0]))?;
//!
//! let away = Flight::new(120.0, 1.05)?.direction(&index, [0.0, 0.0], 10.0)?;
//! assert_eq!(away, [-0.75, 0.0]);
//! let target = Hunt::new(200.0, 0.95, 50.0)?.target(&index, [0.0, 0.0], 10.0)?;
//! assert_eq!(target.map(|target| target.key), Some(2));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod assign;
mod check;
mod crowding;
mod detour;
mod error;
mod flight;
mod greedy;
mod hunt;
mod pid;
mod risk;
mod senses;
mod weights;

pub use assign::assign;
pub use crowding::Crowding;
pub use detour::Detour;
pub use error::Error;
pub use flight::{Flight, Push, Pushes};
pub use greedy::{Choice, Greedy};
pub use hunt::{Appeal, Chase, Hunt, Target, Targets};
pub use pid::Pid;
pub use risk::Risk;
pub use senses::{BySize, FoodWeb, Senses};
