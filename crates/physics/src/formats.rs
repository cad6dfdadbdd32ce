//! The kinds of file. `docs/formats.md` describes them.

use clawfin_store::file::Format;

pub(crate) const WORLD: Format = Format::new(*b"WRLD", "a snapshot of a physics world", 2);

/// The kinds of file that this crate writes.
pub const FORMATS: &[Format] = &[WORLD];
