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
}

impl Pose {
    pub(crate) fn new(transform: &Transform) -> Self {
        Self { affine: transform.compute_affine(), rotation: transform.rotation }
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
        Self { affine: parent.affine * self.affine, rotation: parent.rotation * self.rotation }
    }

    pub(crate) fn position(&self) -> Vec2 {
        self.affine.translation.xy()
    }

    /// The cosine and sine of its turn about z.
    pub(crate) fn turn(&self) -> Vec2 {
        let Vec2 { x: cos, y: sin } =
            Vec2::new(self.rotation.w, self.rotation.z).normalize_or(Vec2::X);
        Vec2::new(cos * cos - sin * sin, 2.0 * cos * sin)
    }

    /// The same in radians. libm gives the same bits on every target.
    pub(crate) fn angle(&self) -> f32 {
        libm::atan2f(self.turn().y, self.turn().x)
    }

    /// Its place and its turn.
    pub(crate) fn unscaled(&self) -> Affine2 {
        let turn = self.turn();
        Affine2::from_mat2_translation(Mat2::from_cols(turn, turn.perp()), self.position())
    }

    /// All that it does to a shape in the plane.
    pub(crate) fn scaled(&self) -> Affine2 {
        let axes = self.affine.matrix3;
        Affine2::from_cols(axes.x_axis.xy(), axes.y_axis.xy(), self.position())
    }

    /// Whether they put a shape in one place. Unlike `==`, it holds for NaN.
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        let bits = |pose: &Self| pose.scaled().to_cols_array().map(f32::to_bits);
        bits(self) == bits(other)
    }
}
