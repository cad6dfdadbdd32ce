//! Keeps bodies and walls where their entities say, and out of the world while those are disabled.
//!
//! Hooks and observers act at once, so that the next system can add a joint or a kick. A system before each step
//! catches what they cannot see.

use super::resource::{Member, Physics};
use crate::pose::{Hierarchy, NOWHERE, Pose};
use crate::{Refused, pieces};
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use bevy_math::Vec2;
use bevy_transform::prelude::Transform;
use clawfin::physics::Blueprint;
use std::error::Error;

type Outcome = std::result::Result<(), Box<dyn Error>>;

/// Gives an entity a disc, an arm or a wall in [`Physics`], for as long as it has this component.
///
/// The blueprint's shapes are measured from the entity, through any parents, and never scale. A wall follows its
/// entity's place and rotation. A disc or an arm starts from those, and from its first step on it sets them: move it
/// through `Physics`, or insert a new `Transform`.
#[derive(Component, Clone, Debug, PartialEq)]
#[require(Transform)]
#[component(immutable, on_insert = spawn, on_discard = despawn)]
pub struct RigidBody(pub Blueprint);

fn spawn(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    let Some(RigidBody(blueprint)) = world.get::<RigidBody>(entity).cloned() else { return };
    let is_enabled = world.get::<Disabled>(entity).is_none();
    let pose = Pose::of(entity, |entity| Some((world.get(entity)?, world.get(entity))));
    let Some(mut physics) = world.get_resource_mut::<Physics>() else {
        return log::warn!(
            "{entity} has no body, as it was spawned before `ClawfinPlugin` was added"
        );
    };
    let admitted = physics.admit(entity, &blueprint);
    if let Err(error) = admitted.and_then(|()| physics.follow(entity, &blueprint, pose, is_enabled))
    {
        world.write_message(Refused::new(entity, error));
    }
}

fn despawn(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    if let Some(mut physics) = world.get_resource_mut::<Physics>() {
        physics.dismiss(entity);
    }
}

pub(crate) fn replace_transform(event: On<Insert<Transform>>, world: DeferredWorld) {
    notice(world, event.entity, None);
}

pub(crate) fn disable(event: On<Add<Disabled>>, world: DeferredWorld) {
    notice(world, event.entity, Some(false));
}

pub(crate) fn enable(event: On<Remove<Disabled>>, world: DeferredWorld) {
    notice(world, event.entity, Some(true));
}

fn notice(mut world: DeferredWorld, entity: Entity, is_enabled: Option<bool>) {
    let Some(RigidBody(blueprint)) = world.get::<RigidBody>(entity).cloned() else { return };
    let mut pose = Pose::of(entity, |entity| Some((world.get(entity)?, world.get(entity))));
    let Some(mut physics) = world.get_resource_mut::<Physics>() else { return };
    let Some(member) = physics.roster.members.get(&entity) else { return };
    if member.leads && is_enabled.is_some() {
        pose = member.pose;
    }
    let is_enabled = is_enabled.unwrap_or(member.is_enabled);
    if let Err(error) = physics.follow(entity, &blueprint, pose, is_enabled) {
        world.write_message(Refused::new(entity, error));
    }
}

/// `enabled` also leaves out what a game's own disabling components hide.
pub(crate) fn follow_transforms(
    mut physics: ResMut<Physics>,
    enabled: Query<&RigidBody>,
    hierarchy: Hierarchy,
    mut refused: MessageWriter<Refused>,
) {
    let (mut changed, mut hidden) = (Vec::new(), Vec::new());
    for (&entity, member) in &physics.roster.members {
        match enabled.get(entity) {
            Err(_) => hidden.extend(member.is_enabled.then_some((member.id, entity))),
            Ok(_) if member.leads => {}
            Ok(body) => {
                let pose = Pose::of(entity, |entity| hierarchy.get(entity).ok());
                if !member.is_enabled || !is_same(pose, member.pose) {
                    changed.push((member.id, entity, &body.0, pose));
                }
            }
        }
    }
    // The order of a hash map must not reach the world.
    hidden.sort_unstable();
    hidden.into_iter().for_each(|(_, entity)| physics.shelve(entity, false));
    changed.sort_unstable_by_key(|&(id, ..)| id);
    for (_, entity, blueprint, pose) in changed {
        if let Err(error) = physics.follow(entity, blueprint, pose, true) {
            refused.write(Refused::new(entity, error));
        }
    }
}

fn is_same(a: Option<Pose>, b: Option<Pose>) -> bool {
    a.zip(b).map_or(a.is_none() == b.is_none(), |(a, b)| a.is_same(&b))
}

impl Physics {
    /// Spawns an entity's thing where the blueprint has it.
    fn admit(&mut self, entity: Entity, blueprint: &Blueprint) -> Outcome {
        let id = self.world.spawn(blueprint.clone())?;
        let centre = self.world.bodies().get(id).map(|body| Vec2::from(body.position));
        let pose = Some(Pose::new(&Transform::IDENTITY));
        let member =
            Member { id, pieces: Vec::new(), centre, pose, is_enabled: true, leads: false };
        self.roster.members.insert(entity, member);
        self.roster.entities.insert(id, entity);
        Ok(())
    }

    /// Puts an entity's thing at `pose`, unless the entity was there already. It stays out of the world for as long
    /// as that is impossible.
    fn follow(
        &mut self,
        entity: Entity,
        blueprint: &Blueprint,
        pose: Option<Pose>,
        is_enabled: bool,
    ) -> Outcome {
        let Some(member) = self.roster.members.get_mut(&entity) else { return Ok(()) };
        if !is_enabled {
            self.shelve(entity, false);
            return Ok(());
        }
        let has_moved = !is_same(pose, member.pose);
        if member.is_enabled && !has_moved {
            return Ok(());
        }
        (member.pose, member.is_enabled) = (pose, true);
        let outcome = self.place(entity, blueprint, has_moved);
        outcome.inspect_err(|_| self.shelve(entity, true))
    }

    fn place(&mut self, entity: Entity, blueprint: &Blueprint, has_moved: bool) -> Outcome {
        let member = self.roster.members[&entity].clone();
        member.ids().try_for_each(|id| self.roster.shelf.put_back(&mut self.world, id))?;
        let pose = member.pose.ok_or(NOWHERE)?;
        // The game may have despawned it through `Physics`.
        if self.world.shapes(member.id).next().is_none() {
            return Ok(());
        }
        if let Some(shape) = blueprint.wall_shape() {
            let mut shapes = Vec::new();
            pieces::for_each(shape, pose.of_wall(), |piece| shapes.push(piece));
            let mut ids: Vec<_> = member.ids().collect();
            ids.drain(shapes.len().min(ids.len())..).for_each(|id| self.remove(id));
            let more = (ids.len()..shapes.len())
                .try_for_each(|_| self.world.spawn(blueprint.clone()).map(|id| ids.push(id)));
            self.roster.entities.extend(ids.iter().map(|&id| (id, entity)));
            self.roster.members.entry(entity).and_modify(|own| own.pieces = ids[1..].to_vec());
            more?;
            for (id, shape) in ids.into_iter().zip(shapes) {
                self.world.set_wall_shape(id, shape)?;
            }
        } else if has_moved {
            let centre = pose.of_body(member.centre.unwrap_or_default());
            self.world.set_position(member.id, centre)?;
            self.world.set_angle(member.id, pose.angle())?;
        }
        Ok(())
    }

    fn shelve(&mut self, entity: Entity, is_enabled: bool) {
        if let Some(member) = self.roster.members.get_mut(&entity) {
            // One that was refused must be placed again when it returns.
            if member.is_enabled && self.roster.shelf.holds(member.id) {
                member.pose = None;
            }
            (member.is_enabled, member.leads) = (is_enabled, false);
            member.ids().for_each(|id| self.roster.shelf.take(&mut self.world, id));
        }
    }
}
