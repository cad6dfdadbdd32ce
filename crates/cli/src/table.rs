//! Reads columns of numbers from a CSV file, as people and spreadsheets save them.

use crate::input;
use crate::text::span;
use anyhow::{Context, Result, anyhow, bail};
use clawfin_host::written::Written;
use csv::{ByteRecord, Reader, ReaderBuilder};
use std::io::{Read, Take};
use std::ops::RangeInclusive;
use std::path::Path;

const MAX_BYTES: u64 = 1 << 30;
const MAX_ROW_BYTES: u64 = 1 << 20;
/// Titles and notes may take up this many lines above the header.
const MAX_LINES_ABOVE_HEADER: usize = 50;

/// A column that the file must have.
pub(crate) struct Column {
    pub(crate) name: &'static str,
    pub(crate) allowed: RangeInclusive<f32>,
}

/// The columns of numbers, and the column of text if it was asked for and is there.
type Table<const N: usize> = ([Vec<f32>; N], Vec<String>);

/// Reads `columns` and perhaps a `label`, and ignores the others. `-` is standard input.
pub(crate) fn read<const N: usize>(
    path: &Path,
    columns: &[Column; N],
    label: Option<&str>,
    max_rows: usize,
) -> Result<Table<N>> {
    let text = input::text(path, MAX_BYTES)?;
    parse(text.as_bytes(), columns, label, max_rows)
        .map_err(|error| anyhow!("{}: {error}", input::name(path)))
}

pub(crate) fn parse<const N: usize>(
    text: &[u8],
    columns: &[Column; N],
    label: Option<&str>,
    max_rows: usize,
) -> Result<Table<N>> {
    let header = Header::find(text, columns)?;
    let body = &text[header.end..];
    let mut marks = DecimalMarks::default();
    let mut values: [Vec<f32>; N] = std::array::from_fn(|_| Vec::new());
    let (mut rows, mut row) = (reader(body, header.delimiter), ByteRecord::new());
    let line_at = |offset: usize| {
        // A record's position is where the last one ended, before any blank lines.
        let start = offset + body[offset..].iter().take_while(|&&byte| byte == b'\n').count();
        header.line + 1 + body[..start].iter().filter(|&&byte| byte == b'\n').count()
    };
    let label_at = label.and_then(|label| positions_of(label, &header.names).first().copied());
    let (mut offset, mut labels) = (0, Vec::new());
    while rows.read_byte_record(&mut row)? {
        let start = std::mem::replace(&mut offset, rows.position().byte() as usize);
        if rows.get_ref().limit() == 0 {
            bail!(
                "line {}: the row is over 1 MiB long, or a quotation mark is never closed",
                line_at(start)
            );
        }
        rows.get_mut().set_limit(MAX_ROW_BYTES);
        let filled =
            row.iter().rposition(|field| !field.trim_ascii().is_empty()).map_or(0, |last| last + 1);
        if filled == 0 {
            continue;
        }
        if filled > header.names.len() {
            bail!(
                "line {}: expected {} fields, as in the header, but found {filled}",
                line_at(start),
                header.names.len()
            );
        }
        if offset == body.len() && has_open_quote(&body[start..], &row) {
            bail!("line {}: a quotation mark is never closed", line_at(start));
        }
        if row.iter().any(is_total) {
            bail!("line {}: this looks like a row of totals; delete it", line_at(start));
        }
        if values[0].len() == max_rows {
            bail!("line {}: expected at most {max_rows} rows", line_at(start));
        }
        labels.extend(
            label_at.map(|at| {
                bare(&String::from_utf8_lossy(row.get(at).unwrap_or_default())).to_owned()
            }),
        );
        for ((column, &at), values) in columns.iter().zip(&header.positions).zip(&mut values) {
            let field = String::from_utf8_lossy(row.get(at).unwrap_or_default());
            let field = bare(&field);
            let value = marks.read(field, start).filter(|value| column.allowed.contains(value));
            values.push(value.with_context(|| {
                let place = format!("line {}, column {} ({})", line_at(start), at + 1, column.name);
                let (span, found) = (span(&column.allowed), quoted(field));
                let hint = if is_grouped(field) { " with no thousands separators" } else { "" };
                format!("{place}: expected a number {span}{hint}, but found {found}")
            })?);
        }
    }
    if rows.get_ref().limit() == 0 {
        bail!("line {}: over a million empty lines come before it", line_at(offset));
    }
    marks.check(header.delimiter, line_at)?;
    Ok((values, labels))
}

/// Whether the last record swallowed later lines because a quoted field has no end.
fn has_open_quote(raw: &[u8], row: &ByteRecord) -> bool {
    raw.iter().filter(|&&byte| byte == b'"').count() % 2 == 1 && row.as_slice().contains(&b'\n')
}

/// Whether a field heads a spreadsheet's totals, which would pass for one more row of numbers.
fn is_total(field: &[u8]) -> bool {
    let word = field.trim_ascii();
    let word = word.strip_suffix(b":").unwrap_or(word);
    ["total", "totals", "subtotal", "grand total", "sum"]
        .iter()
        .any(|total| word.eq_ignore_ascii_case(total.as_bytes()))
}

/// Whether a field looks like a number with its digits in groups, such as `1,200.75` or `1 200`.
fn is_grouped(field: &str) -> bool {
    let groups = field.trim_start_matches(['-', '+', '−']).split([',', '.', '\'', ' ', '\u{a0}']);
    let is_digits = |group: &str| group.parse::<u64>().is_ok();
    groups.clone().all(is_digits)
        && groups.skip(1).any(|group| group.len() == 3)
        && Written::of(field).plain.parse::<f32>().is_err()
}

fn reader(text: &[u8], delimiter: u8) -> Reader<Take<&[u8]>> {
    ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter)
        .from_reader(text.take(MAX_ROW_BYTES))
}

/// A field without the spaces around it, nor quotation marks that came after spaces.
fn bare(field: &str) -> &str {
    let field = field.trim();
    field.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).map_or(field, str::trim)
}

fn quoted(field: &str) -> String {
    match field.char_indices().nth(40) {
        _ if field.is_empty() => "nothing".to_owned(),
        Some((cut, _)) => format!("{:?}…", &field[..cut]),
        None => format!("{field:?}"),
    }
}

fn positions_of(name: &str, names: &ByteRecord) -> Vec<usize> {
    let named = |&at: &usize| bare(&String::from_utf8_lossy(&names[at])).eq_ignore_ascii_case(name);
    (0..names.len()).filter(named).collect()
}

struct Header<const N: usize> {
    line: usize,
    /// The offset of the line after it.
    end: usize,
    delimiter: u8,
    names: ByteRecord,
    positions: [usize; N],
}

impl<const N: usize> Header<N> {
    /// The first line that names every column.
    fn find(text: &[u8], columns: &[Column; N]) -> Result<Self> {
        let (mut end, mut nearest_miss) = (0, (N, String::new()));
        for (line, content) in
            (1..).zip(text.split_inclusive(|&byte| byte == b'\n').take(MAX_LINES_ABOVE_HEADER + 1))
        {
            end += content.len();
            for delimiter in *b",;\t|" {
                let Some(Ok(names)) = reader(content, delimiter).into_byte_records().next() else {
                    continue;
                };
                let places = columns.each_ref().map(|column| positions_of(column.name, &names));
                let missing: Vec<&str> =
                    (0..N).filter(|&n| places[n].is_empty()).map(|n| columns[n].name).collect();
                if missing.is_empty() {
                    if let Some(twice) = places.iter().position(|found| found.len() > 1) {
                        bail!(
                            "line {line}: more than one column is called {}",
                            columns[twice].name
                        );
                    }
                    return Ok(Self {
                        line,
                        end,
                        delimiter,
                        names,
                        positions: places.map(|found| found[0]),
                    });
                }
                if missing.len() < nearest_miss.0 {
                    nearest_miss = (
                        missing.len(),
                        format!("line {line}: the header has no column {}; ", missing.join(" or ")),
                    );
                }
            }
        }
        let names = columns.each_ref().map(|column| column.name).join(", ");
        let expected = format!("expected a header that names the columns {names}");
        let first_line = text.split(|&byte| byte == b'\n').next().unwrap_or_default();
        match nearest_miss.1 {
            _ if text.trim_ascii().is_empty() => bail!("the file is empty; {expected}"),
            _ if text.starts_with(b"PK\x03\x04") => {
                bail!("this is a workbook or a zip archive; save the sheet as CSV")
            }
            miss if miss.is_empty() => bail!(
                "line 1: {expected}, between commas, semicolons or tabs, but found {}",
                quoted(&String::from_utf8_lossy(first_line))
            ),
            miss => bail!("{miss}{expected}"),
        }
    }
}

/// Where a file first used each decimal mark. `1,234` alone could be either of two numbers, so the file as
/// a whole must show which.
#[derive(Default)]
struct DecimalMarks {
    point: Mark,
    comma: Mark,
    /// Whether some number has neither.
    has_whole: bool,
}

#[derive(Default)]
struct Mark {
    offset: Option<usize>,
    /// Whether some use of it cannot be a thousands separator.
    is_decimal: bool,
}

impl DecimalMarks {
    fn read(&mut self, field: &str, offset: usize) -> Option<f32> {
        let Written { plain, mark, could_group } = Written::of(field);
        self.has_whole |= mark.is_none();
        if let Some(mark) = mark {
            let mark = if mark == ',' { &mut self.comma } else { &mut self.point };
            mark.offset.get_or_insert(offset);
            mark.is_decimal |= !could_group;
        }
        plain.parse().ok()
    }

    fn check(&self, delimiter: u8, line_at: impl Fn(usize) -> usize) -> Result<()> {
        // Spreadsheets write semicolons where the comma is decimal, and there a point separates thousands.
        let is_continental = delimiter == b';';
        match (self.comma.offset, self.point.offset) {
            (Some(comma), Some(point)) => bail!(
                "line {}: a number has a comma, but line {} has a decimal point; expected one decimal mark and no thousands separators",
                line_at(comma),
                line_at(point)
            ),
            (Some(comma), None) if !is_continental && !self.comma.is_decimal => bail!(
                "line {}: a comma could be a decimal mark or a thousands separator; expected a decimal point, or no comma",
                line_at(comma)
            ),
            (None, Some(point)) if is_continental && !self.point.is_decimal && self.has_whole => {
                bail!(
                    "line {}: between semicolons, a point could be a decimal mark or a thousands separator; expected a decimal comma, or no point",
                    line_at(point)
                )
            }
            _ => Ok(()),
        }
    }
}
