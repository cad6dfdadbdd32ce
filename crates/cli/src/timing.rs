//! How long ticks take.

use crate::text::rounded;
use serde_json::{Value, json};
use std::fmt;

/// In milliseconds. All are zero if there were no ticks.
pub(crate) struct TickTimes {
    median: f64,
    p99: f64,
    max: f64,
}

impl TickTimes {
    pub(crate) fn of(ticks: &[f32]) -> Self {
        let mut sorted = ticks.to_vec();
        sorted.sort_unstable_by(f32::total_cmp);
        let percentile = |percent: usize| {
            let rank = (sorted.len() * percent).div_ceil(100);
            sorted.get(rank.wrapping_sub(1)).map_or(0.0, |&time| f64::from(time))
        };
        Self { median: percentile(50), p99: percentile(99), max: percentile(100) }
    }

    pub(crate) fn json(&self) -> Value {
        let [median, p99, max] = [self.median, self.p99, self.max].map(to_nanoseconds);
        json!({ "median": median, "p99": p99, "max": max })
    }
}

impl fmt::Display for TickTimes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [median, p99, max] = [self.median, self.p99, self.max].map(rounded);
        write!(f, "median {median} ms, p99 {p99} ms, max {max} ms")
    }
}

/// Milliseconds, rounded to a whole nanosecond.
pub(crate) fn to_nanoseconds(ms: f64) -> f64 {
    (ms * 1e6).round() / 1e6
}
