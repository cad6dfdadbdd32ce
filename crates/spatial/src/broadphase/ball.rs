use super::runs::Run;
use super::strip::Strip;
use crate::Rect;
use crate::limits::{FARTHEST, GROW, TINY};
use std::fmt;
use std::ops::Range;

/// The circle in which a backend [approaches](crate::broadphase::Broadphase::approach) the nearest items. It
/// shrinks as they are found.
pub struct Ball<'a> {
    centre: [f32; 2],
    /// With room for rounding and drift.
    radius: f64,
    drift: f32,
    known_slots: u32,
    test: &'a mut dyn FnMut(Run) -> f32,
}

impl<'a> Ball<'a> {
    pub(crate) fn new(
        centre: [f32; 2],
        radius: f32,
        drift: f32,
        known_slots: u32,
        test: &'a mut dyn FnMut(Run) -> f32,
    ) -> Self {
        Self { centre, radius: with_room(radius, drift), drift, known_slots, test }
    }

    /// The point that distances are measured from.
    #[inline]
    pub fn centre(&self) -> [f32; 2] {
        self.centre
    }

    /// Tests a run of slots at once, which may shrink the ball.
    #[inline]
    pub fn push(&mut self, slots: Range<u32>) {
        let run = Run { start: slots.start, end: slots.end.min(self.known_slots) };
        if run.start < run.end {
            self.radius = with_room((self.test)(run), self.drift);
        }
    }

    /// Takes the slots before `end` from now on, for those that the backend does not know.
    pub(crate) fn admit(&mut self, end: u32) {
        self.known_slots = end;
    }

    /// How far `area` is from the centre, if the ball still reaches it.
    #[inline]
    pub fn gap_to(&self, area: &Rect) -> Option<f32> {
        let Rect { min, max } = area.widened(0.0);
        let [x, y] = [0, 1].map(|axis| self.gap_along(axis, [min[axis].into(), max[axis].into()]));
        (x * x + y * y <= self.radius * self.radius).then(|| (x * x + y * y).sqrt() as f32)
    }

    /// An upright band that holds all of the ball between two values of y, if there is any.
    #[inline]
    pub(crate) fn chord(&self, span: [f64; 2]) -> Option<Rect> {
        let gap = self.gap_along(1, span);
        let half = ((self.radius - gap) * (self.radius + gap)).sqrt() as f32 * GROW;
        (gap <= self.radius).then(|| Rect::around([self.centre[0], 0.0], [half, FARTHEST]))
    }

    /// A box around all of the ball that is in `strip`, if there is any. Its middle is the foot of the ball's centre.
    #[inline]
    pub(crate) fn part_in(&self, strip: Strip) -> Option<Rect> {
        let centre = self.centre.map(f64::from);
        let strip = strip.widened((centre[0].abs() + centre[1].abs()) * 1e-13);
        let (gap, foot) = (strip.gap_to(centre), strip.foot_of(centre));
        let along = ((self.radius - gap) * (self.radius + gap)).sqrt();
        let (across, [a, b]) = ((strip.span[1] - strip.span[0]) / 2.0, strip.normal.map(f64::abs));
        let half = [a * across + b * along, b * across + a * along];
        let [min, max] =
            [-1.0, 1.0].map(|sign| [0, 1].map(|axis| (foot[axis] + sign * half[axis]) as f32));
        (gap <= self.radius).then_some(Rect { min, max })
    }

    #[inline(always)]
    fn gap_along(&self, axis: usize, [low, high]: [f64; 2]) -> f64 {
        let at = f64::from(self.centre[axis]);
        (low - at).max(at - high).max(0.0)
    }
}

fn with_room(radius: f32, drift: f32) -> f64 {
    ((radius + 1.5 * drift) * GROW + TINY).into()
}

impl fmt::Debug for Ball<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Ball")
            .field("centre", &self.centre)
            .field("radius", &self.radius)
            .finish_non_exhaustive()
    }
}
