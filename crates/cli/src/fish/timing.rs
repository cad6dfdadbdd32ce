//! How long an ocean's ticks and their phases take.

use crate::timing::TickTimes;
use clawfin::fish::{Ocean, Phase};
use std::time::Instant;

/// Times in milliseconds.
#[derive(Default)]
pub(super) struct Timing {
    ticks: Vec<f32>,
    phase_totals: [f64; Phase::ALL.len()],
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

    pub(super) fn ticks(&self) -> TickTimes {
        TickTimes::of(&self.ticks)
    }

    /// The mean time of each phase.
    pub(super) fn phases(&self) -> impl Iterator<Item = (Phase, f64)> {
        let ticks = self.ticks.len().max(1) as f64;
        Phase::ALL.iter().zip(self.phase_totals).map(move |(&phase, total)| (phase, total / ticks))
    }
}
