//! Files to read, or standard input for `-`.

use anyhow::{Context, Result, anyhow, bail};
use clawfin_internal::file::MAGIC;
use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// What messages call it.
pub(crate) fn name(path: &Path) -> String {
    if path == Path::new("-") { "standard input".to_owned() } else { path.display().to_string() }
}

/// A text file of at most `most` bytes, however it was encoded.
pub(crate) fn text(path: &Path, most: u64) -> Result<Vec<u8>> {
    limited(path, most).map(normalised)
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
        if size > most || source.take(most + 1).read_to_end(bytes)? as u64 > most {
            bail!("it is larger than the limit of {} MiB", most >> 20);
        }
        Ok(())
    })
}

/// A snapshot or a replay, through `parse`.
pub(crate) fn saved<T, E: Display>(path: &Path, parse: fn(&[u8]) -> Result<T, E>) -> Result<T> {
    let bytes = read(path, |source, _, bytes| {
        source.take(MAGIC.len() as u64).read_to_end(bytes)?;
        // Some other file may be huge, and its start is enough to refuse it.
        if bytes == MAGIC {
            source.read_to_end(bytes)?;
        }
        Ok(())
    })?;
    parse(&bytes).map_err(|error| anyhow!("cannot load {}: {error}", name(path)))
}

/// `fill` gets the source, and its size if that is known.
fn read(
    path: &Path,
    fill: impl FnOnce(&mut dyn Read, u64, &mut Vec<u8>) -> Result<()>,
) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let filled = if path == Path::new("-") {
        fill(&mut io::stdin(), 0, &mut bytes)
    } else {
        let opened = File::open(path).and_then(|file| Ok((file.metadata()?.len(), file)));
        opened.map_err(Into::into).and_then(|(size, mut file)| fill(&mut file, size, &mut bytes))
    };
    filled.with_context(|| format!("cannot read {}", name(path))).map(|()| bytes)
}

/// The text in an encoding that extends ASCII, with no byte-order mark and with `\n` line ends.
fn normalised(mut bytes: Vec<u8>) -> Vec<u8> {
    let utf16: Option<fn([u8; 2]) -> u16> = match bytes[..] {
        [0xff, 0xfe, ..] | [1..=255, 0, 1..=255, 0, ..] => Some(u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..=255, 0, 1..=255, ..] => Some(u16::from_be_bytes),
        _ => None,
    };
    if let Some(unit) = utf16 {
        let characters = char::decode_utf16(bytes.as_chunks().0.iter().map(|&pair| unit(pair)));
        bytes = characters
            .map(|found| found.unwrap_or(char::REPLACEMENT_CHARACTER))
            .collect::<String>()
            .into_bytes();
    }
    if bytes.starts_with("\u{feff}".as_bytes()) {
        bytes.drain(..3);
    }
    let mut after_return = false;
    bytes.retain_mut(|byte| {
        let keep = !(after_return && *byte == b'\n');
        after_return = *byte == b'\r';
        if after_return {
            *byte = b'\n';
        }
        keep
    });
    bytes
}
