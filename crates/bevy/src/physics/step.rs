//! Steps the world, and moves the bodies' entities.

use super::body::stance;
use super::contacts::PhysicsEvent;
use super::resource::{Kind, Physics};
use crate::clock::{Clock, steps_in};
use crate::pose::{Hierarchy, MAX_DEPTH, Pose, rotation};
use bevy_ecs::prelude::*;
use bevy_transform::prelude::Transform;
use clawfin::physics::Settings;
use std::time::Duration;

/// What a world allows.
const SHORTEST_STEP: f32 = 1e-5;
const MOST_SUBSTEPS: u32 = 64;

pub(crate) fn step(
    mut physics: ResMut<Physics>,
    clock: Clock,
    mut messages: MessageWriter<PhysicsEvent>,
) -> Result {
    for _ in 0..clock.tick().map_or(Ok(1), |tick| physics.fit(tick))? {
        physics.step();
        let events = physics.events().iter();
        messages.write_batch(events.filter_map(|event| PhysicsEvent::of(event, &physics)));
        physics.ledger.departed.0.clear();
    }
    Ok(())
}

impl Physics {
    /// Makes a step as long as a tick, so that a force from each tick acts all the time, and gives a longer one more
    /// substeps, so that contacts stay as stiff. What the game has set stays. Returns the steps in the tick.
    fn fit(&mut self, tick: Duration) -> Result<u32> {
        let (mut settings, usual) = (*self.settings(), Settings::default());
        let (ledger, (steps, seconds)) = (&mut self.ledger, steps_in(tick, SHORTEST_STEP));
        let follows =
            ledger.step_seconds.fit(&mut settings.step_seconds, usual.step_seconds, seconds);
        let longer = if follows { seconds / usual.step_seconds } else { 1.0 };
        let substeps = (usual.substeps as f32 * longer).round() as u32;
        let substeps = substeps.clamp(usual.substeps, MOST_SUBSTEPS);
        ledger.substeps.fit(&mut settings.substeps, usual.substeps, substeps);
        self.set_settings(settings)?;
        Ok(if follows { steps } else { 1 })
    }
}

/// Gives each body's entity the place and rotation that put its blueprint where the body is.
pub(crate) fn move_entities(
    mut physics: ResMut<Physics>,
    mut hierarchy: Hierarchy<&'static mut Transform>,
) {
    let Physics { world, ledger } = &mut *physics;
    let mut children = Vec::new();
    for (entity, member) in ledger.members.iter_mut() {
        let Kind::Body(frame) = &mut member.kind else { continue };
        let Some((centre, angle)) = stance(world, member.id) else { continue };
        let Ok((mut transform, child_of)) = hierarchy.get_mut(entity) else { continue };
        let position = centre - frame.offset(angle);
        (member.leads, member.restored, frame.angle) = (true, None, 0.0);
        if let Some(parent) = child_of.map(ChildOf::parent) {
            children.push((entity, parent, position, angle, &mut member.pose));
        } else {
            let translation = position.extend(transform.translation.z);
            transform.set_if_neq(Transform {
                translation,
                rotation: rotation(angle),
                ..*transform
            });
            member.pose = Some(Pose::new(&transform));
        }
    }

    // A parent may be a body too, and must have moved first.
    let parent_of = |&entity: &Entity| hierarchy.get(entity).ok()?.1.map(ChildOf::parent);
    let depth = |entity| std::iter::successors(Some(entity), parent_of).take(MAX_DEPTH).count();
    children.sort_by_cached_key(|child| depth(child.0));
    for (entity, parent, position, angle, pose) in children {
        let Some(above) = Pose::through(parent, |entity| hierarchy.get(entity).ok()) else {
            continue;
        };
        let Ok((mut transform, _)) = hierarchy.get_mut(entity) else { continue };
        let z = above.affine.transform_point3(transform.translation).z;
        let translation = above.affine.inverse().transform_point3(position.extend(z));
        // A parent that is scaled to nothing has no inverse.
        if translation.is_finite() {
            let rotation = rotation(above.handedness() * (angle - above.angle()));
            transform.set_if_neq(Transform { translation, rotation, ..*transform });
        }
        *pose = Pose::through(entity, |entity| hierarchy.get(entity).ok());
    }
}
