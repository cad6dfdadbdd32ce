//! No output is lost: to another that fails, to a second name, or to a link.

use crate::Shell;
use std::fs::{self, File, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::{Command, Output};

const TRAINING: &str = "fish --population 4 --generations 1 --oceans 1 --count 10 --ticks 20";

fn errors(output: &Output) -> Vec<&str> {
    let text = str::from_utf8(&output.stderr).unwrap();
    text.lines().filter(|line| line.starts_with("error: ")).collect()
}

fn closed_pipe() -> std::io::PipeWriter {
    let (_, writer) = std::io::pipe().unwrap();
    writer
}

/// Checks that `flags` write the file `kept` just as `reference` does, and returns the rest.
fn keeping(
    game: &'static str,
    reference: &str,
    flags: &str,
    prepare: impl Fn(&mut Command),
) -> Output {
    let [clean, shell] = [(); 2].map(|()| Shell::new(game, ""));
    clean.stdout(reference);
    let mut command = shell.command(&format!("{reference} {flags}"));
    prepare(&mut command);
    let output = command.output().unwrap();
    assert!(shell.read("kept") == clean.read("kept"), "{flags}");
    output
}

/// A game, flags that write `kept`, and the game's other outputs.
fn cases() -> [(&'static str, String, &'static [&'static str]); 7] {
    let fish = |flag| format!("--count 20 --ticks 500 {flag} kept");
    [
        ("fish", fish("--save"), &["--stats", "--record", "--dump", "--png", "--plot"]),
        ("fish", fish("--record"), &["--stats", "--save"]),
        ("fish", fish("--dump"), &["--stats", "--save", "--record"]),
        ("claw", "--dolls 5 --tries 1 --png kept".into(), &["--save"]),
        ("claw", "--dolls 5 --tries 1 --save kept".into(), &["--png"]),
        ("train", format!("{TRAINING} --out kept"), &["--stats", "--plot"]),
        ("train", format!("{TRAINING} --out species --checkpoint kept"), &["--stats"]),
    ]
}

#[test]
fn a_closed_pipe_costs_no_file_and_is_no_error() {
    for (game, reference, others) in cases() {
        for flag in others {
            let output = keeping(game, &reference, &format!("{flag} -"), |command| {
                command.stdout(closed_pipe());
            });
            assert!(output.status.success() && errors(&output).is_empty(), "{game} {flag}");
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn an_output_that_fails_is_reported_and_costs_no_other() {
    let full = || File::options().write(true).open("/dev/full").unwrap();
    for (game, reference, others) in cases() {
        for flag in others {
            let output = keeping(game, &reference, &format!("{flag} -"), |command| {
                _ = command.stdout(full())
            });
            let errors = errors(&output);
            assert_eq!((output.status.code(), errors.len()), (Some(1), 1), "{game} {flag}");
            assert!(errors[0].starts_with("error: cannot write -: No space"), "{errors:?}");
        }
    }
    let output = keeping("fish", &cases()[0].1, "--trace", |command| _ = command.stdout(full()));
    assert!(!output.status.success() && errors(&output)[0].contains("cannot write the trace"));
}

#[test]
fn a_log_that_outgrows_its_limit_midway_costs_no_save() {
    let shell = Shell::new("fish", "");
    let output = shell
        .after("ulimit -f 40", "--count 20 --ticks 5000 --stats log --save game")
        .output()
        .unwrap();
    assert!(output.status.code() == Some(1) && errors(&output)[0].contains("cannot write log"));
    assert_eq!(shell.json("--load game --ticks 0")["ticks"], 5000);
}

#[test]
fn a_run_that_is_only_for_its_log_ends_with_the_reader() {
    let shell = Shell::new("fish", "");
    for log in ["--trace", "--stats -"] {
        let mut command = shell.command(&format!("--count 20 --ticks 1000000000 {log}"));
        let output = command.stdout(closed_pipe()).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty());
    }
}

#[test]
fn two_names_for_one_file_are_refused() {
    let shell = Shell::new("fish", "x,y,radius\n1,2,3\n");
    let path = |name| shell.0.path().join(name);
    fs::create_dir(path("folder")).unwrap();
    symlink("folder", path("linked")).unwrap();
    symlink("linked/new", path("dangling")).unwrap();
    fs::hard_link(path("in.csv"), path("twin")).unwrap();
    let refusal = |mut command: Command| errors(&command.output().unwrap()).concat();
    for other in ["linked/new", "folder/../folder/new", "dangling"] {
        let message =
            refusal(shell.command(&format!("--count 5 --save folder/new --dump {other}")));
        assert!(message.contains("--save and --dump name the same file"), "{other}");
    }
    assert!(refusal(shell.command("--scene in.csv --stats twin")).contains("would overwrite"));
    assert!(
        refusal(shell.after("exec >out", "--count 5 --save out --dump -"))
            .contains("the same file")
    );
    assert_eq!(fs::read_dir(path("folder")).unwrap().count(), 0);
}

#[test]
fn a_read_only_file_is_left_alone() {
    let shell = Shell::new("fish", "old");
    fs::set_permissions(shell.0.path().join("in.csv"), Permissions::from_mode(0o444)).unwrap();
    for flag in ["--save", "--record", "--stats", "--dump"] {
        assert!(shell.refusal(&format!("--count 5 {flag} in.csv")).contains("it is read-only"));
        assert_eq!(shell.read("in.csv"), b"old");
    }
}

#[test]
fn a_link_to_a_new_file_is_followed() {
    for flag in ["--save", "--record", "--stats"] {
        let shell = Shell::new("fish", "");
        let path = |name| shell.0.path().join(name);
        fs::create_dir(path("folder")).unwrap();
        for (link, target) in
            [("first", "folder/second"), ("folder/second", "new"), ("loop", "loop")]
        {
            symlink(target, path(link)).unwrap();
        }
        shell.stdout(&format!("--count 5 --ticks 1 {flag} first"));
        assert!(path("first").is_symlink() && !shell.read("folder/new").is_empty());
        assert!(errors(&shell.run(&format!("--count 5 {flag} loop")))[0].contains("form a loop"));
    }
}
