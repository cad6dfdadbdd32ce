use crate::overlap::Point;

/// A checked ray.
#[derive(Clone, Copy, Debug)]
pub(super) struct Line {
    pub(super) origin: Point,
    /// The direction as it was given. Unlike the unit one it is exact, so a ray that is aimed
    /// straight at a point or a corner meets it.
    pub(super) offset: Point,
    pub(super) direction: Point,
    /// How far away its end is. A hit there may report a distance that is rounded up past this.
    pub(super) span: f32,
    pub(super) max_distance: f32,
    pub(super) radius: f32,
}

impl Line {
    #[inline]
    pub(super) fn length(&self) -> f32 {
        self.span.min(self.max_distance)
    }
}
