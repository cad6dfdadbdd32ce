use crate::MAX_FISH;
use clawfin_internal::value::Refusal;
use clawfin_spatial::Flaw;

/// Why a call was refused. The ocean is as it was before the call.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting or an input has an impossible value.
    #[error("`{name}` is {value}, but must be {expected}")]
    #[non_exhaustive]
    Value {
        /// The name of the field or the argument.
        name: &'static str,
        /// What it was given.
        value: String,
        /// What it may be.
        expected: String,
    },
    /// A fish's position or radius is impossible.
    #[error("cannot spawn fish {id}: {flaw}")]
    #[non_exhaustive]
    BadFish {
        /// The id that it would have had.
        id: u64,
        /// What is wrong with it.
        flaw: Flaw,
    },
    /// There would be more than [`MAX_FISH`] fish.
    #[error("an ocean holds at most {MAX_FISH} fish")]
    Full,
    /// No fish has this id: it was eaten or despawned, or never existed.
    #[error("no fish has the id {0}: it was eaten or despawned, or never existed")]
    UnknownId(u64),
    /// This fish steers itself.
    #[error("fish {0} is not a player's, so it cannot be steered")]
    NotAPlayer(u64),
}

#[doc(hidden)]
impl From<Refusal> for Error {
    fn from(Refusal { name, value, expected }: Refusal) -> Self {
        Self::Value { name, value, expected }
    }
}
