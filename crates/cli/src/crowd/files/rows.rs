//! Splits text into numbered lines, and those into fields.

use crate::table::fields::{self, bare};
use std::ops::Range;

/// Each line with its number and without its end, unless it holds only spaces and separators.
pub(super) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    let spans = fields::lines(text.as_bytes()).scan(0..0, |span: &mut Range<usize>, line| {
        *span = span.end..span.end + line.len();
        Some(span.clone())
    });
    let is_filler =
        |letter: char| letter.is_whitespace() || matches!(letter, ',' | ';' | '"' | '\u{1a}');
    // Excel writes and reads a first line such as `sep=;`.
    let has_contents =
        move |&(_, line): &(usize, &str)| !line.chars().all(is_filler) && !line.starts_with("sep=");
    (1..).zip(spans.map(|span| text[span].trim_end_matches(['\r', '\n']))).filter(has_contents)
}

/// What parts the fields of a line. A comma may also be a decimal mark, so it comes late.
pub(super) fn separator(line: &str) -> char {
    ['\t', ';', '|', ','].into_iter().find(|&mark| line.trim().contains(mark)).unwrap_or(' ')
}

/// The fields of a line, without any empty ones at its end. They hold only numbers, so none is quoted around a separator.
pub(super) fn split(line: &str, separator: char) -> impl Iterator<Item = &str> + Clone {
    let line = line.trim_end_matches(|letter: char| letter == separator || letter.is_whitespace());
    line.split(separator).map(bare).filter(move |field| separator != ' ' || !field.is_empty())
}

/// A number as a spreadsheet may write it, with a decimal comma or a true minus sign.
pub(super) fn number(field: &str) -> Option<f64> {
    let plain = || field.replace(',', ".").replace('−', "-").parse().ok();
    field.parse().ok().or_else(plain).filter(|number: &f64| number.is_finite())
}

pub(super) fn whole(field: &str) -> Option<f64> {
    number(field).filter(|number| number.fract() == 0.0)
}
