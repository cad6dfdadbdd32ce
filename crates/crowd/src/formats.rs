//! The kinds of file. `docs/formats.md` describes them.

use clawfin_store::file::Format;

pub(crate) const CROWD: Format = Format::new(*b"CRWD", "a snapshot of a crowd", 1);

/// The kinds of file that this crate writes.
pub const FORMATS: &[Format] = &[CROWD];
