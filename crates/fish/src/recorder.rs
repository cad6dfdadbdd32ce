//! What an ocean keeps while it is recorded.

use crate::Snapshot;
use crate::call::Stretch;
use clawfin_store::file::Writer;

#[derive(Debug)]
pub(crate) struct Recorder {
    /// The calls that have not gone to the sink.
    pub(crate) stretch: Stretch,
    pub(crate) sink: Sink,
}

#[derive(Debug)]
pub(crate) enum Sink {
    /// A replay from this start, which gets every call at the end.
    Replay(Box<Snapshot>),
    /// The bytes of a file that the caller has yet to take. They gain a part at each checkpoint.
    Stream(Writer),
}
