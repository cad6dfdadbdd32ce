//! Entities' shapes, and the columns that an index is built from.

use crate::{Refused, Spatial};
use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::query::ArchetypeFilter;
use bevy_ecs::system::SystemParam;
use bevy_ecs::world::DeferredWorld;
use bevy_transform::prelude::{Transform, TransformHelper};
use clawfin::spatial::{DEFAULT_LAYER, Error, Index, Items, Shape};

/// Puts an entity in [`Spatial`].
///
/// Its shape follows the entity's x and y in the world, through any parents. It does not turn or scale.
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

/// The colliders that pass a filter.
#[derive(SystemParam)]
#[allow(clippy::type_complexity)]
pub(crate) struct Colliders<'w, 's, F: ArchetypeFilter + 'static> {
    roots: Query<'w, 's, (Entity, &'static Collider, &'static Transform), (F, Without<ChildOf>)>,
    children: Query<'w, 's, (Entity, &'static Collider), (F, With<ChildOf>)>,
    // A `GlobalTransform` would be a frame old.
    hierarchy: TransformHelper<'w, 's>,
    rows: Local<'s, Rows>,
}

impl<F: ArchetypeFilter> Colliders<'_, '_, F> {
    /// Rebuilds `index` from them, with their entities' bits for keys.
    pub(crate) fn put_in(&mut self, index: &mut Index, refused: &mut MessageWriter<Refused>) {
        let rows = &mut *self.rows;
        rows.others.clear();
        rows.set_from(
            0,
            self.roots.iter().map(|(entity, collider, transform)| {
                (entity, collider, transform.translation.truncate().into())
            }),
        );
        rows.set_from(
            rows.keys.len(),
            self.children.iter().map(|(entity, collider)| {
                let global = self.hierarchy.compute_global_transform(entity);
                // One whose parent has no `Transform` is nowhere, and is refused for that.
                (
                    entity,
                    collider,
                    global.map_or([f32::NAN; 2], |global| global.translation().truncate().into()),
                )
            }),
        );
        if rows.rebuild(index).is_err() {
            rows.rebuild_valid(index, refused)
                .unwrap_or_else(|error| log::warn!("Clawfin's index is out of date: {error}"));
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
}

impl Rows {
    /// Replaces the rows from `start` on. Writing in place is faster than pushing.
    fn set_from<'a>(
        &mut self,
        start: usize,
        all: impl ExactSizeIterator<Item = (Entity, &'a Collider, [f32; 2])>,
    ) {
        fn sized<T: Default + Clone>(column: &mut Vec<T>, len: usize) -> &mut [T] {
            column.resize(len, T::default());
            &mut column[..len]
        }
        let (len, others) = (start + all.len(), &mut self.others);
        let (keys, layers) = (sized(&mut self.keys, len), sized(&mut self.layers, len));
        let [xs, ys, radii] = self.circles.each_mut().map(|column| sized(column, len));
        all.fold(
            start,
            #[inline(always)]
            move |row, (entity, collider, [x, y])| {
                (keys[row], layers[row]) = (entity.to_bits(), collider.layers);
                match &collider.shape {
                    Shape::Circle { centre, radius } => {
                        (xs[row], ys[row], radii[row]) = (centre[0] + x, centre[1] + y, *radius)
                    }
                    other => set_aside(others, row, other, [x, y]),
                }
                row + 1
            },
        );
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
        let is_valid = |(shape, (key, _)): &(Shape, (&u64, &u32))| {
            shape
                .check()
                .map_err(|flaw| refused.write(Refused::new(Spatial::entity(**key), flaw)))
                .is_ok()
        };
        let all = self.shapes().into_iter().zip(self.keys.iter().zip(&self.layers));
        let (shapes, (keys, layers)): (Vec<_>, (Vec<u64>, Vec<u32>)) = all.filter(is_valid).unzip();
        index.rebuild(Items::shapes(&shapes).keys(&keys).layers(&layers)).map(drop)
    }
}

#[cold]
fn set_aside(others: &mut Vec<(usize, Shape)>, row: usize, shape: &Shape, at: [f32; 2]) {
    others.push((row, shape.moved(at)));
}
