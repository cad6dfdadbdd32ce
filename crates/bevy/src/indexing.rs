//! Builds [`Spatial`] from entities' colliders.

use crate::batch::{Batch, in_layers};
use crate::placed::Placed;
use crate::pose::{Hierarchy, Pose};
use crate::roster::Roster;
use crate::{Collider, PolygonCollider, Refused, Spatial};
use bevy_ecs::prelude::*;
use bevy_transform::prelude::Transform;
use clawfin::spatial::{Error, Index, Items, Shape};

/// Most are like these, and need no look at anything else.
type Plain = (Without<ChildOf>, Without<PolygonCollider>);
type NotPlain = (With<Collider>, Or<(With<ChildOf>, With<PolygonCollider>)>);

/// Items go in by age, so that not even the order of their slots depends on that of a query.
pub(crate) fn rebuild(
    mut spatial: ResMut<Spatial>,
    plain: Query<(Entity, &Collider, &Transform), Plain>,
    not_plain: Query<Entity, NotPlain>,
    shapes: Query<(&Collider, Option<&PolygonCollider>)>,
    hierarchy: Hierarchy,
    (mut circles, mut batch): (Local<Circles>, Local<Batch>),
    mut refused: MessageWriter<Refused>,
) {
    spatial.roster.tidy();
    let mut others = circles.gather(plain.iter(), &spatial.roster);
    others.extend(&not_plain);
    if others.is_empty() && circles.put_in(&mut spatial.index).is_ok() {
        return;
    }
    // Those that are older than the resource have no key yet.
    others.iter().for_each(|&entity| spatial.admit(entity));
    let Spatial { index, roster, .. } = &mut *spatial;
    others.sort_unstable_by_key(|&entity| roster.row(entity));
    circles.add_to(&mut batch);
    for entity in others {
        if let (Some(row), Ok((collider, polygon))) = (roster.row(entity), shapes.get(entity)) {
            let placed = Placed::new(collider, polygon, Pose::of(entity, &hierarchy));
            batch.push(row as u64, placed, collider.layers);
        }
    }
    batch.put_in(index, |key, reason| {
        _ = refused.write(Refused::new(roster.entities()[key as usize], reason))
    });
}

/// The colliders that are circles around their entities, in the order of their keys.
#[derive(Default)]
pub(crate) struct Circles {
    /// Their x, y and radius.
    columns: [Vec<f32>; 3],
    layers: Vec<u32>,
    /// By key.
    is_present: Vec<bool>,
    /// Empty while each row is its key.
    keys: Vec<u64>,
}

impl Circles {
    /// Replaces every row, and returns the entities that it could not take.
    fn gather<'a>(
        &mut self,
        all: impl Iterator<Item = (Entity, &'a Collider, &'a Transform)>,
        roster: &Roster<u64>,
    ) -> Vec<Entity> {
        let (len, mut others) = (roster.entities().len(), Vec::new());
        self.is_present.clear();
        let (is_present, layers) =
            (resized(&mut self.is_present, len), resized(&mut self.layers, len));
        let [xs, ys, radii] = self.columns.each_mut().map(|column| resized(column, len));
        all.for_each(
            #[inline(always)]
            |(entity, collider, transform)| match (roster.row(entity), collider.radius(transform)) {
                (Some(row), Some(radius)) => {
                    (xs[row], ys[row]) = (transform.translation.x, transform.translation.y);
                    (radii[row], layers[row], is_present[row]) = (radius, collider.layers, true);
                }
                _ => set_aside(&mut others, entity),
            },
        );
        self.keys.clear();
        if !self.is_present.iter().fold(true, |all, one| all & one) {
            self.pack();
        }
        others
    }

    /// Closes up the rows that have no circle.
    fn pack(&mut self) {
        let mut start = 0;
        for run in self.is_present.split(|is_present| !is_present) {
            let (rows, to) = (start..start + run.len(), self.keys.len());
            self.columns.iter_mut().for_each(|column| column.copy_within(rows.clone(), to));
            self.layers.copy_within(rows.clone(), to);
            self.keys.extend(rows.start as u64..rows.end as u64);
            start = rows.end + 1;
        }
        self.columns.iter_mut().for_each(|column| column.truncate(self.keys.len()));
        self.layers.truncate(self.keys.len());
    }

    fn put_in(&self, index: &mut Index) -> Result<(), Error> {
        let [xs, ys, radii] = &self.columns;
        let items = in_layers(Items::circles(xs, ys, radii), &self.layers);
        index.rebuild(if self.keys.is_empty() { items } else { items.keys(&self.keys) }).map(drop)
    }

    fn add_to(&self, batch: &mut Batch) {
        let [xs, ys, radii] = &self.columns;
        let circles =
            xs.iter().zip(ys).zip(radii).map(|((&x, &y), &radius)| Shape::circle([x, y], radius));
        batch.shapes.extend(circles);
        batch.layers.extend(&self.layers);
        match self.keys.is_empty() {
            true => batch.keys.extend(0..xs.len() as u64),
            false => batch.keys.extend(&self.keys),
        }
    }
}

#[inline(always)]
fn resized<T: Clone + Default>(column: &mut Vec<T>, len: usize) -> &mut [T] {
    column.resize(len, T::default());
    &mut column[..len]
}

#[cold]
fn set_aside(others: &mut Vec<Entity>, entity: Entity) {
    others.push(entity);
}
