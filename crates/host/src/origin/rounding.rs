//! Between `f64` coordinates and the `f32` that stand for them, and what is lost on the way.

use crate::{Error, Kind};
use clawfin::spatial::Polygon;

/// x and y.
pub type Point = [f64; 2];

/// Rounding by more than this share of a length is refused, as a search would misjudge about one pair in a thousand.
pub(super) const COARSE: f64 = 1.0 / 512.0;
/// The same for a game, where it need only be too small to see.
pub(super) const COARSE_FOR_GAME: f64 = 1.0 / 64.0;

pub(super) fn local(point: Point, origin: Point) -> [f32; 2] {
    [0, 1].map(|axis| (point[axis] - origin[axis]) as f32)
}

pub(super) fn local_polygon(corners: &[Point], origin: Point) -> crate::Result<Polygon> {
    let corners: Vec<_> = corners.iter().map(|&corner| local(corner, origin)).collect();
    Polygon::new(&corners).map_err(|flaw| Error::new(Kind::BadArgument, flaw).within("corners"))
}

pub(super) fn local_column(column: &[f64], origin: f64) -> Vec<f32> {
    column.iter().map(|at| (at - origin) as f32).collect()
}

pub(super) fn global(point: [f32; 2], origin: Point) -> Point {
    // Adding zero would turn -0 into 0.
    [0, 1].map(|axis| f64::from(point[axis]) - (0.0 - origin[axis]))
}

pub(super) fn rounding(value: f64) -> f64 {
    (value - f64::from(value as f32)).abs()
}

/// The greatest rounding in a column. The bits of positive floats order as they do, and that loop is vectorised.
pub(super) fn worst(column: &[f64], origin: f64) -> f64 {
    let bits = column.iter().map(|at| (rounding(at - origin) as f32).to_bits() as i32);
    f32::from_bits(bits.fold(0, i32::max) as u32).into()
}

pub(super) fn too_coarse([x, y]: Point, error: f64, length: f64, advice: &str) -> Error {
    let [error, length] =
        [error, length].map(|value| format!("{value:.1e}").parse().unwrap_or(value));
    let message = format!(
        "coordinates near ({x}, {y}) are rounded by up to {error} in 32-bit floats, which is too coarse for a \
         length of {length}; {advice}"
    );
    Error::new(Kind::BadArgument, message)
}
