//! Prints the public items in rustdoc's JSON for one crate. `.ci/api` compares them with the listings here.

use anyhow::{Context, Result};
use std::collections::BTreeSet;
use std::io::{self, Write};

/// Auto traits that stable Rust cannot name, or that nobody relies on.
const NOISE: [&str; 5] = ["Freeze", "UnsafeUnpin", "Unpin", "UnwindSafe", "RefUnwindSafe"];

fn main() -> Result<()> {
    let json = std::env::args_os().nth(1).context("expected the path of rustdoc's JSON")?;
    let api = public_api::Builder::from_rustdoc_json(json)
        .omit_blanket_impls(true)
        .include_function_parameter_names(true)
        .build()?;
    let lines: Vec<String> = api.items().map(ToString::to_string).collect();
    let modules = lines.iter().filter_map(|line| line.strip_prefix("pub mod ")?.rsplit_once("::"));
    let modules: Vec<&str> = modules.map(|(_, name)| name).collect();
    let (mut out, mut seen) = (io::stdout().lock(), BTreeSet::new());
    for line in lines.iter().map(|line| shortened(line, &modules)) {
        let is_noise = NOISE.iter().any(|name| line.contains(&format!("{name} for ")));
        if !is_noise && seen.insert(line.clone()) {
            writeln!(out, "{line}")?;
        }
    }
    Ok(())
}

/// Drops the crates and private modules from paths, so that moving an item between those changes nothing.
fn shortened(line: &str, public_modules: &[&str]) -> String {
    let mut short = String::new();
    for piece in line.split_inclusive("::") {
        let word = piece.strip_suffix("::").map(|path| {
            &path[path.trim_end_matches(|c: char| c.is_alphanumeric() || c == '_').len()..]
        });
        let module = word
            .filter(|word| word.starts_with(char::is_lowercase) && !public_modules.contains(word));
        short += &piece[..piece.len() - module.map_or(0, |word| word.len() + 2)];
    }
    short
}
