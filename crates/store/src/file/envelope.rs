//! The header and the checksum around a file's contents.

use super::bytes::{CHECKSUM, Reader, Writer};
use super::error::{BadFile, require};

/// The first bytes of every file.
pub const MAGIC: &[u8; 8] = b"\x89CLAWFIN";
/// The bytes before the contents.
pub const HEADER: usize = 24;

/// A kind of file.
///
/// ```
/// use clawfin_store::file::Format;
///
/// const SAVE: Format = Format::new(*b"MYGM", "a saved game", 1);
///
/// let bytes = SAVE.write(|file| _ = file.put(600_u64).put([1.5_f32, 2.0]));
/// let (tick, place): (u64, [f32; 2]) = SAVE.read(&bytes, |file| Ok((file.get()?, file.get()?)))?;
/// assert_eq!((tick, place), (600, [1.5, 2.0]));
/// # Ok::<(), clawfin_store::file::BadFile>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format {
    code: [u8; 4],
    name: &'static str,
    version: u32,
}

impl Format {
    /// The `code` tells its files from others, and errors use its `name`, such as "a saved game". It writes
    /// this `version`, and reads those from 1 up to it.
    pub const fn new(code: [u8; 4], name: &'static str, version: u32) -> Self {
        Self { code, name, version }
    }

    /// A whole file, around what `fill` writes.
    pub fn write(self, fill: impl FnOnce(&mut Writer)) -> Vec<u8> {
        let mut file = Writer::from([&MAGIC[..], &self.code].concat());
        file.put(self.version).put(0_u64);
        fill(&mut file);
        let mut bytes = file.into_bytes();
        let length = bytes.len().saturating_sub(HEADER) as u64;
        if let Some(field) = bytes.get_mut(HEADER - 8..HEADER) {
            field.copy_from_slice(&length.to_le_bytes());
        }
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// Checks the envelope, and has `parse` read all that is inside. It can ask for the file's [`version`].
    pub fn read<T>(
        self,
        file: &[u8],
        parse: impl FnOnce(&mut Reader<'_>) -> Result<T, BadFile>,
    ) -> Result<T, BadFile> {
        let mut body = Reader::new(self.open(file)?);
        let parsed = parse(&mut body)?;
        require(body.is_empty(), "there is more in it than it declares").map(|()| parsed)
    }

    fn open(self, file: &[u8]) -> Result<&[u8], BadFile> {
        let size = file.len();
        if !file.iter().zip(MAGIC).all(|(found, expected)| found == expected) {
            return Err(BadFile::new(format!("not a Clawfin file; expected {}", self.name)));
        }
        let expected = declared_size(file)
            .ok_or_else(|| BadFile::new(format!("truncated: it has only {size} bytes")))?;
        let mut header = Reader::new(&file[MAGIC.len()..]);
        let (code, version): ([u8; 4], u32) = (header.get()?, header.get()?);
        let (covered, checksum) = file.split_at(size - CHECKSUM);
        let is_intact = crc32fast::hash(covered).to_le_bytes() == checksum;
        if code != self.code && is_intact {
            return Err(other_kind(code, self.name));
        }
        if code == self.code && version > self.version {
            let or_damaged = if is_intact { "" } else { ", or damaged" };
            let code = code.escape_ascii();
            return Err(BadFile::new(format!(
                "from a newer release{or_damaged}: this one cannot read version {version} of the format {code}"
            )));
        }
        if (size as u64) < expected {
            let error = BadFile::new(format!("truncated: it has {size} of its {expected} bytes"));
            return Err(located(error, file));
        }
        require(size as u64 == expected, "there are bytes after its end")?;
        require(is_intact, "its checksum does not match").map_err(|error| located(error, file))?;
        require(version > 0, "its format version is 0")?;
        Ok(&covered[HEADER..])
    }
}

/// Adds the column that is broken, in this file or in one inside it.
fn located(error: BadFile, file: &[u8]) -> BadFile {
    let starts = (0..file.len()).filter(|&at| file[at..].starts_with(MAGIC));
    let mut bodies = starts.filter_map(|at| {
        let end = usize::try_from(declared_size(&file[at..])?).ok()?.saturating_add(at) - CHECKSUM;
        file.get(at + HEADER..end.min(file.len()))
    });
    match bodies.find_map(|body| Reader::new(body).broken_column()) {
        Some(name) => error.in_column(&name),
        None => error,
    }
}

fn other_kind(code: [u8; 4], expected: &'static str) -> BadFile {
    let reason = format!(
        "of another kind: its format is {}, and not that of {expected}",
        code.escape_ascii()
    );
    let mut error = BadFile::new(reason);
    error.other_kind = Some((code, expected));
    error
}

impl BadFile {
    /// If the file is of another kind, and that is one of `formats`, names it in words in place of its code.
    #[must_use]
    pub fn naming(self, formats: &[Format]) -> Self {
        let Some((code, expected)) = self.other_kind else { return self };
        match formats.iter().find(|format| format.code == code) {
            Some(found) => Self::new(format!("{}, not {expected}", found.name)),
            None => self,
        }
    }
}

/// The size that a file says it has, if it starts with a whole header of ours.
pub fn declared_size(file: &[u8]) -> Option<u64> {
    let length = file.get(..HEADER).filter(|header| header.starts_with(MAGIC))?.last_chunk()?;
    Some(u64::from_le_bytes(*length).saturating_add((HEADER + CHECKSUM) as u64))
}

/// The format version of a file that [`Format::read`] has accepted, or is parsing.
pub fn version(file: &[u8]) -> u32 {
    file.get(12..).and_then(<[u8]>::first_chunk).map_or(0, |bytes| u32::from_le_bytes(*bytes))
}

/// The envelope at the start of a file that grows, and the [parts](Writer::part) after it.
pub fn split_parts(file: &[u8]) -> (&[u8], Reader<'_>) {
    let size = declared_size(file).and_then(|size| usize::try_from(size).ok());
    let (envelope, parts) =
        size.and_then(|size| file.split_at_checked(size)).unwrap_or((file, &[]));
    (envelope, Reader::new(parts))
}
