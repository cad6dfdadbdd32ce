//! Builds the Godot addon, and puts it in a project.

use anyhow::{Context, Result, ensure};
use clap::Parser;
use serde_json::Value;
use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

const CRATE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

/// Builds Clawfin's addon for this kind of computer, into `addons/clawfin` of a Godot project.
#[derive(Parser)]
struct Arguments {
    /// The folder that has `project.godot`.
    project: PathBuf,
    /// Cargo's profile.
    #[arg(long, default_value = "release")]
    profile: String,
}

fn main() -> Result<()> {
    let Arguments { project, profile } = Arguments::parse();
    ensure!(project.join("project.godot").is_file(), "{} has no project.godot", project.display());
    let (library, addon) =
        (format!("{DLL_PREFIX}clawfin_godot{DLL_SUFFIX}"), project.join("addons/clawfin"));
    let built = compile(&profile, &library)?;
    fs::create_dir_all(&addon).with_context(|| format!("cannot create {}", addon.display()))?;
    install(&built, &addon.join(library))?;
    for (name, source) in [
        ("clawfin.gdextension", "addon/clawfin.gdextension"),
        ("README.md", "addon/README.md"),
        ("LICENSE-MIT", "../../LICENSE-MIT"),
        ("LICENSE-APACHE", "../../LICENSE-APACHE"),
    ] {
        install(&Path::new(CRATE).join(source), &addon.join(name))?;
    }
    install_manual(&addon.join("docs")).context("cannot copy the manual")?;
    println!("The addon is {}. Open the project in Godot, or reload it there.", addon.display());
    Ok(())
}

/// Returns the library's path.
fn compile(profile: &str, library: &str) -> Result<PathBuf> {
    let built = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()))
        .args(["build", "--package", "clawfin-godot", "--profile", profile])
        .args(["--message-format", "json-render-diagnostics"])
        .current_dir(CRATE)
        .stderr(Stdio::inherit())
        .output()
        .context("cannot run cargo")?;
    ensure!(built.status.success(), "the build failed");
    let messages =
        serde_json::Deserializer::from_slice(&built.stdout).into_iter::<Value>().flatten();
    let mut files =
        messages.filter_map(|message| message["filenames"][0].as_str().map(PathBuf::from));
    files.find(|file| file.ends_with(library)).context("cargo named no library")
}

fn install_manual(folder: &Path) -> Result<()> {
    fs::create_dir_all(folder)?;
    // Godot would import the pictures, and export them with the game.
    fs::write(folder.join(".gdignore"), "")?;
    for page in fs::read_dir(Path::new(CRATE).join("../../docs"))? {
        let page = page?;
        install(&page.path(), &folder.join(page.file_name()))?;
    }
    Ok(())
}

/// An editor that has the old library open would crash if that were written over.
fn install(source: &Path, target: &Path) -> Result<()> {
    let copy = target.with_extension("new");
    let installed = fs::copy(source, &copy).and_then(|_| fs::rename(&copy, target));
    installed.with_context(|| format!("cannot write {}", target.display()))
}
