//! Where an entity is in the plane, through any parents.

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::query::Allow;
use bevy_math::{Affine3A, Quat, Vec2, Vec3Swizzles};
use bevy_transform::prelude::Transform;
use clawfin::math;

/// Why an entity has no pose.
pub(crate) const NOWHERE: &str =
    "each of its parents needs a `Transform`, and none may be its child";

/// Bevy lets parents form a ring, which has no end.
pub(crate) const MAX_DEPTH: usize = 4096;

/// A `GlobalTransform` would be a frame old, and may be interpolated. A disabled parent still holds its children in place.
pub(crate) type Hierarchy<'w, 's, T = &'static Transform> =
    Query<'w, 's, (T, Option<&'static ChildOf>), Allow<Disabled>>;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Pose {
    pub(crate) affine: Affine3A,
    /// The cosine and sine of its turn about z.
    turn: Vec2,
    /// Along its own axes. This and the turn are all that a rigid body can take, so they leave out any shear.
    pub(crate) scale: Vec2,
    pub(crate) local: Local,
}

/// The bits of an entity's own position and rotation in the plane. They tell the game's edits from a parent's motion.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Local {
    pub(crate) position: [u32; 2],
    pub(crate) rotation: [u32; 2],
}

impl Pose {
    pub(crate) fn new(transform: &Transform) -> Self {
        let half = Vec2::new(transform.rotation.w, transform.rotation.z).normalize_or(Vec2::X);
        let (affine, scale) = (transform.compute_affine(), transform.scale.xy());
        let local = Local {
            position: transform.translation.xy().to_array().map(f32::to_bits),
            rotation: [transform.rotation.w, transform.rotation.z].map(f32::to_bits),
        };
        Self { affine, turn: half.rotate(half), scale, local }
    }

    pub(crate) fn of(entity: Entity, hierarchy: &Hierarchy) -> Option<Self> {
        Self::through(entity, |entity| hierarchy.get(entity).ok())
    }

    /// `None` if `get` gives nothing for it or for a parent.
    pub(crate) fn through<'a>(
        entity: Entity,
        get: impl Fn(Entity) -> Option<(&'a Transform, Option<&'a ChildOf>)>,
    ) -> Option<Self> {
        let (transform, mut next) = get(entity)?;
        let mut pose = Self::new(transform);
        for _ in 0..MAX_DEPTH {
            let Some(child_of) = next else { return Some(pose) };
            let (transform, above) = get(child_of.parent())?;
            (pose, next) = (pose.within(&Self::new(transform)), above);
        }
        None
    }

    fn within(&self, parent: &Self) -> Self {
        Self {
            affine: parent.affine * self.affine,
            turn: parent.turn.rotate(self.turn * Vec2::new(1.0, parent.handedness())),
            scale: parent.scale * self.scale,
            local: self.local,
        }
    }

    /// It is -1 in a mirror, where children turn the other way.
    pub(crate) fn handedness(&self) -> f32 {
        (self.scale.x * self.scale.y).signum()
    }

    pub(crate) fn position(&self) -> Vec2 {
        self.affine.translation.xy()
    }

    /// Where its x and y point, as seen from above.
    pub(crate) fn axes(&self) -> [[f32; 2]; 2] {
        [self.affine.x_axis, self.affine.y_axis].map(|axis| axis.xy().into())
    }

    /// Its turn about z, in radians.
    pub(crate) fn angle(&self) -> f32 {
        math::atan2(self.turn.y, self.turn.x)
    }

    /// Whether they put a shape in one place. Unlike `==`, it holds for NaN.
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        let bits = |pose: &Self| {
            let [x, y] = pose.axes();
            [x, y, pose.position().into(), pose.turn.into()].map(|pair| pair.map(f32::to_bits))
        };
        bits(self) == bits(other)
    }
}

/// A turn about z. Colliders read it back, and the bits of `Quat::from_rotation_z` differ between targets.
pub(crate) fn rotation(angle: f32) -> Quat {
    let [cos, sin] = math::unit_vector(0.5 * angle);
    Quat::from_xyzw(0.0, 0.0, sin, cos)
}
