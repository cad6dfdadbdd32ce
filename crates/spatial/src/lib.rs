//! A 2D spatial index for things that move.
//!
//! ```
//! use clawfin_spatial::{Index, Items, Shape};
//!
//! let (xs, ys, radii) = ([0.0, 3.0, 50.0], [0.0, 4.0, 0.0], [2.0, 3.0, 1.0]);
//! let mut index = Index::default();
//! index.rebuild(Items::circles(&xs, &ys, &radii))?;
//!
//! assert_eq!(index.pairs().keys(), [[0, 1]]);
//! assert_eq!(index.touching(Shape::circle([45.0, 0.0], 4.0))?.keys(), [2]);
//! # Ok::<(), clawfin_spatial::Error>(())
//! ```
//!
//! Touching counts as overlapping. Every [`Backend`] gives exactly the same answers.

mod ask;
mod backend;
mod bodies;
pub mod broadphase;
mod cast;
mod columns;
mod compound;
mod cone;
pub mod conformance;
mod convex;
mod distance;
mod drawing;
mod edit;
mod error;
mod hull;
mod index;
mod item;
mod items;
mod lanes;
mod limits;
mod loads;
mod nearest;
mod overlap;
mod overlaps;
mod own_columns;
mod pass;
mod point;
mod polygon;
mod rect;
mod scope;
mod search;
mod shape;
mod stage;
mod subsets;
mod table;
mod wrap;
mod wrapping;

pub use backend::Backend;
pub use bodies::{Bodies, Body};
pub use cast::{Cast, Casts, Course, Ray, RayHit};
pub use clawfin_core::{Best, Sum, dispatch};
pub use drawing::{Drawing, DrawnCircle, DrawnLine, Mark};
pub use error::{Error, Flaw};
pub use index::Index;
pub use item::Item;
pub use items::{DEFAULT_LAYER, Items};
pub use limits::{MAX_COORDINATE, MAX_CORNERS, MAX_ITEMS, MAX_LAPS};
pub use nearest::{Nearest, NearestHit};
pub use overlaps::{Overlaps, Partners};
pub use pass::{Agents, LaneBest, Near, NearIter, Neighbour, Others, Results, Screened};
pub use pass::{
    Batch, BatchBlock, Block, Candidates, LANES, Neighbourhood, Neighbours, Pairs, Selection,
};
pub use polygon::Polygon;
pub use rect::Rect;
pub use search::Search;
pub use shape::Shape;
pub use wrap::Wrap;
