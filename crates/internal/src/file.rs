//! The envelope around every file that the engine writes, and the numbers inside it.
//! `docs/formats.md` describes both.

use crate::setting::{Field, Setting, Value};
use crate::value::Refusal;

/// The first bytes of every file.
pub const MAGIC: &[u8; 8] = b"\x89CLAWFIN";
/// The bytes before the contents.
pub const HEADER: usize = 24;
const CHECKSUM: usize = 4;
/// The bytes before the contents of a part: their length, and its checksum.
const PART_HEADER: usize = 8 + CHECKSUM;
/// Counters in a file stay below this, so that counting on from them never overflows.
const COUNTER_END: u64 = 1 << 62;
/// Of lists and tables within each other.
const DEEPEST: usize = 16;
/// Far above any valid settings. A value takes twenty times its size in memory.
const MOST_VALUES: usize = 1 << 20;

/// A kind of file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format {
    code: &'static [u8; 4],
    name: &'static str,
    version: u32,
}

#[allow(missing_docs)]
impl Format {
    pub const OCEAN: Self = Self { code: b"OCEN", name: "a snapshot of an ocean", version: 2 };
    pub const REPLAY: Self = Self { code: b"RPLY", name: "a replay", version: 2 };
    pub const WORLD: Self =
        Self { code: b"WRLD", name: "a snapshot of a physics world", version: 1 };
    pub const MACHINE: Self =
        Self { code: b"CLAW", name: "a snapshot of a claw machine", version: 1 };
    pub const DQN_PLAYER: Self = Self { code: b"DQNP", name: "a DQN player", version: 1 };
    pub const DQN_TRAINING: Self =
        Self { code: b"DQNT", name: "a checkpoint of a DQN's training", version: 1 };
    pub const EVOLUTION: Self =
        Self { code: b"EVOL", name: "a checkpoint of an evolution", version: 1 };
    const ALL: [Self; 7] = [
        Self::OCEAN,
        Self::REPLAY,
        Self::WORLD,
        Self::MACHINE,
        Self::DQN_PLAYER,
        Self::DQN_TRAINING,
        Self::EVOLUTION,
    ];

    /// A whole file, around what `fill` writes.
    pub fn write(self, fill: impl FnOnce(&mut Writer)) -> Vec<u8> {
        let mut file = Writer([&MAGIC[..], self.code].concat());
        file.put(self.version).put(0_u64);
        fill(&mut file);
        let length = (file.0.len() - HEADER) as u64;
        file.0[HEADER - 8..HEADER].copy_from_slice(&length.to_le_bytes());
        file.put(crc32fast::hash(&file.0));
        file.0
    }

    /// Checks the envelope, and has `parse` read all that is inside.
    pub fn read<T>(
        self,
        file: &[u8],
        parse: impl FnOnce(&mut Reader<'_>) -> Result<T, BadFile>,
    ) -> Result<T, BadFile> {
        let mut body = Reader(self.open(file)?);
        let parsed = parse(&mut body)?;
        require(body.is_empty(), "there is more in it than it declares").map(|()| parsed)
    }

    fn open(self, file: &[u8]) -> Result<&[u8], BadFile> {
        let size = file.len();
        if !file.iter().zip(MAGIC).all(|(found, expected)| found == expected) {
            return Err(BadFile(format!("not a Clawfin file; expected {}", self.name)));
        }
        let expected = declared_size(file)
            .ok_or_else(|| BadFile(format!("truncated: it has only {size} bytes")))?;
        let mut header = Reader(&file[MAGIC.len()..]);
        let (code, version): ([u8; 4], u32) = (header.get()?, header.get()?);
        let (covered, checksum) = file.split_at(size - CHECKSUM);
        let is_intact = crc32fast::hash(covered).to_le_bytes() == checksum;
        let known = Self::ALL.iter().find(|format| *format.code == code);
        if known.is_some_and(|format| version > format.version) || (known.is_none() && is_intact) {
            let or_damaged = if is_intact { "" } else { ", or damaged" };
            let code = code.escape_ascii();
            return Err(BadFile(format!(
                "from a newer release{or_damaged}: this one cannot read version {version} of the format {code}"
            )));
        }
        if (size as u64) < expected {
            return Err(BadFile(format!("truncated: it has {size} of its {expected} bytes")));
        }
        require(size as u64 == expected, "there are bytes after its end")?;
        require(is_intact, "its checksum does not match")?;
        require(version > 0, "its format version is 0")?;
        match known {
            Some(other) if *other != self => {
                Err(BadFile(format!("{}, not {}", other.name, self.name)))
            }
            _ => Ok(&covered[HEADER..]),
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
    (envelope, Reader(parts))
}

/// Why a file was refused, as the end of "the file is …".
#[derive(Debug)]
pub struct BadFile(pub String);

impl BadFile {
    /// A file whose contents are impossible.
    #[cold]
    pub fn damaged(cause: impl std::fmt::Display) -> Self {
        Self(format!("damaged: {cause}"))
    }
}

impl From<Refusal> for BadFile {
    fn from(Refusal { name, value, expected }: Refusal) -> Self {
        match value.as_str() {
            "unknown" => Self(format!("from a newer release: this one has no setting `{name}`")),
            _ => Self::damaged(format_args!("`{name}` is {value}, but must be {expected}")),
        }
    }
}

/// Refuses a file as damaged, unless `holds`.
#[inline]
pub fn require(holds: bool, otherwise: &str) -> Result<(), BadFile> {
    if holds { Ok(()) } else { Err(BadFile::damaged(otherwise)) }
}

/// The bytes of a file so far.
#[derive(Clone, Debug, Default)]
pub struct Writer(pub Vec<u8>);

impl Writer {
    /// Appends one value.
    #[inline]
    pub fn put<T: Stored>(&mut self, value: T) -> &mut Self {
        value.write(self);
        self
    }

    /// Appends a count, and then each of `items`.
    pub fn list<T>(
        &mut self,
        items: impl IntoIterator<Item = T, IntoIter: ExactSizeIterator>,
        mut put: impl FnMut(&mut Self, T) -> &mut Self,
    ) -> &mut Self {
        let items = items.into_iter();
        self.put(items.len() as u64);
        items.fold(self, |file, item| put(file, item))
    }

    /// Appends a count, and then the bytes.
    pub fn bytes(&mut self, bytes: &[u8]) -> &mut Self {
        self.put(bytes.len() as u64).0.extend_from_slice(bytes);
        self
    }

    /// Appends a part of a file that grows, around what `fill` writes. Its length has a checksum of its own,
    /// so that damage cannot pass for a file that was cut short.
    pub fn part(&mut self, fill: impl FnOnce(&mut Self)) -> &mut Self {
        let mut body = Self::default();
        fill(&mut body);
        for bytes in [&(body.0.len() as u64).to_le_bytes()[..], &body.0] {
            self.0.extend_from_slice(bytes);
            self.put(crc32fast::hash(bytes));
        }
        self
    }

    /// Appends every setting, by name.
    pub fn settings(&mut self, settings: &impl Setting) -> &mut Self {
        self.value(&settings.value())
    }

    fn value(&mut self, value: &Value) -> &mut Self {
        match value {
            Value::Flag(flag) => self.put(b'b').put(*flag),
            Value::Whole(whole) => self.put(b'w').put(*whole as u64),
            Value::Number(number) => self.put(b'n').put(*number),
            Value::Double(number) => self.value(&Value::Number(*number as f32)),
            Value::Text(text) => self.put(b's').bytes(text.as_bytes()),
            Value::List(list) => self.put(b'l').list(list, Self::value),
            Value::Table(fields) => self
                .put(b't')
                .list(fields, |file, field| file.bytes(field.name.as_bytes()).value(&field.value)),
        }
    }
}

/// The bytes of a file that are still to be read.
#[derive(Clone, Debug)]
pub struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    /// Whether all has been read.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Reads one value.
    #[inline]
    pub fn get<T: Stored>(&mut self) -> Result<T, BadFile> {
        T::read(self)
    }

    /// Reads a number that will be counted on from.
    pub fn counter(&mut self) -> Result<u64, BadFile> {
        let count = self.get()?;
        require(count < COUNTER_END, "a counter is impossibly high").map(|()| count)
    }

    /// Reads the length of a list. It cannot be longer than the file.
    pub fn count(&mut self) -> Result<usize, BadFile> {
        let count = usize::try_from(self.get::<u64>()?).ok().filter(|&count| count <= self.0.len());
        count.ok_or_else(|| BadFile::damaged("a list is longer than the file"))
    }

    /// Reads a count, and then that many items.
    pub fn list<T>(
        &mut self,
        mut get: impl FnMut(&mut Self) -> Result<T, BadFile>,
    ) -> Result<Vec<T>, BadFile> {
        (0..self.count()?).map(|_| get(self)).collect()
    }

    /// Reads a count, and then that many bytes.
    pub fn bytes(&mut self) -> Result<&'a [u8], BadFile> {
        let count = self.count()?;
        Ok(self.0.split_off(..count).unwrap_or_default())
    }

    /// Reads the contents of a [part](Writer::part). `None` if the file ends before that does.
    pub fn part(&mut self) -> Result<Option<Self>, BadFile> {
        let mut rest = self.clone();
        let mut size = PART_HEADER;
        let body = rest.checked(8).and_then(|mut length| {
            let length = usize::try_from(length.get::<u64>().ok()?).unwrap_or(usize::MAX);
            size = length.saturating_add(PART_HEADER + CHECKSUM);
            rest.checked(length)
        });
        if body.is_some() {
            *self = rest;
            return Ok(body);
        }
        // After a power cut, what never reached the disk may read as zeros.
        let written = self.0.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
        require(written < size, "its checksum does not match").map(|()| None)
    }

    /// Reads so many bytes, if their checksum follows them.
    fn checked(&mut self, count: usize) -> Option<Self> {
        let bytes = self.0.split_off(..count)?;
        (self.get::<u32>().ok()? == crc32fast::hash(bytes)).then_some(Self(bytes))
    }

    /// Reads settings by name. Those that the file lacks stay as they are in `oldest`.
    pub fn settings<T: Setting<Limits = ()>>(&mut self, mut oldest: T) -> Result<T, BadFile> {
        oldest.set(&self.value(0, &mut { MOST_VALUES })?, &())?;
        Ok(oldest)
    }

    fn value(&mut self, depth: usize, room: &mut usize) -> Result<Value, BadFile> {
        require(depth < DEEPEST && *room > 0, "its settings are too many, or nest too deeply")?;
        *room -= 1;
        Ok(match self.get()? {
            b'b' => Value::Flag(self.get()?),
            b'w' => Value::Whole(self.get::<u64>()?.into()),
            b'n' => Value::Number(self.get()?),
            b's' => Value::Text(self.text()?),
            b'l' => Value::List(self.list(|file| file.value(depth + 1, room))?),
            b't' => Value::Table(
                self.list(|file| Ok(Field::new(file.text()?, file.value(depth + 1, room)?)))?,
            ),
            _ => return Err(BadFile::damaged("a setting has no known type")),
        })
    }

    /// Reads a count, and then that many bytes of UTF-8.
    pub fn text(&mut self) -> Result<String, BadFile> {
        String::from_utf8(self.bytes()?.into()).map_err(BadFile::damaged)
    }
}

/// A value with one layout in every file.
pub trait Stored: Sized {
    /// Appends it.
    fn write(self, file: &mut Writer);
    /// Reads it.
    fn read(file: &mut Reader<'_>) -> Result<Self, BadFile>;
}

macro_rules! stored_numbers {
    ($($type:ty),*) => {$(
        impl Stored for $type {
            #[inline]
            fn write(self, file: &mut Writer) {
                file.0.extend_from_slice(&self.to_le_bytes());
            }

            #[inline]
            fn read(file: &mut Reader<'_>) -> Result<Self, BadFile> {
                let (bytes, rest) =
                    file.0.split_first_chunk().ok_or_else(|| BadFile::damaged("it ends within a record"))?;
                file.0 = rest;
                Ok(Self::from_le_bytes(*bytes))
            }
        }
    )*};
}
stored_numbers!(u8, u32, u64, f32, f64);

impl Stored for bool {
    fn write(self, file: &mut Writer) {
        file.put(u8::from(self));
    }

    fn read(file: &mut Reader<'_>) -> Result<Self, BadFile> {
        let byte: u8 = file.get()?;
        require(byte < 2, "a flag is neither 0 nor 1").map(|()| byte == 1)
    }
}

impl<T: Stored + Copy + Default, const N: usize> Stored for [T; N] {
    #[inline]
    fn write(self, file: &mut Writer) {
        self.into_iter().for_each(|part| part.write(file));
    }

    #[inline]
    fn read(file: &mut Reader<'_>) -> Result<Self, BadFile> {
        let mut parts = [T::default(); N];
        for part in &mut parts {
            *part = file.get()?;
        }
        Ok(parts)
    }
}

impl<T: Stored> Stored for Option<T> {
    fn write(self, file: &mut Writer) {
        file.put(self.is_some());
        self.into_iter().for_each(|value| value.write(file));
    }

    fn read(file: &mut Reader<'_>) -> Result<Self, BadFile> {
        file.get::<bool>()?.then(|| file.get()).transpose()
    }
}
