//! Where a path leads, however it is spelt.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{fs, io};

/// As many as Linux follows.
const MOST_LINKS: usize = 40;
const STDOUT: [&str; 3] = ["/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"];

/// The path, and then what each symbolic link points to, whether or not that exists.
fn hops(path: &Path) -> impl Iterator<Item = PathBuf> {
    let next = |link: &PathBuf| Some(folder_of(link).join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.to_owned()), next).take(MOST_LINKS + 1)
}

/// The file itself, through any links. It may not exist yet.
pub(super) fn target(path: &Path) -> io::Result<PathBuf> {
    let last = hops(path).last().filter(|last| !last.is_symlink());
    last.ok_or_else(|| io::Error::other("its symbolic links form a loop"))
}

pub(super) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

pub(super) fn is_stdout(path: &Path) -> bool {
    path == Path::new("-") || hops(path).any(|hop| STDOUT.iter().any(|name| hop == Path::new(name)))
}

/// A pipe, a device or an open descriptor, which must be written to rather than replaced.
pub(super) fn is_device(path: &Path) -> bool {
    let is_descriptor = |hop: PathBuf| {
        ["/dev/stderr", "/dev/fd", "/proc/self/fd"].iter().any(|name| hop.starts_with(name))
    };
    hops(path).any(is_descriptor) || fs::metadata(path).is_ok_and(|found| !found.is_file())
}

/// The same for every name of one file.
#[derive(PartialEq)]
pub(super) enum Identity {
    Existing(Node),
    /// Its folder and its name.
    New(Node, OsString),
}

impl Identity {
    /// `None` for a pipe or a device, where one write does not undo another.
    pub(super) fn of(path: &Path) -> Option<Self> {
        if let Ok(found) = fs::metadata(path) {
            return node(path).filter(|_| found.is_file()).map(Self::Existing);
        }
        let target = target(path).ok()?;
        Some(Self::New(node(folder_of(&target))?, target.file_name()?.into()))
    }
}

#[cfg(unix)]
type Node = [u64; 2];
#[cfg(not(unix))]
type Node = PathBuf;

#[cfg(unix)]
fn node(path: &Path) -> Option<Node> {
    use std::os::unix::fs::MetadataExt;
    fs::metadata(path).ok().map(|found| [found.dev(), found.ino()])
}

#[cfg(not(unix))]
fn node(path: &Path) -> Option<Node> {
    fs::canonicalize(path).ok()
}
