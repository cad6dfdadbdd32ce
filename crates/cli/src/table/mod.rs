//! Reads columns of numbers from a CSV file, as people and spreadsheets save them.
//!
//! - An 8-bit encoding such as Windows-1252 works if the numbers and the names are ASCII.
//! - Commas, semicolons, tabs or vertical bars separate the fields, which may be quoted or padded.
//! - Empty rows, and up to 50 lines above the header, are skipped. The header may follow a `#`, as NumPy's `savetxt`
//!   writes it, and then spaces may separate the fields too.
//! - Decimal commas may not be mixed with decimal points. A file in which `1,234` could mean either is refused. Among
//!   semicolons a comma is always decimal, and the doubtful case is `1.234` among whole numbers.

pub(crate) mod fields;
mod header;
mod totals;

pub(crate) use header::Column;

use crate::input;
use crate::text::span;
use anyhow::{Context, Result, anyhow, bail};
use clawfin_host::written::{Written, encoding_advice};
use csv::ByteRecord;
use fields::{MAX_ROW_BYTES, bare, close_up, is_line_end, lines, quoted, reader};
use header::{Header, positions_of};
use std::path::Path;
use totals::{Label, Printed, Sums};

const MAX_BYTES: u64 = 1 << 30;

/// The columns of numbers, and the column of text if it was asked for and is there.
type Table<const N: usize> = ([Vec<f64>; N], Vec<String>);

/// Reads `columns`, which start with x, y and the radius, and perhaps a `label`. It ignores the others.
/// `-` is standard input.
pub(crate) fn read<const N: usize>(
    path: &Path,
    columns: &[Column; N],
    label: Option<&str>,
    max_rows: usize,
) -> Result<Table<N>> {
    input::text(path, MAX_BYTES, |text| parse(text.as_bytes(), columns, label, max_rows))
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
    let mut values: [Vec<f64>; N] = std::array::from_fn(|_| Vec::new());
    let (mut rows, mut row) = (reader(body, header.delimiter), ByteRecord::new());
    let line_at = |offset: usize| {
        // A record's position is where the last one ended, before any blank lines.
        let start = offset + body[offset..].iter().take_while(|byte| is_line_end(byte)).count();
        header.line + 1 + lines(&body[..start]).count()
    };
    let label_at = label.and_then(|label| positions_of(label, &header.names).first().copied());
    let (mut offset, mut labels) = (0, Vec::new());
    // Totals may follow their rows, or be the first row.
    let (mut above, mut below_first, mut first) = (Sums::new(), Sums::new(), None);
    let mut used = vec![false; header.names.len()];
    while rows.read_byte_record(&mut row)? {
        let start = std::mem::replace(&mut offset, rows.position().byte() as usize);
        if rows.get_ref().limit() == 0 {
            bail!(
                "line {}: the row is over 1 MiB long, or a quotation mark is never closed",
                line_at(start)
            );
        }
        rows.get_mut().set_limit(MAX_ROW_BYTES);
        close_up(&mut row, header.delimiter);
        // Where names come first, `#1` may be one.
        let is_comment = header.is_comment
            && header.positions.contains(&0)
            && row.as_slice().trim_ascii_start().starts_with(b"#");
        let filled =
            row.iter().rposition(|field| !field.trim_ascii().is_empty()).map_or(0, |last| last + 1);
        if filled == 0 || is_comment {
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
        if let Some(at) = label_at {
            let field = String::from_utf8_lossy(row.get(at).unwrap_or_default());
            if field.contains(char::REPLACEMENT_CHARACTER) {
                let (found, advice) = (quoted(bare(&field)), encoding_advice(&field));
                bail!("line {}, column {}: cannot read {found}{advice}", line_at(start), at + 1);
            }
            labels.push(bare(&field).replace("\r\n", "\n"));
        }
        let mut numbers = [Printed::default(); N];
        for ((column, &at), number) in columns.iter().zip(&header.positions).zip(&mut numbers) {
            let field = String::from_utf8_lossy(row.get(at).unwrap_or_default());
            let field = bare(&field);
            let value =
                marks.read(field, start).filter(|&value| column.allowed.contains(&(value as f32)));
            let value = value.with_context(|| {
                let place = format!("line {}, column {} ({})", line_at(start), at + 1, column.name);
                let (span, found) = (span(&column.allowed), quoted(field));
                let hint = if is_grouped(field) { " with no thousands separators" } else { "" };
                format!(
                    "{place}: expected a number {span}{hint}, but found {found}{}",
                    encoding_advice(field)
                )
            })?;
            *number = Printed::new(value, field);
        }
        for (is_used, field) in used.iter_mut().zip(&row) {
            *is_used = *is_used || !bare(&String::from_utf8_lossy(field)).is_empty();
        }
        let circle = [numbers[0], numbers[1], numbers[2]];
        if above.are_in(circle, || label_of(&row, &header, &used)) {
            return Err(totals_on(line_at(start), "above"));
        }
        above.add(circle);
        match first {
            None => first = Some((start, circle, row.clone())),
            Some(_) => below_first.add(circle),
        }
        values.iter_mut().zip(numbers).for_each(|(column, number)| column.push(number.value));
    }
    if rows.get_ref().limit() == 0 {
        bail!("line {}: over 1 MiB of empty lines come before it", line_at(offset));
    }
    if let Some((start, circle, row)) = first
        && below_first.are_in(circle, || label_of(&row, &header, &used))
    {
        return Err(totals_on(line_at(start), "below"));
    }
    marks.check(header.delimiter, line_at)?;
    Ok((values, labels))
}

/// `used` says which columns have held anything.
fn label_of<const N: usize>(row: &ByteRecord, header: &Header<N>, used: &[bool]) -> Label {
    let others = (0..header.names.len()).filter(|at| !header.positions.contains(at));
    let label =
        |at| Label::of(bare(&String::from_utf8_lossy(row.get(at).unwrap_or_default())), used[at]);
    others.map(label).max().unwrap_or(Label::None)
}

fn totals_on(line: usize, side: &str) -> anyhow::Error {
    anyhow!(
        "line {line}: this looks like a row of totals, as it holds the sums of the rows {side} it; delete it, or if it is not one, make it the second row"
    )
}

/// Whether the last record swallowed later lines because a quoted field has no end.
fn has_open_quote(raw: &[u8], row: &ByteRecord) -> bool {
    raw.iter().filter(|&&byte| byte == b'"').count() % 2 == 1
        && row.as_slice().iter().any(is_line_end)
}

/// A column as the engine holds it.
pub(crate) fn narrowed(column: Vec<f64>) -> Vec<f32> {
    column.iter().map(|&value| value as f32).collect()
}

/// Whether a field looks like a number with its digits in groups, such as `1,200.75` or `1 200`.
fn is_grouped(field: &str) -> bool {
    let groups = field.trim_start_matches(['-', '+', '−']).split([',', '.', '\'', ' ', '\u{a0}']);
    let is_digits = |group: &str| group.parse::<u64>().is_ok();
    groups.clone().all(is_digits)
        && groups.skip(1).any(|group| group.len() == 3)
        && Written::of(field).plain.parse::<f32>().is_err()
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
    fn read(&mut self, field: &str, offset: usize) -> Option<f64> {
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
