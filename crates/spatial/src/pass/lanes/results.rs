//! The columns that a pass in lanes writes.

use clawfin_core::lanes::LANES;
use clawfin_core::threads::Split;
use clawfin_simd::store_up_to;
use clawfin_table::Column;

/// Where [`map_lanes`](crate::Neighbours::map_lanes) puts what its kernel returns: a mutable slice, `Vec`, array or
/// column of a table, or a tuple of up to six of those.
pub trait Results: Send + Sized {
    /// An array of eight values for each column.
    type Arrays: Send;
    /// The same columns as slices.
    type Slices: Results<Arrays = Self::Arrays, Slices = Self::Slices> + Split;

    /// The columns as slices.
    fn into_slices(self) -> Self::Slices;

    /// The length of the shortest column, and of the longest.
    fn lengths(slices: &Self::Slices) -> [usize; 2];

    /// Writes as many of eight values as fit, from `row` on.
    fn store(slices: &mut Self::Slices, row: usize, arrays: &Self::Arrays);

    /// Writes the values of one lane in `row`.
    fn store_lane(slices: &mut Self::Slices, row: usize, arrays: &Self::Arrays, lane: usize);
}

macro_rules! columns {
    ($([$($generics:tt)*] $column:ty),*) => {$(
        impl<'a, T: Copy + Send, $($generics)*> Results for &'a mut $column {
            type Arrays = [T; LANES];
            type Slices = &'a mut [T];

            fn into_slices(self) -> &'a mut [T] {
                self
            }

            fn lengths(column: &&mut [T]) -> [usize; 2] {
                [column.len(); 2]
            }

            #[inline(always)]
            fn store(column: &mut &mut [T], row: usize, values: &[T; LANES]) {
                store_up_to(column.get_mut(row..).unwrap_or_default(), *values);
            }

            #[inline(always)]
            fn store_lane(column: &mut &mut [T], row: usize, values: &[T; LANES], lane: usize) {
                if let Some((place, &value)) = column.get_mut(row).zip(values.get(lane)) {
                    *place = value;
                }
            }
        }
    )*};
}
columns! { [] [T], [] Vec<T>, [const N: usize] [T; N], [] Column<T> }

macro_rules! tuples {
    ($(($($type:ident $nth:tt),*))*) => {$(
        impl<$($type: Results),*> Results for ($($type,)*) {
            type Arrays = ($($type::Arrays,)*);
            type Slices = ($($type::Slices,)*);

            fn into_slices(self) -> Self::Slices {
                ($(self.$nth.into_slices(),)*)
            }

            fn lengths(slices: &Self::Slices) -> [usize; 2] {
                let each = [$($type::lengths(&slices.$nth)),*];
                each.into_iter().fold([usize::MAX, 0], |all, one| [all[0].min(one[0]), all[1].max(one[1])])
            }

            #[inline(always)]
            fn store(slices: &mut Self::Slices, row: usize, arrays: &Self::Arrays) {
                $($type::store(&mut slices.$nth, row, &arrays.$nth);)*
            }

            #[inline(always)]
            fn store_lane(slices: &mut Self::Slices, row: usize, arrays: &Self::Arrays, lane: usize) {
                $($type::store_lane(&mut slices.$nth, row, &arrays.$nth, lane);)*
            }
        }
    )*};
}

tuples! {
    (A 0, B 1)
    (A 0, B 1, C 2)
    (A 0, B 1, C 2, D 3)
    (A 0, B 1, C 2, D 3, E 4)
    (A 0, B 1, C 2, D 3, E 4, F 5)
}
