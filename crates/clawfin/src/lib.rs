#![doc = include_str!("../README.md")]

mod fixed_step;

pub use clawfin_ai as ai;
pub use clawfin_claw as claw;
pub use clawfin_core::{
    BadValue, Dice, Random, check, check_vector, hash, lane_sum, math, sort, threads,
};
pub use clawfin_fish as fish;
pub use clawfin_physics as physics;
pub use clawfin_spatial as spatial;
pub use clawfin_store::{file, settings};
pub use clawfin_table::{self as table, Recording, Table, columns, plain};
pub use fixed_step::FixedStep;
