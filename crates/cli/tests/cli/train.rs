use crate::Shell;

const FISH: &str = "fish --population 6 --generations 30 --oceans 1 --count 20 --ticks 200";

#[cfg(unix)]
#[test]
fn an_evolution_that_is_interrupted_goes_on_to_the_same_species() {
    use std::process::{Command, Stdio};
    let shell = Shell::new("train", "");
    shell.stdout(&format!(
        "{FISH} --out straight --stats straight.csv --plot plot --checkpoint whole"
    ));
    assert!(shell.read("plot").starts_with(b"\x89PNG"));
    let log = String::from_utf8(shell.read("straight.csv")).unwrap();
    assert_eq!(
        (log.lines().count(), log.lines().next()),
        (31, Some("generations,best_score,mean_score,gain,distance,risk,flight"))
    );

    // Until it catches Ctrl-C, that ends it with no checkpoint.
    let flags = format!("{FISH} --out resumed --stats resumed.csv --checkpoint half --threads 1");
    let is_stopped_midway = |millis: &u64| {
        std::fs::write(shell.0.path().join("resumed"), "old").unwrap();
        let _ = std::fs::remove_file(shell.0.path().join("half"));
        let mut child =
            shell.command(&flags).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        std::thread::sleep(std::time::Duration::from_millis(*millis));
        Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
        child.wait().unwrap().code() == Some(130)
            && shell.read("half") != shell.read("whole")
            && shell.read("resumed") == b"old"
    };
    assert!([50, 20, 100, 200, 400, 800, 1600].iter().any(is_stopped_midway));
    assert!(
        String::from_utf8(shell.run(&format!("{flags} --seed 2")).stderr)
            .unwrap()
            .contains("seed = 1, not 2")
    );
    shell.stdout(&flags);
    assert_eq!(
        [shell.read("resumed"), shell.read("resumed.csv")],
        [shell.read("straight"), log.into_bytes()]
    );
}

#[test]
fn the_species_file_makes_the_ocean_that_it_was_judged_in() {
    let shell = Shell::new("train", "");
    shell.stdout(&format!("{} --out species --checkpoint state", FISH.replace("30", "1")));
    let evolution = clawfin_learn::Evolution::from_bytes(&shell.read("state")).unwrap();
    let settings = evolution.settings().arena.ocean(evolution.winner().unwrap(), 1).unwrap();
    let mut ocean = clawfin::fish::Ocean::new(settings).unwrap();
    (0..50).for_each(|_| ocean.step());
    let report = Shell::new("fish", shell.read("species")).json("--config in.csv --ticks 50");
    assert_eq!(report["hash"], format!("{:016x}", ocean.hash()));
}

#[test]
fn the_dqn_plays_with_shipped_or_given_weights_and_is_saved() {
    let shell = Shell::new("claw", clawfin_learn::Weights::default().to_bytes());
    for (flags, cause) in [
        ("--weights in.csv", "--weights needs --policy dqn"),
        ("--policy dqn --weights absent", "absent"),
        ("--policy dqn --rules classic", "--policy dqn"),
    ] {
        assert!(shell.refusal(flags).contains(cause), "{flags}");
    }
    assert!(
        Shell::new("claw", "x,y")
            .refusal("--policy dqn --weights in.csv")
            .contains("not a whole safetensors file")
    );
    let hash = |flags: &str| shell.json(flags)["hash"].clone();
    let straight = hash("--policy dqn --tries 4");
    assert_ne!(straight, hash("--tries 4"));
    hash("--policy dqn --weights in.csv --tries 2 --save half --backend rtree --vectors portable");
    assert_eq!(hash("--load half --tries 2"), straight);
}

#[cfg(not(feature = "train"))]
#[test]
fn training_the_claw_names_the_feature_that_it_needs() {
    assert!(Shell::new("train", "").refusal("claw --out weights").contains("--features train"));
}

#[cfg(feature = "train")]
#[test]
fn the_claw_trains_to_the_same_weights_through_a_checkpoint() {
    let shell = Shell::new("train", "");
    shell.stdout("claw --tries 520 --out straight --stats log --plot plot");
    assert_eq!(String::from_utf8(shell.read("log")).unwrap().lines().count(), 4);

    let mut settings = clawfin_learn::TrainingSettings::default();
    settings.tries = 520;
    let mut training = clawfin_learn::Training::new(settings).unwrap();
    let untrained = training.weights().unwrap().to_bytes();
    training.advance().and_then(|_| training.advance()).unwrap();
    std::fs::write(shell.0.path().join("half"), training.to_bytes()).unwrap();
    shell.stdout("claw --tries 520 --out resumed --checkpoint half --threads 1");
    assert!(shell.read("resumed") == shell.read("straight") && shell.read("resumed") != untrained);
    assert_eq!(
        Shell::new("claw", shell.read("resumed")).json("--policy dqn --weights in.csv --tries 1")["tries"],
        1
    );
}

#[cfg(feature = "train")]
#[test]
fn the_kept_checkpoint_of_a_training_opens() {
    let kept = include_bytes!("../../../../tests/data/training-1.clawfin");
    let training = clawfin_learn::Training::from_bytes(kept).unwrap();
    assert_eq!((training.rounds()[0].tries, training.settings().tries), (2, 2));
    // It ends with its piles, which are files of their own, and are saved again in the present version.
    let (saved, magic) = (training.to_bytes(), &kept[..8]);
    let piles = kept.windows(8).skip(1).position(|bytes| bytes == magic).unwrap() - 7;
    assert!(piles > 100_000 && saved[24..piles] == kept[24..piles]);
    assert!(clawfin_learn::Training::from_bytes(&saved).unwrap().to_bytes() == saved);
    assert!(
        clawfin_learn::Training::from_bytes(&kept[..kept.len() - 1])
            .unwrap_err()
            .to_string()
            .contains("truncated")
    );
}
