//! What a fish has decided.

/// What a fish is up to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Intent {
    /// It runs from larger fish.
    Flee,
    /// It goes for its target.
    Chase,
    /// It has nothing to run from or to go for.
    Wander,
    /// It is a player's, and follows their input.
    Obey,
    /// Its species does not move.
    Rest,
}

impl Intent {
    /// Its name, in lower case.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Flee => "flee",
            Self::Chase => "chase",
            Self::Wander => "wander",
            Self::Obey => "obey",
            Self::Rest => "rest",
        }
    }
}

/// What a fish has decided for one tick.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Decision {
    /// What it is up to.
    pub intent: Intent,
    /// The id of the fish that it chases.
    pub target: Option<u64>,
    /// The way that it swims, with its share of full speed for a length.
    pub heading: [f32; 2],
}
