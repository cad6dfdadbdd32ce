use super::shared::Shared;
use crate::flags;
use anyhow::Result;

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub(crate) struct Args {
    /// Tries to learn from [default: 60000]
    #[arg(long, value_name = "N", value_parser = flags::whole(1..=100_000_000))]
    tries: Option<u64>,

    /// Decides the first weights, the piles and the exploring [default: 1]
    #[arg(long, value_name = "N", value_parser = flags::whole(0..=u64::MAX))]
    seed: Option<u64>,

    #[command(flatten)]
    shared: Shared,
}

#[cfg(not(feature = "train"))]
pub(super) fn run(_: &Args) -> Result<()> {
    anyhow::bail!("this build has no learning framework; give cargo `--features train`")
}

#[cfg(feature = "train")]
pub(super) use with_framework::run;

#[cfg(feature = "train")]
mod with_framework {
    use super::{Args, Result};
    use crate::text::grouped;
    use crate::train::trainer::Trainer;
    use clawfin::settings::{Setting, Value};
    use clawfin_learn::{Error, Training, TrainingSettings};

    /// One round alone is too noisy to read.
    const SMOOTHED_ROUNDS: usize = 8;

    pub(in crate::train) fn run(args: &Args) -> Result<()> {
        let mut settings = TrainingSettings::default();
        settings.seed = args.seed.unwrap_or(settings.seed);
        settings.tries = args.tries.unwrap_or(settings.tries);
        args.shared.train(Training::new(settings)?)
    }

    impl Trainer for Training {
        const COLUMNS: &[&str] = &["tries", "won", "won_lately", "loss"];
        const CHARTS: &[&[usize]] = &[&[1, 2], &[3]];

        fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
            Self::from_bytes(bytes)
        }

        fn to_bytes(&self) -> Vec<u8> {
            self.to_bytes()
        }

        fn settings(&self) -> Value {
            self.settings().value()
        }

        fn progress(&self) -> [u64; 2] {
            [self.rounds().last().map_or(0, |round| round.tries), self.settings().tries]
        }

        fn advance(&mut self) -> Result<()> {
            Ok(self.advance().map(drop)?)
        }

        fn curve(&self) -> Vec<Vec<f64>> {
            let row = |end: usize| {
                let (lately, round) = (
                    &self.rounds()[end.saturating_sub(SMOOTHED_ROUNDS)..end],
                    self.rounds()[end - 1],
                );
                let won_lately = lately.iter().map(|round| f64::from(round.won)).sum::<f64>()
                    / lately.len() as f64;
                vec![round.tries as f64, round.won.into(), won_lately, round.loss.into()]
            };
            (1..=self.rounds().len()).map(row).collect()
        }

        fn result(&self) -> Result<(Vec<u8>, String)> {
            let (tries, won) =
                (self.progress()[0], self.curve().last().map_or(0.0, |row| 100.0 * row[2]));
            let tries =
                if tries == 1 { "1 try".into() } else { format!("{} tries", grouped(tries)) };
            let line =
                format!("learned from {tries}, and lately won {won:.1}% while still exploring");
            Ok((self.weights()?.to_bytes(), line))
        }
    }
}
