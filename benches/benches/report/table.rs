//! Markdown tables.

use std::fmt;

pub(crate) struct Table(Vec<Vec<String>>);

impl Table {
    pub(crate) fn new<'a>(header: impl IntoIterator<Item = &'a str>) -> Self {
        let header: Vec<String> = header.into_iter().map(String::from).collect();
        let rule = (0..header.len())
            .map(|column| if column == 0 { "---" } else { "---:" }.to_owned())
            .collect();
        Self(vec![header, rule])
    }

    pub(crate) fn row(&mut self, cells: impl IntoIterator<Item = String>) {
        self.0.push(cells.into_iter().collect());
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|row| writeln!(f, "| {} |", row.join(" | ")))
    }
}

/// Two or three significant digits.
pub(crate) fn figure(value: f64) -> String {
    if value.is_nan() {
        return "–".to_owned();
    }
    let decimals = match value {
        ..0.1 => 3,
        ..1.0 => 2,
        ..20.0 => 1,
        _ => 0,
    };
    format!("{value:.decimals$}")
}

/// How many times faster `ours` is. A loss is marked as one.
pub(crate) fn speedup(theirs: f64, ours: f64) -> String {
    format!("**{}×**{}", figure(theirs / ours), if ours > theirs { " (loss)" } else { "" })
}
