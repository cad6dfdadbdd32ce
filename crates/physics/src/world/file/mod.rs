//! A snapshot as a file. `docs/formats.md` describes it.

mod contacts;
mod first_version;
mod joints;
mod snapshot;
mod things;
