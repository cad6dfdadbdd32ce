//! Finds the line that names the columns.

use super::fields::{bare, close_up, is_line_end, lines, quoted, reader};
use anyhow::{Result, bail};
use clawfin_host::written::encoding_advice;
use csv::ByteRecord;
use std::ops::RangeInclusive;

/// Titles and notes may take up this many lines above the header.
const MAX_LINES_ABOVE_HEADER: usize = 50;

/// A column that the file must have.
pub(crate) struct Column {
    pub(crate) name: &'static str,
    pub(crate) allowed: RangeInclusive<f32>,
}

pub(super) fn positions_of(name: &str, names: &ByteRecord) -> Vec<usize> {
    let named = |&at: &usize| bare(&String::from_utf8_lossy(&names[at])).eq_ignore_ascii_case(name);
    (0..names.len()).filter(named).collect()
}

pub(super) struct Header<const N: usize> {
    pub(super) line: usize,
    /// The offset of the line after it.
    pub(super) end: usize,
    pub(super) delimiter: u8,
    pub(super) names: ByteRecord,
    pub(super) positions: [usize; N],
    /// Whether it follows a `#`, as NumPy writes it.
    pub(super) is_comment: bool,
}

impl<const N: usize> Header<N> {
    /// The first line that names every column, or failing that, the first comment that does.
    pub(super) fn find(text: &[u8], columns: &[Column; N]) -> Result<Self> {
        let lines = lines(text).take(MAX_LINES_ABOVE_HEADER + 1);
        let lines = (1..).zip(lines).scan(0, |end, (line, content)| {
            *end += content.len();
            Some((line, *end, content, false))
        });
        let comments = lines.clone().filter(|line| line.2.contains(&b'#'));
        let comments = comments.map(|(line, end, content, _)| (line, end, content, true));
        let mut nearest_miss = (N, String::new());
        for (line, end, content, is_comment) in lines.chain(comments) {
            // Spaces are NumPy's default.
            let delimiters: &[u8] = if is_comment { b",;\t| " } else { b",;\t|" };
            for &delimiter in delimiters {
                let Some(Ok(mut names)) = reader(content, delimiter).into_byte_records().next()
                else {
                    continue;
                };
                if is_comment {
                    // A spreadsheet takes the mark for part of the first name, and may quote or move that.
                    let names_alone = names.iter().map(<[u8]>::trim_ascii_start);
                    names =
                        names_alone.map(|name| name.strip_prefix(b"#").unwrap_or(name)).collect();
                }
                close_up(&mut names, delimiter);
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
                        is_comment,
                    });
                }
                if missing.len() < nearest_miss.0 {
                    nearest_miss = (
                        missing.len(),
                        format!(
                            "line {line}: the header has no column {}{}; ",
                            missing.join(" or "),
                            encoding_advice(&String::from_utf8_lossy(content))
                        ),
                    );
                }
            }
        }
        let names = columns.each_ref().map(|column| column.name).join(", ");
        let expected = format!("expected a header that names the columns {names}");
        let first_line =
            String::from_utf8_lossy(text.split(is_line_end).next().unwrap_or_default());
        match nearest_miss.1 {
            _ if text.trim_ascii().is_empty() => bail!("the file is empty; {expected}"),
            _ if text.starts_with(b"PK\x03\x04") => {
                bail!("this is a workbook or a zip archive; save the sheet as CSV")
            }
            miss if miss.is_empty() => bail!(
                "line 1: {expected}, between commas, semicolons or tabs, but found {}{}",
                quoted(&first_line),
                encoding_advice(&first_line)
            ),
            miss => bail!("{miss}{expected}"),
        }
    }
}
