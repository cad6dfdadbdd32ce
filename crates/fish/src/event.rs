use clawfin_physics::Body;

/// Something that happened in a tick.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// One fish ate another.
    #[non_exhaustive]
    Ate {
        /// The id of the fish that ate. It may itself be eaten later in the tick.
        eater: u64,
        /// The fish that was eaten, as it was at that moment.
        prey: Body,
    },
    /// A newcomer refilled the ocean.
    #[non_exhaustive]
    Appeared {
        /// The newcomer.
        fish: Body,
    },
}
