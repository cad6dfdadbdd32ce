//! Draws entities between the last two ticks.
//!
//! Only a `GlobalTransform` is blended. The plugin never reads one, so nothing here can reach the simulation.

use crate::pose::MAX_DEPTH;
use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use bevy_math::{Quat, Vec2};
use bevy_time::{Fixed, Time};
use bevy_transform::prelude::{GlobalTransform, Transform};

/// Draws an entity and its children smoothly at any frame rate, up to a tick behind.
///
/// Its `GlobalTransform` gets the x, y and rotation that lie between those of the last two ticks. Its `Transform` stays
/// the simulation's. Insert a new one of those to jump, with no blend.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
#[require(Transform)]
#[component(on_remove = redraw)]
pub struct Interpolated {
    /// After each of the last two ticks, the older first.
    ticks: Option<([Vec2; 2], [Quat; 2])>,
}

/// The share of the next tick that has passed, from 0 to 1, by which [`Interpolated`] entities are drawn.
///
/// In a fixed schedule the plugin sets it. In any other it is 1 until you do.
#[derive(Resource, Clone, Copy, Debug, PartialEq)]
pub struct Blend(pub f32);

impl Default for Blend {
    fn default() -> Self {
        Self(1.0)
    }
}

impl Interpolated {
    fn blended(&mut self, transform: &Transform, share: f32) -> Transform {
        let Some((places, rotations)) = &mut self.ticks else { return *transform };
        // What the game changes between ticks shows at once.
        catch_up(places, transform.translation.truncate());
        catch_up(rotations, transform.rotation);
        let mut blended = *transform;
        if places[0] != places[1] {
            blended.translation = places[0].lerp(places[1], share).extend(transform.translation.z);
        }
        if rotations[0] != rotations[1] {
            blended.rotation = rotations[0].slerp(rotations[1], share);
        }
        blended
    }
}

fn at_rest(transform: &Transform) -> ([Vec2; 2], [Quat; 2]) {
    ([transform.translation.truncate(); 2], [transform.rotation; 2])
}

fn catch_up<T: Copy + PartialEq>(ticks: &mut [T; 2], now: T) {
    if ticks[1] != now {
        *ticks = [now; 2];
    }
}

/// Bevy works out a `GlobalTransform` again only after a change.
fn redraw(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    if let Some(mut transform) = world.get_mut::<Transform>(entity) {
        transform.set_changed();
    }
}

pub(crate) fn jump(event: On<Insert<Transform>>, mut all: Query<(&Transform, &mut Interpolated)>) {
    if let Ok((transform, mut interpolated)) = all.get_mut(event.entity) {
        interpolated.ticks = interpolated.ticks.map(|_| at_rest(transform));
    }
}

pub(crate) fn record(mut all: Query<(&Transform, &mut Interpolated)>) {
    for (transform, mut interpolated) in &mut all {
        let ([_, place], [_, rotation]) = interpolated.ticks.unwrap_or(at_rest(transform));
        interpolated.ticks =
            Some(([place, transform.translation.truncate()], [rotation, transform.rotation]));
    }
}

pub(crate) fn follow_clock(time: Option<Res<Time<Fixed>>>, mut blend: ResMut<Blend>) {
    blend.0 = time.map_or(1.0, |time| time.overstep_fraction());
}

type Node = (
    &'static Transform,
    &'static mut GlobalTransform,
    Option<&'static mut Interpolated>,
    Option<&'static Children>,
);

/// Runs after Bevy's own propagation, and does that again from each of the topmost interpolated entities.
pub(crate) fn draw(
    blend: Res<Blend>,
    interpolated: Query<Entity, With<Interpolated>>,
    parents: Query<&ChildOf>,
    mut nodes: Query<Node>,
) {
    let (share, mut next) = (clawfin::math::clamp(blend.0, 0.0, 1.0), Vec::new());
    for top in &interpolated {
        let mut ancestors = parents.iter_ancestors(top).take(MAX_DEPTH).peekable();
        let above = ancestors.peek().and_then(|&parent| nodes.get(parent).ok()).map(|node| *node.1);
        if !ancestors.any(|ancestor| interpolated.contains(ancestor)) {
            next.push((top, above));
        }
        while let Some((entity, above)) = next.pop() {
            let Ok((transform, mut global, own, children)) = nodes.get_mut(entity) else {
                continue;
            };
            let local = own.map_or(*transform, |mut own| own.blended(transform, share));
            global.set_if_neq(above.map_or(local.into(), |above| above * local));
            // A ring of parents leads back to the top.
            let children = children.into_iter().flatten().filter(|&&child| child != top);
            next.extend(children.map(|&child| (child, Some(*global))));
        }
    }
}
