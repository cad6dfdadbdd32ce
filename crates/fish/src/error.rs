use crate::formats::FORMATS;
use crate::{MAX_FISH, PlayerId};
use clawfin_core::BadValue;
use clawfin_spatial::Flaw;
use clawfin_store::file::BadFile;

/// Why a call was refused. The ocean is as it was before the call.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting or an input has an impossible value.
    #[error(transparent)]
    Value(#[from] BadValue),
    /// A fish's position or radius is impossible.
    #[error("fish {id}: {flaw}")]
    #[non_exhaustive]
    BadFish {
        /// Its id, or the one that it would have had.
        id: u64,
        /// What is wrong with it.
        flaw: Flaw,
    },
    /// There would be more than [`MAX_FISH`] fish.
    #[error("an ocean holds at most {MAX_FISH} fish")]
    Full,
    /// The system has too little memory for so many fish.
    #[error("so many fish need about {} MB of memory, which the system refused", bytes / 1_000_000)]
    #[non_exhaustive]
    NoMemory {
        /// About how much they need.
        bytes: u64,
    },
    /// No fish has this id: it was eaten or despawned, or never existed.
    #[error("no fish has the id {0}: it was eaten or despawned, or never existed")]
    UnknownId(u64),
    /// A file is truncated, damaged, of another kind, or from a newer release.
    #[error(transparent)]
    BadFile(BadFile),
    /// No player has this id: they left, or never joined.
    #[error("no player has the id {0}: they left, or never joined")]
    UnknownPlayer(PlayerId),
    /// Only a dead player can respawn.
    #[error("player {0} is still alive, so they cannot respawn")]
    StillAlive(PlayerId),
    /// A replay does not play as it was recorded.
    #[error("the replay differs at tick {tick}: {cause}{}", agreed.map(|tick| format!("; it last agreed at tick {tick}")).unwrap_or_default())]
    #[non_exhaustive]
    Diverged {
        /// The tick of the first checkpoint that differs, or of a call that was refused before it.
        tick: u64,
        /// The tick of the checkpoint before that, if there was one.
        agreed: Option<u64>,
        /// How it differs.
        cause: String,
    },
}

impl From<BadFile> for Error {
    fn from(error: BadFile) -> Self {
        Self::BadFile(error.naming(FORMATS))
    }
}
