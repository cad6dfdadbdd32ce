//! Even steps from uneven frames.

use std::time::Duration;

/// A step, in nanoseconds times steps a second. In whole numbers no time is lost to rounding.
const STEP: u128 = 1_000_000_000;

/// Turns the time that frames take into whole steps, so that a game is the same at any frame rate.
///
/// ```
/// use std::time::Duration;
///
/// let mut clock = clawfin::FixedStep::new(60);
/// assert_eq!(clock.advance(Duration::from_millis(25)), 1);
/// assert_eq!(clock.blend(), 0.5);
/// assert_eq!(clock.advance(Duration::from_millis(25)), 2);
/// assert_eq!(clock.advance(Duration::from_secs(60)), 8); // after a stall, the rest is dropped
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FixedStep {
    rate: u32,
    max_steps: u32,
    owed: u128,
}

impl FixedStep {
    /// This many steps a second. The ocean and the claw machine have 60.
    pub fn new(rate: u32) -> Self {
        Self { rate, max_steps: 8, owed: 0 }
    }

    /// The most steps in one frame: 8 unless set. A game that falls farther behind slows down, instead of
    /// taking ever longer to catch up.
    #[must_use]
    pub fn max_steps(self, max_steps: u32) -> Self {
        Self { max_steps, ..self }
    }

    /// Adds a frame's time, and returns the number of steps to take now.
    pub fn advance(&mut self, elapsed: Duration) -> u32 {
        let owed = self.owed + elapsed.as_nanos() * u128::from(self.rate);
        self.owed = owed % STEP;
        (owed / STEP).min(self.max_steps.into()) as u32
    }

    /// The share of the next step that has passed, from 0 to 1. Draw each thing at
    /// `previous + (present − previous) × blend`.
    pub fn blend(&self) -> f32 {
        self.owed as f32 / STEP as f32
    }
}

impl Default for FixedStep {
    /// 60 steps a second.
    fn default() -> Self {
        Self::new(60)
    }
}
