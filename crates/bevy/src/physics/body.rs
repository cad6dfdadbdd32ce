//! Keeps bodies and walls where their entities say, and out of the world while those are disabled.
//!
//! Hooks and observers act at once, so that the next system can add a joint or a kick. A system before each step
//! catches what they cannot see.

use super::resource::{Frame, Kind, Member, Mount, Physics};
use crate::Refused;
use crate::pose::{Hierarchy, NOWHERE, Pose};
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use bevy_math::Vec2;
use bevy_transform::prelude::Transform;
use clawfin::math;
use clawfin::physics::{Blueprint, Shelf, World};
use std::error::Error;

type Outcome<T = ()> = std::result::Result<T, Box<dyn Error>>;

/// Gives an entity a body or a wall in [`Physics`], for as long as it has this component.
///
/// The blueprint's shapes are measured from the entity, through any parents, and scale with it. A wall follows its
/// entity's place and rotation. A body starts from those, and sets them in each step. To teleport it, change them.
///
/// A negative scale mirrors it. When a body's scale changes, it gets the mass that its blueprint would have at the new
/// size. A wall [takes its joints along](World::move_anchors), whose anchors never scale.
#[derive(Component, Clone, Debug, PartialEq)]
#[require(Transform)]
#[component(immutable, on_insert = spawn, on_discard = despawn)]
pub struct RigidBody(pub Blueprint);

fn pose_in(world: &DeferredWorld, entity: Entity) -> Option<Pose> {
    Pose::through(entity, |entity| Some((world.get(entity)?, world.get(entity))))
}

fn spawn(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    let Some(RigidBody(blueprint)) = world.get::<RigidBody>(entity).cloned() else { return };
    let (pose, is_enabled) = (pose_in(&world, entity), world.get::<Disabled>(entity).is_none());
    let Some(mut physics) = world.get_resource_mut::<Physics>() else {
        return log::warn!(
            "{entity} has no body, as it was spawned before `ClawfinPlugin` was added"
        );
    };
    let admitted = physics.admit(entity, &blueprint, pose);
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
    let mut pose = pose_in(&world, entity);
    let Some(mut physics) = world.get_resource_mut::<Physics>() else { return };
    let Some(member) = physics.ledger.members.get(entity) else { return };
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
    physics.ledger.members.tidy();
    for row in 0..physics.ledger.members.entities().len() {
        let entity = physics.ledger.members.entities()[row];
        let Ok(RigidBody(blueprint)) = enabled.get(entity) else {
            physics.shelve(entity, false);
            continue;
        };
        let pose = Pose::of(entity, &hierarchy);
        let outcome = match physics.ledger.members.get(entity) {
            Some(Member { leads: true, .. }) => physics.follow_edits(entity, blueprint, pose),
            _ => physics.follow(entity, blueprint, pose, true),
        };
        outcome.unwrap_or_else(|error| _ = refused.write(Refused::new(entity, error)));
    }
}

fn is_same(a: Option<Pose>, b: Option<Pose>) -> bool {
    a.zip(b).map_or(a.is_none() == b.is_none(), |(a, b)| a.is_same(&b))
}

impl Physics {
    /// Spawns a wall at `pose` if it can, as it wakes what it appears among. Anything else starts where its blueprint
    /// has it.
    fn admit(&mut self, entity: Entity, blueprint: &Blueprint, pose: Option<Pose>) -> Outcome {
        let in_place = |pose| Some((self.world.spawn(wall_at(blueprint, &pose)).ok()?, pose));
        let (id, pose) = match pose.filter(|_| blueprint.is_wall()).and_then(in_place) {
            Some(placed) => placed,
            None => (self.world.spawn(blueprint.clone())?, Pose::new(&Transform::IDENTITY)),
        };
        let kind = match stance(&self.world, id) {
            Some((centre, angle)) => Kind::Body(Frame { scale: Vec2::ONE, centre, angle }),
            None => Kind::Wall(Mount::of(&pose)),
        };
        let member =
            Member { id, kind, pose: Some(pose), restored: None, is_enabled: true, leads: false };
        self.ledger.members.push(entity, member);
        self.ledger.owners.0.insert(id, entity);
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
        let Some(member) = self.ledger.members.get_mut(entity) else { return Ok(()) };
        if !is_enabled {
            self.shelve(entity, false);
            return Ok(());
        }
        // A body that moves its entity takes nothing from the parents, which may not be back yet.
        let is_put_back = member.restored.zip(pose).is_some_and(|(then, now)| {
            if member.leads { then.local == now.local } else { then.is_same(&now) }
        });
        let has_moved = !is_same(pose, member.pose) && !is_put_back;
        if member.is_enabled && !has_moved {
            member.pose = pose;
            return Ok(());
        }
        (member.pose, member.restored, member.is_enabled) = (pose, None, true);
        let outcome = match self.ledger.shelf.put_back(&mut self.world, member.id) {
            Ok(()) if has_moved || pose.is_none() => {
                member.place(&mut self.world, &mut self.ledger.shelf, blueprint)
            }
            outcome => outcome.map_err(Into::into),
        };
        outcome.inspect_err(|_| self.shelve(entity, true))
    }

    /// A body that moves its entity takes from it only the scale, and what the game has changed in its own `Transform`.
    fn follow_edits(
        &mut self,
        entity: Entity,
        blueprint: &Blueprint,
        pose: Option<Pose>,
    ) -> Outcome {
        let Some(member) = self.ledger.members.get_mut(entity) else { return Ok(()) };
        let (Kind::Body(frame), Some(was), Some(now)) = (&mut member.kind, member.pose, pose)
        else {
            return Ok(());
        };
        let known = [was.local, member.restored.unwrap_or(was).local];
        let has_moved = known.iter().all(|known| known.position != now.local.position);
        let has_turned = known.iter().all(|known| known.rotation != now.local.rotation);
        if !has_moved && !has_turned && frame.scale == now.scale {
            return Ok(());
        }
        let Some((centre, angle)) = stance(&self.world, member.id) else { return Ok(()) };
        (member.pose, member.restored) = (pose, None);
        let position = if has_moved { now.position() } else { centre - frame.offset(angle) };
        let angle = if has_turned { now.angle() } else { angle };
        let outcome =
            frame.place(&mut self.world, member.id, blueprint, (position, angle, now.scale));
        outcome.inspect_err(|_| self.shelve(entity, true))
    }

    fn shelve(&mut self, entity: Entity, is_enabled: bool) {
        if let Some(member) = self.ledger.members.get_mut(entity) {
            // One that was refused must be placed again when it returns.
            if member.is_enabled && self.ledger.shelf.holds(member.id) {
                member.pose = None;
            }
            (member.is_enabled, member.leads) = (is_enabled, false);
            self.ledger.shelf.take(&mut self.world, member.id);
        }
    }
}

impl Member {
    fn place(&mut self, world: &mut World, shelf: &mut Shelf, blueprint: &Blueprint) -> Outcome {
        let pose = self.pose.ok_or(NOWHERE)?;
        match &mut self.kind {
            // The game may have despawned it through `Physics`.
            _ if world.properties(self.id).is_err() => Ok(()),
            Kind::Body(frame) => {
                frame.place(world, self.id, blueprint, (pose.position(), pose.angle(), pose.scale))
            }
            Kind::Wall(mount) => {
                world.set_shape(self.id, wall_at(blueprint, &pose))?;
                let new = Mount::of(&pose);
                let turn = new.angle - mount.angle;
                shelf.move_anchors(world, self.id, mount.position, new.position, turn)?;
                *mount = new;
                Ok(())
            }
        }
    }
}

impl Mount {
    fn of(pose: &Pose) -> Self {
        Self { position: pose.position(), angle: pose.angle() }
    }
}

impl Frame {
    /// From the entity to the body's centre, at this angle.
    pub(super) fn offset(&self, angle: f32) -> Vec2 {
        Vec2::from(math::unit_vector(angle)).rotate(self.centre)
    }

    /// Gives a body the position, the angle and the scale of its entity.
    fn place(
        &mut self,
        world: &mut World,
        id: u64,
        blueprint: &Blueprint,
        (position, angle, scale): (Vec2, f32, Vec2),
    ) -> Outcome {
        if scale != self.scale {
            world.set_shape(id, blueprint.clone().transformed([[scale.x, 0.0], [0.0, scale.y]]))?;
            let centre = stance(world, id).map_or(self.centre, |(centre, _)| centre);
            (self.scale, self.centre) = (scale, centre);
        }
        world.set_position(id, position + self.offset(angle))?;
        Ok(world.set_angle(id, angle + self.angle)?)
    }
}

fn wall_at(blueprint: &Blueprint, pose: &Pose) -> Blueprint {
    blueprint.clone().transformed(pose.axes()).moved(pose.position())
}

/// A body's centre of mass and its angle.
pub(super) fn stance(world: &World, id: u64) -> Option<(Vec2, f32)> {
    let (bodies, row) = (world.bodies(), world.bodies().row_of(id)?);
    Some((Vec2::new(bodies.xs()[row], bodies.ys()[row]), world.angles()[row]))
}
