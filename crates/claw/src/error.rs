use crate::Phase;

/// Why a call was refused. The machine is as it was before the call.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting or an input has an impossible value.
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
    /// A doll's place, radius or weight is impossible.
    #[error("doll {id}: {cause}")]
    #[non_exhaustive]
    BadDoll {
        /// The id that it would have had.
        id: u64,
        /// What is wrong with it.
        cause: Box<Error>,
    },
    /// A file is truncated, damaged, of another kind, or from a newer release.
    #[error("the file is {reason}")]
    #[non_exhaustive]
    BadFile {
        /// Which of those, and how it shows.
        reason: String,
    },
    /// The claw takes this input only in another phase.
    #[error("claw {claw} is in the phase {phase:?}, but takes this input only in {needed:?}")]
    #[non_exhaustive]
    Busy {
        /// The claw's number.
        claw: usize,
        /// What it is doing.
        phase: Phase,
        /// What it would have to be doing.
        needed: Phase,
    },
}

clawfin_internal::refusals!(Error, files);
