//! The server, as its clients see it.

mod horde;
mod limits;
mod play;
