//! A table as a file. `docs/formats.md` describes it.

use crate::erased::AnyColumn;
use crate::row::Row;
use crate::table::Table;
use clawfin_store::file::{BadFile, Format, Reader, require};

const TABLE: Format = Format::new(*b"TABL", "a table", 1);
/// The name of the first column. No field can have it.
const IDS: &str = "(ids)";

impl<R: Row> Table<R> {
    /// The table as a file, with each column under its name. One state gives the same bytes whatever the order
    /// of its rows.
    pub fn to_bytes(&self) -> Vec<u8> {
        let rows = self.rows_by_id();
        TABLE.write(|file| {
            file.column(IDS, |part| {
                part.list(&rows, |part, &row| part.put(self.ids[row as usize])).put(self.next_id);
            });
            for (field, column) in self.kept_columns() {
                file.column(field.name, |part| column.write(&rows, part.put(column.type_code())));
            }
        })
    }

    /// Reads a file from [`to_bytes`](Self::to_bytes), with its rows in order of id.
    ///
    /// A column that the file lacks is as in `R::default()`, so a game can add columns and open its old saves. A
    /// column that `R` lacks, or that has another type, is an error that names it: read such a file as the rows that
    /// it has, and [`map`](Self::map) them.
    ///
    /// A struct or an enum may have been renamed, and an enum may have gained or reordered variants. Changing the
    /// fields of a saved variant changes the column's type, and making a column transient removes it. Damage is an
    /// error that names its column.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, BadFile> {
        TABLE.read(bytes, Self::read)
    }

    fn read(file: &mut Reader<'_>) -> Result<Self, BadFile> {
        let (name, mut part) = file.column()?;
        require(name == IDS, "its ids are missing")?;
        let mut table = Self::read_ids(&mut part).map_err(|error| error.in_column(IDS))?;
        let mut seen = vec![false; R::FIELDS.len()];
        while !file.is_empty() {
            let (name, mut part) = file.column()?;
            let mut columns = R::FIELDS.iter().zip(R::list_mut(&mut table.columns)).zip(&mut seen);
            let Some(((field, column), seen)) = columns.find(|((field, _), _)| field.name == name)
            else {
                return Err(mismatch(&name, "is not one of the table's"));
            };
            if field.is_transient {
                return Err(mismatch(&name, "is transient in the table"));
            }
            if std::mem::replace(seen, true) {
                return Err(BadFile::damaged("it comes twice").in_column(&name));
            }
            if part.get::<u32>().is_ok_and(|code| code != column.0.type_code()) {
                let own = column.0.type_name();
                return Err(mismatch(&name, &format!("has another type than the table's {own}")));
            }
            read_column(column.0, &mut part).map_err(|error| error.in_column(&name))?;
        }
        Ok(table)
    }

    /// A table of default rows.
    fn read_ids(part: &mut Reader<'_>) -> Result<Self, BadFile> {
        let (mut table, count) = (Self::new(), part.count()?);
        table.reserve(count.min(part.rest().len() / size_of::<u64>()));
        for _ in 0..count {
            table.next_id = next_id(part, table.next_id)?;
            table.spawn(R::default());
        }
        table.next_id = next_id(part, table.next_id)?;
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

/// Reads an id of at least `least`. It may be twice as high as a table can skip to, as that table may have gone on spawning.
fn next_id(part: &mut Reader<'_>, least: u64) -> Result<u64, BadFile> {
    let id = part.get()?;
    require((least..1 << 63).contains(&id), "its ids are out of order, or impossibly high")
        .map(|()| id)
}

fn read_column(column: &mut dyn AnyColumn, part: &mut Reader<'_>) -> Result<(), BadFile> {
    column.read(part)?;
    require(part.is_empty(), "it has more values than there are ids")
}

fn mismatch(column: &str, cause: &str) -> BadFile {
    BadFile::new(format!("for another table: its column `{}` {cause}", column.escape_debug()))
}
