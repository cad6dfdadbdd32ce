//! Declares the types that calls take and give. `clawfin-bind` reads the same declarations, for each language's own types.

/// What a caller may set by name in an engine's type. A field is assigned, unless it has a `set` function.
/// `usual` makes the thing that C starts from.
macro_rules! options {
    ($(
        $(#[doc = $doc:literal])*
        #[of($type:ty $(, usual = $usual:expr)?)]
        struct $name:ident {$(
            $(#[doc = $field_doc:literal])*
            $(#[set($set:expr)])?
            $field:ident: $field_type:ty,
        )*}
    )*) => {$(
        $(#[doc = $doc])*
        pub type $name = $type;

        impl $crate::argument::Options for $name {
            fn configure(mut self, table: &::clawfin::settings::Value) -> $crate::Result<Self> {
                let entries = $crate::table::Entries::new(table, &[$(stringify!($field)),*])?;
                $(if let Some(value) = entries.raw(stringify!($field)) {
                    let value: $field_type = $crate::argument::Parse::parse(value)
                        .map_err(|error| error.within(stringify!($field)))?;
                    options!(@set self, $field, value $(, $set)?);
                })*
                Ok(self)
            }
        }

        $(impl $crate::declare::Usual for $name {
            fn usual() -> Self {
                $usual
            }
        })?
    )*};
    (@set $thing:ident, $field:ident, $value:ident) => {
        $thing.$field = $value.into()
    };
    (@set $thing:ident, $field:ident, $value:ident, $set:expr) => {
        $thing = $crate::declare::set($set, $thing, $value)
    };
}

/// Options whose defaults C can be given.
pub trait Usual {
    /// With every default.
    fn usual() -> Self;
}

/// Gives a closure the types of its arguments.
pub(crate) fn set<T, V>(set: impl FnOnce(T, V) -> T, thing: T, value: V) -> T {
    set(thing, value)
}

/// What a call reports. With `from`, it is made of the fields that have the same names in an engine's type.
macro_rules! records {
    ($(
        $(#[doc = $doc:literal])*
        $(#[from($type:ty)])?
        struct $name:ident {$($(#[doc = $field_doc:literal])* $field:ident: $field_type:ty,)*}
    )*) => {$(
        $(#[doc = $doc])*
        #[derive(Debug)]
        pub struct $name {$($(#[doc = $field_doc])* pub $field: $field_type,)*}

        impl From<$name> for $crate::output::Output<'_> {
            fn from(record: $name) -> Self {
                Self::record([$((stringify!($field), record.$field.into())),*])
            }
        }

        records!(@from $name, [$($field)*] $($type)?);
    )*};
    (@from $name:ident, $fields:tt) => {};
    (@from $name:ident, [$($field:ident)*] $type:ty) => {
        impl From<$type> for $name {
            fn from(source: $type) -> Self {
                Self { $($field: source.$field.into()),* }
            }
        }
    };
}

/// Records that come in `Columns`.
macro_rules! rows {
    ($(
        $(#[doc = $doc:literal])*
        struct $name:ident {$($(#[doc = $field_doc:literal])* $field:ident: $field_type:ty,)*}
    )*) => {$(
        $(#[doc = $doc])*
        #[derive(Clone, Copy, Debug)]
        pub struct $name {$($(#[doc = $field_doc])* pub $field: $field_type,)*}

        impl $crate::output::Row for $name {
            fn columns(rows: &[Self]) -> Vec<(&'static str, $crate::output::Array<'static>)> {
                vec![$((
                    stringify!($field),
                    $crate::output::Element::array(rows.iter().map(|row| row.$field).collect()),
                )),*]
            }
        }
    )*};
}

/// An enum of the engine's. A language has its variants as names, and C and arrays have their places in the list.
pub trait Named: Copy + PartialEq + 'static {
    /// Every variant, with its name in Rust.
    const ALL: &[(&str, Self)];

    /// Its place in [`ALL`](Self::ALL).
    fn code(self) -> u8 {
        Self::ALL.iter().take_while(|(_, other)| *other != self).count() as u8
    }

    /// Undoes [`code`](Self::code), for the argument called `name`.
    fn from_code(name: &str, code: u32) -> crate::Result<Self> {
        Ok(Self::ALL[clawfin::check(name, code as usize, 0..=Self::ALL.len() - 1)?].1)
    }
}

macro_rules! names {
    ($($(#[doc = $doc:literal])* #[of($type:ty)] enum $name:ident { $($variant:ident),* $(,)? })*) => {$(
        $(#[doc = $doc])*
        pub type $name = $type;

        impl $crate::declare::Named for $name {
            const ALL: &[(&str, Self)] = &[$((stringify!($variant), Self::$variant)),*];
        }

        impl $crate::argument::Parse for $name {
            fn parse(value: &::clawfin::settings::Value) -> $crate::Result<Self> {
                Ok($crate::table::named(value, <Self as $crate::declare::Named>::ALL)?)
            }
        }

        impl From<$name> for $crate::output::Output<'_> {
            fn from(variant: $name) -> Self {
                let found = <$name as $crate::declare::Named>::ALL.iter().find(|it| it.1 == variant);
                found.map_or(Self::Nothing, |it| Self::Text(it.0.to_lowercase().into()))
            }
        }

        impl $crate::output::Element for $name {
            fn array(values: ::std::borrow::Cow<'_, [Self]>) -> $crate::output::Array<'_> {
                let code = |&variant| $crate::declare::Named::code(variant);
                $crate::output::Array::Bytes(values.iter().map(code).collect())
            }
        }
    )*};
}

pub(crate) use {names, options, records, rows};
