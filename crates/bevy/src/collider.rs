//! Entities' shapes, and the columns that an index is built from.

use crate::pose::{Hierarchy, NOWHERE, Pose};
use crate::{CrowdWall, Refused, RigidBody, Spatial, pieces};
use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::query::ArchetypeFilter;
use bevy_ecs::system::SystemParam;
use bevy_ecs::world::DeferredWorld;
use bevy_math::Affine2;
use bevy_transform::prelude::Transform;
use clawfin::spatial::{DEFAULT_LAYER, Error, Index, Items, Shape};

/// Puts an entity in [`Spatial`].
///
/// Its shape follows the entity's place and rotation in the world, through any parents. That of a [`CrowdWall`], or
/// of a [`RigidBody`] that is a wall, follows its scale too.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[require(Transform)]
#[component(on_remove = forget)]
#[non_exhaustive]
pub struct Collider {
    /// Measured from the entity.
    pub shape: Shape,
    /// The layers that it is in, one a bit: the first unless set.
    pub layers: u32,
}

impl Collider {
    /// A disc around the entity. An index of these alone is the fastest.
    pub fn circle(radius: f32) -> Self {
        Self::new(Shape::circle([0.0; 2], radius))
    }

    /// Any shape.
    pub fn new(shape: Shape) -> Self {
        Self { shape, layers: DEFAULT_LAYER }
    }

    /// Puts it in these layers.
    #[must_use]
    pub fn layers(self, layers: u32) -> Self {
        Self { layers, ..self }
    }
}

fn forget(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    if let Some(mut spatial) = world.get_resource_mut::<Spatial>() {
        spatial.forget(entity);
    }
}

/// What names an item of an index.
pub(crate) enum Keys {
    /// Its entity's bits.
    OfEntities,
    /// A number that no other piece has, so that `PushApart` can tell which have moved.
    OfPieces,
}

/// The colliders that pass a filter.
#[derive(SystemParam)]
#[allow(clippy::type_complexity)]
pub(crate) struct Colliders<'w, 's, F: ArchetypeFilter + 'static> {
    /// Most are like these, and need no look at anything else.
    plain: Query<
        'w,
        's,
        (Entity, &'static Collider, &'static Transform),
        (F, Without<ChildOf>, Without<CrowdWall>, Without<RigidBody>),
    >,
    others: Query<
        'w,
        's,
        (Entity, &'static Collider, Has<CrowdWall>, Option<&'static RigidBody>),
        (F, Or<(With<ChildOf>, With<CrowdWall>, With<RigidBody>)>),
    >,
    hierarchy: Hierarchy<'w, 's>,
    rows: Local<'s, Rows>,
}

impl<F: ArchetypeFilter> Colliders<'_, '_, F> {
    /// Rebuilds `index` from them.
    pub(crate) fn put_in(
        &mut self,
        index: &mut Index,
        keys: Keys,
        refused: &mut MessageWriter<Refused>,
    ) {
        let rows = &mut *self.rows;
        rows.start_with(self.plain.iter());
        for (entity, collider, stops_crowd, body) in &self.others {
            let is_wall = stops_crowd || body.is_some_and(|body| body.0.wall_shape().is_some());
            match Pose::of(entity, |entity| self.hierarchy.get(entity).ok()) {
                Some(pose) if is_wall => rows.push(entity, collider, pose.scaled()),
                Some(pose) => rows.push(entity, collider, pose.unscaled()),
                None => _ = refused.write(Refused::new(entity, NOWHERE)),
            }
        }
        let keys = match keys {
            Keys::OfPieces if !rows.in_pieces.is_empty() => &rows.piece_keys(),
            _ => &rows.keys,
        };
        if rows.rebuild(index, keys).is_err() {
            rows.rebuild_valid(index, keys, refused)
                .unwrap_or_else(|error| log::warn!("Clawfin's index is out of date: {error}"));
        }
    }

    /// Those that were several items in the last rebuild.
    pub(crate) fn in_pieces(&self) -> &[Entity] {
        &self.rows.in_pieces
    }
}

#[derive(Default)]
pub(crate) struct Rows {
    keys: Vec<u64>,
    layers: Vec<u32>,
    circles: [Vec<f32>; 3],
    /// The rows that are not circles.
    others: Vec<(usize, Shape)>,
    in_pieces: Vec<Entity>,
}

impl Rows {
    /// Replaces every row. Circles around their entities are written in place, which is faster than pushing.
    fn start_with<'a>(
        &mut self,
        all: impl ExactSizeIterator<Item = (Entity, &'a Collider, &'a Transform)>,
    ) {
        let mut rest = Vec::new();
        let len = all.len();
        self.resize(len);
        let (keys, layers) = (&mut self.keys[..len], &mut self.layers[..len]);
        let [xs, ys, radii] = self.circles.each_mut().map(|column| &mut column[..len]);
        let written = all.fold(
            0,
            #[inline(always)]
            |row, (entity, collider, transform)| {
                let Shape::Circle { centre: [0.0, 0.0], radius } = collider.shape else {
                    set_aside(&mut rest, (entity, collider, transform));
                    return row;
                };
                (keys[row], layers[row]) = (entity.to_bits(), collider.layers);
                (xs[row], ys[row]) = (transform.translation.x, transform.translation.y);
                radii[row] = radius;
                row + 1
            },
        );
        self.resize(written);
        self.others.clear();
        self.in_pieces.clear();
        for (entity, collider, transform) in rest {
            self.push(entity, collider, Pose::new(transform).unscaled());
        }
    }

    fn resize(&mut self, len: usize) {
        self.keys.resize(len, 0);
        self.layers.resize(len, 0);
        self.circles.iter_mut().for_each(|column| column.resize(len, 0.0));
    }

    fn push(&mut self, entity: Entity, collider: &Collider, to: Affine2) {
        let first = self.keys.len();
        pieces::for_each(collider.shape, to, |piece| {
            let mut circle = [0.0; 3];
            match piece {
                Shape::Circle { centre: [x, y], radius } => circle = [x, y, radius],
                other => self.others.push((self.keys.len(), other)),
            }
            self.circles.iter_mut().zip(circle).for_each(|(column, value)| column.push(value));
            self.keys.push(entity.to_bits());
            self.layers.push(collider.layers);
        });
        if self.keys.len() > first + 1 {
            self.in_pieces.push(entity);
        }
    }

    /// No two entities share their low bits, so a piece's number can go in the highest.
    fn piece_keys(&self) -> Vec<u64> {
        let runs = self.keys.chunk_by(|a, b| a == b);
        let numbered = runs.flat_map(|run| run.iter().zip(u64::from(run.len() > 1)..));
        numbered.map(|(key, nth)| key ^ (nth << 56)).collect()
    }

    fn rebuild(&self, index: &mut Index, keys: &[u64]) -> Result<(), Error> {
        let ([xs, ys, radii], shapes) =
            (&self.circles, (!self.others.is_empty()).then(|| self.shapes()));
        let items = shapes.as_deref().map_or(Items::circles(xs, ys, radii), Items::shapes);
        let has_layers =
            self.layers.iter().fold(0, |odd, layers| odd | (layers ^ DEFAULT_LAYER)) != 0;
        let items = if has_layers { items.layers(&self.layers) } else { items };
        index.rebuild(items.keys(keys)).map(drop)
    }

    fn shapes(&self) -> Vec<Shape> {
        let [xs, ys, radii] = &self.circles;
        let mut shapes: Vec<_> =
            (0..xs.len()).map(|row| Shape::circle([xs[row], ys[row]], radii[row])).collect();
        self.others.iter().for_each(|&(row, shape)| shapes[row] = shape);
        shapes
    }

    #[cold]
    fn rebuild_valid(
        &self,
        index: &mut Index,
        keys: &[u64],
        refused: &mut MessageWriter<Refused>,
    ) -> Result<(), Error> {
        // The pieces of one entity are in a row, and it is named once.
        let mut last = None;
        let is_valid = |&(row, shape): &(usize, Shape)| {
            let (Err(flaw), entity) = (shape.check(), Spatial::entity(self.keys[row])) else {
                return true;
            };
            if last.replace(entity) != Some(entity) {
                refused.write(Refused::new(entity, flaw));
            }
            false
        };
        let valid = self.shapes().into_iter().enumerate().filter(is_valid);
        let (shapes, keys, layers): (Vec<_>, Vec<_>, Vec<_>) =
            valid.map(|(row, shape)| (shape, keys[row], self.layers[row])).collect();
        index.rebuild(Items::shapes(&shapes).keys(&keys).layers(&layers)).map(drop)
    }
}

#[cold]
fn set_aside<T>(rest: &mut Vec<T>, one: T) {
    rest.push(one);
}
