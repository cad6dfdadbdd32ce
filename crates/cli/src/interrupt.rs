//! Ctrl-C, for runs that have something to save first.

use anyhow::{Context, Result};
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

static RAISED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// From now on, the first Ctrl-C or request to terminate only [raises](is_raised) a flag. A second still
/// ends the process.
pub(crate) fn catch() -> Result<()> {
    [SIGINT, SIGTERM].into_iter().try_for_each(|signal| {
        flag::register_conditional_default(signal, RAISED.clone())
            .and_then(|_| flag::register(signal, RAISED.clone()))
            .map(drop)
            .context("cannot catch Ctrl-C")
    })
}

pub(crate) fn is_raised() -> bool {
    RAISED.load(Ordering::Relaxed)
}

/// A run that was cut short, and has saved what it had.
#[derive(Debug)]
pub(crate) struct Interrupted;

impl std::fmt::Display for Interrupted {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("interrupted; the files hold the run so far")
    }
}

/// How a run that has written its files ends.
pub(crate) fn outcome() -> Result<()> {
    if is_raised() { Err(anyhow::Error::msg(Interrupted)) } else { Ok(()) }
}
