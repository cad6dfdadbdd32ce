//! Builds the npm package and the example page. It links wasm-bindgen's generator, so that nobody has to
//! install the one version of its command that matches the lock file.

use anyhow::{Context, Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use clap::Parser;
use serde_json::{Map, Value, json};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};
use wasm_bindgen_cli_support::Bindgen;

const TARGET: &str = "wasm32-unknown-unknown";
const CRATE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");
/// What the example page shares with the served one.
const SHARED: [&str; 8] = [
    "dom.js",
    "steering.js",
    "timeline.js",
    "draw/gl.js",
    "draw/sea.js",
    "draw/shoal.js",
    "draw/viewport.js",
    "draw/water.js",
];

/// Builds Clawfin's npm package, in `clawfin`, and `ocean.html`, a game in one file.
#[derive(Parser)]
struct Arguments {
    /// The folder for both.
    #[arg(default_value = "target/web")]
    out: PathBuf,
}

fn main() -> Result<()> {
    let out = Arguments::parse().out;
    let (package, page) = (out.join("clawfin"), out.join("ocean.html"));
    write_package(&compile()?, &package)?;
    fs::write(&page, page_with(&package)?)
        .with_context(|| format!("cannot write {}", page.display()))?;
    println!("The package is {}. To play, open {}.", package.display(), page.display());
    Ok(())
}

/// Returns the module's path.
fn compile() -> Result<PathBuf> {
    let flags = env::var("RUSTFLAGS").unwrap_or_default() + " -C target-feature=+simd128";
    let built = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()))
        .args(["build", "--release", "--package", "clawfin-wasm", "--target", TARGET])
        .args([
            "--config",
            "profile.release.lto='fat'",
            "--message-format",
            "json-render-diagnostics",
        ])
        .env("RUSTFLAGS", flags)
        .current_dir(CRATE)
        .stderr(Stdio::inherit())
        .output()
        .context("cannot run cargo")?;
    ensure!(
        built.status.success(),
        "the build failed; if the target is missing, run `rustup target add {TARGET}`"
    );
    let messages =
        serde_json::Deserializer::from_slice(&built.stdout).into_iter::<Value>().flatten();
    let mut files =
        messages.filter_map(|message| message["filenames"][0].as_str().map(PathBuf::from));
    files.find(|file| file.ends_with("clawfin_wasm.wasm")).context("cargo named no module")
}

fn write_package(module: &Path, package: &Path) -> Result<()> {
    let mut bindgen = Bindgen::new();
    bindgen.input_path(module).out_name("clawfin").web(true)?.typescript(true);
    bindgen.omit_default_module_path(false).generate(package)?;
    // A development server, such as Vite's, serves only what is imported from a package outside the project.
    let module = data("application/wasm", &fs::read(package.join("clawfin_bg.wasm"))?);
    let script = fs::read_to_string(package.join("clawfin.js"))?;
    fs::write(
        package.join("inline.js"),
        script.replace("'clawfin_bg.wasm'", &format!("'{module}'")),
    )?;
    let manifest = json!({
        "name": "clawfin",
        "version": env!("CARGO_PKG_VERSION"),
        "description": "A deterministic 2D simulation engine for games with a hundred thousand moving things.",
        "license": env!("CARGO_PKG_LICENSE"),
        "type": "module",
        "exports": {
            ".": {
                "types": "./clawfin.d.ts",
                "node": "./node.js",
                "development": "./inline.js",
                "default": "./clawfin.js",
            },
            "./clawfin_bg.wasm": "./clawfin_bg.wasm",
        },
    });
    fs::write(package.join("package.json"), format!("{manifest:#}\n"))?;
    let copies = [
        ("node.js", "js/node.js"),
        ("README.md", "../../docs/web.md"),
        ("LICENSE-MIT", "../../LICENSE-MIT"),
        ("LICENSE-APACHE", "../../LICENSE-APACHE"),
    ];
    copies
        .into_iter()
        .try_for_each(|(name, source)| Ok(fs::write(package.join(name), read(source)?)?))
}

/// A browser loads no module from a file, so each goes into the page's import map as a `data:` address.
fn page_with(package: &Path) -> Result<String> {
    let engine = fs::read_to_string(package.join("inline.js"))?;
    let mut imports =
        Map::from_iter([("clawfin".into(), data("text/javascript", engine.as_bytes()).into())]);
    for path in SHARED
        .map(|file| format!("../server/page/{file}"))
        .into_iter()
        .chain(["js/ocean.js".into()])
    {
        let code: String = read(&path)?.lines().map(|line| without_folders(line) + "\n").collect();
        imports.insert(file_name(&path).into(), data("text/javascript", code.as_bytes()).into());
    }
    let head = format!(
        "<style>{}</style><script type=\"importmap\">{}</script></head>",
        read("../server/page/style.css")?,
        json!({ "imports": imports })
    );
    Ok(read("js/ocean.html")?.replace("</head>", &head))
}

fn data(kind: &str, bytes: &[u8]) -> String {
    format!("data:{kind};base64,{}", BASE64_STANDARD.encode(bytes))
}

/// Makes `from "../dom.js"` into `from "dom.js"`, as a `data:` address has no folder.
fn without_folders(line: &str) -> String {
    match line.split_once(" from \".") {
        Some((names, path)) if names.starts_with(['i', '}']) => {
            format!("{names} from \"{}", file_name(path))
        }
        _ => line.into(),
    }
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

fn read(path: &str) -> Result<String> {
    fs::read_to_string(Path::new(CRATE).join(path)).with_context(|| format!("cannot read {path}"))
}
