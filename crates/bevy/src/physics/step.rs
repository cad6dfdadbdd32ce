//! Steps the world, and tells the game what came of it.

use super::resource::{Fitted, Physics};
use crate::clock::Clock;
use crate::pose::{Hierarchy, Pose};
use bevy_ecs::prelude::*;
use bevy_math::{Quat, Vec2};
use bevy_transform::prelude::Transform;
use clawfin::physics::{Event, Settings};
use std::collections::hash_map::Entry;

/// What a world allows.
const STEP_SECONDS: [f32; 2] = [1e-5, 1.0];
const MOST_SUBSTEPS: u32 = 64;

/// Sent when two [`RigidBody`](crate::RigidBody) entities begin or cease to touch. A wall in pieces counts as one.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum PhysicsEvent {
    /// They touch now.
    #[non_exhaustive]
    Began {
        /// The one whose `RigidBody` is older comes first.
        entities: [Entity; 2],
        /// As in the world's own event.
        impulse: f32,
    },
    /// They have parted, or one of them was disabled or despawned.
    #[non_exhaustive]
    Ended {
        /// As they were in `Began`.
        entities: [Entity; 2],
    },
}

impl PhysicsEvent {
    /// The two entities.
    pub fn entities(&self) -> [Entity; 2] {
        let (Self::Began { entities, .. } | Self::Ended { entities }) = *self;
        entities
    }
}

pub(crate) fn step(
    mut physics: ResMut<Physics>,
    clock: Clock,
    mut messages: MessageWriter<PhysicsEvent>,
) -> Result {
    let steps = clock.tick().map_or(Ok(1), |tick| physics.fit(tick.as_secs_f32()))?;
    for _ in 0..steps {
        physics.step();
        physics.report(&mut messages);
    }
    Ok(())
}

impl Physics {
    /// Makes a step as long as a tick, so that a force from each tick acts all the time, and gives a longer one more
    /// substeps, so that contacts stay as stiff. What the game has set stays. Returns the steps in the tick.
    fn fit(&mut self, tick: f32) -> Result<u32> {
        let (mut settings, usual) = (*self.settings(), Settings::default());
        let (last, mut fitted) = (self.roster.fitted, Fitted::default());
        let (mut steps, mut substeps) = (1, usual.substeps);
        if [Some(usual.step_seconds), last.step_seconds].contains(&Some(settings.step_seconds)) {
            steps = (tick / STEP_SECONDS[1]).ceil() as u32;
            settings.step_seconds = (tick / steps as f32).clamp(STEP_SECONDS[0], STEP_SECONDS[1]);
            fitted.step_seconds = Some(settings.step_seconds);
            let wanted = substeps as f32 * settings.step_seconds / usual.step_seconds;
            substeps = (wanted.round() as u32).clamp(substeps, MOST_SUBSTEPS);
        }
        if [Some(usual.substeps), last.substeps].contains(&Some(settings.substeps)) {
            (settings.substeps, fitted.substeps) = (substeps, Some(substeps));
        }
        self.set_settings(settings)?;
        self.roster.fitted = fitted;
        Ok(steps)
    }

    fn report(&mut self, messages: &mut MessageWriter<PhysicsEvent>) {
        let roster = &mut self.roster;
        let entity = |id| roster.entities.get(&id).or(roster.departed.get(&id)).copied();
        let age = |id, entity| roster.members.get(&entity).map_or(id, |member| member.id);
        // Beginnings come first, so that a body that goes from one piece of a wall to the next never leaves it.
        for event in self.world.events() {
            if let Event::Began { ids: [a, b], impulse, .. } = *event
                && let Some((first, second)) = entity(a).zip(entity(b))
            {
                let is_in_order = age(a, first) < age(b, second);
                let entities = if is_in_order { [first, second] } else { [second, first] };
                let swapped = [entities[1], entities[0]];
                let key = if roster.touching.contains_key(&swapped) { swapped } else { entities };
                let count = roster.touching.entry(key).or_default();
                *count += 1;
                if *count == 1 {
                    messages.write(PhysicsEvent::Began { entities, impulse });
                }
            }
        }
        for event in self.world.events() {
            if let Event::Ended { ids: [a, b], .. } = *event
                && let Some((first, second)) = entity(a).zip(entity(b))
            {
                for entities in [[first, second], [second, first]] {
                    if let Entry::Occupied(mut count) = roster.touching.entry(entities) {
                        *count.get_mut() -= 1;
                        if *count.get() == 0 {
                            count.remove();
                            messages.write(PhysicsEvent::Ended { entities });
                        }
                    }
                }
            }
        }
        roster.departed.clear();
    }
}

/// Gives each body's entity the place and rotation that put its blueprint where the body is.
pub(crate) fn move_entities(
    mut physics: ResMut<Physics>,
    mut hierarchy: Hierarchy<&'static mut Transform>,
) {
    let Physics { world, roster } = &mut *physics;
    let mut children = Vec::new();
    for (&entity, member) in &mut roster.members {
        let Some(centre) = member.centre else { continue };
        let Some(row) = world.bodies().row_of(member.id) else { continue };
        let Ok((mut transform, child_of)) = hierarchy.get_mut(entity) else { continue };
        let (rotation, bodies) = (Quat::from_rotation_z(world.angles()[row]), world.bodies());
        let offset = (rotation * centre.extend(0.0)).truncate();
        let position = Vec2::new(bodies.xs()[row], bodies.ys()[row]) - offset;
        member.leads = true;
        if let Some(parent) = child_of.map(ChildOf::parent) {
            children.push((entity, parent, position, rotation, &mut member.pose));
        } else {
            let translation = position.extend(transform.translation.z);
            transform.set_if_neq(Transform { translation, rotation, ..*transform });
            member.pose = Some(Pose::new(&transform));
        }
    }

    // A parent may be a body too, and must have moved first.
    let parent_of = |&entity: &Entity| hierarchy.get(entity).ok()?.1.map(ChildOf::parent);
    children.sort_by_cached_key(|child| std::iter::successors(Some(child.0), parent_of).count());
    for (entity, parent, position, rotation, pose) in children {
        let Some(above) = Pose::of(parent, |entity| hierarchy.get(entity).ok()) else { continue };
        let Ok((mut transform, _)) = hierarchy.get_mut(entity) else { continue };
        let z = above.affine.transform_point3(transform.translation).z;
        let translation = above.affine.inverse().transform_point3(position.extend(z));
        // A parent that is scaled to nothing has no inverse.
        if translation.is_finite() {
            let rotation = above.rotation.inverse() * rotation;
            transform.set_if_neq(Transform { translation, rotation, ..*transform });
        }
        *pose = Pose::of(entity, |entity| hierarchy.get(entity).ok());
    }
}
