//! `--config` and `--print-config`. A shell's one file is `in.csv`, whatever it holds.

use crate::Shell;

#[test]
fn printed_settings_load_again_and_play_the_same() {
    for (game, flags, length) in [
        ("fish", "--count 300 --crowding 3.3 --seed 18446744073709551615", "--ticks 50"),
        ("fish", "--count 300 --size 900x700.5 --rules classic", "--ticks 50"),
        ("claw", "--claws 2 --grip 1.5 --seed 4", "--tries 2"),
        ("claw", "--rules classic", "--tries 2"),
        ("claw", "--rules classic --dolls 50 --seed 3", "--tries 2"),
    ] {
        let printed = Shell::new(game, "").stdout(&format!("{flags} --print-config"));
        let shell = Shell::new(game, &printed);
        assert_eq!(shell.stdout("--config in.csv --print-config"), printed);
        assert_eq!(
            shell.json(&format!("--config in.csv {length}"))["hash"],
            shell.json(&format!("{flags} {length}"))["hash"]
        );
        assert!(
            printed.contains("\nseed = ") && !printed.contains("\n#\n"),
            "every setting has a comment: {printed}"
        );
    }
}

#[test]
fn flags_win_over_the_file() {
    let printed = Shell::new("fish", "").stdout("--count 900 --seed 5 --print-config");
    let shell = Shell::new("fish", printed);
    for flags in [
        "--count 200 --seed 2",
        "--count 200 --seed 2 --rules classic",
        "--count 50 --seed 2 --size 300x300",
    ] {
        let hash = |file| shell.json(&format!("{file} {flags} --ticks 30"))["hash"].clone();
        assert_eq!(hash("--config in.csv"), hash(""), "{flags}");
    }
    let printed = Shell::new("fish", "[rules]\ngrowth = 1")
        .stdout("--config in.csv --rules classic --print-config");
    assert!(printed.contains("\ngrowth = 1.0\n") && printed.contains("\nsteering = false\n"));
    let printed = Shell::new("claw", "claws = 3\nrules.grip_torque = 5")
        .stdout("--config in.csv --grip 2 --print-config");
    assert!(printed.contains("\nclaws = 3\n") && printed.contains("\ngrip_torque = 18000.0\n"));
}

#[test]
fn a_file_changes_the_game() {
    let file = "\u{feff}count = 40\r\n[[rules.species]]\r\n[[rules.species]]\r\ncount = 25\r\nspeed = 0\r\n";
    assert_eq!(Shell::new("fish", file).json("--config in.csv --ticks 5")["fish"], 65);
    assert_eq!(
        Shell::new("claw", "[rules]\ngrip_torque = 0").json("--config in.csv --tries 4")["wins"],
        0
    );
    let lightest = "preset = 'classic'\nscoring.weight = 1000";
    assert_eq!(Shell::new("claw", lightest).json("--config in.csv")["targets"][0], 3);
}

#[test]
fn slips_that_leave_no_doubt_give_the_same_settings() {
    let printed = |file: &[u8]| Shell::new("fish", file).stdout("--config in.csv --print-config");
    let clean = "preset = 'classic'\ncount = 1500\nrules.growth = 0.35\nrules.steering = true\nrules.species = [{ name = 'Café 1,5', speed = 2 }]";
    let expected = printed(clean.as_bytes());
    assert!(expected.contains("\nname = \"Café 1,5\"\n") && expected.contains("\ngrowth = 0.35\n"));
    for (right, slip) in [
        ("preset = 'classic'", "PRESET\u{a0}=\t\" Classic\""),
        ("1500", "\" 1500\""),
        ("1500", "1500; # fish"),
        ("0.35", "0,35 # of the area"),
        ("0.35", "'0,35'"),
        ("true", "TRUE"),
        ("rules.", "Rules."),
        ("speed = 2", "Speed = '2'"),
        ("\n", " \r\r"),
    ] {
        assert_eq!(printed(clean.replace(right, slip).as_bytes()), expected, "{slip}");
    }
    let wide: Vec<u8> =
        format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_be_bytes).collect();
    let western_comment = [b"# Gr\xf6\xdfe\r\n", clean.as_bytes()].concat();
    assert_eq!([printed(&western_comment), printed(&wide)], [expected.as_str(); 2]);
}

#[test]
fn a_mistake_is_named_with_its_line_and_what_is_allowed() {
    for (game, file, expected) in [
        (
            "fish",
            "seed = 1\ncuont = 5",
            "in.csv: line 2: `cuont` is unknown, but must be one of preset, count,",
        ),
        (
            "fish",
            "[rules]\n\nsigth = 5",
            "line 3: `rules.sigth` is unknown, but must be one of top_speed,",
        ),
        (
            "fish",
            "[rules]\nsteering = 1",
            "line 2: `rules.steering` is 1, but must be true or false",
        ),
        ("fish", "rules = 'classic'", "the key for \"default\" or \"classic\" is `preset`"),
        (
            "fish",
            "count = 1.5",
            "line 1: `count` is 1.5, but must be a whole number from 0 to 20000000",
        ),
        (
            "fish",
            "rules.sight = 'far'",
            "`rules.sight` is \"far\", but must be a number from 0 to 1e15",
        ),
        (
            "fish",
            "rules.eat_ratio = nan",
            "`rules.eat_ratio` is NaN, but must be a number from 1 to",
        ),
        (
            "fish",
            "[[rules.zones]]\n[[rules.zones]]\ncap = -1",
            "line 3: `rules.zones[1].cap` is -1",
        ),
        (
            "fish",
            "[rules]\nnewcomers = [\n{},\n{ from = 2, to = 1 }]",
            "line 4: `rules.newcomers[1].to` is 1.0",
        ),
        (
            "fish",
            "\nrules.species = []",
            "line 2: `rules.species` is [], but must be a list of at least one",
        ),
        (
            "fish",
            "bounds = { min = [9, 9], max = [0, 0] }",
            "a box whose min is not beyond its max",
        ),
        (
            "fish",
            "crowding = 2\nbounds.max = [9, 9]",
            "line 2: `bounds` is given, but must be left out if there is a `crowding`",
        ),
        ("fish", "count = 1,500", "line 1: the comma in `1,500` could be a decimal mark or"),
        ("fish", "Seed = 1\nseed = 2", "line 2: `seed` is already given on line 1"),
        ("fish", "My ocean\nseed = 2", "in `My ocean`; start a title with #"),
        (
            "fish",
            &format!("count = [{}]", "1, ".repeat(9999)),
            "1, 1,…, but must be a whole number",
        ),
        ("fish", &"#\n".repeat(1 << 20), "larger than the limit of 1 MiB"),
        ("fish", "preset = 'hard'", "must be \"default\" or \"classic\""),
        ("fish", "seed = 1\nseed = 2", "line 2 is not TOML: duplicate key"),
        (
            "claw",
            "[rules]\ndoll_radii = [5]",
            "line 2: `rules.doll_radii` is [5], but must be a list of 2",
        ),
        (
            "claw",
            "[rules]\ndoll_radii = [5, 4]",
            "line 2: `rules.doll_radii[1]` is 4.0, but must be from 5.0",
        ),
        ("claw", "preset = 'classic'\nclaws = 2", "line 2: `claws` is unknown"),
    ] {
        let message = Shell::new(game, file).refusal("--config in.csv");
        assert!(message.contains(expected), "{message}");
    }
}
