//! The bodies as the solver sees them.

/// x, y, rim, and for a velocity also the inverse mass.
pub(in crate::world) type Record = [f32; 4];
