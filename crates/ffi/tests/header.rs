//! The committed header is the one that cbindgen makes.

use std::path::Path;

#[test]
fn the_header_is_current() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let config = cbindgen::Config::from_file(root.join("cbindgen.toml")).unwrap();
    let builder = cbindgen::Builder::new().with_config(config).with_src(root.join("src/lib.rs"));
    let builder = builder.with_src(concat!(env!("OUT_DIR"), "/calls.rs"));
    let (bindings, path) = (builder.generate().unwrap(), root.join("include/clawfin.h"));
    if std::env::var_os("CLAWFIN_WRITE_HEADER").is_some() {
        bindings.write_to_file(&path);
    }
    let mut made = Vec::new();
    bindings.write(&mut made);
    let kept = std::fs::read_to_string(path).unwrap();
    assert!(
        kept.lines().eq(String::from_utf8(made).unwrap().lines()),
        "include/clawfin.h has drifted: run this test with CLAWFIN_WRITE_HEADER=1, and read the change"
    );
}
