//! The material and the collision filter of a body or a wall.

use clawfin_core::{BadValue, check, math};
use clawfin_table::plain;

plain! {
    /// What a thing meets, and how.
    #[derive(Clone, Copy, Debug, Default, PartialEq)]
    pub(super) struct Surface {
        pub(super) friction: f32,
        pub(super) rolling_resistance: f32,
        pub(super) restitution: f32,
        pub(super) layers: u32,
        pub(super) meets: u32,
        pub(super) sensor: bool,
    }
}

impl Surface {
    pub(super) fn check(&self) -> Result<(), BadValue> {
        check("friction", self.friction, 0.0..=1e3)?;
        check("rolling_resistance", self.rolling_resistance, 0.0..=1e3)?;
        check("restitution", self.restitution, 0.0..=1.0).map(drop)
    }

    /// The friction, rolling resistance and restitution between two.
    #[inline]
    pub(super) fn mixed(&self, other: &Self) -> [f32; 3] {
        [
            (self.friction * other.friction).sqrt(),
            math::max(self.rolling_resistance, other.rolling_resistance),
            math::max(self.restitution, other.restitution),
        ]
    }
}
