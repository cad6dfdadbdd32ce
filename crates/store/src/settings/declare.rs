//! Structs of settings.

use super::value::{Field, Value};
use clawfin_core::BadValue;

/// A type that settings have.
pub trait Setting {
    /// What a declaration says after `where`.
    type Limits;

    /// The present value.
    fn value(&self) -> Value;

    /// Takes `value`, if it has the right type and is within `limits`. A table changes only the
    /// fields that it names.
    fn set(&mut self, value: &Value, limits: &Self::Limits) -> Result<(), BadValue>;
}

/// Refuses the first field of `settings` that is outside its limits.
pub fn check_fields<T: Setting<Limits = ()> + Clone>(settings: &T) -> Result<(), BadValue> {
    settings.clone().set(&settings.value(), &())
}

/// Declares a struct of settings. A number is followed by `where` and its range.
///
/// ```
/// use clawfin_store::settings::check_fields;
///
/// clawfin_store::settings! {
///     #[derive(Clone)]
///     struct Rules {
///         /// How far a unit sees.
///         pub sight: f32 where 0.0..=500.0,
///     }
/// }
/// let refused = check_fields(&Rules { sight: -1.0 }).unwrap_err();
/// assert_eq!(refused.to_string(), "`sight` is -1.0, but must be a number from 0 to 500");
/// ```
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

        impl $crate::settings::Setting for $name {
            type Limits = ();

            fn value(&self) -> $crate::settings::Value {
                $crate::settings::Value::Table(vec![$($crate::settings::Field {
                    name: stringify!($field).into(),
                    help: concat!($($doc),*),
                    value: $crate::settings::Setting::value(&self.$field),
                }),*])
            }

            fn set(&mut self, value: &$crate::settings::Value, (): &()) -> Result<(), $crate::settings::BadValue> {
                $crate::settings::set_fields(value, &[$(stringify!($field)),*], |name, value| {
                    $(if name == stringify!($field) {
                        $crate::settings::Setting::set(&mut self.$field, value, &($($limits)?))?;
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
    mut set: impl FnMut(&str, &Value) -> Result<(), BadValue>,
) -> Result<(), BadValue> {
    let Value::Table(fields) = table else {
        return Err(table.refuse(format!("a table with any of {}", known.join(", "))));
    };
    fields.iter().try_for_each(|Field { name, value, .. }| {
        if !known.contains(&name.as_str()) {
            let expected = format!("one of {}", known.join(", "));
            return Err(BadValue::new(
                &name.escape_debug().to_string(),
                format_args!("unknown"),
                expected,
            ));
        }
        set(name, value).map_err(|refusal| refusal.within(name))
    })
}
