//! Reads the calls in `clawfin_host::calls`, and writes the code that gives them to one language. Each host's build script
//! runs it. It panics at anything that it cannot spell, so that the build fails with the reason.

mod api;
mod c;
mod godot;
mod help;
mod javascript;
mod parse;
mod python;
mod spelling;
mod stubs;

pub use api::Api;
pub use c::c;
pub use godot::godot;
pub use javascript::javascript;
pub use parse::read;
pub use python::python;
pub use stubs::stubs;

use std::path::Path;
use std::{env, fs};

/// For a build script: writes `calls.rs` to Cargo's output folder. It leaves out the calls that the host has `by_hand`,
/// each of which is named as `world::new`.
pub fn build(language: fn(&Api) -> String, by_hand: &[&str]) {
    let folder = env::var("DEP_CLAWFIN_HOST_CALLS").expect("the crate depends on clawfin-host");
    println!("cargo::rerun-if-changed={folder}");
    let out = Path::new(&env::var("OUT_DIR").expect("Cargo sets this")).join("calls.rs");
    fs::write(out, language(&read(folder.as_ref()).without(by_hand)))
        .expect("the folder is Cargo's");
}
