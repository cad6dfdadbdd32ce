//! Where an entity is in the plane, through any parents.

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::query::Allow;
use bevy_math::{Affine2, Affine3A, Mat2, Quat, Vec2, Vec3Swizzles};
use bevy_transform::prelude::Transform;

/// Why an entity has no pose.
pub(crate) const NOWHERE: &str = "each of its parents needs a `Transform`";

/// A `GlobalTransform` would be a frame old. A disabled parent still holds its children in place.
pub(crate) type Hierarchy<'w, 's, T = &'static Transform> =
    Query<'w, 's, (T, Option<&'static ChildOf>), Allow<Disabled>>;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Pose {
    pub(crate) affine: Affine3A,
    /// Apart from any scale, which may mirror the entity.
    pub(crate) rotation: Quat,
    /// Its turns and mirrorings in the plane, which keep lengths.
    axes: Mat2,
}

impl Pose {
    pub(crate) fn new(transform: &Transform) -> Self {
        let (turn, mirror) = (turn(transform.rotation), transform.scale.signum());
        let axes = Mat2::from_cols(mirror.x * turn, mirror.y * turn.perp());
        Self { affine: transform.compute_affine(), rotation: transform.rotation, axes }
    }

    /// `None` if `get` gives nothing for it or for a parent.
    pub(crate) fn of<'a>(
        entity: Entity,
        get: impl Fn(Entity) -> Option<(&'a Transform, Option<&'a ChildOf>)>,
    ) -> Option<Self> {
        let (transform, mut next) = get(entity)?;
        let mut pose = Self::new(transform);
        while let Some(child_of) = next {
            let (transform, above) = get(child_of.parent())?;
            (pose, next) = (pose.within(&Self::new(transform)), above);
        }
        Some(pose)
    }

    fn within(&self, parent: &Self) -> Self {
        Self {
            affine: parent.affine * self.affine,
            rotation: parent.rotation * self.rotation,
            axes: parent.axes * self.axes,
        }
    }

    pub(crate) fn position(&self) -> Vec2 {
        self.affine.translation.xy()
    }

    /// Its turn about z, in radians. libm gives the same bits on every target.
    pub(crate) fn angle(&self) -> f32 {
        let turn = turn(self.rotation);
        libm::atan2f(turn.y, turn.x)
    }

    /// Where a point of its body is. A body turns, but has no mirror image.
    pub(crate) fn of_body(&self, point: Vec2) -> Vec2 {
        self.position() + turn(self.rotation).rotate(point)
    }

    /// What it does to a wall.
    pub(crate) fn of_wall(&self) -> Affine2 {
        Affine2::from_mat2_translation(self.axes, self.position())
    }

    /// Whether they put a shape in one place. Unlike `==`, it holds for NaN.
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        let bits = |pose: &Self| pose.of_wall().to_cols_array().map(f32::to_bits);
        bits(self) == bits(other)
    }
}

/// The cosine and sine of a turn about z.
fn turn(rotation: Quat) -> Vec2 {
    let Vec2 { x: cos, y: sin } = Vec2::new(rotation.w, rotation.z).normalize_or(Vec2::X);
    Vec2::new(cos * cos - sin * sin, 2.0 * cos * sin)
}
