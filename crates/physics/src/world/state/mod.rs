//! Everything that decides a world's future, and the indexes that mirror it.
//!
//! It is laid out so that a step or an edit visits only what it concerns. The awake bodies and joints are listed. The
//! contacts of sleepers are put away with their islands, and each kind of thing is found by id in constant time.

mod awake;
mod by_id;
mod contacts;
mod data;
mod dynamics;
mod joints;
mod mirror;
mod overlaps;
mod pages;
mod sleep;
mod surface;
mod things;

pub(crate) use contacts::{Contact, DiscContact, Page, Record};
pub use data::Snapshot;
pub(crate) use data::{BodyState, State, WallState};
pub use dynamics::BodyType;
pub(crate) use dynamics::{Build, Dynamics, Sleep};
pub(crate) use mirror::{Mirror, Resting};
pub(crate) use pages::{Home, MAX_STRIPS};
pub(crate) use sleep::Islands;
pub(crate) use surface::{Material, Surface};
pub(crate) use things::{Response, Role, Thing};
