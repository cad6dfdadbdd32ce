use crate::{Fish, PlayerId};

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
        prey: Fish,
    },
    /// One of those meals was a player's fish.
    #[non_exhaustive]
    Died {
        /// The player, who keeps their score until they respawn.
        player: PlayerId,
        /// The id of the fish that ate theirs.
        eater: u64,
    },
    /// A newcomer refilled the ocean.
    #[non_exhaustive]
    Appeared {
        /// The newcomer.
        fish: Fish,
    },
}
