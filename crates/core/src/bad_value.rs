//! The one way to refuse a setting or an argument.

use std::fmt::Debug;
use std::ops::RangeInclusive;

/// A setting or an argument that has an impossible value. Every crate's `Error::Value` holds one.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{name}` is {value}, but must be {expected}")]
#[non_exhaustive]
pub struct BadValue {
    /// The name of the argument, or the path to the setting.
    pub name: String,
    /// What it was given.
    pub value: String,
    /// What it may be.
    pub expected: String,
}

impl BadValue {
    /// Refuses `value`, which should have been as `expected` says.
    #[cold]
    pub fn new(name: &str, value: impl Debug, expected: impl Into<String>) -> Self {
        Self { name: cut(name.into()), value: cut(format!("{value:?}")), expected: expected.into() }
    }

    /// Puts `outer` before the name: `rules` before `sight`, say, or `zones` before `[1].cap`.
    #[must_use]
    pub fn within(self, outer: &str) -> Self {
        let dot = if self.name.is_empty() || self.name.starts_with('[') { "" } else { "." };
        Self { name: format!("{outer}{dot}{}", self.name), ..self }
    }
}

/// Keeps a message to a line, whatever it quotes.
fn cut(mut text: String) -> String {
    if let Some((end, _)) = text.char_indices().nth(120) {
        text.replace_range(end.., "…");
    }
    text
}

/// Passes `value` if it is in range, which NaN never is.
///
/// ```
/// let refused = clawfin_core::check("speed", -1.0, 0.0..=9.0).unwrap_err();
/// assert_eq!(refused.to_string(), "`speed` is -1.0, but must be from 0.0 to 9.0");
/// ```
#[inline]
pub fn check<T: PartialOrd + Debug>(
    name: &str,
    value: T,
    allowed: RangeInclusive<T>,
) -> Result<T, BadValue> {
    if allowed.contains(&value) {
        return Ok(value);
    }
    let (min, max) = allowed.into_inner();
    let expected = if min == max { format!("{min:?}") } else { format!("from {min:?} to {max:?}") };
    Err(BadValue::new(name, value, expected))
}

/// Passes `vector` if neither part is beyond `limit`, either way.
#[inline]
pub fn check_vector(name: &str, vector: [f32; 2], limit: f32) -> Result<[f32; 2], BadValue> {
    if vector.iter().all(|part| part.abs() <= limit) {
        return Ok(vector);
    }
    Err(BadValue::new(name, vector, format!("two numbers within ±{limit:e}")))
}
