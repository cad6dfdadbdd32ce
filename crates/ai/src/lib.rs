//! Greedy choices from neighbour queries: what to run from, what to go for, and at what risk.
//!
//! [`Greedy`] weighs any terms of yours, [`assign`] shares targets out among agents, [`Detour`] goes
//! around walls, and [`Pid`] steers.
//!
//! Each behaviour holds your weights, and answers for a single agent. [`Flight`] and [`Hunt`] also
//! answer for a whole [`Block`](clawfin_spatial::Block) with vector code, and give the same bits.
//! They look as far as their own range, and are fastest when the pass's radius is at least that.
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
mod screen;

pub use assign::assign;
pub use crowding::Crowding;
pub use detour::Detour;
pub use error::Error;
pub use flight::Flight;
pub use greedy::{Choice, Greedy};
pub use hunt::{Hunt, Target, Targets};
pub use pid::Pid;
pub use risk::Risk;
