use clawfin_core::BadValue;
use clawfin_spatial::Flaw;
use clawfin_store::file::BadFile;

/// Why a call was refused. Nothing has changed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A position, a radius or a polygon is impossible.
    #[error(transparent)]
    BadShape(#[from] Flaw),
    /// A setting or an argument has an impossible value.
    #[error(transparent)]
    Value(#[from] BadValue),
    /// Nothing has this id: it was despawned, or never existed.
    #[error("nothing has the id {0}: it was despawned, or never existed")]
    UnknownId(u64),
    /// The id names something else than the call needs.
    #[error("the id {id} is not that of {expected}")]
    #[non_exhaustive]
    WrongKind {
        /// The id.
        id: u64,
        /// What it should have named, such as "a hinge".
        expected: &'static str,
    },
    /// A world has no room for more.
    #[error("a world holds at most 16,777,216 parts of bodies and walls")]
    Full,
    /// A file is truncated, damaged, of another kind, or from a newer release.
    #[error(transparent)]
    BadFile(#[from] BadFile),
    /// The index refused the bodies.
    #[error(transparent)]
    Index(#[from] clawfin_spatial::Error),
}
