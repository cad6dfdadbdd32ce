//! Reads columns of numbers from a CSV file, as people and spreadsheets save them.

use crate::input;
use crate::text::span;
use anyhow::{Context, Result, anyhow, bail};
use csv::{ByteRecord, Reader, ReaderBuilder};
use std::ops::RangeInclusive;
use std::path::Path;

const MAX_BYTES: u64 = 1 << 30;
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
    parse(&text, columns, label, max_rows)
        .map_err(|error| anyhow!("{}: {error}", input::name(path)))
}

fn parse<const N: usize>(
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
                format!(
                    "{place}: expected a number {}, but found {}",
                    span(&column.allowed),
                    quoted(field)
                )
            })?);
        }
    }
    marks.check(header.delimiter, line_at)?;
    Ok((values, labels))
}

/// Whether the last record swallowed later lines because a quoted field has no end.
fn has_open_quote(raw: &[u8], row: &ByteRecord) -> bool {
    raw.iter().filter(|&&byte| byte == b'"').count() % 2 == 1 && row.as_slice().contains(&b'\n')
}

fn reader(text: &[u8], delimiter: u8) -> Reader<&[u8]> {
    ReaderBuilder::new().has_headers(false).flexible(true).delimiter(delimiter).from_reader(text)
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
        let miss = match nearest_miss.1 {
            _ if text.trim_ascii().is_empty() => "the file is empty; ".to_owned(),
            miss if miss.is_empty() => "line 1: ".to_owned(),
            miss => miss,
        };
        bail!(
            "{miss}expected a header that names the columns {}",
            columns.each_ref().map(|column| column.name).join(", ")
        )
    }
}

/// Where a file first used each decimal mark, as offsets. `1,234` alone could be either of two
/// numbers, so the file as a whole must show which.
#[derive(Default)]
struct DecimalMarks {
    point: Option<usize>,
    comma: Option<usize>,
    /// Whether some comma cannot be a thousands separator.
    comma_is_decimal: bool,
}

impl DecimalMarks {
    fn read(&mut self, field: &str, offset: usize) -> Option<f32> {
        let Some((whole, fraction)) = field.split_once(',') else {
            if field.contains('.') {
                self.point.get_or_insert(offset);
            }
            return field.parse().ok().or_else(|| field.replace('−', "-").parse().ok());
        };
        self.comma.get_or_insert(offset);
        let digits = whole.trim_start_matches(['-', '+', '−']);
        self.comma_is_decimal |=
            fraction.len() != 3 || !(1..=3).contains(&digits.len()) || digits.starts_with('0');
        format!("{}.{fraction}", whole.replace('−', "-")).parse().ok()
    }

    fn check(&self, delimiter: u8, line_at: impl Fn(usize) -> usize) -> Result<()> {
        match (self.comma, self.point) {
            (Some(comma), Some(point)) => bail!(
                "line {}: a number has a comma, but line {} has a decimal point; expected one decimal mark and no thousands separators",
                line_at(comma),
                line_at(point)
            ),
            (Some(comma), None) if !self.comma_is_decimal && delimiter != b';' => bail!(
                "line {}: a comma could be a decimal mark or a thousands separator; expected a decimal point, or no comma",
                line_at(comma)
            ),
            _ => Ok(()),
        }
    }
}
