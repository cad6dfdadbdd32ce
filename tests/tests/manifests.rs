//! The crates that a game can depend on, as Cargo sees them, and the profile that tests them.

use serde_json::Value;
use std::fs;
use std::path::Path;
use std::process::Command;

const CHECKOUT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

fn packages(folder: &Path) -> Vec<Value> {
    let metadata = ["metadata", "--offline", "--no-deps", "--format-version=1"];
    let output = Command::new(env!("CARGO")).args(metadata).current_dir(folder).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let metadata: Value = serde_json::from_slice(&output.stdout).unwrap();
    metadata["packages"].as_array().unwrap().clone()
}

fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        match entry.path().is_dir() {
            true => copy(&entry.path(), &to.join(entry.file_name())),
            false => _ = fs::copy(entry.path(), to.join(entry.file_name())).unwrap(),
        }
    }
}

#[test]
fn they_load_from_a_checkout_inside_another_workspace() {
    let (checkout, game) = (Path::new(CHECKOUT), tempfile::tempdir().unwrap());
    copy(&checkout.join("crates"), &game.path().join("engine/crates"));
    fs::copy(checkout.join("Cargo.toml"), game.path().join("engine/Cargo.toml")).unwrap();
    let manifest = r#"
        workspace = {}
        package = { name = "game", edition = "2021" }
        lib = { path = "lib.rs" }
        [dependencies]
        clawfin.path = "engine/crates/clawfin"
        clawfin-bevy.path = "engine/crates/bevy"
        clawfin-learn.path = "engine/crates/learn"
    "#;
    fs::write(game.path().join("Cargo.toml"), manifest).unwrap();
    assert!(packages(game.path()).iter().any(|package| package["name"] == "clawfin-simd"));
}

#[test]
fn they_agree_with_the_workspace_that_they_do_not_inherit_from() {
    let all = packages(Path::new(CHECKOUT));
    let heir = all.iter().find(|package| package["name"] == "clawfin-ffi").unwrap();
    for package in all.iter().filter(|package| package["publish"].is_null()) {
        for key in ["version", "edition", "license", "rust_version"] {
            let is_bevys_own = key == "rust_version" && package["name"] == "clawfin-bevy";
            assert!(package[key] == heir[key] || is_bevys_own, "{key} of {}", package["name"]);
        }
    }
}

#[test]
fn tests_run_with_debug_assertions_in_every_crate() {
    let mut is_on = false;
    debug_assert!({
        is_on = true;
        is_on
    });
    assert!(is_on, "debug assertions are off");
    // A profile could also turn them off for single packages, which this crate would not notice.
    let workspace = fs::read_to_string(Path::new(CHECKOUT).join("Cargo.toml")).unwrap();
    assert!(!workspace.contains("debug-assertions"), "a profile sets debug-assertions");
}
