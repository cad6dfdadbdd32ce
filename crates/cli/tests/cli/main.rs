//! The command, run as a user runs it.

mod claw;
mod compare;
mod config;
mod crowd;
mod encodings;
mod fish;
mod maps;
#[cfg(unix)]
mod outputs;
mod saving;
mod serve;
#[cfg(unix)]
mod signals;
mod train;

use serde_json::Value;
use std::fs;
use std::process::{Command, Output};
use tempfile::TempDir;

/// A folder that holds `in.csv`, and a subcommand to run in it.
struct Shell(TempDir, &'static str);

impl Shell {
    fn new(subcommand: &'static str, scene: impl AsRef<[u8]>) -> Self {
        let folder = TempDir::new().unwrap();
        fs::write(folder.path().join("in.csv"), scene).unwrap();
        Self(folder, subcommand)
    }

    fn command(&self, flags: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_clawfin"));
        command.current_dir(self.0.path()).arg(self.1).args(flags.split_whitespace());
        command
    }

    /// The command, in a shell that has first run `line`.
    #[cfg(unix)]
    fn after(&self, line: &str, flags: &str) -> Command {
        let mut command = Command::new("sh");
        let line = format!("{line}; exec \"$0\" {} {flags}", self.1);
        command.current_dir(self.0.path()).args(["-c", &line, env!("CARGO_BIN_EXE_clawfin")]);
        command
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    fn run(&self, flags: &str) -> Output {
        self.command(flags).output().unwrap()
    }

    fn stdout(&self, flags: &str) -> String {
        let output = self.run(flags);
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    fn json(&self, flags: &str) -> Value {
        serde_json::from_str(&self.stdout(&format!("{flags} --json"))).unwrap()
    }

    /// Checks that the command fails with one line and writes nothing, and returns the line.
    fn refusal(&self, flags: &str) -> String {
        let output = self.run(flags);
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(!output.status.success() && output.stdout.is_empty(), "{flags}");
        assert_eq!(
            (message.lines().count(), fs::read_dir(self.0.path()).unwrap().count()),
            (1, 1),
            "{message}"
        );
        message
    }
}
