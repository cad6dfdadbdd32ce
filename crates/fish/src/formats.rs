//! The kinds of file. `docs/formats.md` describes them.

use clawfin_store::file::Format;

pub(crate) const OCEAN: Format = Format::new(*b"OCEN", "a snapshot of an ocean", 2);
pub(crate) const REPLAY: Format = Format::new(*b"RPLY", "a replay", 2);

/// The kinds of file that this crate writes.
pub const FORMATS: &[Format] = &[OCEAN, REPLAY];
