/// What a claw is doing. A try goes through these in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Phase {
    /// It goes where it is [aimed](crate::Machine::aim), until it is [dropped](crate::Machine::drop).
    Aim,
    /// It opens and descends, until it lands or is [closed](crate::Machine::close).
    Drop,
    /// Its arms close.
    Close,
    /// It rises.
    Lift,
    /// It goes to a chute.
    Carry,
    /// It opens.
    Release,
}

impl Phase {
    /// Its name, in lower case.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Aim => "aim",
            Self::Drop => "drop",
            Self::Close => "close",
            Self::Lift => "lift",
            Self::Carry => "carry",
            Self::Release => "release",
        }
    }
}
