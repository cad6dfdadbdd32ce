//! Files that appear whole or not at all.

use anyhow::{Context, Result, bail};
use clawfin::fish::{Ocean, Snapshot};
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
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
            *successor != flag
                && !output.is_stdout()
                && path.as_deref().is_some_and(|path| output.collides_with(&Output { path }))
        };
        if let Some((reader, ..)) = inputs.iter().find(is_lost) {
            bail!("{flag} would overwrite the file of {reader}");
        }
        if json && output.is_stdout() {
            bail!("--json uses standard output, so {flag} must name a file");
        }
        outputs[nth] = Some(output);
    }
    Ok((outputs, outputs.iter().flatten().any(Output::is_stdout)))
}

/// Where text for people goes. It steps aside when standard output is for a program.
pub(crate) fn for_people(stdout_taken: bool) -> Box<dyn Write + Send> {
    if stdout_taken { Box::new(io::stderr()) } else { Box::new(io::stdout()) }
}

impl<'a> Output<'a> {
    /// Checks now that `path` can be written, so that a long run is not wasted.
    fn new(path: &'a Path) -> Result<Self> {
        let output = Self { path };
        if !output.is_stdout() {
            if path.is_dir() || path.as_os_str().as_encoded_bytes().ends_with(b"/") {
                bail!("cannot write {}: it names a folder, not a file", path.display());
            }
            if !output.is_device() {
                output.draft().with_context(|| output.failure())?;
            }
        }
        Ok(output)
    }

    pub(crate) fn is_stdout(&self) -> bool {
        ["-", "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"]
            .iter()
            .any(|name| self.path == Path::new(name))
    }

    /// Whether both would write to one place.
    fn collides_with(&self, other: &Output<'_>) -> bool {
        (self.is_stdout() && other.is_stdout())
            || (!self.is_device() && self.target() == other.target())
    }

    /// Replaces the file only once `fill` has succeeded.
    pub(crate) fn write(&self, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        let buffered = |sink: &mut dyn Write| {
            let mut sink = BufWriter::new(sink);
            fill(&mut sink).and_then(|()| sink.flush())
        };
        let written = if self.is_stdout() {
            buffered(&mut io::stdout().lock())
        } else if self.is_device() {
            File::options()
                .append(true)
                .open(self.path)
                .and_then(|mut device| buffered(&mut device))
        } else {
            self.draft().and_then(|mut draft| {
                buffered(draft.as_file_mut())?;
                draft.as_file().sync_all()?;
                draft.persist(self.target()).map(drop).map_err(|refusal| refusal.error)
            })
        };
        written.with_context(|| self.failure())
    }

    /// Like [`write`](Self::write), for contents that are ready.
    pub(crate) fn put(&self, bytes: &[u8]) -> Result<()> {
        self.write(|file| file.write_all(bytes))
    }

    /// Opens the file itself, for others to read while it grows.
    pub(crate) fn stream(&self) -> Result<Box<dyn Write + Send>> {
        if self.is_stdout() {
            return Ok(Box::new(io::stdout()));
        }
        let opened = if self.is_device() {
            File::options().append(true).open(self.path)
        } else {
            File::create(self.path)
        };
        Ok(Box::new(opened.with_context(|| self.failure())?))
    }

    /// A pipe or a device, which must be written to rather than replaced.
    fn is_device(&self) -> bool {
        let descriptor = self.path == Path::new("/dev/stderr") || self.path.starts_with("/dev/fd");
        descriptor || fs::metadata(self.path).is_ok_and(|found| !found.is_file())
    }

    /// The file itself, through any links.
    fn target(&self) -> PathBuf {
        let resolved = fs::canonicalize(self.path).or_else(|_| std::path::absolute(self.path));
        resolved.unwrap_or_else(|_| self.path.to_owned())
    }

    fn draft(&self) -> io::Result<NamedTempFile> {
        let target = self.target();
        let draft = tempfile::Builder::new()
            .prefix(".clawfin-")
            .make_in(target.parent().unwrap_or(Path::new(".")), |path| File::create_new(path))?;
        if let Ok(old) = fs::metadata(&target) {
            draft.as_file().set_permissions(old.permissions())?;
        }
        Ok(draft)
    }

    pub(crate) fn failure(&self) -> String {
        format!("cannot write {}", self.path.display())
    }
}

/// Writes the snapshot and the replay that were asked for. Each is tried, whatever becomes of the other.
pub(crate) fn keep(
    mut ocean: Ocean,
    save: Option<Output<'_>>,
    record: Option<Output<'_>>,
) -> Result<()> {
    let replay = record.zip(ocean.stop_recording());
    // Either way the ocean is freed here, and the files' bytes take its place in memory.
    let snapshot = save.map(|file| (file, Snapshot::from(ocean)));
    let saved = snapshot.map_or(Ok(()), |(file, snapshot)| file.put(&snapshot.to_bytes()));
    saved.and(replay.map_or(Ok(()), |(file, replay)| file.put(&replay.to_bytes())))
}
