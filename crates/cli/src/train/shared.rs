//! The flags and the loop of both trainers: checkpoints, the learning curve and the result.

use super::curve;
use super::trainer::Trainer;
use crate::engine::Engine;
use crate::output::{Failures, outputs, report};
use crate::text::progress;
use crate::{input, interrupt};
use anyhow::{Result, bail};
use clawfin::settings::Field;
use std::path::PathBuf;
use std::time::{Duration, Instant};

const BETWEEN_CHECKPOINTS: Duration = Duration::from_secs(30);

/// The flags of both trainers.
#[derive(clap::Args)]
pub(super) struct Shared {
    /// Write the result here, once the run is complete
    #[arg(long, value_name = "FILE")]
    out: PathBuf,

    /// Keep the whole state here, about every 30 s and on Ctrl-C. If the file exists, go on from it
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,

    /// Write the learning curve as CSV
    #[arg(long, value_name = "FILE")]
    stats: Option<PathBuf>,

    /// Draw the learning curve as PNG
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,

    #[command(flatten)]
    engine: Engine,
}

impl Shared {
    pub(super) fn train<T: Trainer>(&self, fresh: T) -> Result<()> {
        let out = Some(self.out.clone());
        let flags = [
            ("--out", &out),
            ("--checkpoint", &self.checkpoint),
            ("--stats", &self.stats),
            ("--plot", &self.plot),
        ];
        let ([out, checkpoint, stats, plot], stdout_taken) = outputs(flags, &[], false)?;
        if checkpoint.is_some_and(|file| file.is_stdout()) {
            bail!("--checkpoint must name a file, as it is written many times");
        }
        let mut trainer = self.resume(fresh)?;
        interrupt::catch()?;
        let bar =
            progress(trainer.progress()[1], T::COLUMNS[0])?.with_position(trainer.progress()[0]);
        bar.reset_eta();
        let save = |trainer: &T, is_last: bool, failures: &mut Failures| {
            // A pipe cannot be written over, so it gets only the last of each.
            let [checkpoint, stats, plot] =
                [checkpoint, stats, plot].map(|file| file.filter(|file| file.is_file() || is_last));
            failures.note(checkpoint.map_or(Ok(()), |file| file.put(&trainer.to_bytes())));
            curve::write::<T>(&trainer.curve(), stats, plot, failures);
        };
        let mut failures = Failures::default();
        let result = self.engine.run(|| {
            let mut saved = Instant::now();
            while !trainer.is_complete() && !interrupt::is_raised() {
                trainer.advance()?;
                bar.set_position(trainer.progress()[0]);
                if saved.elapsed() > BETWEEN_CHECKPOINTS {
                    save(&trainer, false, &mut failures);
                    saved = Instant::now();
                }
            }
            save(&trainer, true, &mut failures);
            trainer.is_complete().then(|| trainer.result()).transpose()
        })?;
        bar.finish_and_clear();

        let Some((bytes, line)) = result else {
            let next = if checkpoint.is_some() {
                "the same command goes on"
            } else {
                "with --checkpoint, a run can go on"
            };
            let line = format!("stopped before the end, so --out was not written; {next}\n");
            failures.note(report(line.as_bytes(), stdout_taken));
            return failures.outcome().and(interrupt::outcome());
        };
        failures.note(out.map_or(Ok(()), |file| file.put(&bytes)));
        failures.note(report((line + "\n").as_bytes(), stdout_taken));
        failures.outcome()
    }

    fn resume<T: Trainer>(&self, fresh: T) -> Result<T> {
        let Some(path) = self.checkpoint.as_deref().filter(|path| path.is_file()) else {
            return Ok(fresh);
        };
        let saved = input::saved(path, T::from_bytes)?;
        let mut both = saved.settings().into_fields().zip(fresh.settings().into_fields());
        if let Some((Field { name, value, .. }, wanted)) = both.find(|(own, wanted)| own != wanted)
        {
            bail!(
                "{} is of a run with {name} = {value}, not {}; give the same flags, or another --checkpoint",
                path.display(),
                wanted.value
            );
        }
        Ok(saved)
    }
}
