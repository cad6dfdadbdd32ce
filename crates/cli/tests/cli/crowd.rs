use crate::Shell;
use std::fs;

const MAP: &str = "type octile\nheight 3\nwidth 6\nmap\n..@.T.\n.G@.W.\nS...O.\n";
const GRID: &str = "0,0,1,0,7,0\n0,-1,1,0,7,0\n0,0,0,0,2147483649,0\n";
const TRIPS: &str = "version 1\n0\tmy map.map\t6\t3\t0\t0\t3\t0\t6.41421\n0\tm\t6\t3\t0\t2\t3\t2\t3\n0\tm\t6\t3\t3\t1\t5\t1\t2\n";

fn with_trips(trips: &str) -> Shell {
    let shell = Shell::new("crowd", MAP);
    fs::write(shell.0.path().join("in.scen"), trips).unwrap();
    shell
}

#[test]
fn trips_run_until_each_has_arrived_or_cannot() {
    let shell = with_trips(TRIPS);
    let report = shell.json("--map in.csv --trips in.scen --dump out.csv");
    assert_eq!([&report["agents"], &report["arrived"], &report["unreachable"]], [3, 2, 1]);
    let dump = String::from_utf8(shell.read("out.csv")).unwrap();
    let rows: Vec<Vec<f32>> = dump
        .lines()
        .skip(1)
        .map(|row| row.split(',').map(|field| field.parse().unwrap()).collect())
        .collect();
    assert!(dump.starts_with("id,x,y,radius,walked\n"));
    for (row, expected) in rows.iter().zip([
        [1.0, 3.5, 0.5, 0.4, 6.1],
        [2.0, 3.5, 2.5, 0.4, 3.0],
        [3.0, 3.5, 1.5, 0.4, 0.0],
    ]) {
        assert!(
            row.iter()
                .zip(expected)
                .all(|(found, expected)| (found - expected).abs() <= 0.06 * expected),
            "{row:?}"
        );
    }
}

#[test]
fn files_as_people_save_them_give_the_same_hash() {
    let hash = |map: &str| {
        Shell::new("crowd", map).json("--map in.csv --count 6 --goal 3.5,0.5 --ticks 30")["hash"]
            .clone()
    };
    let maps = [
        format!("\u{feff}{}\r\n", MAP.replace('\n', "\r\n")),
        MAP.replace('\n', ";\r"),
        GRID.to_owned(),
        format!("Level 1,,,,,\nSaved,2026-01-02\n\n{GRID}"),
        GRID.replace('\n', ",\n").replace("-1", "−1"),
        format!("\u{feff}sep=;\r\n{};;;\r\n", GRID.replace(',', ",00; ").replace('\n', "\r\n")),
        format!("0,1,2,3,4,5\n{GRID}"),
        (0..)
            .zip(GRID.lines())
            .fold(",0,1,2,3,4,5\n".into(), |file, (nth, row)| format!("{file}{nth},{row}\n")),
        (0..).zip(GRID.lines()).fold(" 0 1 2 3 4 5\n".into(), |file, (nth, row)| {
            format!("{file}{nth} {}\n", row.replace(',', " "))
        }),
        GRID.replace(',', "\t").replace("-1", "\"-1\""),
    ];
    let clean = hash(MAP);
    maps.iter().for_each(|map| assert_eq!(hash(map), clean, "{map:?}"));
    assert_ne!(hash(&GRID.replace('7', "0")), clean);

    let hash = |trips: &str| with_trips(trips).json("--map in.csv --trips in.scen")["hash"].clone();
    for trips in [
        TRIPS.replace('\t', " "),
        TRIPS.replace('\t', ";").replace("6.4", "6,4"),
        format!("\u{feff}{}", TRIPS.replace('\n', "\r\n")),
    ] {
        assert_eq!(hash(&trips), hash(TRIPS), "{trips:?}");
    }
}

#[test]
fn a_mistake_gets_one_line_with_its_cause_and_place() {
    let cases = [
        (",0,1,2\n0,,,\n".into(), "", "line 2: expected 3 tiles"),
        (MAP.replace(".G@.W.", ".G@.W"), "", "line 6: expected 6 tiles"),
        (MAP.replace('W', "x"), "", "line 6, column 5: unknown tile 'x'"),
        (MAP.replace("height 3", "height 4"), "", "ends after 3 rows"),
        (MAP.replace("height 3", "height 2"), "", "line 7: the map goes on"),
        (GRID.replace(",-1", ""), "", "line 2: expected 6 tiles, as in line 1, but found 5"),
        (GRID.replace("-1", "0.5"), "", "line 2, column 2: expected a tile"),
        (String::new(), "", "empty"),
        (MAP.to_owned(), "--goal 2.5,1", "the goal 2.5,1 is in a wall, on tile (2, 1)"),
        (MAP.to_owned(), "--goal -1,1", "off the map"),
        (MAP.to_owned(), "--goal 5.5,1 --count 4", "4 agents of radius 0.4 do not fit"),
    ];
    for (map, flags, cause) in cases {
        let message =
            Shell::new("crowd", map).refusal(&format!("--map in.csv --dump out.csv {flags}"));
        assert!(message.contains(cause), "{message}");
    }
    for (from, to, cause) in [
        ("\t5\t1\t", "\t4\t1\t", "line 4: the goal (4, 1) is in a wall"),
        ("m\t6\t3\t0", "m\t7\t3\t0", "line 3: the trip is for a map of 7 × 3"),
    ] {
        let message = String::from_utf8(
            with_trips(&TRIPS.replace(from, to)).run("--map in.csv --trips in.scen").stderr,
        )
        .unwrap();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_saved_crowd_goes_on_to_the_same_hash_on_a_map_of_its_own() {
    let shell = Shell::new("crowd", "");
    let whole = shell.json("--count 500 --ticks 200 --threads 2 --png out.png");
    assert!(whole["arrived"].as_u64() > Some(0) && shell.read("out.png").starts_with(b"\x89PNG"));
    shell.stdout("--count 500 --ticks 80 --save half");
    assert_eq!(
        shell.json("--load half --ticks 120 --threads 1 --backend rtree")["hash"],
        whole["hash"]
    );
    assert_ne!(shell.json("--count 500 --ticks 200 --seed 2")["hash"], whole["hash"]);
}
