//! Numbers and progress, as people read them.

use clawfin::settings::short;
use indicatif::{ProgressBar, ProgressStyle};
use std::ops::RangeInclusive;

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

/// `from 0 to 1e15`.
pub(crate) fn span(allowed: &RangeInclusive<f32>) -> String {
    format!("from {} to {}", short(*allowed.start()), short(*allowed.end()))
}

/// A bar on standard error, if that is a terminal.
pub(crate) fn progress(total: u64, things: &str) -> anyhow::Result<ProgressBar> {
    let template = format!("{{wide_bar}} {{human_pos}}/{{human_len}} {things}, {{eta}} left");
    Ok(ProgressBar::new(total).with_style(ProgressStyle::with_template(&template)?))
}
