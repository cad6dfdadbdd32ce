//! Helpers shared by the Clawfin crates. Nothing here is a public API: any release may change it.

#[cfg(feature = "files")]
pub mod file;
pub mod hash;
pub mod lane_sum;
pub mod lookup;
pub mod parallel;
pub mod radix;
pub mod random;
pub mod records;
pub mod setting;
pub mod short_sort;
pub mod simd;
pub mod value;
#[cfg(feature = "vector")]
pub mod vector;
