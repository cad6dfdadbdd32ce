//! What a run needs from the learner of either game.

use anyhow::Result;
use clawfin::settings::Value;

pub(super) trait Trainer: Sized + Send {
    /// The names of the curve's columns. The first is what progress is counted in.
    const COLUMNS: &[&str];
    /// The columns in each chart of the plot.
    const CHARTS: &[&[usize]];

    fn from_bytes(bytes: &[u8]) -> Result<Self, clawfin_learn::Error>;
    fn to_bytes(&self) -> Vec<u8>;
    fn settings(&self) -> Value;
    /// How far it is, and how far it goes.
    fn progress(&self) -> [u64; 2];
    fn advance(&mut self) -> Result<()>;
    fn curve(&self) -> Vec<Vec<f64>>;
    /// The result as a file, and a line about it.
    fn result(&self) -> Result<(Vec<u8>, String)>;

    fn is_complete(&self) -> bool {
        self.progress()[0] >= self.progress()[1]
    }
}
