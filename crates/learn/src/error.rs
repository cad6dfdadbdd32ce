/// Why a call was refused. Nothing has changed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting or an argument has an impossible value.
    #[error("`{name}` is {value}, but must be {expected}")]
    #[non_exhaustive]
    Value {
        /// The name of the argument or the setting.
        name: String,
        /// What it was given.
        value: String,
        /// What it may be.
        expected: String,
    },
    /// A file is truncated, damaged, of another kind, or from a newer release.
    #[error("the file is {reason}")]
    #[non_exhaustive]
    BadFile {
        /// Which of those, and how it shows.
        reason: String,
    },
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

clawfin_internal::refusals!(Error, files);
