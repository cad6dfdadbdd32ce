//! Numbers as people read them.

/// `1,234,567`.
pub(crate) fn grouped(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// `1 tick`, `2 ticks`.
pub(crate) fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// A number to three significant digits, or to the unit if it has more than three before the point.
pub(crate) fn rounded(number: f64) -> String {
    let decimals = if number > 0.0 { (2.0 - number.log10().floor()).clamp(0.0, 6.0) } else { 0.0 };
    if decimals == 0.0 {
        grouped(number.round() as u64)
    } else {
        format!("{number:.*}", decimals as usize)
    }
}
