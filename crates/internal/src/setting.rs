//! Settings by name. One declaration gives a setting its docs, its limits, its key in a settings file
//! and its entry in a snapshot.

use crate::value::{Refusal, refuse};
use std::fmt;
use std::ops::RangeInclusive;

/// The most entries in a list of settings.
pub const LONGEST_LIST: usize = 256;

/// A setting's value, apart from its type.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Value {
    Flag(bool),
    Whole(i128),
    Number(f32),
    /// Only in what the engine reports. No setting has this type.
    Double(f64),
    Text(String),
    List(Vec<Value>),
    Table(Vec<Field>),
}

/// One entry of a table.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Field {
    pub name: String,
    /// Its doc comment, if it comes from a declaration.
    pub help: &'static str,
    pub value: Value,
}

impl Field {
    /// A field with no help.
    pub fn new(name: impl Into<String>, value: Value) -> Self {
        Self { name: name.into(), help: "", value }
    }
}

/// A type that settings have.
pub trait Setting {
    /// What a declaration says after `where`.
    type Limits;

    /// The present value.
    fn value(&self) -> Value;

    /// Takes `value`, if it has the right type and is within `limits`. A table changes only the
    /// fields that it names.
    fn set(&mut self, value: &Value, limits: &Self::Limits) -> Result<(), Refusal>;
}

/// Refuses the first field of `settings` that is outside its limits.
pub fn check_fields<T: Setting<Limits = ()> + Clone>(settings: &T) -> Result<(), Refusal> {
    settings.clone().set(&settings.value(), &())
}

/// Declares a struct of settings. A number is followed by `where` and its range.
#[macro_export]
macro_rules! settings {
    (
        $(#[$meta:meta])*
        $visibility:vis struct $name:ident {
            $($(#[doc = $doc:literal])* pub $field:ident: $type:ty $(where $limits:expr)?,)*
        }
    ) => {
        $(#[$meta])*
        $visibility struct $name {
            $($(#[doc = $doc])* pub $field: $type,)*
        }

        #[doc(hidden)]
        impl $crate::setting::Setting for $name {
            type Limits = ();

            fn value(&self) -> $crate::setting::Value {
                $crate::setting::Value::Table(vec![$($crate::setting::Field {
                    name: stringify!($field).into(),
                    help: concat!($($doc),*),
                    value: $crate::setting::Setting::value(&self.$field),
                }),*])
            }

            fn set(&mut self, value: &$crate::setting::Value, (): &()) -> Result<(), $crate::value::Refusal> {
                $crate::setting::set_fields(value, &[$(stringify!($field)),*], |name, value| {
                    $(if name == stringify!($field) {
                        $crate::setting::Setting::set(&mut self.$field, value, &($($limits)?))?;
                    })*
                    Ok(())
                })
            }
        }
    };
}

/// Calls `set` for each field of a table, whose names must be among `known`.
pub fn set_fields(
    table: &Value,
    known: &[&str],
    mut set: impl FnMut(&str, &Value) -> Result<(), Refusal>,
) -> Result<(), Refusal> {
    let Value::Table(fields) = table else {
        return Err(table.refuse(format!("a table with any of {}", known.join(", "))));
    };
    fields.iter().try_for_each(|Field { name, value, .. }| {
        if !known.contains(&name.as_str()) {
            let expected = format!("one of {}", known.join(", "));
            return Err(refuse(
                &name.escape_debug().to_string(),
                format_args!("unknown"),
                expected,
            ));
        }
        set(name, value).map_err(|refusal| refusal.within(name))
    })
}

impl Value {
    /// Its fields, if it is a table.
    pub fn into_fields(self) -> impl Iterator<Item = Field> {
        if let Self::Table(fields) = self { fields } else { Vec::new() }.into_iter()
    }

    /// Refuses this value. Whoever knows its name adds that.
    pub fn refuse(&self, expected: impl Into<String>) -> Refusal {
        refuse("", format_args!("{self}"), expected)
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

impl Setting for bool {
    type Limits = ();

    fn value(&self) -> Value {
        Value::Flag(*self)
    }

    fn set(&mut self, value: &Value, (): &()) -> Result<(), Refusal> {
        let &Value::Flag(flag) = value else { return Err(value.refuse("true or false")) };
        *self = flag;
        Ok(())
    }
}

impl Setting for f32 {
    type Limits = RangeInclusive<f32>;

    fn value(&self) -> Value {
        Value::Number(*self)
    }

    fn set(&mut self, value: &Value, limits: &Self::Limits) -> Result<(), Refusal> {
        let number = match *value {
            Value::Number(number) => number,
            Value::Whole(whole) => whole as f32,
            _ => f32::NAN,
        };
        if !limits.contains(&number) {
            let (least, most) = (limits.start(), limits.end());
            return Err(value.refuse(format!(
                "a number from {} to {}",
                short(*least),
                short(*most)
            )));
        }
        *self = number;
        Ok(())
    }
}

/// `0.5`, `1000` or `1e15`.
pub fn short(number: f32) -> String {
    let (plain, scientific) = (number.to_string(), format!("{number:e}"));
    if plain.len() > 6 && scientific.len() < plain.len() { scientific } else { plain }
}

macro_rules! whole_settings {
    ($($type:ty),*) => {$(
        impl Setting for $type {
            type Limits = RangeInclusive<$type>;

            fn value(&self) -> Value {
                Value::Whole(*self as i128)
            }

            fn set(&mut self, value: &Value, limits: &Self::Limits) -> Result<(), Refusal> {
                let whole = if let &Value::Whole(whole) = value { whole.try_into().ok() } else { None };
                *self = whole.filter(|whole| limits.contains(whole)).ok_or_else(|| {
                    value.refuse(format!("a whole number from {} to {}", limits.start(), limits.end()))
                })?;
                Ok(())
            }
        }
    )*};
}
whole_settings!(u32, u64, usize);

impl Setting for String {
    type Limits = ();

    fn value(&self) -> Value {
        Value::Text(self.clone())
    }

    fn set(&mut self, value: &Value, (): &()) -> Result<(), Refusal> {
        match value {
            Value::Text(text) if text.chars().count() <= 64 && !text.contains(char::is_control) => {
                self.clone_from(text);
                Ok(())
            }
            _ => Err(value.refuse("one line of text in quotes, of at most 64 characters")),
        }
    }
}

impl<T: Setting, const N: usize> Setting for [T; N] {
    type Limits = T::Limits;

    fn value(&self) -> Value {
        Value::List(self.iter().map(T::value).collect())
    }

    fn set(&mut self, value: &Value, limits: &Self::Limits) -> Result<(), Refusal> {
        match value {
            Value::List(list) if list.len() == N => set_each(self, list, limits),
            _ => Err(value.refuse(format!("a list of {N}, such as {}", self.value()))),
        }
    }
}

/// A list is replaced whole, and each entry starts from its default.
impl<T: Setting + Default> Setting for Vec<T> {
    type Limits = T::Limits;

    fn value(&self) -> Value {
        Value::List(self.iter().map(T::value).collect())
    }

    fn set(&mut self, value: &Value, limits: &Self::Limits) -> Result<(), Refusal> {
        let Value::List(list) = value else {
            return Err(value.refuse("a list; tables in one take [[double brackets]]"));
        };
        if list.len() > LONGEST_LIST {
            let found = format!("a list of {}", list.len());
            return Err(refuse("", found, format!("of at most {LONGEST_LIST}")));
        }
        *self = list.iter().map(|_| T::default()).collect();
        set_each(self, list, limits)
    }
}

fn set_each<T: Setting>(all: &mut [T], list: &[Value], limits: &T::Limits) -> Result<(), Refusal> {
    all.iter_mut().zip(list).enumerate().try_for_each(|(nth, (one, value))| {
        one.set(value, limits).map_err(|refusal| refusal.within(&format!("[{nth}]")))
    })
}
