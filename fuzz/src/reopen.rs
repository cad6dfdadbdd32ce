//! What opens must open again once it has been played and saved.

use std::fmt::Debug;

/// How the state that is saved began.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Origin {
    /// From calls, settings or a scene.
    Built,
    /// From a forged file. That may start just under the 2⁶² ticks that a file can hold, and then play past them.
    Forged,
}

/// Panics unless a save has opened with the hash that it had.
pub(crate) fn assert_reopens(opened: Result<u64, impl Debug>, hash: u64, origin: Origin) {
    let ran_out = |error: &dyn Debug| format!("{error:?}").contains("counter is impossibly high");
    match opened {
        Ok(opened) => assert_eq!(opened, hash),
        Err(error) => assert!(origin == Origin::Forged && ran_out(&error), "{error:?}"),
    }
}
