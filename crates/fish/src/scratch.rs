//! Memory that one tick leaves for the next. It holds no state.

use crate::decide::Deliberation;

#[derive(Debug, Default)]
pub(crate) struct Scratch {
    pub(crate) deliberation: Deliberation,
    /// The row of each living player.
    pub(crate) player_rows: Vec<usize>,
    pub(crate) eaten: Vec<bool>,
}
