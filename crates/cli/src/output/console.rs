//! Standard output and standard error.

use super::pipe::{STDERR, STDOUT};
use crate::interrupt;
use anyhow::{Context, Result};
use std::io::{self, Write};

/// Where text for people goes. It steps aside when standard output is for a program.
pub(crate) fn for_people(stdout_taken: bool) -> Box<dyn Write + Send> {
    if stdout_taken { stderr() } else { stdout() }
}

pub(super) fn stdout() -> Box<dyn Write + Send> {
    if interrupt::is_caught() { Box::new(&*STDOUT) } else { Box::new(io::stdout()) }
}

fn stderr() -> Box<dyn Write + Send> {
    if interrupt::is_caught() { Box::new(&*STDERR) } else { Box::new(io::stderr()) }
}

/// Writes a line to standard error. If that fails, there is nowhere to say so.
pub(crate) fn complain(line: &str) {
    let _ = report(format!("{line}\n").as_bytes(), true);
}

/// Writes the report of a run, to standard error if standard output is taken.
pub(crate) fn report(text: &[u8], stdout_taken: bool) -> Result<()> {
    let mut out = for_people(stdout_taken);
    out.write_all(text).and_then(|()| out.flush()).context("cannot write the report")
}
