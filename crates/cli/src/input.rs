//! Files to read, or standard input for `-`.

use anyhow::{Context, Error, Result, anyhow, bail};
use clawfin::file::{BadFile, HEADER, declared_size};
use clawfin::fish::{self, Replay};
use clawfin::{claw, crowd, physics};
use std::borrow::Cow;
use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// Of a snapshot, a replay or a checkpoint: five times the largest ocean.
const MAX_SAVED_BYTES: u64 = 4 << 30;

/// What messages call it.
pub(crate) fn name(path: &Path) -> String {
    if path == Path::new("-") { "standard input".to_owned() } else { path.display().to_string() }
}

/// A text file of at most `most` bytes, through `parse`.
pub(crate) fn text<T, E: Display>(
    path: &Path,
    most: u64,
    parse: impl FnOnce(&str) -> Result<T, E>,
) -> Result<T> {
    parse(&decoded(&limited(path, most)?)).map_err(|error| anyhow!("{}: {error}", name(path)))
}

/// A binary file of at most `most` bytes, through `parse`.
pub(crate) fn whole<T, E: Display>(
    path: &Path,
    most: u64,
    parse: fn(&[u8]) -> Result<T, E>,
) -> Result<T> {
    parse(&limited(path, most)?).map_err(|error| anyhow!("cannot load {}: {error}", name(path)))
}

fn limited(path: &Path, most: u64) -> Result<Vec<u8>> {
    read(path, |source, size, bytes| {
        within(size, most)?;
        append(source, size, most + 1, bytes)?;
        within(bytes.len() as u64, most)
    })
}

/// A snapshot or a checkpoint, through `parse`.
pub(crate) fn saved<T, E: Into<Error>>(path: &Path, parse: fn(&[u8]) -> Result<T, E>) -> Result<T> {
    enveloped(path, parse, |declared| declared)
}

/// A replay, which may go on after its envelope.
pub(crate) fn replay(path: &Path) -> Result<Replay> {
    enveloped(path, Replay::from_bytes, |_| MAX_SAVED_BYTES)
}

/// `longest` gets the size of the envelope, and gives the most that the file can rightly have.
fn enveloped<T, E: Into<Error>>(
    path: &Path,
    parse: fn(&[u8]) -> Result<T, E>,
    longest: fn(u64) -> u64,
) -> Result<T> {
    let bytes = read(path, |source, size, bytes| {
        append(source, 0, HEADER as u64, bytes)?;
        // Some other file may be huge, and its start is enough to refuse it.
        let Some(declared) = declared_size(bytes) else { return Ok(()) };
        let most = longest(declared).saturating_add(1);
        within(if size > 0 { size.min(most) } else { declared }, MAX_SAVED_BYTES)?;
        append(source, size, most, bytes)?;
        within(bytes.len() as u64, MAX_SAVED_BYTES)
    })?;
    parse(&bytes).map_err(|error| anyhow!("cannot load {}: {}", name(path), named(error.into())))
}

/// Says what a file of another kind is. Each crate knows only its own kinds.
fn named(error: Error) -> Error {
    let kinds =
        (error.downcast_ref(), error.downcast_ref(), error.downcast_ref(), error.downcast_ref());
    let cause: &BadFile = match kinds {
        (Some(fish::Error::BadFile(cause)), ..)
        | (_, Some(claw::Error::BadFile(cause)), ..)
        | (.., Some(crowd::Error::BadFile(cause)), _)
        | (.., Some(clawfin_learn::Error::BadFile(cause))) => cause,
        _ => return error,
    };
    let formats =
        [claw::FORMATS, crowd::FORMATS, fish::FORMATS, physics::FORMATS, clawfin_learn::FORMATS];
    cause.clone().naming(&formats.concat()).into()
}

fn within(size: u64, most: u64) -> Result<()> {
    if size > most {
        let (number, unit) = if most < 1 << 30 { (most >> 20, "MiB") } else { (most >> 30, "GiB") };
        bail!("it is larger than the limit of {number} {unit}");
    }
    Ok(())
}

/// Reads on until there are `most` bytes, and never takes room for more.
fn append(source: &mut dyn Read, size: u64, most: u64, bytes: &mut Vec<u8>) -> io::Result<()> {
    loop {
        let len = bytes.len() as u64;
        let room = (size + 1).max(2 * len).max(1 << 16).min(most).saturating_sub(len);
        bytes.try_reserve_exact(usize::try_from(room).unwrap_or(usize::MAX))?;
        if room == 0 || (source.take(room).read_to_end(bytes)? as u64) < room {
            return Ok(());
        }
    }
}

/// `fill` gets the source, and its size, or 0 if that is not known.
fn read(
    path: &Path,
    fill: impl FnOnce(&mut dyn Read, u64, &mut Vec<u8>) -> Result<()>,
) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let filled = if path == Path::new("-") {
        static IS_READ: AtomicBool = AtomicBool::new(false);
        if IS_READ.swap(true, Relaxed) {
            bail!("two flags name standard input, which can hold only one file");
        }
        fill(&mut io::stdin(), 0, &mut bytes)
    } else {
        let opened = File::open(path).and_then(|file| Ok((file.metadata()?.len(), file)));
        opened.map_err(Into::into).and_then(|(size, mut file)| fill(&mut file, size, &mut bytes))
    };
    filled.with_context(|| format!("cannot read {}", name(path))).map(|()| bytes)
}

/// UTF-8, or UTF-16 after a byte-order mark. Any other byte becomes U+FFFD, which does no harm in a comment or a
/// column that is ignored. The parsers refuse it in whatever they use.
pub(crate) fn decoded(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}
