//! Snapshots, replays and the figures of a run.

use crate::Shell;
use std::fs;
use tiny_skia::Pixmap;

const OCEAN: &str = "--count 2500 --crowding 4 --player";

#[test]
fn a_saved_game_goes_on_to_the_same_hash() {
    for (game, start, [half, whole]) in [
        ("fish", OCEAN, ["--ticks 300", "--ticks 600"]),
        ("claw", "--seed 3", ["--tries 4", "--tries 8"]),
    ] {
        let shell = Shell::new(game, "");
        shell.stdout(&format!("{start} {half} --threads 2 --save game"));
        let resumed =
            shell.json(&format!("--load game {half} --backend rtree --threads 1 --save game"));
        assert_eq!(
            resumed["hash"],
            shell.json(&format!("{start} {whole} --save straight"))["hash"]
        );
        assert!(shell.read("game") == shell.read("straight"));
    }
}

#[test]
fn a_bad_snapshot_is_refused_by_name_and_nothing_is_written() {
    let source = Shell::new("fish", "");
    source.stdout("--count 20 --ticks 5 --save game");
    let (file, mut damaged) = (source.read("game"), source.read("game"));
    damaged[900] ^= 4;
    for (game, file, expected) in [
        ("fish", &file[..100], "cannot load in.csv: the file is truncated: it has 100 of its"),
        ("fish", &damaged, "cannot load in.csv: the file is damaged"),
        ("fish", b"x,y,radius", "not a Clawfin file"),
        ("claw", &file, "the file is a snapshot of an ocean, not a snapshot of a claw machine"),
    ] {
        let message = Shell::new(game, file).refusal("--load in.csv --save out");
        assert!(message.contains(expected), "{message}");
    }
    assert!(
        Shell::new("fish", &file)
            .refusal("--load in.csv --stats in.csv")
            .contains("would overwrite")
    );
    assert!(
        Shell::new("fish", file).refusal("--load in.csv --seed 2").contains("cannot be used with")
    );
}

#[test]
fn a_recorded_run_is_verified() {
    let recorder = Shell::new("fish", "");
    let hash = recorder.json(&format!("{OCEAN} --ticks 130 --record game"))["hash"].clone();
    let file = recorder.read("game");
    let shell = Shell::new("replay", &file);
    assert_eq!(shell.json("in.csv --backend rtree --threads 3")["hash"], hash);
    assert!(shell.stdout("in.csv").starts_with("in.csv verified: 130 ticks played"));

    // The hash of the checkpoint before the last, and then the file's checksum.
    let mut file = clawfin::fish::Replay::from_bytes(&file).unwrap().to_bytes();
    let end = file.len() - 4;
    file[end - 1 - 17 - 10 - 1] ^= 1;
    let checksum = crc32fast::hash(&file[..end]);
    file[end..].copy_from_slice(&checksum.to_le_bytes());
    let message = Shell::new("replay", file).refusal("in.csv");
    assert!(
        message.contains("differs at tick 120") && message.contains("last agreed at tick 60"),
        "{message}"
    );
}

#[test]
fn stats_have_a_row_for_each_tick_and_are_plotted() {
    let shell = Shell::new("fish", "");
    let report = shell.json(&format!("{OCEAN} --ticks 40 --stats stats.csv --plot plot.png"));
    let text = fs::read_to_string(shell.0.path().join("stats.csv")).unwrap();
    assert!(text.starts_with("tick,population,meals,mean_radius,max_radius,tick_ms\n1,2500,"));
    let rows: Vec<Vec<f64>> = text
        .lines()
        .skip(1)
        .map(|row| row.split(',').map(|cell| cell.parse().unwrap()).collect())
        .collect();
    assert_eq!(
        (rows.len(), rows.iter().map(|row| row[2]).sum::<f64>()),
        (40, report["meals"].as_f64().unwrap())
    );
    assert!(rows[39][4] == report["max_radius"] && (8.0..12.0).contains(&rows[39][3]));
    let plot = Pixmap::decode_png(&shell.read("plot.png")).unwrap();
    let has_pen = |pen: [u8; 3]| plot.data().chunks(4).any(|pixel| pixel[..3] == pen);
    assert!(has_pen([0, 114, 178]) && has_pen([213, 94, 0]));
    shell.stdout("--count 0 --ticks 0 --plot empty.png");
}

#[test]
fn the_files_of_earlier_releases_open_and_an_ocean_with_custom_behaviour_is_refused() {
    let kept = |name: &str| fs::read(format!("../../tests/data/{name}.clawfin")).unwrap();
    assert_eq!(Shell::new("replay", kept("replay-1")).json("in.csv")["complete"], true);
    assert_eq!(Shell::new("fish", kept("ocean-1")).json("--load in.csv --ticks 1")["ticks"], 51);
    for (game, flags) in [("fish", "--load in.csv --save out"), ("serve", "--load in.csv --port 0")]
    {
        let message = Shell::new(game, kept("ocean-2")).refusal(flags);
        assert!(message.contains("an ocean with custom behaviour"), "{message}");
    }
}
