//! The kinds of file. `docs/formats.md` describes them.

use clawfin::file::Format;

pub(crate) const DQN_PLAYER: Format = Format::new(*b"DQNP", "a DQN player", 1);
pub(crate) const DQN_TRAINING: Format =
    Format::new(*b"DQNT", "a checkpoint of a DQN's training", 1);
pub(crate) const EVOLUTION: Format = Format::new(*b"EVOL", "a checkpoint of an evolution", 1);

/// The kinds of file that this crate writes.
pub const FORMATS: &[Format] = &[DQN_PLAYER, DQN_TRAINING, EVOLUTION];
