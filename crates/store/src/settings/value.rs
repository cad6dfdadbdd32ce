//! Settings as a tree of values, which files and hosts convert to and from.

use clawfin_core::BadValue;
use std::fmt;

/// A setting's value, apart from its type.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// True or false.
    Flag(bool),
    /// A whole number.
    Whole(i128),
    /// Any other number.
    Number(f32),
    /// Only in what the engine reports. No setting has this type.
    Double(f64),
    /// One line of text.
    Text(String),
    /// Values in order.
    List(Vec<Value>),
    /// Values by name.
    Table(Vec<Field>),
}

/// One entry of a table.
#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    /// Its key.
    pub name: String,
    /// Its doc comment, if it comes from a declaration.
    pub help: &'static str,
    /// Its value.
    pub value: Value,
}

impl Field {
    /// A field with no help.
    pub fn new(name: impl Into<String>, value: Value) -> Self {
        Self { name: name.into(), help: "", value }
    }
}

impl Value {
    /// Its fields, if it is a table.
    pub fn into_fields(self) -> impl Iterator<Item = Field> {
        if let Self::Table(fields) = self { fields } else { Vec::new() }.into_iter()
    }

    /// Refuses this value. Whoever knows its name adds that.
    pub fn refuse(&self, expected: impl Into<String>) -> BadValue {
        BadValue::new("", format_args!("{self}"), expected)
    }
}

/// On one line, as TOML writes it.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let joined = |parts: Vec<String>| parts.join(", ");
        match self {
            Self::Flag(flag) => write!(f, "{flag}"),
            Self::Whole(whole) => write!(f, "{whole}"),
            Self::Number(number) => write!(f, "{number:?}"),
            Self::Double(number) => write!(f, "{number:?}"),
            Self::Text(text) if text.contains(char::is_control) => write!(f, "{text:?}"),
            Self::Text(text) => write!(f, "\"{}\"", text.replace('\\', r"\\").replace('"', "\\\"")),
            Self::List(list) => {
                write!(f, "[{}]", joined(list.iter().map(Self::to_string).collect()))
            }
            Self::Table(fields) => {
                let entry =
                    |field: &Field| format!("{} = {}", field.name.escape_debug(), field.value);
                write!(f, "{{ {} }}", joined(fields.iter().map(entry).collect()))
            }
        }
    }
}
