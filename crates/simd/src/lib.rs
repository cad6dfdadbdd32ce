//! What the engine's own kernels add to fearless_simd: the choice of instructions, and some shuffles.
//! Games use `clawfin::lanes`, which stands on this. Any release may change what is here.
//!
//! A kernel is a function generic over [`Simd`], marked `#[inline(always)]` like everything that
//! it calls, and entered through [`dispatch!`](crate::dispatch). Code that is not inlined below
//! the dispatch is compiled without the vector instructions, and runs slowly.

mod basics;
mod columns;
mod extremes;
mod level;
mod longs;
mod lookup;
pub mod native;
mod pack;
#[cfg(target_arch = "x86_64")]
mod pack_avx2;
pub mod records;

pub use basics::*;
pub use columns::*;
pub use extremes::*;
pub use level::Level;
pub use longs::*;
pub use lookup::*;
pub use pack::Pack;
