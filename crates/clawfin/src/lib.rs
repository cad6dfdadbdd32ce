#![doc = include_str!("../README.md")]

mod fixed_step;

pub use clawfin_ai as ai;
#[cfg(feature = "claw")]
pub use clawfin_claw as claw;
pub use clawfin_core::{BadValue, Dice, Random, check, check_vector, hash, math, sort, threads};
pub use clawfin_crowd as crowd;
#[cfg(feature = "fish")]
pub use clawfin_fish as fish;
pub use clawfin_physics as physics;
pub use clawfin_spatial as spatial;
pub use clawfin_store::{file, settings};
pub use clawfin_table::{self as table, Recording, Table, columns, plain};
pub use fixed_step::FixedStep;

pub mod lanes {
    //! Arithmetic on eight values at once, and the passes that are written in it.
    //!
    //! [`kernel!`] writes a pass over the neighbours of eight [`Agents`] at a time, and [`dispatch!`] any other loop.
    //! Both compile their body for each set of vector instructions, and run the best that the processor has. A function
    //! of yours that takes lanes is generic over [`Simd`], and needs `#[inline(always)]` to get those instructions too.

    pub use clawfin_core::lanes::*;
    pub use clawfin_spatial::{Agents, Batch, LaneBest, Near, Neighbour, Others, kernel};
}
