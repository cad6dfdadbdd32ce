//! What opens must open again once it has been played and saved.

use std::fmt::Debug;

/// Panics unless a save has opened with the hash that it had.
///
/// A forged file may start just under the 2⁶² ticks that a file can hold, and then play past that. No game gets there.
pub(crate) fn assert_reopens(opened: Result<u64, impl Debug>, hash: u64) {
    match opened {
        Ok(opened) => assert_eq!(opened, hash),
        Err(error) => {
            assert!(format!("{error:?}").contains("counter is impossibly high"), "{error:?}")
        }
    }
}
