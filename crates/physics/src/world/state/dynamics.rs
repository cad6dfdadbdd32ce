//! What a world knows of each body, besides the circle in its [`Bodies`](crate::Bodies) and its parts.

use super::pages::Home;
use super::surface::Surface;
use crate::world::joint::Attachment;
use clawfin_core::{BadValue, check, math};
use clawfin_table::{columns, plain};

/// Even a still body looks for contacts this share of its radius beyond its edge.
const MARGIN: f32 = 0.02;

columns! {
    /// How one body moves, and what it is made of.
    #[derive(Clone, Copy, Debug, Default)]
    pub(crate) struct Dynamics {
        pub(crate) velocity: [f32; 2],
        pub(crate) angle: f32,
        pub(crate) spin: f32,
        /// From before the last step. Only for drawing.
        #[column(transient)]
        pub(crate) previous_position: [f32; 2],
        #[column(transient)]
        pub(crate) previous_angle: f32,
        /// The force and the torque for the next step.
        pub(crate) load: [f32; 3],
        /// Whether its velocity is a character's stride, which lasts for one step.
        pub(crate) is_sliding: bool,
        pub(crate) sleep: Sleep,
        pub(crate) home: Home,
        pub(crate) build: Build,
    }
}

plain! {
    /// What decides how a body moves.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    #[non_exhaustive]
    pub enum BodyType {
        /// Gravity, forces and contacts move it.
        #[default]
        Dynamic,
        /// It moves only at the velocity and spin that the game sets, and pushes dynamic bodies aside. Walls and other
        /// kinematic bodies do not stop it, and only raise events.
        Kinematic,
        /// It stays where it is put. Unlike a wall, it is one of the bodies, and can change its type.
        Static,
    }

    /// What a body is made of. No step changes it.
    #[derive(Clone, Copy, Debug, Default, PartialEq)]
    pub(crate) struct Build {
        pub(crate) body_type: BodyType,
        pub(crate) mass: f32,
        /// The radius of the disc that has this body's mass and inertia.
        pub(crate) rim: f32,
        /// From the middle to the nearest side, of its thickest part.
        pub(crate) thickness: f32,
        /// Linear and angular.
        pub(crate) damping: [f32; 2],
        pub(crate) gravity_scale: f32,
        pub(crate) fixed_rotation: bool,
        pub(crate) is_disc: bool,
        pub(crate) surface: Surface,
        /// How many joints hold it with each kind of [`Attachment`].
        pub(crate) joints: [u32; 3],
    }

    /// A body's sleep timer. The default is that of a body that has just been woken.
    #[derive(Clone, Copy, Debug, Default)]
    pub(crate) struct Sleep {
        /// How long the body has been at rest.
        pub(crate) seconds: f32,
        pub(crate) asleep: bool,
    }
}

impl Dynamics {
    /// The same for a body that has just been put at `position`, and so has no move to draw, no contact and no joint.
    pub(crate) fn placed_at(self, position: [f32; 2]) -> Self {
        Self {
            previous_position: position,
            previous_angle: self.angle,
            home: Home::default(),
            build: Build { joints: [0; 3], ..self.build },
            ..self
        }
    }
}

impl Build {
    #[inline(always)]
    pub(crate) fn is_dynamic(&self) -> bool {
        self.body_type == BodyType::Dynamic
    }

    #[inline(always)]
    pub(crate) fn inverse_mass(&self) -> f32 {
        if self.is_dynamic() { 1.0 / self.mass } else { 0.0 }
    }

    pub(crate) fn can_turn(&self) -> bool {
        !self.fixed_rotation && self.body_type != BodyType::Static
    }

    pub(crate) fn check(&self) -> Result<(), BadValue> {
        check("mass", self.mass, 1e-6..=1e9)?;
        check("damping", self.damping[0], 0.0..=1e6)?;
        check("damping", self.damping[1], 0.0..=1e6)?;
        check("gravity_scale", self.gravity_scale, -1e3..=1e3)?;
        self.surface.material.check()
    }

    /// A body that cannot turn has an endless rim, and so no lever on it has any length.
    #[inline(always)]
    pub(crate) fn inverse_rim(&self) -> f32 {
        if self.fixed_rotation { 0.0 } else { 1.0 / self.rim }
    }

    /// How far a still body of this `radius` looks beyond its edge. A long thin one that looked by its length would
    /// see a great many like it.
    #[inline(always)]
    pub(crate) fn still_margin(&self, radius: f32) -> f32 {
        math::min(radius * MARGIN, self.thickness / 4.0)
    }

    /// The tightest of its joints.
    #[inline(always)]
    pub(crate) fn attachment(&self) -> Option<Attachment> {
        let kinds = [Attachment::Rigid, Attachment::Cable, Attachment::Spring];
        kinds.into_iter().find(|&kind| self.joints[kind as usize] > 0)
    }
}
