//! The whole state of a world, settings included.

use crate::Result;
use crate::argument::Bytes;
use clawfin::physics::Snapshot as WorldSnapshot;

/// Reads a file from `to_bytes`, of this release or an earlier one.
pub fn from_bytes(bytes: Bytes) -> Result<WorldSnapshot> {
    Ok(WorldSnapshot::from_bytes(&bytes.0)?)
}

/// As a file, which every host reads.
pub fn to_bytes(snapshot: &WorldSnapshot) -> Bytes {
    Bytes(snapshot.to_bytes())
}
