//! One tick. `stepper.rs` lists its stages, and each has a file.

mod aim;
mod arrival;
mod avoid;
mod blasts;
mod dig_out;
mod obstacles;
mod projectiles;
mod rounded_sum;
mod routes;
mod stance;
mod steer;
mod stepper;
mod surroundings;
mod targets;
mod walls;

pub(crate) use dig_out::dig_out;
pub(crate) use routes::navigate;
pub(crate) use stepper::Stepper;
