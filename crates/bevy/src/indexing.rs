//! Builds an index from entities' colliders.

use crate::pose::{Hierarchy, NOWHERE, Pose};
use crate::{Collider, CrowdWall, Refused, RigidBody, Spatial, pieces};
use bevy_ecs::prelude::*;
use bevy_ecs::query::ArchetypeFilter;
use bevy_ecs::system::SystemParam;
use bevy_math::Affine2;
use bevy_transform::prelude::Transform;
use clawfin::spatial::{DEFAULT_LAYER, Error, Index, Items, Shape};

pub(crate) fn rebuild(
    mut spatial: ResMut<Spatial>,
    mut colliders: Colliders<()>,
    mut refused: MessageWriter<Refused>,
) {
    colliders.put_in(&mut spatial.index, &mut refused);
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
    pub(crate) fn put_in(&mut self, index: &mut Index, refused: &mut MessageWriter<Refused>) {
        let rows = &mut *self.rows;
        rows.start_with(self.plain.iter());
        for (entity, collider, stops_crowd, body) in &self.others {
            let is_wall = stops_crowd || body.is_some_and(|body| body.0.wall_shape().is_some());
            match Pose::of(entity, |entity| self.hierarchy.get(entity).ok()) {
                Some(pose) if is_wall => rows.push(entity, collider, pose.of_wall()),
                Some(pose) => {
                    rows.push(entity, collider, Affine2::from_translation(pose.position()))
                }
                None => _ = refused.write(Refused::new(entity, NOWHERE)),
            }
        }
        if rows.rebuild(index).is_err() {
            rows.rebuild_valid(index, refused)
                .unwrap_or_else(|error| log::warn!("Clawfin's index is out of date: {error}"));
        }
        for (entity, parts, layers) in &rows.compounds {
            match index.insert_compound(entity.to_bits(), parts, &[], *layers) {
                Ok(()) => {}
                Err(Error::BadItem { flaw, .. }) => _ = refused.write(Refused::new(*entity, flaw)),
                Err(error) => _ = refused.write(Refused::new(*entity, error)),
            }
        }
    }
}

#[derive(Default)]
pub(crate) struct Rows {
    keys: Vec<u64>,
    layers: Vec<u32>,
    circles: [Vec<f32>; 3],
    /// The rows that are not circles.
    others: Vec<(usize, Shape)>,
    /// The entities that are several shapes, with their layers. They have no rows.
    compounds: Vec<(Entity, Vec<Shape>, u32)>,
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
        self.compounds.clear();
        for (entity, collider, transform) in rest {
            self.push(
                entity,
                collider,
                Affine2::from_translation(transform.translation.truncate()),
            );
        }
    }

    fn resize(&mut self, len: usize) {
        self.keys.resize(len, 0);
        self.layers.resize(len, 0);
        self.circles.iter_mut().for_each(|column| column.resize(len, 0.0));
    }

    fn push(&mut self, entity: Entity, collider: &Collider, to: Affine2) {
        let (mut first, mut rest) = (None, Vec::new());
        pieces::for_each(collider.shape, to, |piece| match first {
            None => first = Some(piece),
            Some(_) => rest.push(piece),
        });
        let mut circle = [0.0; 3];
        match first {
            Some(first) if !rest.is_empty() => {
                rest.insert(0, first);
                return self.compounds.push((entity, rest, collider.layers));
            }
            Some(Shape::Circle { centre: [x, y], radius }) => circle = [x, y, radius],
            Some(other) => self.others.push((self.keys.len(), other)),
            None => return,
        }
        self.circles.iter_mut().zip(circle).for_each(|(column, value)| column.push(value));
        self.keys.push(entity.to_bits());
        self.layers.push(collider.layers);
    }

    fn rebuild(&self, index: &mut Index) -> Result<(), Error> {
        let ([xs, ys, radii], shapes) =
            (&self.circles, (!self.others.is_empty()).then(|| self.shapes()));
        let items = shapes.as_deref().map_or(Items::circles(xs, ys, radii), Items::shapes);
        let has_layers =
            self.layers.iter().fold(0, |odd, layers| odd | (layers ^ DEFAULT_LAYER)) != 0;
        let items = if has_layers { items.layers(&self.layers) } else { items };
        index.rebuild(items.keys(&self.keys)).map(drop)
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
        refused: &mut MessageWriter<Refused>,
    ) -> Result<(), Error> {
        let is_valid = |&(row, shape): &(usize, Shape)| {
            let refuse = |flaw| refused.write(Refused::new(Spatial::entity(self.keys[row]), flaw));
            shape.check().map_err(refuse).is_ok()
        };
        let valid = self.shapes().into_iter().enumerate().filter(is_valid);
        let (shapes, keys, layers): (Vec<_>, Vec<_>, Vec<_>) =
            valid.map(|(row, shape)| (shape, self.keys[row], self.layers[row])).collect();
        index.rebuild(Items::shapes(&shapes).keys(&keys).layers(&layers)).map(drop)
    }
}

#[cold]
fn set_aside<T>(rest: &mut Vec<T>, one: T) {
    rest.push(one);
}
