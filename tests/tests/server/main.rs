//! The server, as its clients see it.

mod limits;
mod play;
