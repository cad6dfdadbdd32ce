//! The index, on every backend.

mod against_brute_force;
