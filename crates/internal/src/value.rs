//! Checks numbers where they enter. Each crate turns a refusal into its own `Error::Value`.

use std::fmt::Debug;
use std::ops::RangeInclusive;

/// A setting or an argument that has an impossible value.
#[derive(Debug)]
#[allow(missing_docs)]
pub struct Refusal {
    pub name: String,
    pub value: String,
    pub expected: String,
}

impl Refusal {
    /// Puts `outer` before the name: `rules` before `sight`, say, or `zones` before `[1].cap`.
    #[must_use]
    pub fn within(self, outer: &str) -> Self {
        let dot = if self.name.is_empty() || self.name.starts_with('[') { "" } else { "." };
        Self { name: format!("{outer}{dot}{}", self.name), ..self }
    }
}

/// Refuses `value`, which should have been as `expected` says.
#[cold]
pub fn refuse(name: &str, value: impl Debug, expected: impl Into<String>) -> Refusal {
    Refusal { name: cut(name.into()), value: cut(format!("{value:?}")), expected: expected.into() }
}

/// Keeps a message to a line, whatever it quotes.
fn cut(mut text: String) -> String {
    if let Some((end, _)) = text.char_indices().nth(120) {
        text.replace_range(end.., "…");
    }
    text
}

/// Passes `value` if it is in range, which NaN never is.
#[inline]
pub fn check<T: PartialOrd + Debug>(
    name: &str,
    value: T,
    allowed: RangeInclusive<T>,
) -> Result<T, Refusal> {
    if allowed.contains(&value) {
        return Ok(value);
    }
    let (least, most) = allowed.into_inner();
    Err(refuse(
        name,
        value,
        if least == most { format!("{least:?}") } else { format!("from {least:?} to {most:?}") },
    ))
}

/// Passes `vector` if neither part is beyond `limit`, either way.
#[inline]
pub fn check_vector(name: &str, vector: [f32; 2], limit: f32) -> Result<[f32; 2], Refusal> {
    if vector.iter().all(|part| part.abs() <= limit) {
        return Ok(vector);
    }
    Err(refuse(name, vector, format!("two numbers within ±{limit:e}")))
}

/// `Iterator::all` without the early exit, which would keep it from vectorising.
#[inline(always)]
pub fn all(column: &[f32], test: impl Fn(f32) -> bool) -> bool {
    column.iter().fold(0_u32, |failed, &value| failed | u32::from(!test(value))) == 0
}

/// Lets `?` turn a [`Refusal`] into a crate's `Error::Value`, and with `files`, a `BadFile` into its namesake.
#[macro_export]
macro_rules! refusals {
    ($error:ty) => {
        #[doc(hidden)]
        impl From<$crate::value::Refusal> for $error {
            fn from(
                $crate::value::Refusal { name, value, expected }: $crate::value::Refusal,
            ) -> Self {
                Self::Value { name, value, expected }
            }
        }
    };
    ($error:ty, files) => {
        $crate::refusals!($error);

        #[doc(hidden)]
        impl From<$crate::file::BadFile> for $error {
            fn from($crate::file::BadFile(reason): $crate::file::BadFile) -> Self {
                Self::BadFile { reason }
            }
        }
    };
}
