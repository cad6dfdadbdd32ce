//! Programs that were written for the manual of 0.1.0, which must go on working.

mod flock;
mod horde;
