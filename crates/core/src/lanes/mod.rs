//! Arithmetic on eight values at once, with the same bits on every processor.
//!
//! [`Floats`], [`Ints`] and [`Vectors`] take the usual operators, also with plain numbers. A comparison gives a
//! [`Mask`], and [`Mask::select`] stands in for `if`.
//!
//! ```
//! use clawfin_core::lanes::{Floats, LANES, dispatch};
//!
//! let mut healths = [100.0, 40.0, 0.0];
//! dispatch!(simd => for eight in healths.chunks_mut(LANES) {
//!     let health = Floats::load(simd, eight);
//!     health.gt(0.0).select((health + 5.0).min(100.0), 0.0).store(eight);
//! });
//! assert_eq!(healths, [100.0, 45.0, 0.0]);
//! ```
//!
//! [`dispatch!`] compiles its body for each set of vector instructions, and runs the best that the processor has.
//! Only what is inlined into that body gets them. So a function of yours that takes lanes is generic over [`Simd`],
//! and marked `#[inline(always)]`. Without that it gives the same bits, many times slower.

mod convert;
mod floats;
mod ints;
mod level;
mod mask;
mod operand;
mod sum;
mod term;
mod trigonometry;
mod vectors;

pub use crate::dispatch;
pub use convert::{Output, Scalar};
pub use floats::{Floats, Scale};
pub use ints::Ints;
pub use level::{Dispatch, Level, Simd, choose, portable};
pub use mask::{Mask, Select};
pub use operand::Operand;
pub use sum::LaneSum;
pub use term::Term;
pub use vectors::Vectors;

/// The number of values that are worked on at once, whatever the width of the processor's registers.
pub const LANES: usize = clawfin_simd::LANES;
