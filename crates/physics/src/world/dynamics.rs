//! What a world knows of each body, besides the circle in its [`Bodies`](crate::Bodies).

use super::surface::Surface;
use clawfin_table::{columns, plain};

columns! {
    /// How one body moves, and what it is made of.
    #[derive(Clone, Copy, Debug, Default)]
    pub(super) struct Dynamics {
        pub(super) velocity: [f32; 2],
        pub(super) angle: f32,
        pub(super) spin: f32,
        /// From before the last step. Only for drawing.
        #[column(transient)]
        pub(super) previous_position: [f32; 2],
        #[column(transient)]
        pub(super) previous_angle: f32,
        /// The force and the torque for the next step.
        pub(super) load: [f32; 3],
        pub(super) sleep: Sleep,
        pub(super) properties: Properties,
    }
}

plain! {
    /// What a body is made of. No step changes it.
    #[derive(Clone, Copy, Debug, Default)]
    pub(super) struct Properties {
        /// 0 for a kinematic body.
        pub(super) inverse_mass: f32,
        /// The radius of the disc that has this body's mass and inertia.
        pub(super) rim: f32,
        /// Linear and angular.
        pub(super) damping: [f32; 2],
        pub(super) surface: Surface,
        pub(super) is_arm: bool,
    }

    /// A body's sleep timer. The default is that of a body that has just been woken.
    #[derive(Clone, Copy, Debug, Default)]
    pub(super) struct Sleep {
        /// How long the body has been at rest.
        pub(super) seconds: f32,
        pub(super) asleep: bool,
    }
}

impl Dynamics {
    /// The same for a body that has just been put at `position`, and so has no move to draw.
    pub(super) fn placed_at(self, position: [f32; 2]) -> Self {
        Self { previous_position: position, previous_angle: self.angle, ..self }
    }
}
