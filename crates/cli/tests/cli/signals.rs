//! Runs that are told to stop, or killed.

use crate::Shell;
use std::io::{BufRead, BufReader, Lines};
use std::process::{Child, ChildStdout, Command, Stdio};

const ENDLESS: &str = "--count 200 --ticks 1000000000 --trace --save game --record replay";

struct Running(Child, Lines<BufReader<ChildStdout>>);

impl Running {
    fn new(mut command: Command) -> Self {
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines();
        Self(child, lines)
    }

    fn reach(&mut self, start: &str) {
        assert!(self.1.any(|line| line.unwrap().starts_with(start)), "no {start}");
    }

    fn signal(&self, names: &str) {
        let line = format!("for name in {names}; do kill -$name {}; done", self.0.id());
        assert!(Command::new("sh").args(["-c", &line]).status().unwrap().success());
    }

    /// The exit status, and the last line.
    fn end(&mut self) -> (Option<i32>, String) {
        let last = self.1.by_ref().last().map(Result::unwrap).unwrap_or_default();
        (self.0.wait().unwrap().code(), last)
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
    }
}

fn replayed(shell: &Shell) -> serde_json::Value {
    Shell::new("replay", shell.read("replay")).json("in.csv")
}

fn assert_both_files_end_as(shell: &Shell, last_line: &str) {
    let hash =
        Shell::new("fish", shell.read("game")).json("--load in.csv --ticks 0")["hash"].clone();
    assert!(last_line.ends_with(hash.as_str().unwrap()), "{last_line}");
    let replayed = replayed(shell);
    assert!(replayed["hash"] == hash && replayed["complete"] == true);
}

#[test]
fn a_run_that_is_told_to_stop_saves_what_there_is() {
    for signals in ["INT", "TERM", "HUP", "TERM TERM TERM", "HUP HUP TERM", "INT INT"] {
        let shell = Shell::new("fish", "");
        let mut run = Running::new(shell.command(ENDLESS));
        run.reach("tick 70:");
        run.signal(signals);
        let (status, last) = run.end();
        assert_eq!(status, Some(130), "{signals}");
        assert_both_files_end_as(&shell, &last);
    }
}

#[test]
fn a_server_saves_on_a_hang_up() {
    let shell = Shell::new("serve", "");
    let mut run = Running::new(shell.command("--port 0 --count 50 --save game --record replay"));
    run.reach("50 fish");
    run.signal("HUP TERM TERM");
    let (status, last) = run.end();
    assert_eq!(status, Some(0));
    assert_both_files_end_as(&shell, &last);
}

#[test]
fn under_nohup_a_hang_up_stays_ignored() {
    let shell = Shell::new("fish", "");
    let mut run = Running::new(shell.after("trap '' HUP", &ENDLESS.replace("200", "5")));
    run.reach("tick 1:");
    run.signal("HUP");
    // More lines than a pipe holds.
    run.reach("tick 60000:");
    run.signal("TERM");
    assert_eq!(run.end().0, Some(130));
}

#[test]
fn the_recording_of_a_killed_run_plays_to_its_last_checkpoint() {
    let shell = Shell::new("fish", "");
    let mut run = Running::new(shell.command(ENDLESS));
    run.reach("tick 130:");
    run.signal("KILL");
    assert_eq!(run.end().0, None);
    let replayed = replayed(&shell);
    let ticks = replayed["ticks"].as_u64().unwrap();
    assert!(ticks >= 120 && ticks.is_multiple_of(60) && replayed["complete"] == false);
    assert_eq!(replayed["hash"], shell.json(&format!("--count 200 --ticks {ticks}"))["hash"]);
    assert!(Shell::new("replay", shell.read("replay")).stdout("in.csv").contains("cut short"));
}

#[test]
fn a_server_records_as_it_goes() {
    let shell = Shell::new("serve", "");
    let mut run = Running::new(shell.command("--port 0 --count 50 --record replay"));
    run.reach("50 fish");
    let has_grown = |_| {
        std::thread::sleep(std::time::Duration::from_millis(200));
        replayed(&shell)["ticks"] != 0
    };
    assert!((0..300).any(has_grown));
    run.signal("KILL");
    assert!(run.end().0.is_none() && replayed(&shell)["ticks"].as_u64() >= Some(60));
}

/// Signals a run whose standard output is never read, once it has begun to write the file `first`. Returns
/// what it says on standard error.
fn stop_unread(shell: &Shell, flags: &str, first: &str) -> String {
    let mut command = shell.after("mkfifo fifo", flags);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let lines = BufReader::new(child.stdout.take().unwrap()).lines();
    let mut run = Running(child, lines);
    let pause = || std::thread::sleep(std::time::Duration::from_millis(300));
    // The run has stalled once that file no longer grows.
    let size = || std::fs::metadata(shell.0.path().join(first)).ok().map(|found| found.len());
    assert!((0..200).any(|_| {
        let before = size();
        pause();
        before.is_some() && size() == before
    }));
    run.signal("TERM");
    let status = (0..200).find_map(|_| {
        pause();
        run.0.try_wait().unwrap()
    });
    assert_eq!(status.and_then(|status| status.code()), Some(1), "{flags}");
    std::io::read_to_string(run.0.stderr.take().unwrap()).unwrap()
}

#[test]
fn a_stalled_reader_does_not_keep_a_signal_from_saving() {
    let check = |flags: &str, expected: &str| {
        let shell = Shell::new("fish", "");
        let flags = format!("--ticks 900000000 --save game --record replay --png picture {flags}");
        let message = stop_unread(&shell, &flags, "replay");
        assert!(message.contains(expected), "{flags}: {message}");
        assert_both_files_end_as(&shell, replayed(&shell)["hash"].as_str().unwrap());
        assert!(shell.read("picture").starts_with(b"\x89PNG"));
    };
    std::thread::scope(|scope| {
        for (flags, expected) in [
            ("--count 5 --stats -", "cannot write standard output: nothing is reading it"),
            ("--count 5 --player --trace", "cannot write standard output: nothing is reading it"),
            ("--count 5 --stats fifo", "cannot write fifo: nothing is reading it"),
            ("--count 5 --stats fifo --plot /dev/stdout --dump fifo", "cannot write fifo"),
            ("--count 5 --trace --json 2>&1", ""),
        ] {
            scope.spawn(move || check(flags, expected));
        }
    });
}

#[test]
fn a_file_does_not_wait_for_a_pipe_that_comes_before_it() {
    let shell = Shell::new("fish", "");
    let flags = "--count 5 --ticks 9 --stats stats --save fifo --dump dump";
    assert!(stop_unread(&shell, flags, "stats").contains("cannot write fifo"));
    assert!(shell.read("dump").starts_with(b"id,x,y,radius\n1,"));
}
