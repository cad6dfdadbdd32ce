//! `clawfin fish`.

use crate::Shell;
use std::fs;
use std::process::Stdio;

const SCENE: &str = "x,y,radius\n-100.5,20,5\n300,-40.25,12\n";
const DUMP: &str = "id,x,y,radius\n1,-100.5,20,5\n2,300,-40.25,12\n";

#[test]
fn json_reports_the_run_and_only_the_seed_changes_the_hash() {
    let (shell, run) =
        (Shell::new("fish", ""), "--count 3000 --crowding 10 --ticks 20 --rules classic");
    let report = shell.json(run);
    assert_eq!((&report["fish"], &report["ticks"]), (&3000.into(), &20.into()));
    assert!(report["meals"].as_u64() > Some(100) && report["max_radius"].as_f64() > Some(20.0));
    let times = ["median", "p99", "max"].map(|name| report["tick_ms"][name].as_f64().unwrap());
    assert!(times[0] > 0.0 && times.is_sorted());
    assert_eq!(
        shell.json(&format!("{run} --backend rtree --threads 3 --vectors portable"))["hash"],
        report["hash"]
    );
    assert_ne!(shell.json(&format!("{run} --seed 2"))["hash"], report["hash"]);
}

#[test]
fn the_classic_demo_traces_each_tick() {
    let output =
        Shell::new("fish", "").stdout("--rules classic --count 15 --ticks 20 --player --trace");
    assert!(output.starts_with("tick 1: player radius 10.00, population 15\n"), "{output}");
    assert_eq!(output.lines().filter(|line| line.ends_with("population 15")).count(), 20);
    assert!(output.contains("15 fish in 800 × 600, 20 ticks"));
}

#[test]
fn a_scene_keeps_its_places_and_sets_the_walls() {
    let shell = Shell::new("fish", SCENE);
    assert_eq!(shell.stdout("--scene in.csv --ticks 0 --size 50x50 --dump -"), DUMP);
    assert!(
        shell
            .stdout("--scene in.csv --ticks 1 --dump out.csv --png out.png")
            .starts_with("2 fish in 418 × 77.2")
    );
    assert!(fs::read_to_string(shell.0.path().join("out.csv")).unwrap().contains("\n1,-"));
    assert!(fs::read(shell.0.path().join("out.png")).unwrap().starts_with(b"\x89PNG"));
}

#[test]
fn scenes_are_read_as_people_save_them() {
    let utf16: Vec<u8> =
        format!("\u{feff}{SCENE}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let forms: [&[u8]; _] = [
        &utf16,
        b"\xef\xbb\xbfx,y,radius\r\n-100.5,20,5\r\n\r\n300,-40.25,12\r\n,,\r\n",
        b"My fish\n\nRadius;name; Y ;X\r5;caf\xe9;20;-100,5\r12;\"a;b\";-40,25;300",
        b"x\ty\tradius\n\"-100.5\"\t 20\t5\n3e2\t-40.25\t+12\n",
        b"# x,y,radius\n-1.005000000000000000e+02,20,5\n300,-40.25,12\n# the end\n",
        b"# My fish\n# x y radius\n -100.5  20.00   5\n  300.0 -40.25  12\n",
        b"radius,y,\"# x\"\n5,20,-100.5\n12,-40.25,300\n",
        b"# x,y,radius\nradius,x,y\n5,-100.5,20\n12,300,-40.25\n",
    ];
    for form in forms {
        assert_eq!(Shell::new("fish", form).stdout("--scene in.csv --ticks 0 --dump -"), DUMP);
    }
}

#[test]
fn a_bad_row_is_named_by_file_line_and_column() {
    for (scene, expected) in [
        ("x,y,radius\n1,2,3\n\n4,five,6\n", "in.csv: line 4, column 2 (y): expected a number"),
        (
            "x,y,radius\r\n1,2,3\r\n1,2,-3\r\n",
            "line 3, column 3 (radius): expected a number from 0 to",
        ),
        ("x,y,radius\nNaN,2,3\n", "line 2, column 1 (x)"),
        (
            "x,y,radius\n1,2\n",
            "column 3 (radius): expected a number from 0 to 1e15, but found nothing",
        ),
        ("x,y,radius\n1,5,2,5,3\n", "line 2: expected 3 fields"),
        ("x,y,radius\n\"1,234\",2,3\n", "line 2: a comma could be"),
        ("x;y;radius\n1,5;2;3\n1.5;2;3\n", "line 2: a number has a comma, but line 3"),
        ("x,y,radius,name\n1,2,3,\"open\n4,5,6,next\n", "line 2: a quotation mark is never closed"),
        ("x;y;radius\n7;2;3\n1.200;2;3\n", "line 3: between semicolons, a point could be"),
        (&format!("x,y,radius\n1,2,3{}\n", ",".repeat(2 << 20)), "line 2: the row is over 1 MiB"),
        (&format!("x,y,radius\n1,2,3{}4,5,6", "\n".repeat(2 << 20)), "over 1 MiB of empty lines"),
        ("id,x,y,radius\nSumo,1,2,3\nTotal: ,1,2,3\n", "line 3: this looks like a row of totals"),
        ("x,y,radius\n\"1,200.75\",2,3\n", "no thousands separators, but found \"1,200.75\""),
        ("x,y,radius\n1,2,-3.125\n", "from 0 to 1e15, but found \"-3.125\""),
        ("x y radius\n1 2 3\n", "semicolons or tabs, but found \"x y radius\""),
        ("PK\x03\x04\x14\0", "this is a workbook"),
        ("x,y,size\n1,2,3\n", "line 1: the header has no column radius"),
        ("x,y,radius,X\n1,2,3,4\n", "more than one column is called x"),
        ("x,y,radius\n", "expected at least one row"),
        ("", "the file is empty"),
    ] {
        let message = Shell::new("fish", scene).refusal("--scene in.csv --dump out.csv");
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn a_row_of_totals_is_known_by_its_numbers() {
    for (scene, line) in [
        ("nom;x;y;radius\na;1,5;2;3\nb;4;-5;6\nSomme;5,5;-3;9\n", 4),
        ("x,y,radius,id\n1,2,3,1\n4,5,6,2\n5,7,9,\n7,7,7,3\n", 4),
        ("x,y,radius\n1,2,3\n4,5,6\n7,8,9\n12,15,18\n", 5),
        ("name,x,y,radius\n合計,5,7,9\na,1,2,3\nb,4,5,6\n", 2),
        ("name,x,y,radius\na,10.33,20.33,3.33\nb,10.33,5.33,3.33\nGesamt,20.67,25.67,6.67\n", 4),
        (
            "name,x,y,radius\na,100.2,100.1,0.3\nb,200.4,50.3,0.3\nc,30.1,40.2,0.3\nTotal,330.7,190.6,1.0\n",
            5,
        ),
        ("name,x,y,radius\na,1.2,1.3,0.4\nb,2.2,4.1,0.4\nc,5.1,3.1,0.5\nSomme,9,9,1\n", 5),
        ("name,x,y,radius\na,1.2,1.3,0.4\nb,2.2,4.1,0.4\nc,5.1,3.1,0.5\nYhteensä,9,9,1\n", 5),
        ("x,y,radius\n10.1,10.1,1.1\n20.2,15.1,0.8\n32.1,4.0,0.5\n62.5,29.3,2.5\n", 5),
        (
            "x,y,radius\n1.01e3,1.01e1,1.1\n2.02e3,1.51e1,0.8\n3.21e3,4.0e0,0.5\n6.25e3,2.93e1,2.5\n",
            5,
        ),
        ("name,x,y,radius\na,100,100,0\nb,200,150,0\nc,3,4,0\nGesamt,303,254,0\n", 5),
        ("name,x,y,radius\na,100,100,0\nb,200,150,0\nc,3,4,0\nRazem,303,254,0\n", 5),
        ("x,y,radius\n100.25,-30.55,0\n-80.55,70.25,0\n5.55,-10.75,0\n25.25,28.95,0\n", 5),
    ] {
        let message = Shell::new("fish", scene).refusal("--scene in.csv");
        assert!(
            message.contains(&format!("line {line}: this looks like a row of totals")),
            "{message}"
        );
    }
    for scene in [
        "name,x,y,radius\nTotal,1,2,3\nSum,40,5,6\nTotal,7,80,9\n",
        "name,x,y,radius\nAnn,1,2,3\ntwin,1,2,3\n",
        "x,y,radius\n-10,0,5\n10,0,5\n0,10,5\n0,-10,5\n0,0,20\n",
        "name,x,y,radius\nboss,0,0,20\nn,0,100,5\ns,0,-100,5\ne,100,0,5\nw,-100,0,5\n",
        "name,x,y,radius\na,100,100,5\nb,200,50,5\nc,302,149,10\nd,50,400,7\n",
        "x,y,radius,\n-50,0,5,\n50,0,5,\n0,0,10,\n",
        "x,y,radius,\n-50,10,5,\n70,10,5,\n20,20,10,\n",
        "name,x,y,radius\na,0,0,0\nb,10,0,0\nc,0,10,0\nd,10,10,0\n",
        "name,x,y,radius\na,0,0,1\nb,1,0,1\nc,2,0,1\nd,3,0,1\ne,0,1,1\nf,1,1,1\n",
        "x,y,radius\n1,1,1\n2,2,2\n3,3,3\n4,4,4\n5,5,5\n",
        "# name,x,y,radius\n#1,1,2,3\n#2,40,5,6\n",
    ] {
        let report = Shell::new("fish", scene).json("--scene in.csv --ticks 0");
        assert_eq!(report["fish"], scene.lines().count() - 1);
    }
}

#[test]
fn a_bad_flag_is_named() {
    let shell = Shell::new("fish", SCENE);
    for (flags, expected) in [
        ("--count 99999999999", "from 0 to 20000000"),
        ("--count -1", "--count"),
        ("--crowding 0", "--crowding"),
        ("--size 800", "such as 800x600"),
        ("--threads 0", "--threads"),
        ("--backend tree", "grid, rtree, brute"),
        ("--scene in.csv --count 5", "cannot be used with"),
        ("--scene missing.csv", "cannot read missing.csv"),
        ("--scene - --config -", "two flags name standard input"),
        ("--png nowhere/out.png", "cannot write nowhere/out.png"),
        ("--png out.csv", "the same file"),
    ] {
        let message = shell.refusal(&format!("{flags} --dump out.csv"));
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn files_are_written_even_if_the_reader_of_the_trace_leaves() {
    let shell = Shell::new("fish", "");
    let mut child = shell
        .command("--count 15 --ticks 5000 --trace --dump out.csv")
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    assert!(child.wait().unwrap().success());
    assert_eq!(fs::read_to_string(shell.0.path().join("out.csv")).unwrap().lines().count(), 16);
}

#[cfg(target_os = "linux")]
#[test]
fn under_a_cap_of_2_gb_ten_million_fish_run_and_too_much_is_refused() {
    let capped = |line: &str| {
        let line =
            format!("ulimit -v 2000000; clawfin() {{ \"$0\" fish --threads 2 \"$@\"; }}; {line}");
        let output = std::process::Command::new("sh")
            .args(["-c", &line, env!("CARGO_BIN_EXE_clawfin")])
            .output()
            .unwrap();
        (output.status.code(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
    };
    for (line, status, expected) in [
        ("clawfin --count 10000000 --ticks 1 --json --save /dev/null", 0, "\"fish\":10000000,"),
        ("clawfin --count 10000000 --record /dev/null", 1, "need about 2010 MB of memory"),
        ("clawfin --count 20000000", 1, "need about 3200 MB of memory"),
        ("clawfin --scene /dev/zero", 1, "larger than the limit of 1 GiB"),
        (
            r"printf '\211CLAWFINOCEN\1\0\0\0\0\0\0\0\2\0\0\0' | clawfin --load -",
            1,
            "limit of 4 GiB",
        ),
    ] {
        let (found, text) = capped(line);
        assert!(found == Some(status) && text.contains(expected), "{line}: {text}");
    }
}
