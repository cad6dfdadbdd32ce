//! Greedy choices from neighbour queries: what to run from, what to go for, and at what risk.
//!
//! Each behaviour holds your weights, and comes in two forms that give the same bits: one answers
//! for a single agent, and one for a whole [`Block`](clawfin_spatial::Block) with vector code.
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

mod error;
mod flight;
mod hunt;
mod lane_sum;
mod risk;
mod screen;

pub use error::Error;
pub use flight::Flight;
pub use hunt::{Hunt, Target, Targets};
pub use risk::Risk;
