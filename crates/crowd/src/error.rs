use clawfin_core::BadValue;
use clawfin_spatial::Flaw;
use clawfin_store::file::BadFile;

/// Why a call was refused. Nothing has changed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting or an argument has an impossible value.
    #[error(transparent)]
    Value(#[from] BadValue),
    /// No agent has this id.
    #[error("no agent has the id {0}: it was despawned, or never existed")]
    UnknownAgent(u64),
    /// No field has this id.
    #[error("no field has the id {0}: it was removed, or never existed")]
    UnknownField(u64),
    /// An agent's centre would be in a wall, or off the map.
    #[error("an agent cannot stand at {0:?}, which is in a wall or off the map")]
    InWall([f32; 2]),
    /// The map has too little room.
    #[error("{count} agents of radius {radius} do not fit: there is room for {room}")]
    #[non_exhaustive]
    NoRoom {
        /// How many were asked for.
        count: usize,
        /// Their radius.
        radius: f32,
        /// How many do fit.
        room: usize,
    },
    /// One of a batch of rays makes no sense.
    #[error("ray {nth}: {flaw}")]
    #[non_exhaustive]
    BadRay {
        /// Its place in the batch, from 0.
        nth: usize,
        /// What is wrong with it.
        flaw: Flaw,
    },
    /// A file is truncated, damaged, of another kind, or from a newer release.
    #[error(transparent)]
    BadFile(#[from] BadFile),
    /// A shape or a ray is impossible.
    #[error(transparent)]
    Spatial(#[from] clawfin_spatial::Error),
    /// A physics world refused a map's walls, or a push.
    #[error(transparent)]
    World(#[from] clawfin_physics::Error),
}

impl Error {
    /// The same refusal, of a value that was read from a file.
    pub(crate) fn in_file(self) -> BadFile {
        match self {
            Self::BadFile(cause) => cause,
            other => BadFile::damaged(other),
        }
    }
}
