//! Saved games, as hosts and the command open them.

use crate::{Error, Kind, Result};
use clawfin::fish::Snapshot;

/// The ocean in a file, unless it needs behaviour that only its own program has.
pub fn ocean(bytes: &[u8]) -> Result<Snapshot> {
    let snapshot = Snapshot::from_bytes(bytes)?;
    if snapshot.has_own_behaviour() {
        return Err(Error::new(
            Kind::BadFile,
            "the file is an ocean with custom behaviour (a heading rule or an eating rule of its own), \
             so only the Rust program that has that behaviour can go on from it",
        ));
    }
    Ok(snapshot)
}
