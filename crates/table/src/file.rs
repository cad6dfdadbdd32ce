//! A table as a file. `docs/formats.md` describes it.

use crate::erased::AnyColumn;
use crate::row::Row;
use crate::table::Table;
use clawfin_store::file::{BadFile, Format, HEADER, Reader, require};

const TABLE: Format = Format::new(*b"TABL", "a table", 1);
/// The name of the first column. No field can have it.
const IDS: &str = "(ids)";

impl<R: Row> Table<R> {
    /// The table as a file, with each column under its name. One state gives the same bytes whatever the order
    /// of its rows.
    pub fn to_bytes(&self) -> Vec<u8> {
        let rows = self.rows_by_id();
        TABLE.write(|file| {
            file.bytes(IDS.as_bytes()).part(|part| {
                part.list(&rows, |part, &row| part.put(self.ids[row as usize])).put(self.next_id);
            });
            for (field, column) in self.kept_columns() {
                file.bytes(field.name.as_bytes());
                file.part(|part| column.write(&rows, part.put(column.type_code())));
            }
        })
    }

    /// Reads a file from [`to_bytes`](Self::to_bytes), with its rows in order of id.
    ///
    /// A column that the file lacks is as in `R::default()`, so a game can add columns and open its old saves. A
    /// column that `R` lacks, or that has another type, is an error that names it: read such a file as the rows that
    /// it has, and [`map`](Self::map) them.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, BadFile> {
        let outcome = TABLE.read(bytes, Self::read);
        outcome.map_err(|error| match broken_column(bytes) {
            Some(name) => within(&name, &error),
            None => error,
        })
    }

    fn read(file: &mut Reader<'_>) -> Result<Self, BadFile> {
        let (name, mut part) = next_column(file)?;
        require(name == IDS, "its ids are missing")?;
        let mut table = Self::read_ids(&mut part).map_err(|error| within(IDS, &error))?;
        let mut seen = vec![false; R::FIELDS.len()];
        while !file.is_empty() {
            let (name, mut part) = next_column(file)?;
            let mut columns = R::FIELDS.iter().zip(R::list_mut(&mut table.columns)).zip(&mut seen);
            let Some(((field, column), seen)) = columns.find(|((field, _), _)| field.name == name)
            else {
                return Err(mismatch(&name, "is not one of the table's"));
            };
            if field.is_transient {
                return Err(mismatch(&name, "is transient in the table"));
            }
            if std::mem::replace(seen, true) {
                return Err(within(&name, &BadFile::damaged("it comes twice")));
            }
            if part.get::<u32>().is_ok_and(|code| code != column.0.type_code()) {
                let own = column.0.type_name();
                return Err(mismatch(&name, &format!("has another type than the table's {own}")));
            }
            read_column(column.0, &mut part).map_err(|error| within(&name, &error))?;
        }
        Ok(table)
    }

    /// A table of default rows.
    fn read_ids(part: &mut Reader<'_>) -> Result<Self, BadFile> {
        let (mut table, count) = (Self::new(), part.count()?);
        table.reserve(count.min(part.rest().len() / size_of::<u64>()));
        for _ in 0..count {
            table.skip_to(part.get()?)?;
            table.spawn(R::default());
        }
        table.skip_to(part.get()?)?;
        require(part.is_empty(), "there is more in it than it declares")?;
        // As after a restore, so that a game goes on alike from both.
        for (field, column) in R::FIELDS.iter().zip(R::list_mut(&mut table.columns)) {
            if field.is_transient {
                column.0.resize(0);
            }
        }
        table.fill_columns();
        Ok(table)
    }
}

fn next_column<'a>(file: &mut Reader<'a>) -> Result<(String, Reader<'a>), BadFile> {
    let name = file.text()?;
    let part = file.part()?.ok_or_else(|| BadFile::damaged("it ends within a column"))?;
    Ok((name, part))
}

fn read_column(column: &mut dyn AnyColumn, part: &mut Reader<'_>) -> Result<(), BadFile> {
    column.read(part)?;
    require(part.is_empty(), "it has more values than there are ids")
}

/// The name of the first column of a table's file that is cut short, or fails its own checksum.
fn broken_column(bytes: &[u8]) -> Option<String> {
    let mut file = Reader::new(bytes.get(HEADER..).filter(|_| TABLE.is_kind_of(bytes))?);
    loop {
        let name = file.text().ok()?;
        if !file.part().is_ok_and(|part| part.is_some()) {
            return Some(name);
        }
    }
}

fn within(column: &str, error: &BadFile) -> BadFile {
    BadFile::new(format!("{}, in the column {}", error.reason(), quoted(column)))
}

fn mismatch(column: &str, cause: &str) -> BadFile {
    BadFile::new(format!("for another table: its column {} {cause}", quoted(column)))
}

/// A name from a damaged file may hold anything.
fn quoted(name: &str) -> String {
    format!("`{}`", name.escape_debug().take(64).collect::<String>())
}
