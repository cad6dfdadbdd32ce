/// The most fish that one ocean holds.
pub const MAX_FISH: usize = 20_000_000;

/// Of one fish in a file.
pub(crate) const FISH_BYTES: usize = 41;
