use crate::Doll;

/// Something that happened in a step.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// A doll fell down a chute.
    #[non_exhaustive]
    Prize {
        /// The doll, as it left.
        doll: Doll,
        /// The nearest claw that was in a try, if any was.
        claw: Option<usize>,
    },
    /// A claw ended a try, and takes input again.
    #[non_exhaustive]
    Finished {
        /// The claw's number.
        claw: usize,
        /// The dolls that the try won.
        prizes: u32,
    },
    /// A new doll fell in.
    #[non_exhaustive]
    Restocked {
        /// The doll.
        doll: Doll,
    },
}
