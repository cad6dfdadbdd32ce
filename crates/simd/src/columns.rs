//! Between columns and lanes.

use crate::basics::*;

/// The eight values of `column` from `at` on.
#[inline(always)]
pub fn load<S: Simd>(simd: S, column: &[f32], at: usize) -> f32x8<S> {
    f32x8::from_slice(simd, &column[at..at + LANES])
}

/// Like [`load`], for a column with no padding: past its end, the last value repeats.
#[inline(always)]
pub fn load_repeating<S: Simd>(simd: S, column: &[f32], at: usize) -> f32x8<S> {
    #[cold]
    fn tail(column: &[f32], at: usize) -> [f32; LANES] {
        std::array::from_fn(|lane| column[(at + lane).min(column.len() - 1)])
    }
    match column.get(at..at + LANES) {
        Some(whole) => f32x8::from_slice(simd, whole),
        None => f32x8::from_slice(simd, &tail(column, at)),
    }
}

/// Writes as many of `values` as fit at the start of `column`.
#[inline(always)]
pub fn store_up_to<T: Copy>(column: &mut [T], values: [T; LANES]) {
    match column.first_chunk_mut() {
        Some(whole) => *whole = values,
        None => column.copy_from_slice(&values[..column.len()]),
    }
}

/// The first parts of the eight pairs at the start of `column`, and their second parts. Past its end they
/// are 0.
#[inline(always)]
pub fn load_pairs<S: Simd>(simd: S, column: &[[f32; 2]]) -> [f32x8<S>; 2] {
    let pairs: [[f32; 2]; LANES] = match column.first_chunk() {
        Some(whole) => *whole,
        None => std::array::from_fn(|lane| column.get(lane).copied().unwrap_or_default()),
    };
    let (low, high) =
        (load(simd, pairs.as_flattened(), 0), load(simd, pairs.as_flattened(), LANES));
    [low.unzip_low(high), low.unzip_high(high)]
}

/// Undoes [`load_pairs`], for as many as fit.
#[inline(always)]
pub fn store_pairs<S: Simd>(column: &mut [[f32; 2]], [first, second]: [f32x8<S>; 2]) {
    let mut pairs = [[0.0; 2]; LANES];
    first.zip_low(second).store_slice(&mut pairs.as_flattened_mut()[..LANES]);
    first.zip_high(second).store_slice(&mut pairs.as_flattened_mut()[LANES..]);
    store_up_to(column, pairs);
}
