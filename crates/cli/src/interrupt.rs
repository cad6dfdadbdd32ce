//! Ctrl-C and other requests to stop, for runs that have something to write first.
//!
//! `SIGTERM` and `SIGHUP` act as Ctrl-C does, except that `nohup` keeps its effect. A second Ctrl-C exits at once, and
//! leaves the old files in place. A pipe whose reader then takes nothing for two seconds is cut short, with status 1.

use anyhow::{Context, Result};
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::Duration;
use std::{io, thread};

/// Signals this close together are one request: `timeout` sends its own to the process and then to the group.
const ECHO: Duration = Duration::from_millis(500);
pub(crate) const POLL_EVERY: Duration = Duration::from_millis(50);

static IS_CAUGHT: AtomicBool = AtomicBool::new(false);
static RAISED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// From now on, Ctrl-C, a request to terminate and a hang-up only [raise](is_raised) a flag. A second Ctrl-C
/// still ends the process.
pub(crate) fn catch() -> Result<()> {
    register().context("cannot catch Ctrl-C")?;
    IS_CAUGHT.store(true, Ordering::Relaxed);
    Ok(())
}

/// Whether a signal no longer ends the process, and so would not end a write that waits.
pub(crate) fn is_caught() -> bool {
    IS_CAUGHT.load(Ordering::Relaxed)
}

fn register() -> io::Result<()> {
    let is_impatient = Arc::new(AtomicBool::new(false));
    flag::register_conditional_default(SIGINT, is_impatient.clone())?;
    flag::register(SIGINT, RAISED.clone())?;
    flag::register(SIGTERM, RAISED.clone())?;
    #[cfg(unix)]
    {
        use signal_hook::consts::{SIGHUP, SIGXCPU, SIGXFSZ};
        // As under `nohup`.
        if !is_ignored(SIGHUP) {
            flag::register(SIGHUP, RAISED.clone())?;
        }
        flag::register(SIGXCPU, RAISED.clone())?;
        // A file that outgrows `ulimit -f` then fails alone, and does not end the process.
        flag::register(SIGXFSZ, Arc::default())?;
    }
    let arm = move || {
        while !is_raised() {
            thread::sleep(POLL_EVERY);
        }
        thread::sleep(ECHO);
        is_impatient.store(true, Ordering::Relaxed);
    };
    thread::Builder::new().spawn(arm).map(drop)
}

#[cfg(unix)]
#[allow(unsafe_code)]
fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: all zeros are a valid `sigaction`, and with no new action the call only fills in the present one.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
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
