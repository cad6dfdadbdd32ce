#![doc = include_str!("../README.md")]

mod fixed_step;
mod random;

pub use clawfin_ai as ai;
pub use clawfin_claw as claw;
pub use clawfin_fish as fish;
pub use clawfin_physics as physics;
pub use clawfin_spatial as spatial;
pub use fixed_step::FixedStep;
pub use random::Random;
