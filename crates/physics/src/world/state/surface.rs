//! The material and the collision filter of a body or a wall.

use clawfin_core::{BadValue, check, math};
use clawfin_table::plain;

plain! {
    /// What a thing meets, and how.
    #[derive(Clone, Copy, Debug, Default, PartialEq)]
    pub(crate) struct Surface {
        pub(crate) material: Material,
        pub(crate) layers: u32,
        pub(crate) meets: u32,
        pub(crate) sensor: bool,
        /// For a one-way platform, the unit vector out of its solid side, at an angle of 0. Otherwise zero.
        pub(crate) one_way: [f32; 2],
    }

    #[derive(Clone, Copy, Debug, Default, PartialEq)]
    #[repr(C)]
    pub(crate) struct Material {
        pub(crate) friction: f32,
        pub(crate) rolling_resistance: f32,
        pub(crate) restitution: f32,
    }
}

impl Surface {
    #[inline(always)]
    pub(crate) fn is_one_way(&self) -> bool {
        self.one_way != [0.0; 2]
    }
}

impl Material {
    pub(crate) fn check(&self) -> Result<(), BadValue> {
        check("friction", self.friction, 0.0..=1e3)?;
        check("rolling_resistance", self.rolling_resistance, 0.0..=1e3)?;
        check("restitution", self.restitution, 0.0..=1.0).map(drop)
    }

    /// What holds between two.
    #[inline(always)]
    pub(crate) fn mixed(&self, other: &Self) -> Self {
        Self {
            friction: (self.friction * other.friction).sqrt(),
            rolling_resistance: math::max(self.rolling_resistance, other.rolling_resistance),
            restitution: math::max(self.restitution, other.restitution),
        }
    }
}
