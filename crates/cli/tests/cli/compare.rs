//! `clawfin compare`.

use crate::Shell;

/// A lattice of `side` × `side` discs that touch their nearest neighbours.
fn lattice(side: u32) -> Shell {
    let rows: String =
        (0..side * side).map(|i| format!("{},{},2.5\n", i % side * 5, i / side * 5)).collect();
    Shell::new("compare", format!("x,y,radius\n{rows}"))
}

#[test]
fn every_backend_counts_a_small_lattice() {
    let report = lattice(3).json("in.csv --radius 7.1");
    assert_eq!(report["bodies"], 9);
    for backend in ["grid", "rtree", "brute"].map(|name| &report["backends"][name]) {
        assert_eq!((&backend["pairs"], &backend["neighbours"]), (&12.into(), &40.into()));
        assert!(
            backend["pairs_ms"].as_f64() > Some(0.0)
                && backend["neighbours_ms"].as_f64() > Some(0.0)
        );
    }
    let text = lattice(3).stdout("in.csv");
    assert!(
        text.starts_with("9 bodies: 12 overlapping pairs, and 72 neighbours within 200")
            && text.contains("Use ")
    );
}

#[test]
fn brute_force_runs_on_a_large_file_only_when_asked_for() {
    let shell = lattice(71);
    let ran = |flags| {
        shell.json(flags)["backends"].as_object().unwrap().keys().cloned().collect::<Vec<_>>()
    };
    assert_eq!(ran("in.csv --radius 5"), ["grid", "rtree"]);
    assert_eq!(ran("in.csv --radius 5 --backend brute --threads 2"), ["brute"]);
}

#[test]
fn a_file_with_no_rows_has_nothing_in_it() {
    assert_eq!(lattice(0).json("in.csv")["backends"]["grid"]["neighbours"], 0);
}

#[test]
fn mistakes_are_named() {
    assert!(lattice(1).refusal("in.csv --radius -1").contains("--radius"));
    assert!(lattice(1).refusal("").contains("<FILE>"));
    assert!(
        Shell::new("compare", "x,y,radius\n1,2,big\n")
            .refusal("in.csv")
            .contains("line 2, column 3")
    );
}

#[test]
fn a_wrapped_lattice_has_no_edge() {
    let counts = |shell: &Shell, flags: &str| {
        let report = shell.json(&format!("in.csv {flags}"));
        let [grid, others @ ..] = ["grid", "rtree", "brute"].map(|name| {
            ["pairs", "neighbours"].map(|job| report["backends"][name][job].as_u64().unwrap())
        });
        assert_eq!(others, [grid; 2]);
        grid
    };
    assert_eq!(counts(&lattice(20), "--radius 7.1 --wrap 100x100"), [800, 3200]);
    assert_eq!(counts(&lattice(20), "--radius 5 --wrap 100x500"), [780, 1560]);
    // However far they look, each sees every other once.
    assert_eq!(counts(&lattice(20), "--radius 1000 --wrap 100x100"), [800, 400 * 399]);
    let far = Shell::new("compare", "x,y,radius\n0.25,5,0.3\n-0.25,1000000005,0.3\n5,5,0.3\n");
    assert_eq!(counts(&far, "--radius 1 --wrap 10x10"), [1, 2]);
    for flag in ["10", "0x10", "10x-1", "1e-30x1"] {
        assert!(lattice(1).refusal(&format!("in.csv --wrap {flag}")).contains("--wrap"));
    }
}
