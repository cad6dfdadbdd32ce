//! Tile maps, flow fields, and a crowd that walks them.
//!
//! ```
//! use clawfin_crowd::{Agent, Crowd, Order, Settings, Status, Tile, TileMap};
//!
//! let mut map = TileMap::new(40, 20)?;
//! map.fill([20, 0], [20, 15], Tile::WALL)?;
//! let starts = map.scatter(100, 0.4, 1, |[x, _]| x < 15.0)?;
//!
//! let mut crowd = Crowd::new(map, Settings::default())?;
//! let ids = starts.into_iter().map(|at| crowd.spawn(Agent::new(at))).collect::<Result<Vec<_>, _>>()?;
//! crowd.order(&ids, Order::GoTo([32.0, 8.0]))?;
//! for _ in 0..1800 {
//!     crowd.step()?;
//! }
//! assert!(crowd.agents().status.iter().all(|&status| status == Status::Arrived));
//! # Ok::<(), clawfin_crowd::Error>(())
//! ```

mod crowd;
mod error;
mod field;
mod formats;
mod limits;
mod map;
mod navigation;
mod state;
mod step;

pub use crowd::{Crowd, Snapshot};
pub use error::Error;
pub use field::{FlowField, Goal};
pub use formats::FORMATS;
pub use limits::{MAX_RADIUS, MAX_SIDE, MAX_TILES};
pub use map::{Tile, TileHit, TileMap};
pub use state::{Agent, Blast, Event, Order, Projectile, Settings, Status};
