//! The kinds of file. `docs/formats.md` describes them.

use clawfin_store::file::Format;

pub(crate) const MACHINE: Format = Format::new(*b"CLAW", "a snapshot of a claw machine", 1);

/// The kinds of file that this crate writes.
pub const FORMATS: &[Format] = &[MACHINE];
