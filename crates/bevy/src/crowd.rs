//! Entities that keep apart.

use crate::indexing::Colliders;
use crate::{Collider, CrowdWall, Refused};
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::query::Allow;
use bevy_transform::prelude::Transform;
use clawfin::physics::PushApart;
use clawfin::spatial::{Index, Items, Shape};

/// Keeps an entity from overlapping the rest of the crowd, and from passing a [`CrowdWall`], where they share a
/// layer. It needs a [`Collider::circle`], and no parent.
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

/// Memory that one pass leaves for the next.
#[derive(Default)]
pub(crate) struct Scratch {
    pass: PushApart,
    crowd: Index,
    walls: Index,
    entities: Vec<Entity>,
    /// Where each was, where it is going, its radius and its weight.
    columns: [Vec<f32>; 6],
    layers: Vec<u32>,
}

type Member =
    (Entity, Option<&'static Collider>, Has<ChildOf>, &'static mut Crowd, &'static mut Transform);

pub(crate) fn push_apart(
    mut things: ParamSet<(Colliders<With<CrowdWall>>, Query<Member>)>,
    mut scratch: Local<Scratch>,
    mut refused: MessageWriter<Refused>,
) -> Result {
    let Scratch { pass, crowd, walls, entities, columns, layers } = &mut *scratch;
    things.p0().put_in(walls, &mut refused);
    let mut members = things.p1();
    entities.clear();
    columns.iter_mut().for_each(Vec::clear);
    layers.clear();
    for (entity, collider, has_parent, member, transform) in &members {
        let to = transform.translation.truncate().into();
        match row(collider.filter(|_| !has_parent), member, to) {
            Ok((values, own_layers)) => {
                entities.push(entity);
                columns.iter_mut().zip(values).for_each(|(column, value)| column.push(value));
                layers.push(own_layers);
            }
            Err(reason) => _ = refused.write(Refused::new(entity, reason)),
        }
    }

    let [from_xs, from_ys, xs, ys, radii, weights] = columns;
    crowd.rebuild(Items::circles(from_xs, from_ys, radii).layers(layers))?;
    pass.run(crowd, walls, Some(weights), xs, ys)?;

    let mut ends = entities.iter().zip(xs.iter().zip(&*ys)).peekable();
    for (entity, _, _, mut member, mut transform) in &mut members {
        if let Some((_, (&x, &y))) = ends.next_if(|(next, _)| **next == entity) {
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
    to: [f32; 2],
) -> Result<([f32; 6], u32), String> {
    let Some(&Collider { shape: Shape::Circle { centre: [0.0, 0.0], radius }, layers }) = collider
    else {
        return Err("a `Crowd` needs a `Collider::circle`, and no parent".into());
    };
    Shape::circle(to, radius).check().map_err(|flaw| flaw.to_string())?;
    if !PushApart::WEIGHTS.contains(&member.weight) {
        return Err(format!(
            "its weight is {:?}, but must be in {:?}",
            member.weight,
            PushApart::WEIGHTS
        ));
    }
    let from = member.last.unwrap_or(to);
    Ok(([from[0], from[1], to[0], to[1], radius, member.weight], layers))
}
