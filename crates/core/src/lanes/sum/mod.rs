//! A [`Sum`](crate::Sum) in each lane.
//!
//! Terms go into a partial sum in registers: a `long` one with AVX-512, and otherwise a `short` one. Both are exact.
//! What outgrows them goes into plain sums, in `overflow`.

mod lane_sum;
mod long;
mod overflow;
mod short;

pub use lane_sum::LaneSum;
