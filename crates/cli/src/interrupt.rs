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
