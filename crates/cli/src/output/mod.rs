//! Files that appear whole or not at all, and files that grow.
//!
//! A run does not start if an output is read-only, or if two flags lead to one file, even through links. A link is
//! followed even to a file that does not exist yet. A finished file is synced to disk along with its folder.
//!
//! A pipe's reader may close it early, which ends the run unless that has other files to write.

mod console;
mod failures;
mod pipe;
mod place;

pub(crate) use console::{complain, for_people, report};
pub(crate) use failures::{Failures, Reported, is_closed_pipe};
pub(crate) use pipe::drain;

use anyhow::{Context, Result, bail};
use console::stdout;
use pipe::Pipe;
use place::{Identity, folder_of};
use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

/// Somewhere to write: a file, or standard output for `-`.
#[derive(Clone, Copy)]
pub(crate) struct Output<'a> {
    path: &'a Path,
}

/// A flag, the file that it reads, and the flag that may write over that.
pub(crate) type Input<'a> = (&'static str, &'a Option<PathBuf>, &'static str);

/// The outputs that some flags name, checked, and whether one of them is standard output.
pub(crate) fn outputs<'a, const N: usize>(
    flags: [(&str, &'a Option<PathBuf>); N],
    inputs: &[Input<'_>],
    json: bool,
) -> Result<([Option<Output<'a>>; N], bool)> {
    let mut outputs = [None; N];
    for (nth, (flag, path)) in flags.into_iter().enumerate() {
        let Some(output) = path.as_deref().map(Output::new).transpose()? else { continue };
        let collides =
            |other: &Option<Output<'_>>| other.is_some_and(|other| other.collides_with(&output));
        if let Some(other) = outputs.iter().position(collides) {
            bail!("{} and {flag} name the same file", flags[other].0);
        }
        let is_lost = |(_, path, successor): &&Input<'_>| {
            let path = path.as_deref().map(|path| or_if_dash(path, "/dev/stdin"));
            *successor != flag && path.is_some_and(|path| output.writes_to(path))
        };
        if let Some((reader, ..)) = inputs.iter().find(is_lost) {
            bail!("{flag} would overwrite the file of {reader}");
        }
        if json && output.collides_with(&Output { path: Path::new("-") }) {
            bail!("--json uses standard output, so {flag} must name a file of its own");
        }
        outputs[nth] = Some(output);
    }
    Ok((outputs, outputs.iter().flatten().any(Output::is_stdout)))
}

fn or_if_dash<'a>(path: &'a Path, stream: &'static str) -> &'a Path {
    if path == Path::new("-") { Path::new(stream) } else { path }
}

impl<'a> Output<'a> {
    /// Checks now that `path` can be written, so that a long run is not wasted.
    fn new(path: &'a Path) -> Result<Self> {
        let output = Self { path };
        if !output.is_stdout() {
            let target = place::target(path).with_context(|| output.failure())?;
            if path.is_dir() || target.as_os_str().as_encoded_bytes().ends_with(b"/") {
                bail!("cannot write {}: it names a folder, not a file", path.display());
            }
            if output.is_file() {
                draft(&target).with_context(|| output.failure())?;
            }
        }
        Ok(output)
    }

    pub(crate) fn is_stdout(&self) -> bool {
        place::is_stdout(self.path)
    }

    /// Whether it can be written over, unlike standard output, a pipe or a device.
    pub(crate) fn is_file(&self) -> bool {
        !self.is_stdout() && !place::is_device(self.path)
    }

    /// Whether both would write to one place.
    fn collides_with(&self, other: &Output<'_>) -> bool {
        (self.is_stdout() && other.is_stdout())
            || self.writes_to(or_if_dash(other.path, "/dev/stdout"))
    }

    fn writes_to(&self, file: &Path) -> bool {
        let own = Identity::of(or_if_dash(self.path, "/dev/stdout"));
        own.is_some() && own == Identity::of(file)
    }

    /// Replaces the file only once `fill` has succeeded.
    pub(crate) fn write(&self, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        let buffered = |sink: &mut dyn Write| {
            let mut sink = BufWriter::new(sink);
            fill(&mut sink).and_then(|()| sink.flush())
        };
        if self.is_file() {
            self.replace(buffered).map(drop)
        } else {
            buffered(&mut self.stream()?).with_context(|| self.failure())
        }
    }

    /// Like [`write`](Self::write), for contents that are ready.
    pub(crate) fn put(&self, bytes: &[u8]) -> Result<()> {
        self.write(|file| file.write_all(bytes))
    }

    /// Like [`write`](Self::write), for one that [is a file](Self::is_file). Returns it, open at its end.
    pub(crate) fn replace(
        &self,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<File> {
        let replaced = place::target(self.path).and_then(|target| {
            let mut draft = draft(&target)?;
            fill(draft.as_file_mut())?;
            draft.as_file().sync_all()?;
            let file = draft.persist(&target).map_err(|refusal| refusal.error)?;
            sync_folder(folder_of(&target)).map(|()| file)
        });
        replaced.with_context(|| self.failure())
    }

    /// Opens the file itself, for others to read while it grows.
    pub(crate) fn stream(&self) -> Result<Box<dyn Write + Send>> {
        if self.is_stdout() {
            return Ok(stdout());
        }
        if self.is_file() {
            return Ok(Box::new(File::create(self.path).with_context(|| self.failure())?));
        }
        let path = self.path.to_owned();
        let open = move || File::options().append(true).open(path);
        Ok(Box::new(Pipe::new(self.path.display().to_string(), open)))
    }

    pub(crate) fn failure(&self) -> String {
        format!("cannot write {}", self.path.display())
    }
}

/// A new file beside `target`, to take its place.
fn draft(target: &Path) -> io::Result<NamedTempFile> {
    let old = match fs::metadata(target) {
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        found => Some(found?.permissions()),
    };
    if let Some(old) = &old {
        // A rename asks only whether the folder may be written.
        if old.readonly() {
            return Err(io::Error::other("it is read-only"));
        }
        File::options().append(true).open(target)?;
    }
    let draft = tempfile::Builder::new()
        .prefix(".clawfin-")
        .make_in(folder_of(target), |path| File::create_new(path))?;
    old.map_or(Ok(()), |old| draft.as_file().set_permissions(old)).map(|()| draft)
}

/// Makes a rename outlast a power cut.
fn sync_folder(folder: &Path) -> io::Result<()> {
    use ErrorKind::{InvalidInput, PermissionDenied, Unsupported};
    match File::open(folder).and_then(|folder| folder.sync_all()) {
        // Windows, some file systems, and folders that may not be listed have no way to.
        Err(error) if matches!(error.kind(), InvalidInput | PermissionDenied | Unsupported) => {
            Ok(())
        }
        synced => synced,
    }
}
