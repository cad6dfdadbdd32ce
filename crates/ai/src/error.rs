use clawfin_core::BadValue;
use clawfin_spatial::Flaw;

/// Why a call was refused.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An argument has an impossible value.
    #[error(transparent)]
    Value(#[from] BadValue),
    /// An agent's position or radius is impossible.
    #[error(transparent)]
    BadShape(#[from] Flaw),
    /// An assignment would have to weigh too many pairs.
    #[error(
        "{agents} agents and {targets} targets are too many to assign: their product may be 16,777,216"
    )]
    #[non_exhaustive]
    TooMany {
        /// The number of agents.
        agents: usize,
        /// The number of targets.
        targets: usize,
    },
    /// The index refused a query.
    #[error(transparent)]
    Index(#[from] clawfin_spatial::Error),
}
