use clawfin_spatial::Flaw;

/// Why a call was refused. Nothing has changed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A position or a radius is impossible.
    #[error(transparent)]
    BadShape(#[from] Flaw),
    /// A setting or an argument has an impossible value.
    #[error("`{name}` is {value}, but must be {expected}")]
    #[non_exhaustive]
    Value {
        /// The name of the argument, or the path to the setting.
        name: String,
        /// What it was given.
        value: String,
        /// What it may be.
        expected: String,
    },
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
    #[error("a world holds at most 16,777,216 bodies and walls, where an arm counts as 257")]
    Full,
    /// A file is truncated, damaged, of another kind, or from a newer release.
    #[error("the file is {reason}")]
    #[non_exhaustive]
    BadFile {
        /// Which of those, and how it shows.
        reason: String,
    },
    /// The index refused the bodies.
    #[error(transparent)]
    Index(#[from] clawfin_spatial::Error),
}

clawfin_internal::refusals!(Error, files);
