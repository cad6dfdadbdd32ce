//! Exact tests of circles against a shape: one `contact`, or columns of `circles` eight at a time.

mod circles;
mod contact;

pub use circles::Circles;
pub(crate) use circles::collide_core;
pub use contact::Contact;
