//! The declaration of a table's columns.

use crate::erased::{ColumnMut, ColumnRef};

/// A struct whose fields are the columns of a [`Table`](crate::Table). [`columns!`](crate::columns!) implements it.
///
/// Its `Default` fills the columns that an older file lacks.
pub trait Row: Copy + Default + 'static {
    /// A struct with a [`Column`](crate::Column) for each field, of the same name.
    type Columns: Send + Sync;

    /// The fields, in order.
    const FIELDS: &'static [Field];

    /// The columns of a new table.
    fn empty_columns() -> Self::Columns;

    /// Each column, in the order of the fields.
    fn list(columns: &Self::Columns) -> impl Iterator<Item = ColumnRef<'_>>;

    /// Like [`list`](Self::list), to change.
    fn list_mut(columns: &mut Self::Columns) -> impl Iterator<Item = ColumnMut<'_>>;

    /// Copies a row out of the columns.
    fn load(columns: &Self::Columns, row: usize) -> Self;

    /// Copies it over a row of the columns.
    fn store(self, columns: &mut Self::Columns, row: usize);
}

/// No columns: a table of ids alone.
impl Row for () {
    type Columns = ();

    const FIELDS: &'static [Field] = &[];

    fn empty_columns() {}

    fn list((): &()) -> impl Iterator<Item = ColumnRef<'_>> {
        std::iter::empty()
    }

    fn list_mut((): &mut ()) -> impl Iterator<Item = ColumnMut<'_>> {
        std::iter::empty()
    }

    fn load((): &(), _: usize) {}

    fn store(self, (): &mut (), _: usize) {}
}

/// How a column was declared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Field {
    /// Its name, in the struct and in files.
    pub name: &'static str,
    /// Whether hashes, snapshots and files leave it out.
    pub is_transient: bool,
}

impl Field {
    /// A column that is part of the state.
    pub const fn new(name: &'static str) -> Self {
        Self { name, is_transient: false }
    }

    /// The same column, left out of hashes, snapshots and files.
    #[must_use]
    pub const fn transient(self) -> Self {
        Self { is_transient: true, ..self }
    }
}

/// Declares a struct as the [`Row`] of a [`Table`](crate::Table). It must be `Copy` and `Default`, and each field
/// [`Plain`](crate::Plain) and `Default`.
///
/// ```
/// clawfin_table::columns! {
///     #[derive(Clone, Copy, Debug, Default)]
///     pub struct Unit {
///         pub x: f32,
///         pub y: f32,
///         /// The id of the unit that it attacks.
///         pub target: Option<u64>,
///         #[column(transient)]
///         pub heading: [f32; 2],
///     }
/// }
/// ```
///
/// A *transient* column is for what a tick works out anew, or what is only drawn. It is sorted and removed with
/// the rest. Hashes, snapshots and files leave it out, and after a restore it has its type's default.
#[macro_export]
macro_rules! columns {
    ($(
        $(#[$meta:meta])*
        $visibility:vis struct $name:ident {
            $(
                $(#[doc = $doc:literal])*
                $(#[column($option:ident)] $(#[doc = $more_doc:literal])*)?
                $field_visibility:vis $field:ident: $type:ty
            ),+ $(,)?
        }
    )+) => {$(
        $(#[$meta])*
        $visibility struct $name {
            $($(#[doc = $doc])* $($(#[doc = $more_doc])*)? $field_visibility $field: $type),+
        }

        const _: () = {
            /// A column for each field.
            $visibility struct ColumnsOfRow {
                $($(#[doc = $doc])* $field_visibility $field: $crate::Column<$type>),+
            }

            impl $crate::Row for $name {
                type Columns = ColumnsOfRow;

                const FIELDS: &'static [$crate::Field] =
                    &[$($crate::Field::new(stringify!($field))$(.$option())?),+];

                fn empty_columns() -> ColumnsOfRow {
                    ColumnsOfRow { $($field: $crate::Column::empty()),+ }
                }

                #[inline(always)]
                fn list(columns: &ColumnsOfRow) -> impl Iterator<Item = $crate::ColumnRef<'_>> {
                    IntoIterator::into_iter([$($crate::ColumnRef::from(&columns.$field)),+])
                }

                #[inline(always)]
                fn list_mut(columns: &mut ColumnsOfRow) -> impl Iterator<Item = $crate::ColumnMut<'_>> {
                    IntoIterator::into_iter([$($crate::ColumnMut::from(&mut columns.$field)),+])
                }

                #[inline]
                fn load(columns: &ColumnsOfRow, row: usize) -> Self {
                    Self { $($field: columns.$field.get_or_default(row)),+ }
                }

                #[inline]
                fn store(self, columns: &mut ColumnsOfRow, row: usize) {
                    $(columns.$field.set(row, self.$field);)+
                }
            }
        };
    )+};
    ($($other:tt)*) => {
        compile_error!("`columns!` takes structs with named fields and no generics. A field may have only docs and `#[column(transient)]`");
    };
}
