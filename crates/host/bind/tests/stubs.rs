//! The committed Python stubs are those of the calls.

use std::fs;
use std::path::Path;

const MARK: &str = "    # The rest of this file is written by clawfin-bind.\n";

fn by_hand(class: &str) -> &str {
    match class {
        "World" | "Crowd" => "    def index(self) -> Index: ...\n",
        "TileMap" => "    def __reduce__(self) -> tuple[Any, ...]: ...\n",
        _ => "",
    }
}

#[test]
fn the_stubs_are_current() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let path = root.join("../../python/python/clawfin/_native.pyi");
    let kept = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
    let stubs = clawfin_bind::stubs(&clawfin_bind::read(&root.join("../src/calls")), by_hand);
    let made = format!("{}{MARK}{stubs}", kept.split_once(MARK).unwrap().0);
    if std::env::var_os("CLAWFIN_WRITE_HEADER").is_some() {
        return fs::write(path, made).unwrap();
    }
    assert!(
        kept == made,
        "_native.pyi has drifted: run this test with CLAWFIN_WRITE_HEADER=1, and read the change"
    );
}
