//! The layout that docs/architecture.md describes.

use proc_macro2::{TokenStream, TokenTree};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use syn::visit::{self, Visit};
use syn::{UseTree, Visibility};

const CRATES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../crates");

/// The segments of a path, such as that of a module from its crate's root.
type Segments = Vec<String>;

/// What a file names outside its unit tests.
#[derive(Default)]
struct Names {
    imports: Vec<Import>,
    paths: Vec<Segments>,
    /// How many inline modules the visitor is in.
    depth: usize,
}

struct Import {
    name: String,
    path: Segments,
    is_export: bool,
}

impl Names {
    fn of(file: &Path) -> Self {
        let mut names = Self::default();
        names.visit_file(&syn::parse_file(&fs::read_to_string(file).unwrap()).unwrap());
        names
    }

    /// In an inline module, `super` is still this file.
    fn in_file(&self, mut path: Segments) -> Segments {
        path.drain(..path.iter().take(self.depth).take_while(|&part| part == "super").count());
        path
    }

    fn import(&mut self, tree: &UseTree, mut path: Segments, is_export: bool) {
        let (last, name) = match tree {
            UseTree::Path(step) => {
                path.push(step.ident.to_string());
                return self.import(&step.tree, path, is_export);
            }
            UseTree::Group(group) => {
                let import = |tree| self.import(tree, path.clone(), is_export);
                return group.items.iter().for_each(import);
            }
            UseTree::Name(leaf) => (leaf.ident.to_string(), leaf.ident.to_string()),
            UseTree::Rename(leaf) => (leaf.ident.to_string(), leaf.rename.to_string()),
            UseTree::Glob(_) => ("*".into(), "*".into()),
        };
        path.push(last);
        match self.depth {
            0 => self.imports.push(Import { name, path, is_export }),
            _ => self.paths.push(self.in_file(path)),
        }
    }

    /// A file does not depend on what it only re-exports.
    fn used(&self) -> impl Iterator<Item = &Segments> {
        let is_named = |name| self.paths.iter().any(|path| path.first() == Some(name));
        let imports = self.imports.iter().filter(move |it| !it.is_export || is_named(&it.name));
        imports.map(|it| &it.path).chain(self.paths.iter().filter(|path| path.len() > 1))
    }
}

impl Visit<'_> for Names {
    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.import(&item.tree, Vec::new(), !matches!(item.vis, Visibility::Inherited));
    }

    fn visit_item_mod(&mut self, item: &syn::ItemMod) {
        let mut lists = item.attrs.iter().filter_map(|it| it.meta.require_list().ok());
        if !lists.any(|list| list.path.is_ident("cfg") && list.tokens.to_string() == "test") {
            self.depth += 1;
            visit::visit_item_mod(self, item);
            self.depth -= 1;
        }
    }

    fn visit_visibility(&mut self, _: &Visibility) {}

    fn visit_path(&mut self, path: &syn::Path) {
        self.paths
            .push(self.in_file(path.segments.iter().map(|it| it.ident.to_string()).collect()));
        visit::visit_path(self, path);
    }

    /// The paths in a macro or an attribute. One from `$crate` belongs to whoever calls the macro.
    fn visit_token_stream(&mut self, tokens: &TokenStream) {
        let (mut path, mut gap) = (Vec::new(), String::new());
        for token in tokens.clone() {
            match token {
                TokenTree::Ident(name) => {
                    if gap != "::" {
                        self.paths.push(self.in_file(std::mem::take(&mut path)));
                    }
                    path.push(if gap.ends_with('$') { "$".into() } else { name.to_string() });
                    gap.clear();
                }
                TokenTree::Punct(mark) => gap.push(mark.as_char()),
                TokenTree::Group(group) => {
                    self.visit_token_stream(&group.stream());
                    gap.push(' ');
                }
                TokenTree::Literal(_) => gap.push(' '),
            }
        }
        self.paths.push(self.in_file(path));
    }
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path())
}

fn rust_files(path: &Path) -> Vec<PathBuf> {
    match path.is_dir() {
        true => entries(path).flat_map(|entry| rust_files(&entry)).collect(),
        false => {
            path.extension().filter(|&it| it == "rs").map(|_| path.into()).into_iter().collect()
        }
    }
}

/// The module that defines what `path` means in `module`, through any re-exports. `None` for another crate's.
fn home(all: &BTreeMap<Segments, Names>, module: &[String], path: &[String]) -> Option<Segments> {
    let mut at = module.to_vec();
    for (nth, part) in path.iter().enumerate() {
        let child = [&at[..], std::slice::from_ref(part)].concat();
        match part.as_str() {
            "crate" => at.clear(),
            "super" => _ = at.pop(),
            "self" | "*" => {}
            _ if all.contains_key(&child) => at = child,
            _ if nth == 0 => return None,
            _ => {
                let import = all.get(&at)?.imports.iter().find(|import| import.name == *part);
                let elsewhere = import.filter(|import| at != module || import.path != path);
                return elsewhere.map_or(Some(at.clone()), |import| home(all, &at, &import.path));
            }
        }
    }
    Some(at)
}

/// The modules under `src` that lead back to themselves.
fn in_cycles(src: &Path) -> Vec<String> {
    let read = |file: PathBuf| {
        let stem = file.strip_prefix(src).unwrap().with_extension("");
        let parts = stem.iter().map(|part| part.to_str().unwrap().to_owned());
        (parts.filter(|part| part != "mod" && part != "lib").collect(), Names::of(&file))
    };
    let all: BTreeMap<Segments, Names> = rust_files(src).into_iter().map(read).collect();
    let needs = |module: &Segments| -> Vec<Segments> {
        let homes = all[module].used().filter_map(|path| home(&all, module, path));
        homes.filter(|home| home != module && all.contains_key(home)).collect()
    };
    let is_in_cycle = |&module: &&Segments| {
        let (mut reached, mut next) = (BTreeSet::new(), needs(module));
        while let Some(other) = next.pop() {
            if reached.insert(other.clone()) {
                next.extend(needs(&other));
            }
        }
        reached.contains(module)
    };
    all.keys().filter(is_in_cycle).map(|module| module.join("::")).collect()
}

#[test]
fn no_crate_has_a_file_cycle() {
    let cycles = entries(Path::new(CRATES))
        .map(|folder| (folder.file_name().unwrap().to_owned(), in_cycles(&folder.join("src"))));
    let found: BTreeMap<_, _> = cycles.filter(|(_, modules)| !modules.is_empty()).collect();
    assert!(found.is_empty(), "move what these modules share into a file of its own: {found:#?}");
}

#[test]
fn a_cycle_is_found_through_imports_paths_macros_and_re_exports() {
    for (text, is_cycle) in [
        ("use crate::{a::{self}};", true),
        ("use super::A;", true),
        ("fn f(_: Vec<crate::A>) {}", true),
        ("fn f() { vec![(1, crate::a::A)]; }", true),
        ("mod inner { use super::super::A; }", true),
        ("#[cfg(test)] mod tests { use crate::A; }", false),
        ("/// [`crate::A`]\npub(super) struct B;", false),
    ] {
        let src = tempfile::tempdir().unwrap();
        let root = "mod a; mod b; pub use a::A; pub use b::B;";
        for (name, text) in [("lib.rs", root), ("a.rs", "use crate::B;"), ("b.rs", text)] {
            fs::write(src.path().join(name), text).unwrap();
        }
        assert_eq!(in_cycles(src.path()), if is_cycle { vec!["a", "b"] } else { vec![] }, "{text}");
    }
}

#[test]
fn no_crate_hides_a_public_item() {
    let mut files = rust_files(Path::new(CRATES));
    files.retain(|file| fs::read_to_string(file).unwrap().contains("doc(hidden"));
    assert!(files.is_empty(), "document these items, or make them private: {files:#?}");
}

#[test]
fn the_crowd_and_the_games_depend_only_on_what_any_game_can() {
    let metadata = ["metadata", "--offline", "--no-deps", "--format-version=1"];
    let output = Command::new(env!("CARGO")).args(metadata).output().unwrap();
    let metadata: Value = serde_json::from_slice(&output.stdout).unwrap();
    let facade = Names::of(&Path::new(CRATES).join("clawfin/src/lib.rs"));
    let is_public = |name: &str| {
        facade.imports.iter().any(|it| it.is_export && it.path[0] == name.replace('-', "_"))
    };
    for game in ["clawfin-claw", "clawfin-crowd", "clawfin-fish"] {
        let package = metadata["packages"].as_array().unwrap().iter().find(|it| it["name"] == game);
        for dependency in package.unwrap()["dependencies"].as_array().unwrap() {
            let name = dependency["name"].as_str().unwrap();
            let is_ours = dependency["path"].is_string() && dependency["kind"] != "dev";
            assert!(!is_ours || is_public(name), "{game} needs {name}, which clawfin keeps back");
        }
    }
}
