//! Figures of each tick: written as the run goes, and kept for a plot.

use crate::output::Output;
use crate::plot;
use anyhow::{Context, Result};
use clawfin::fish::{Event, Ocean};
use std::io::{BufWriter, Write};
use std::time::{Duration, Instant};

/// A reader of the file is at most this far behind.
const FLUSH_EVERY: Duration = Duration::from_millis(250);
/// With this many points, a plot merges them in pairs.
const MOST_POINTS: usize = 1024;

pub(super) struct Stats<'a> {
    csv: Option<(Output<'a>, BufWriter<Box<dyn Write + Send>>)>,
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
    pub(super) fn new(csv: Option<Output<'a>>) -> Result<Self> {
        let csv =
            csv.map(|output| anyhow::Ok((output, BufWriter::new(output.stream()?)))).transpose()?;
        let mut stats =
            Self { csv, flushed: Instant::now(), points: Vec::new(), ticks_a_point: 1.0 };
        stats.write(format_args!("tick,population,meals,mean_radius,max_radius,tick_ms"))?;
        stats.flush().map(|()| stats)
    }

    /// Takes in the tick that has just ended.
    pub(super) fn add(&mut self, ocean: &Ocean, tick_ms: f32) -> Result<()> {
        let (tick, radii) = (ocean.ticks(), ocean.fish().radii());
        let meals =
            ocean.events().iter().filter(|event| matches!(event, Event::Ate { .. })).count();
        let total: f64 = radii.iter().copied().map(f64::from).fold(0.0, |sum, radius| sum + radius);
        let (population, mean, max) =
            (radii.len(), (total / radii.len().max(1) as f64) as f32, max_radius(ocean));
        self.write(format_args!("{tick},{population},{meals},{mean},{max},{tick_ms:.4}"))?;
        let sums =
            [tick as f64, population as f64, meals as f64, mean.into(), max.into(), tick_ms.into()];
        self.keep(Point { rows: 1.0, sums });
        if self.flushed.elapsed() > FLUSH_EVERY { self.flush() } else { Ok(()) }
    }

    fn write(&mut self, line: std::fmt::Arguments<'_>) -> Result<()> {
        self.csv.as_mut().map_or(Ok(()), |(output, file)| {
            writeln!(file, "{line}").with_context(|| output.failure())
        })
    }

    pub(super) fn flush(&mut self) -> Result<()> {
        self.flushed = Instant::now();
        self.csv
            .as_mut()
            .map_or(Ok(()), |(output, file)| file.flush().with_context(|| output.failure()))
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
