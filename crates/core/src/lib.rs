//! Arithmetic that gives the same bits on every backend, thread count and processor.
//!
//! | to | use |
//! | --- | --- |
//! | work on eight values at once | [`lanes`] |
//! | add and choose among things that come in any order | [`Sum`], [`Best`] |
//! | draw random numbers in any order | [`Random`] |
//! | take sines and angles | [`math`] |
//! | share a job among [`threads`] | [`threads::Threads`] |
//! | compare two states | [`hash`] |
//! | refuse a bad argument | [`check`], [`BadValue`] |

mod bad_value;
mod fold;
pub mod hash;
pub mod lanes;
pub mod math;
mod random;
pub mod sort;
pub mod threads;

pub use bad_value::{BadValue, check, check_vector};
pub use fold::{Best, Sum};
pub use random::{Dice, Random};
