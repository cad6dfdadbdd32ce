//! Tells each host's build script where the calls are described.

fn main() {
    println!("cargo::metadata=calls={}/src/calls", env!("CARGO_MANIFEST_DIR"));
    println!("cargo::rerun-if-changed=build.rs");
}
