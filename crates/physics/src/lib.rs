//! Rigid bodies and crowds: the exact tests between them, and their motion.
//!
//! ```
//! use clawfin_physics::{Blueprint, Settings, World};
//! use clawfin_spatial::Shape;
//!
//! let mut world = World::new(Settings::default())?;
//! world.spawn(Blueprint::wall(Shape::segment([-5.0, 3.0], [5.0, 3.0])))?;
//! let ball = world.spawn(Blueprint::disc([0.0, 0.0], 0.5))?;
//! (0..120).for_each(|_| world.step());
//!
//! let [_, y] = world.bodies().get(ball).unwrap().position;
//! assert!((y - 2.5).abs() < 0.01);
//! # Ok::<(), clawfin_physics::Error>(())
//! ```
//!
//! [`World`] is full dynamics. [`PushApart`] only keeps a crowd from overlapping, at a fraction of
//! the cost. Both give the same bits on every backend, thread count and processor.

mod error;
mod formats;
mod narrowphase;
mod push_apart;
mod world;

pub use clawfin_spatial::{Bodies, Body};
pub use error::Error;
pub use formats::FORMATS;
pub use narrowphase::{Circles, Contact};
pub use push_apart::PushApart;
pub use world::{
    Blueprint, BodyType, Character, ContactPoint, Event, Joint, Motion, Part, Properties, Settings,
    Shelf, Slide, Snapshot, Wall, World,
};
