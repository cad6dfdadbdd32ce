//! Settings by name. One declaration, with [`settings!`](crate::settings!), gives a setting its docs, its limits,
//! its key in a settings file and its entry in a snapshot.

mod declare;
mod types;
mod value;

pub use clawfin_core::BadValue;
pub use declare::{Setting, check_fields, set_fields};
pub use types::short;
pub use value::{Field, Value};
