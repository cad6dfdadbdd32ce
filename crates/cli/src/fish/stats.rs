//! Figures of each tick: written as the run goes, and kept for a plot.

use crate::output::{Failures, Output};
use crate::plot;
use anyhow::{Context, Result};
use clawfin::fish::{Event, Ocean};
use std::io::{self, BufWriter, Write};
use std::time::{Duration, Instant};

/// A reader of the file is at most this far behind.
const FLUSH_EVERY: Duration = Duration::from_millis(250);
/// With this many points, a plot merges them in pairs.
const MOST_POINTS: usize = 1024;

type Csv = BufWriter<Box<dyn Write + Send>>;

pub(super) struct Stats<'a> {
    /// `None` once it has failed.
    csv: Option<(Output<'a>, Csv)>,
    flushed: Instant,
    /// Each is the sum of `ticks_a_point` rows, except that the last may have fewer.
    points: Vec<Point>,
    ticks_a_point: f64,
}

#[derive(Clone, Copy)]
struct Point {
    rows: f64,
    sums: [f64; 6],
}

impl<'a> Stats<'a> {
    pub(super) fn new(csv: Option<Output<'a>>, failures: &mut Failures) -> Self {
        let csv =
            csv.and_then(|output| Some((output, BufWriter::new(failures.note(output.stream())?))));
        let mut stats =
            Self { csv, flushed: Instant::now(), points: Vec::new(), ticks_a_point: 1.0 };
        stats.write(failures, |file| {
            writeln!(file, "tick,population,meals,mean_radius,max_radius,tick_ms")
        });
        stats.flush(failures);
        stats
    }

    pub(super) fn is_writing(&self) -> bool {
        self.csv.is_some()
    }

    /// Takes in the tick that has just ended.
    pub(super) fn add(&mut self, ocean: &Ocean, tick_ms: f32, failures: &mut Failures) {
        let (tick, radii) = (ocean.ticks(), ocean.fish().radii());
        let meals =
            ocean.events().iter().filter(|event| matches!(event, Event::Ate { .. })).count();
        let total: f64 = radii.iter().copied().map(f64::from).fold(0.0, |sum, radius| sum + radius);
        let (population, mean, max) =
            (radii.len(), (total / radii.len().max(1) as f64) as f32, max_radius(ocean));
        self.write(failures, |file| {
            writeln!(file, "{tick},{population},{meals},{mean},{max},{tick_ms:.4}")
        });
        let sums =
            [tick as f64, population as f64, meals as f64, mean.into(), max.into(), tick_ms.into()];
        self.keep(Point { rows: 1.0, sums });
        if self.flushed.elapsed() > FLUSH_EVERY {
            self.flush(failures);
        }
    }

    fn write(&mut self, failures: &mut Failures, write: impl FnOnce(&mut Csv) -> io::Result<()>) {
        self.csv.take_if(|(output, file)| {
            failures.note(write(file).with_context(|| output.failure())).is_none()
        });
    }

    pub(super) fn flush(&mut self, failures: &mut Failures) {
        self.flushed = Instant::now();
        self.write(failures, Csv::flush);
    }

    fn keep(&mut self, row: Point) {
        match self.points.last_mut() {
            Some(last) if last.rows < self.ticks_a_point => *last = last.plus(row),
            _ => self.points.push(row),
        }
        if self.points.len() == MOST_POINTS {
            self.points = self
                .points
                .as_chunks()
                .0
                .iter()
                .map(|&[first, second]| first.plus(second))
                .collect();
            self.ticks_a_point *= 2.0;
        }
    }

    /// The run as a PNG file. Over a long one, each point is a mean of several ticks.
    pub(super) fn plot(&self) -> Result<Vec<u8>> {
        let column = |nth: usize| {
            self.points.iter().map(|point| point.sums[nth] / point.rows).collect::<Vec<_>>()
        };
        let charts = [
            vec![("population", column(1))],
            vec![("meals a tick", column(2))],
            vec![("mean radius", column(3)), ("largest radius", column(4))],
            vec![("tick time, ms", column(5))],
        ];
        plot::draw("tick", &column(0), &charts)
    }
}

impl Point {
    fn plus(self, other: Self) -> Self {
        Self {
            rows: self.rows + other.rows,
            sums: std::array::from_fn(|nth| self.sums[nth] + other.sums[nth]),
        }
    }
}

pub(super) fn max_radius(ocean: &Ocean) -> f32 {
    ocean.fish().radii().iter().copied().fold(0.0, f32::max)
}
