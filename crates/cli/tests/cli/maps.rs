//! Scenes whose coordinates have more digits than `f32`.

use crate::Shell;
use clawfin::Random;
use clawfin::fish::{Ocean, Settings};
use clawfin::spatial::Rect;
use std::fs;

/// In hundredths.
const NEW_YORK: [i64; 2] = [-823_800_000, 497_000_000];

/// Places within 30 units of a corner, in hundredths.
fn places(count: usize, corner: [i64; 2]) -> Vec<[i64; 2]> {
    let mut random = Random::new(7, 0, 0);
    (0..count).map(|_| corner.map(|start| start + random.below(3000) as i64)).collect()
}

/// As `--dump` writes it.
fn scene(places: &[[i64; 2]], unit: f64, radius: f64) -> String {
    let row = |(id, [x, y]): (u32, &[i64; 2])| {
        format!("{id},{},{},{radius}\n", *x as f64 / unit, *y as f64 / unit)
    };
    "id,x,y,radius\n".to_owned() + &(1..).zip(places).map(row).collect::<String>()
}

fn pairs_within(places: &[[i64; 2]], reach: f64) -> usize {
    let is_near = |a: &[i64; 2], b: &[i64; 2]| {
        ((a[0] - b[0]).pow(2) + (a[1] - b[1]).pow(2)) as f64 <= reach * reach
    };
    (0..places.len())
        .map(|nth| places[..nth].iter().filter(|other| is_near(&places[nth], other)).count())
        .sum()
}

#[test]
fn compare_counts_the_pairs_of_a_map() {
    let with_stray = [places(600, NEW_YORK), vec![[0, 0]]].concat();
    let two_towns = [places(1500, [0, 0]), places(1500, [10_000_000, 0])].concat();
    let in_degrees = places(600, [-740_060_000, 407_128_000]);
    for (places, unit) in [
        (places(600, NEW_YORK), 1e2),
        (with_stray, 1e2),
        (two_towns, 1e2),
        (places(600, [5_000_000, 0]), 1e2),
        (in_degrees, 1e7),
    ] {
        let shell = Shell::new("compare", scene(&places, unit, 50.25 / unit));
        let report = shell.json(&format!("in.csv --backend grid --radius {}", 300.5 / unit));
        let found = &report["backends"]["grid"];
        assert_eq!(found["pairs"], pairs_within(&places, 100.5));
        assert_eq!(found["neighbours"], 2 * pairs_within(&places, 300.5));
    }
}

#[test]
fn a_scene_that_no_origin_serves_is_refused() {
    let both_sides = [places(300, NEW_YORK), places(300, [823_800_000, 0])].concat();
    for (game, flags) in [("compare", "in.csv"), ("fish", "--scene in.csv")] {
        let message = Shell::new(game, scene(&both_sides, 1e2, 0.5)).refusal(flags);
        assert!(message.contains("in.csv: the scene is too wide for its detail"), "{message}");
    }
}

#[test]
fn an_ocean_on_a_map_stays_in_its_coordinates() {
    let file = scene(&places(50, NEW_YORK), 1e2, 0.5);
    let shell = Shell::new("fish", &file);
    assert_eq!(shell.stdout("--scene in.csv --ticks 0 --dump -"), file);
    let later = shell.stdout("--scene in.csv --ticks 20 --dump -");
    assert!(
        later != file
            && later.lines().skip(1).all(|row| row.contains(",-823") && row.contains(",49"))
    );
    shell.stdout("--scene in.csv --ticks 10 --save half");
    assert_eq!(shell.stdout("--load half --ticks 10 --dump -"), later);

    let settings = shell.stdout("--scene in.csv --print-config");
    assert!(settings.contains("bounds = { min = [-823"), "{settings}");
    fs::write(shell.0.path().join("settings"), settings).unwrap();
    assert_eq!(shell.stdout("--scene in.csv --config settings --ticks 20 --dump -"), later);
    assert!(
        Shell::new("fish", file)
            .refusal("--scene in.csv --size 80x60")
            .contains("outside the walls")
    );
}

#[test]
fn a_scene_that_f32_holds_well_keeps_its_bits() {
    for corner in [[0, 0], [100_000, -250_000], [3_000_000, 0]] {
        let places = places(40, corner);
        let fish = places.iter().map(|place| (place.map(|part| (part as f64 / 1e2) as f32), 2.0));
        let mut settings = Settings::new(40);
        settings.bounds =
            fish.clone().fold(Rect::EMPTY, |all, (at, _)| all.union(&Rect::around(at, [2.0; 2])));
        let mut ocean = Ocean::with_fish(settings, fish).unwrap();
        (0..10).for_each(|_| ocean.step());
        let report = Shell::new("fish", scene(&places, 1e2, 2.0)).json("--scene in.csv --ticks 10");
        assert_eq!(report["hash"], format!("{:016x}", ocean.hash()));
    }
}

fn dolls([x, y]: [f64; 2]) -> String {
    let row = |nth: u32| format!("{},{},5,1\n", x + f64::from(nth) * 12.0, y);
    "x,y,radius,weight\n".to_owned() + &(0..5).map(row).collect::<String>()
}

#[test]
fn the_claw_plays_on_a_map() {
    for corner in [[-8_238_000.01, 4_970_000.02], [-8_238_000.0, 4_970_000.0], [300_000.0, 95.0]] {
        let shell = Shell::new("claw", dolls(corner));
        assert_eq!(shell.json("--scene in.csv --tries 3 --save game")["tries"], 3);
        let bin = |flags| {
            shell.stdout(flags).lines().find(|line| line.starts_with("bin =")).unwrap().to_owned()
        };
        let from_scene = bin("--scene in.csv --print-config");
        assert!(from_scene.contains(&format!("[{}", corner[0] - 26.0)), "{from_scene}");
        assert_eq!(bin("--load game --print-config"), from_scene);
    }
}

#[test]
fn the_classic_claw_needs_its_pivot_on_the_map() {
    let shell = Shell::new("claw", dolls([-8_238_000.01, 4_970_000.02]));
    assert!(shell.refusal("--rules classic --scene in.csv").contains("set `rules.claw.pivot`"));
    fs::write(shell.0.path().join("near"), "rules.claw.pivot = [-8238000.01, 4969990]").unwrap();
    let text = shell.stdout("--rules classic --scene in.csv --config near");
    assert!(
        text.contains("doll 1 scores best") && text.contains("(-8238000.01, 4969995.02)"),
        "{text}"
    );
    assert!(text.contains(" 10.0200 "), "{text}");
}

#[test]
fn a_claw_that_gives_up_says_why() {
    let shell = Shell::new("claw", "dolls = 1\nbin = { min = [0, 0], max = [900000, 48] }");
    let output = shell.run("--config in.csv --tries 3 --save game");
    let message = String::from_utf8(output.stderr).unwrap();
    assert!(message.contains("the claw gave up") && message.contains("too far"), "{message}");
    assert!(!output.status.success() && !shell.read("game").is_empty());
}

#[test]
fn walls_on_a_map_need_no_scene() {
    let walls = |min: f64| {
        let max = min + 2000.0;
        format!("count = 100\nbounds = {{ min = [{min}, {min}], max = [{max}, {max}] }}")
    };
    let meals =
        |min| Shell::new("fish", walls(min)).json("--config in.csv")["meals"].as_f64().unwrap();
    assert!((meals(1e9) / meals(0.0) - 1.0).abs() < 0.25);

    let bounds =
        "bounds = { min = [-8238000.1003, 4969999.8997], max = [-8237994.9097, 4970005.0803] }";
    for game in ["fish", "serve"] {
        let settings = Shell::new(game, bounds).stdout("--config in.csv --print-config");
        assert!(settings.contains(bounds), "{settings}");
    }
    let shell = Shell::new("fish", bounds);
    assert!(
        shell.stdout("--config in.csv --count 3 --ticks 1 --save game").contains("5.19 × 5.18")
    );
    assert!(shell.stdout("--load game --print-config").contains(bounds));
    assert!(shell.stdout("--config in.csv --size 80x60 --print-config").contains("[80.0, 60.0]"));
    fs::write(shell.0.path().join("near"), "x,y,radius\n1,2,3").unwrap();
    let output = shell.run("--config in.csv --scene near");
    assert!(String::from_utf8(output.stderr).unwrap().contains("outside the walls"));
}

#[test]
fn walls_that_f32_holds_well_keep_their_bits() {
    for [min, max] in [[0.1, 800.3], [30_000.25, 32_000.0], [-500_000.0, -498_000.0], [0.0, 3e6]] {
        let mut settings = Settings::new(40);
        settings.bounds = Rect::new([min; 2], [max; 2]);
        let mut ocean = Ocean::new(settings).unwrap();
        (0..10).for_each(|_| ocean.step());
        let file = format!("bounds = {{ min = [{min}, {min}], max = [{max}, {max}] }}");
        let report = Shell::new("fish", file).json("--config in.csv --count 40 --ticks 10");
        assert_eq!(report["hash"], format!("{:016x}", ocean.hash()));
    }
}

#[test]
fn a_bin_or_a_pivot_on_a_map_needs_no_scene() {
    let bin = "bin = { min = [90000000.25, 90000000.5], max = [90000100.25, 90000048.5] }";
    let shell = Shell::new("claw", bin);
    assert_eq!(shell.json("--config in.csv --tries 3 --save game")["tries"], 3);
    for flags in ["--config in.csv --print-config", "--load game --print-config"] {
        assert!(shell.stdout(flags).contains(&format!("\n{bin}")), "{flags}");
    }

    let pivot = "pivot = [-8238000.01, 4969990.02]";
    let shell = Shell::new("claw", format!("preset = \"classic\"\nrules.claw.{pivot}"));
    assert!(shell.stdout("--config in.csv --print-config").contains(pivot));
    assert!(shell.refusal("--config in.csv").contains("set `rules.claw.pivot`"));
    let flags = "--dolls 50 --tries 50";
    assert_eq!(
        shell.json(&format!("--config in.csv {flags}"))["targets"],
        shell.json(&format!("--rules classic {flags}"))["targets"]
    );
}

#[test]
fn a_stray_doll_is_named() {
    for (corner, stray) in [([-8_238_000.01, 4_970_000.02], [0, 0]), ([10.0, 20.0], [30, 50_000])] {
        let [x, y] = stray;
        let scene = format!("{}{x},{y},5,1\n", dolls(corner));
        let message = Shell::new("claw", scene).refusal("--scene in.csv");
        let expected = format!("too far for one bin, as row 6 under the header, at ({x}, {y})");
        assert!(message.contains("in.csv: ") && message.contains(&expected), "{message}");
    }
}

#[test]
fn compare_tells_a_narrow_gap_from_a_touch() {
    let corner = [100_000_000_000_000, -100_000_000_000_000];
    let mut random = Random::new(3, 0, 0);
    let places: Vec<_> =
        (0..600).map(|_| corner.map(|start| start + random.below(500) as i64)).collect();
    for (radius, reach) in [(0.1003, 20.06), (0.1, 20.0), (0.2003, 40.06), (0.5, 100.0)] {
        let shell = Shell::new("compare", scene(&places, 1e2, radius));
        let found = &shell.json("in.csv --backend grid --radius 0.2006")["backends"]["grid"];
        assert_eq!(found["pairs"], pairs_within(&places, reach));
        assert_eq!(found["neighbours"], 2 * pairs_within(&places, 20.06));
    }
}
