//! Lets a run go on past an output that fails, so that the others are still written.

use super::console::complain;
use anyhow::{Error, Result};
use std::{error, fmt, io};

/// What has gone wrong so far.
#[derive(Default)]
pub(crate) struct Failures(Vec<String>);

impl Failures {
    /// Reports a failure at once, as the run may go on for days, and only once.
    pub(crate) fn note<T>(&mut self, outcome: Result<T>) -> Option<T> {
        let report = |error: &Error| {
            let line = format!("error: {error:#}");
            if !is_closed_pipe(error) && !self.0.contains(&line) {
                complain(&line);
                self.0.push(line);
            }
        };
        outcome.inspect_err(report).ok()
    }

    pub(crate) fn outcome(self) -> Result<()> {
        if self.0.is_empty() { Ok(()) } else { Err(Reported.into()) }
    }
}

/// Whether the reader, such as `head`, has all that it wants.
pub(crate) fn is_closed_pipe(error: &Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

/// A run whose failures have all been reported.
#[derive(Debug)]
pub(crate) struct Reported;

impl fmt::Display for Reported {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("part of the run failed")
    }
}

impl error::Error for Reported {}
