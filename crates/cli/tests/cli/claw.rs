//! `clawfin claw`.

use crate::Shell;
use serde_json::json;
use std::fs;

const DOLLS: &str = "Name;X;Y;Radius;Weight\nowl;10;95;5;2,5\n;50;95;5;1\nfox;64;95;5;1\n";

#[test]
fn the_classic_game_explains_its_choice_and_plays_until_no_doll_is_left() {
    let shell = Shell::new("claw", DOLLS);
    let text = shell.stdout("--rules classic");
    assert!(
        text.contains("little bear scores best (-34.1483)")
            && text.contains("(30, 60), then (30, 75)"),
        "{text}"
    );
    let report = shell.json("--rules classic --tries 99");
    assert_eq!([&report["tries"], &report["wins"], &report["prizes"]], [5, 5, 5]);
    assert_eq!(report["targets"], json!([1, 3, 2, 5, 4]));

    let text = shell.stdout("--rules classic --scene in.csv --tries 3");
    assert!(text.contains("Try 1: doll 2 ") && text.contains("Try 3: owl "), "{text}");
}

#[test]
fn backends_and_threads_change_nothing() {
    let shell = Shell::new("claw", DOLLS);
    for game in [
        "--tries 3",
        "--fresh --tries 5 --claws 2 --policy random",
        "--scene in.csv --tries 2 --claws 2",
    ] {
        let [first, second] = ["--threads 1", "--threads 3 --backend rtree"].map(|engine| {
            let mut report = shell.json(&format!("{game} {engine}"));
            assert!(
                report["select_ms"].take().as_f64() > Some(0.0)
                    && report["seconds_simulated"].as_f64() > Some(5.0)
            );
            report
        });
        assert_eq!(first, second);
        assert_eq!(first["tries"], first["targets"].as_array().unwrap().len());
        assert_ne!(first["hash"], shell.json(&format!("{game} --grip 0.3"))["hash"]);
    }
}

#[test]
fn an_empty_machine_has_no_tries() {
    assert_eq!(Shell::new("claw", "").json("--dolls 0")["tries"], 0);
}

#[test]
fn both_games_draw_their_frames() {
    let shell = Shell::new("claw", "");
    for rules in ["classic", "default"] {
        shell.stdout(&format!("--rules {rules} --tries 1 --png out.png"));
        let picture =
            tiny_skia::Pixmap::decode_png(&fs::read(shell.0.path().join("out.png")).unwrap())
                .unwrap();
        assert!(
            picture.pixels().iter().any(|pixel| pixel.green() == 255 && pixel.red() == 120),
            "no target"
        );
    }
}

#[test]
fn mistakes_are_named() {
    let shell = Shell::new("claw", "x,y,radius,weight\n1,2,3,4\n1,2,3,-4\n");
    for (flags, cause) in [
        ("--scene in.csv --png out.png", "line 3, column 4 (weight)"),
        ("--rules classic --grip 2", "--grip needs --rules default"),
        ("--claws 0", "from 1 to 64"),
        ("--dolls 200000", "at most 100000"),
        ("--tries 0 --png out.png", "no try to draw"),
    ] {
        assert!(shell.refusal(flags).contains(cause), "{flags}");
    }
}

#[test]
fn a_row_of_totals_may_hold_a_mean_weight() {
    let scene = "name,x,y,radius,weight\na,20,20,4,1\nb,30,20,4,2\nc,40,20,4,3\nRazem,90,60,12,2\n";
    let message = Shell::new("claw", scene).refusal("--scene in.csv");
    assert!(message.contains("line 5: this looks like a row of totals"), "{message}");
}
