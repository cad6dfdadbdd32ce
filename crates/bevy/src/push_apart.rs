//! Entities that keep apart.

use crate::batch::Batch;
use crate::placed::Placed;
use crate::pose::{Hierarchy, Pose};
use crate::{Collider, PolygonCollider, Refused, Spatial};
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::query::Allow;
use bevy_ecs::system::SystemParam;
use bevy_transform::prelude::Transform;
use clawfin::physics::PushApart;
use clawfin::spatial::{Index, Items, Shape};
use std::collections::BTreeMap;

const NEEDS: &str = "a `Crowd` needs a `Collider::circle`, and no parent";

/// Keeps an entity from overlapping the rest of the crowd, and from passing a [`CrowdWall`], where they share a
/// layer. It needs a [`Collider::circle`], and no parent. For entities that find their own way, see [`crowd`](crate::crowd).
///
/// Move its `Transform` as you like: it slides there from where the last pass left it. To put it beyond a
/// wall, insert a new `Crowd` as well.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
pub struct Crowd {
    /// Of two, the lighter gives way more. Infinity is immovable.
    pub weight: f32,
    last: Option<[f32; 2]>,
}

impl Crowd {
    /// With this weight.
    pub fn new(weight: f32) -> Self {
        Self { weight, last: None }
    }
}

impl Default for Crowd {
    /// With a weight of 1.
    fn default() -> Self {
        Self::new(1.0)
    }
}

/// Makes an entity's [`Collider`] one that the [`Crowd`] slides along.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CrowdWall;

/// It remembers where the walls were.
#[derive(Resource, Clone, Debug, Default)]
pub(crate) struct Pass(PushApart);

pub(crate) fn refuse_bare_walls(
    walls: Query<Entity, (With<CrowdWall>, Without<Collider>)>,
    mut refused: MessageWriter<Refused>,
) {
    let refusal = |entity| Refused::new(entity, "a `CrowdWall` needs a `Collider`");
    refused.write_batch(walls.iter().map(refusal));
}

/// A member comes back where its entity is now, and does not slide there.
pub(crate) fn enable(event: On<Remove<Disabled>>, mut members: Query<&mut Crowd, Allow<Disabled>>) {
    if let Ok(mut member) = members.get_mut(event.entity) {
        member.bypass_change_detection().last = None;
    }
}

type Wall = (Entity, &'static Collider, Option<&'static PolygonCollider>);

#[derive(SystemParam)]
pub(crate) struct Walls<'w, 's> {
    all: Query<'w, 's, Wall, With<CrowdWall>>,
    hierarchy: Hierarchy<'w, 's>,
    batch: Local<'s, Batch>,
}

impl Walls<'_, '_> {
    /// The pass knows a wall again by its key, so that is the number of its collider, which no despawn changes.
    fn put_in(
        &mut self,
        index: &mut Index,
        spatial: &Spatial,
        refused: &mut MessageWriter<Refused>,
    ) {
        let numbered =
            self.all.iter().filter_map(|wall| Some((*spatial.roster.get(wall.0)?, wall)));
        let walls: BTreeMap<u64, _> = numbered.collect();
        for (&key, &(entity, collider, polygon)) in &walls {
            let placed = Placed::new(collider, polygon, Pose::of(entity, &self.hierarchy));
            self.batch.push(key, placed, collider.layers);
        }
        self.batch
            .put_in(index, |key, reason| _ = refused.write(Refused::new(walls[&key].0, reason)));
    }
}

/// Memory that saves the next pass from allocating.
#[derive(Default)]
pub(crate) struct Scratch {
    crowd: Index,
    walls: Index,
    /// For each key of `Spatial`, any member's values for the columns, and its layers.
    by_key: Vec<Option<([f32; 6], u32)>>,
    /// Where each was, where it is going, its radius and its weight.
    columns: [Vec<f32>; 6],
    layers: Vec<u32>,
}

type Member = (
    Entity,
    Option<&'static Collider>,
    (Has<ChildOf>, Has<PolygonCollider>),
    &'static mut Crowd,
    &'static mut Transform,
);

/// Rows go by age, as they decide which way two on one spot part.
pub(crate) fn run(
    mut things: ParamSet<(Walls, Query<Member>)>,
    spatial: Res<Spatial>,
    mut pass: ResMut<Pass>,
    mut scratch: Local<Scratch>,
    mut refused: MessageWriter<Refused>,
) -> Result {
    let Scratch { crowd, walls, by_key, columns, layers } = &mut *scratch;
    things.p0().put_in(walls, &spatial, &mut refused);
    let mut members = things.p1();
    by_key.clear();
    by_key.resize(spatial.entities().len(), None);
    for (entity, collider, others, member, transform) in &members {
        let values = row(collider.filter(|_| others == (false, false)), member, transform);
        match (values, spatial.roster.row(entity)) {
            (Ok(values), Some(key)) => by_key[key] = Some(values),
            (Ok(_), None) => {}
            (Err(reason), _) => _ = refused.write(Refused::new(entity, reason)),
        }
    }
    columns.iter_mut().for_each(Vec::clear);
    layers.clear();
    for &(values, own_layers) in by_key.iter().flatten() {
        columns.iter_mut().zip(values).for_each(|(column, value)| column.push(value));
        layers.push(own_layers);
    }

    let [from_xs, from_ys, xs, ys, radii, weights] = columns;
    crowd.rebuild(Items::circles(from_xs, from_ys, radii).layers(layers))?;
    pass.0.run(crowd, walls, Some(weights), xs, ys)?;

    for ((values, _), (&x, &y)) in by_key.iter_mut().flatten().zip(xs.iter().zip(&*ys)) {
        [values[2], values[3]] = [x, y];
    }
    for (entity, _, _, mut member, mut transform) in &mut members {
        if let Some(([_, _, x, y, ..], _)) = spatial.roster.row(entity).and_then(|key| by_key[key])
        {
            member.bypass_change_detection().last = Some([x, y]);
            let end = transform.translation.with_x(x).with_y(y);
            transform.reborrow().map_unchanged(|own| &mut own.translation).set_if_neq(end);
        }
    }
    Ok(())
}

/// A member's values for the columns, and its layers. One bad row would fail the whole pass.
fn row(
    collider: Option<&Collider>,
    member: &Crowd,
    transform: &Transform,
) -> Result<([f32; 6], u32), String> {
    let collider = collider.ok_or(NEEDS)?;
    let (to, radius) = (transform.translation.truncate(), collider.radius(transform).ok_or(NEEDS)?);
    Shape::circle(to, radius).check().map_err(|flaw| flaw.to_string())?;
    if !PushApart::WEIGHTS.contains(&member.weight) {
        return Err(format!(
            "its weight is {:?}, but must be in {:?}",
            member.weight,
            PushApart::WEIGHTS
        ));
    }
    // A pass may have pushed it out of an index's range.
    let from = member.last.filter(|&last| Shape::point(last).check().is_ok()).unwrap_or(to.into());
    Ok(([from[0], from[1], to.x, to.y, radius, member.weight], collider.layers))
}
