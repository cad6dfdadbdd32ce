//! Helpers shared by the Clawfin crates. Nothing here is a public API: any release may change it.

pub mod hash;
pub mod lookup;
pub mod parallel;
pub mod random;
pub mod records;
pub mod simd;
pub mod value;
#[cfg(feature = "vector")]
pub mod vector;
