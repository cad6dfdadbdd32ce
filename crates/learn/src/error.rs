use crate::formats::FORMATS;
use clawfin::BadValue;
use clawfin::file::BadFile;

/// Why a call was refused. Nothing has changed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting or an argument has an impossible value.
    #[error(transparent)]
    Value(#[from] BadValue),
    /// A file is truncated, damaged, of another kind, or from a newer release.
    #[error(transparent)]
    BadFile(BadFile),
    /// An environment was stepped after its episode had ended.
    #[error("the episode has ended; reset the environment")]
    Ended,
    /// The caller asked for the work to stop.
    #[error("it was stopped")]
    Stopped,
    /// The learning framework failed.
    #[error("training failed: {0}")]
    Training(String),
}

impl From<BadFile> for Error {
    fn from(error: BadFile) -> Self {
        Self::BadFile(error.naming(FORMATS))
    }
}
