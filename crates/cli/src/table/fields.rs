//! Splits text into rows and fields.

use csv::{ByteRecord, Reader, ReaderBuilder};
use std::io::{Read, Take};

pub(super) const MAX_ROW_BYTES: u64 = 1 << 20;

/// The lines as the CSV reader sees them, each with its end: `\n`, `\r\n` or `\r`.
pub(crate) fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    text.chunk_by(|byte, next| !is_line_end(byte) || [*byte, *next] == *b"\r\n")
}

pub(super) fn is_line_end(byte: &u8) -> bool {
    matches!(byte, b'\r' | b'\n')
}

pub(super) fn reader(text: &[u8], delimiter: u8) -> Reader<Take<&[u8]>> {
    ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter)
        .from_reader(text.take(MAX_ROW_BYTES))
}

/// A field without the spaces around it, nor quotation marks that came after spaces.
pub(crate) fn bare(field: &str) -> &str {
    let field = field.trim();
    field.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).map_or(field, str::trim)
}

pub(crate) fn quoted(field: &str) -> String {
    match field.char_indices().nth(40) {
        _ if field.is_empty() => "nothing".to_owned(),
        Some((cut, _)) => format!("{:?}…", &field[..cut]),
        None => format!("{field:?}"),
    }
}

/// Between spaces, an empty field is only padding.
pub(super) fn close_up(row: &mut ByteRecord, delimiter: u8) {
    if delimiter == b' ' {
        *row = row.iter().filter(|field| !field.is_empty()).collect();
    }
}
