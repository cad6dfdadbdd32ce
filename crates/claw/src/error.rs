use crate::Phase;
use clawfin_core::BadValue;
use clawfin_store::file::BadFile;

/// Why a call was refused. The machine is as it was before the call.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting or an input has an impossible value.
    #[error(transparent)]
    Value(#[from] BadValue),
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
    #[error(transparent)]
    BadFile(#[from] BadFile),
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
