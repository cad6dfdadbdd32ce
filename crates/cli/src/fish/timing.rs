//! How long ticks take.

use clawfin::fish::{Ocean, Phase};
use std::time::Instant;

/// Times in milliseconds.
#[derive(Default)]
pub(super) struct Timing {
    ticks: Vec<f32>,
    phase_totals: [f64; Phase::ALL.len()],
}

pub(super) struct TickTimes {
    pub(super) median: f64,
    pub(super) p99: f64,
    pub(super) max: f64,
}

impl Timing {
    /// Runs one tick, and returns its time.
    pub(super) fn step(&mut self, ocean: &mut Ocean) -> f32 {
        let start = Instant::now();
        let (mut phase_start, mut totals) = (start, self.phase_totals.iter_mut());
        ocean.step_observed(|_| {
            let now = Instant::now();
            if let Some(total) = totals.next() {
                *total += (now - phase_start).as_secs_f64() * 1e3;
            }
            phase_start = now;
        });
        let time = start.elapsed().as_secs_f32() * 1e3;
        self.ticks.push(time);
        time
    }

    pub(super) fn is_empty(&self) -> bool {
        self.ticks.is_empty()
    }

    /// All zero if there were no ticks.
    pub(super) fn ticks(&self) -> TickTimes {
        let mut sorted = self.ticks.clone();
        sorted.sort_unstable_by(f32::total_cmp);
        let percentile = |percent: usize| {
            let rank = (sorted.len() * percent).div_ceil(100);
            sorted.get(rank.wrapping_sub(1)).map_or(0.0, |&time| f64::from(time))
        };
        TickTimes { median: percentile(50), p99: percentile(99), max: percentile(100) }
    }

    /// The mean time of each phase.
    pub(super) fn phases(&self) -> impl Iterator<Item = (Phase, f64)> {
        let ticks = self.ticks.len().max(1) as f64;
        Phase::ALL.iter().zip(self.phase_totals).map(move |(&phase, total)| (phase, total / ticks))
    }
}
