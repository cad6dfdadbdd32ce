use clawfin_spatial::Flaw;

/// Why a call was refused.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An argument has an impossible value.
    #[error("`{name}` is {value}, but must be {expected}")]
    #[non_exhaustive]
    Value {
        /// The name of the argument.
        name: String,
        /// What it was given.
        value: String,
        /// What it may be.
        expected: String,
    },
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

clawfin_internal::refusals!(Error);
