//! Settings in a file. They are stored by name, so that a release can add some.

use super::bytes::{Reader, Writer};
use super::error::{BadFile, require};
use crate::settings::{Field, Setting, Value};

/// Of lists and tables within each other.
const DEEPEST: usize = 16;
/// Far above any valid settings. A value takes twenty times its size in memory.
const MOST_VALUES: usize = 1 << 20;

impl Writer {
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

impl Reader<'_> {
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
}
