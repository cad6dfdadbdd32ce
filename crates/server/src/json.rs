//! Numbers as messages carry them.

use clawfin::spatial::Rect;

/// A number for JSON, to two decimals.
pub(crate) fn short(number: f32) -> f64 {
    (f64::from(number) * 100.0).round() / 100.0
}

/// A box for JSON: left, top, right and bottom.
pub(crate) fn edges(rect: Rect) -> [f64; 4] {
    [rect.min[0], rect.min[1], rect.max[0], rect.max[1]].map(short)
}
