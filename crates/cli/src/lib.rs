//! The body of the `clawfin` command. It is a library only so that the benchmarks and the fuzzer can read
//! the same files and time the same jobs. It is not a public API.

mod claw;
pub mod compare;
mod config;
pub mod crowd;
mod engine;
mod fish;
mod flags;
mod input;
mod interrupt;
mod ocean;
mod output;
mod plot;
mod recorder;
mod replay;
pub mod scene;
mod serve;
mod table;
mod text;
mod timing;
mod train;

use clap::Parser;
use clap::error::ErrorKind;
use output::{Failures, Reported, complain, is_closed_pipe};
use std::io::{self, Write};
use std::process::ExitCode;
use std::time::Duration;

/// After a signal, a reader that takes nothing for this long has stalled.
const PATIENCE: Duration = Duration::from_secs(2);
/// The same for the last message, which may go to a reader that has stalled already.
const LAST_PATIENCE: Duration = Duration::from_millis(500);

/// A 2D simulation engine for games with a hundred thousand moving things.
#[derive(Parser)]
#[command(name = "clawfin", version)]
enum Command {
    /// Run an ocean where big fish eat small fish
    Fish(Box<fish::Args>),
    /// Walk a crowd over a tile map
    Crowd(Box<crowd::Args>),
    /// Play a claw machine
    Claw(Box<claw::Args>),
    /// Play both games in a browser, alone or together
    Serve(Box<serve::Args>),
    /// Play a recorded ocean again, and check that it comes out the same
    Replay(replay::Args),
    /// Train a better player for either game
    #[command(subcommand)]
    Train(train::Game),
    /// Time each spatial backend on your own circles, and recommend one
    Compare(compare::Args),
}

/// Runs the command with the process's arguments.
pub fn run() -> ExitCode {
    let outcome = match Command::try_parse() {
        Ok(Command::Fish(args)) => fish::run(&args),
        Ok(Command::Crowd(args)) => crowd::run(&args),
        Ok(Command::Claw(args)) => claw::run(&args),
        Ok(Command::Serve(args)) => serve::run(&args),
        Ok(Command::Replay(args)) => replay::run(&args),
        Ok(Command::Train(game)) => train::run(&game),
        Ok(Command::Compare(args)) => compare::run(&args),
        Err(error) => return refuse_flags(&error),
    };
    let mut failures = Failures::default();
    drain(PATIENCE, &mut failures);
    let status = match (outcome, failures.outcome()) {
        (Err(error), Ok(())) if error.is::<interrupt::Interrupted>() => {
            complain(&error.to_string());
            ExitCode::from(130)
        }
        (Err(error), _) if error.is::<Reported>() || error.is::<interrupt::Interrupted>() => {
            ExitCode::FAILURE
        }
        (Err(error), _) if !is_closed_pipe(&error) => {
            complain(&format!("error: {error:#}"));
            ExitCode::FAILURE
        }
        (_, Err(_)) => ExitCode::FAILURE,
        (_, Ok(())) => ExitCode::SUCCESS,
    };
    drain(LAST_PATIENCE, &mut Failures::default());
    status
}

/// Waits for the readers of pipes, and reports those that failed.
fn drain(patience: Duration, failures: &mut Failures) {
    for outcome in output::drain(patience) {
        failures.note(outcome);
    }
}

/// Prints help as it is, and a mistake as one line.
fn refuse_flags(error: &clap::Error) -> ExitCode {
    if !error.use_stderr() || error.kind() == ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand {
        error.exit();
    }
    let text = error.to_string();
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    let cause: Vec<&str> = lines
        .take_while(|line| !line.starts_with("Usage:") && !line.starts_with("For more"))
        .collect();
    let _ = writeln!(io::stderr(), "{}", cause.join(" ").replace(" tip: ", "; "));
    ExitCode::from(2)
}
