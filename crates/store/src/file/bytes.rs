//! Numbers, lists and parts, as little-endian bytes.

use super::error::{BadFile, require};

pub(super) const CHECKSUM: usize = 4;
/// The bytes before the contents of a part: their length, and its checksum.
const PART_HEADER: usize = 8 + CHECKSUM;
/// Counters in a file stay below this, so that counting on from them never overflows.
const COUNTER_END: u64 = 1 << 62;

/// The bytes of a file so far.
#[derive(Clone, Debug, Default)]
pub struct Writer(Vec<u8>);

impl From<Vec<u8>> for Writer {
    /// Goes on after these bytes.
    fn from(bytes: Vec<u8>) -> Self {
        Self(bytes)
    }
}

impl Writer {
    /// All that has been written.
    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    /// Like [`as_bytes`](Self::as_bytes).
    pub fn into_bytes(self) -> Vec<u8> {
        self.0
    }

    /// Makes room for so many more bytes, and a checksum. Growing by doubling could take twice the memory.
    pub fn reserve(&mut self, bytes: usize) {
        // Without the room, writing goes on by doubling.
        let _ = self.0.try_reserve(bytes.saturating_add(CHECKSUM));
    }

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

    /// Appends the bytes alone.
    pub fn raw(&mut self, bytes: &[u8]) -> &mut Self {
        self.0.extend_from_slice(bytes);
        self
    }

    /// Appends a count, and then the bytes.
    pub fn bytes(&mut self, bytes: &[u8]) -> &mut Self {
        self.put(bytes.len() as u64).raw(bytes)
    }

    /// Appends a part of a file that grows, around what `fill` writes. Its length has a checksum of its own,
    /// so that damage cannot pass for a file that was cut short.
    pub fn part(&mut self, fill: impl FnOnce(&mut Self)) -> &mut Self {
        let mut body = Self::default();
        fill(&mut body);
        for bytes in [&(body.0.len() as u64).to_le_bytes()[..], &body.0] {
            self.raw(bytes).put(crc32fast::hash(bytes));
        }
        self
    }

    /// Appends a name, and then a [part](Self::part). If the body of a file is a row of these, damage in one is
    /// reported with its name, even when that file is inside another.
    pub fn column(&mut self, name: &str, fill: impl FnOnce(&mut Self)) -> &mut Self {
        self.bytes(name.as_bytes()).part(fill)
    }
}

/// The bytes of a file that are still to be read.
#[derive(Clone, Debug)]
pub struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    /// Reads from the start of `bytes`, which have no envelope.
    pub fn new(bytes: &'a [u8]) -> Self {
        Self(bytes)
    }

    /// All that has not been read.
    pub fn rest(&self) -> &'a [u8] {
        self.0
    }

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

    /// Reads the name and the contents of a [column](Writer::column).
    pub fn column(&mut self) -> Result<(String, Self), BadFile> {
        let name = self.text()?;
        let part = self.part()?.ok_or_else(|| BadFile::damaged("it ends within a column"))?;
        Ok((name, part))
    }

    /// If a row of columns starts here, the name of the first that is cut short or fails its checksum.
    pub(super) fn broken_column(mut self) -> Option<String> {
        // Other bytes do not pass for a name, a length and that length's checksum.
        let mut first = self.clone();
        first.bytes().ok().and_then(|_| first.checked(8))?;
        loop {
            let name = self.text().ok()?;
            if !self.part().is_ok_and(|part| part.is_some()) {
                return Some(name);
            }
        }
    }

    /// Reads so many bytes, if their checksum follows them.
    fn checked(&mut self, count: usize) -> Option<Self> {
        let bytes = self.0.split_off(..count)?;
        (self.get::<u32>().ok()? == crc32fast::hash(bytes)).then_some(Self(bytes))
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
stored_numbers!(u8, u16, u32, u64, i8, i16, i32, i64, f32, f64);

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
