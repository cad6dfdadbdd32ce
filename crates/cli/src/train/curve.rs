//! The learning curve, as CSV and as a picture.

use super::trainer::Trainer;
use crate::output::{Failures, Output};
use crate::plot;

pub(super) fn write<T: Trainer>(
    rows: &[Vec<f64>],
    log: Option<Output<'_>>,
    plot: Option<Output<'_>>,
    failures: &mut Failures,
) {
    if let Some(log) = log {
        let line = |row: &Vec<f64>| {
            row.iter()
                .map(|value| ((value * 1e5).round() / 1e5).to_string())
                .collect::<Vec<_>>()
                .join(",")
        };
        let lines = [T::COLUMNS.join(",")].into_iter().chain(rows.iter().map(line));
        failures.note(log.put(lines.map(|line| line + "\n").collect::<String>().as_bytes()));
    }
    let column = |nth: usize| rows.iter().map(|row| row[nth]).collect::<Vec<_>>();
    let chart =
        |columns: &&[usize]| columns.iter().map(|&nth| (T::COLUMNS[nth], column(nth))).collect();
    let charts: Vec<_> = T::CHARTS.iter().map(chart).collect();
    failures.note(
        plot.map_or(Ok(()), |file| file.put(&plot::draw(T::COLUMNS[0], &column(0), &charts)?)),
    );
}
