//! The flags that change how fast a job runs, and never its result.

use crate::flags;
use anyhow::{Context, Result};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clawfin_host::MAX_THREADS;
use clawfin_simd::Level;
use std::num::NonZero;

#[derive(clap::Args)]
pub(crate) struct Engine {
    /// Threads to run on [default: one for each core]
    #[arg(long, value_name = "N", value_parser = flags::whole(1..=MAX_THREADS), allow_negative_numbers = true)]
    threads: Option<u64>,

    /// Vector instructions to use [default: the best that this processor has]
    #[arg(long, value_name = "LEVEL", value_parser = level())]
    vectors: Option<Level>,
}

impl Engine {
    /// Runs `job` inside a pool of the chosen size, so that no tick has to enter it.
    pub(crate) fn run<T: Send>(&self, job: impl FnOnce() -> Result<T> + Send) -> Result<T> {
        if let Some(level) = self.vectors {
            level.select();
        }
        let cores = || std::thread::available_parallelism().map_or(1, NonZero::get);
        let threads = self.threads.map_or_else(cores, |threads| threads as usize);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        pool.with_context(|| format!("cannot start {threads} threads"))?.install(job)
    }
}

fn level() -> impl TypedValueParser<Value = Level> {
    let levels = Level::available();
    PossibleValuesParser::new(levels.iter().map(|level| level.name())).try_map(|name| {
        levels.iter().copied().find(|level| level.name() == name).ok_or("no such level")
    })
}
