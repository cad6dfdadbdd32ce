//! Files with a kind, a version and a checksum, whose bytes are the same on every target.
//!
//! A [`Format`] writes and checks the envelope, and a [`Writer`] and a [`Reader`] what is inside.

mod bytes;
mod envelope;
mod error;
mod settings;

pub use bytes::{Reader, Stored, Writer};
pub use envelope::{Format, HEADER, MAGIC, declared_size, split_parts, version};
pub use error::{BadFile, require};
