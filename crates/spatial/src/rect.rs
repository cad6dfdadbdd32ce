use clawfin_core::BadValue;
use clawfin_store::settings::{Field, Setting, Value, set_fields};
use std::ops::RangeInclusive;

/// An axis-aligned box, edges included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rect {
    /// The corner with the least x and y.
    pub min: [f32; 2],
    /// The corner with the greatest x and y.
    pub max: [f32; 2],
}

impl Rect {
    /// Holds nothing, and leaves any box unchanged in a [`union`](Self::union).
    pub const EMPTY: Self = Self { min: [f32::INFINITY; 2], max: [f32::NEG_INFINITY; 2] };

    /// The whole plane, to search or draw.
    pub const ALL: Self = Self { min: [f32::NEG_INFINITY; 2], max: [f32::INFINITY; 2] };

    /// The box from its least corner to its greatest. To span any two, use a [`union`](Self::union).
    #[inline]
    pub fn new(min: impl Into<[f32; 2]>, max: impl Into<[f32; 2]>) -> Self {
        Self { min: min.into(), max: max.into() }
    }

    /// The box that reaches `half` from `centre` along each axis.
    #[inline]
    pub fn around(centre: impl Into<[f32; 2]>, half: impl Into<[f32; 2]>) -> Self {
        let ([x, y], [half_x, half_y]) = (centre.into(), half.into());
        Self { min: [x - half_x, y - half_y], max: [x + half_x, y + half_y] }
    }

    /// Width and height.
    #[inline]
    pub fn size(&self) -> [f32; 2] {
        [self.max[0] - self.min[0], self.max[1] - self.min[1]]
    }

    /// The middle.
    #[inline]
    pub fn centre(&self) -> [f32; 2] {
        [(self.min[0] + self.max[0]) * 0.5, (self.min[1] + self.max[1]) * 0.5]
    }

    /// Whether the two boxes share a point.
    #[inline]
    pub fn touches(&self, other: &Self) -> bool {
        (self.min[0] <= other.max[0])
            & (other.min[0] <= self.max[0])
            & (self.min[1] <= other.max[1])
            & (other.min[1] <= self.max[1])
    }

    /// The least box that holds both.
    #[inline]
    pub fn union(&self, other: &Self) -> Self {
        let min = |a: f32, b: f32| if b < a { b } else { a };
        let max = |a: f32, b: f32| if b > a { b } else { a };
        Self {
            min: [min(self.min[0], other.min[0]), min(self.min[1], other.min[1])],
            max: [max(self.max[0], other.max[0]), max(self.max[1], other.max[1])],
        }
    }

    /// What the two boxes share. It is inverted if they do not touch.
    #[inline]
    pub(crate) fn intersection(&self, other: &Self) -> Self {
        Self {
            min: [0, 1].map(|axis| self.min[axis].max(other.min[axis])),
            max: [0, 1].map(|axis| self.max[axis].min(other.max[axis])),
        }
    }

    /// Larger by at least `margin` on every side, however the sums round.
    #[inline(always)]
    pub(crate) fn widened(&self, margin: f32) -> Self {
        let pad = |edge: f32| margin + (edge.abs() + margin) * (4.0 * f32::EPSILON);
        Self {
            min: [self.min[0] - pad(self.min[0]), self.min[1] - pad(self.min[1])],
            max: [self.max[0] + pad(self.max[0]), self.max[1] + pad(self.max[1])],
        }
    }
}

impl Setting for Rect {
    type Limits = RangeInclusive<f32>;

    fn value(&self) -> Value {
        Value::Table(vec![Field::new("min", self.min.value()), Field::new("max", self.max.value())])
    }

    fn set(&mut self, value: &Value, limits: &Self::Limits) -> Result<(), BadValue> {
        set_fields(value, &["min", "max"], |name, corner| {
            if name == "min" { &mut self.min } else { &mut self.max }.set(corner, limits)
        })?;
        if self.min[0] > self.max[0] || self.min[1] > self.max[1] {
            return Err(self.value().refuse("a box whose min is not beyond its max"));
        }
        Ok(())
    }
}
