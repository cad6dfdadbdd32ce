//! What a game does to a world between steps.

use crate::ClawfinWorld;
use crate::call::{ClawfinStatus, call};
use crate::pointers::{given, optional, put};
use clawfin::physics::Joint;
use std::mem::MaybeUninit;

/// Pins two bodies, or a body and a wall, together at a point. `limits` is null, or the lowest and the
/// highest angle, within 3 either way. `colliding` says whether the two still collide with each other.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clawfin_world_spawn_hinge(
    world: Option<&mut ClawfinWorld>,
    first: u64,
    second: u64,
    x: f32,
    y: f32,
    limits: *const f32,
    colliding: bool,
    id: Option<&mut MaybeUninit<u64>>,
) -> ClawfinStatus {
    call(|| {
        let hinge = match unsafe { optional("limits", limits, 2)? } {
            Some(limits) => Joint::limited_hinge([x, y], limits[0], limits[1]),
            None => Joint::hinge([x, y]),
        };
        put("id", id, || {
            Ok(given("world", world)?.spawn_joint(first, second, hinge.colliding(colliding))?)
        })
    })
}

/// Keeps a point of the first thing and a point of the second at most `length` apart.
#[unsafe(no_mangle)]
pub extern "C" fn clawfin_world_spawn_cable(
    world: Option<&mut ClawfinWorld>,
    first: u64,
    second: u64,
    x: f32,
    y: f32,
    to_x: f32,
    to_y: f32,
    length: f32,
    colliding: bool,
    id: Option<&mut MaybeUninit<u64>>,
) -> ClawfinStatus {
    let cable = Joint::cable([x, y], [to_x, to_y], length).colliding(colliding);
    call(|| put("id", id, || Ok(given("world", world)?.spawn_joint(first, second, cable)?)))
}

/// How far the second thing has turned against the first since they were joined.
#[unsafe(no_mangle)]
pub extern "C" fn clawfin_world_hinge_angle(
    world: Option<&ClawfinWorld>,
    hinge: u64,
    angle: Option<&mut MaybeUninit<f32>>,
) -> ClawfinStatus {
    call(|| put("angle", angle, || Ok(given("world", world)?.hinge_angle(hinge)?)))
}

/// How much of a cable is paid out, slack included.
#[unsafe(no_mangle)]
pub extern "C" fn clawfin_world_cable_length(
    world: Option<&ClawfinWorld>,
    cable: u64,
    length: Option<&mut MaybeUninit<f32>>,
) -> ClawfinStatus {
    call(|| put("length", length, || Ok(given("world", world)?.cable_length(cable)?)))
}

/// Drives a hinge toward `speed`, in radians a second, with no more than `max_torque`.
#[unsafe(no_mangle)]
pub extern "C" fn clawfin_world_set_motor(
    world: Option<&mut ClawfinWorld>,
    hinge: u64,
    speed: f32,
    max_torque: f32,
) -> ClawfinStatus {
    call(|| Ok(given("world", world)?.set_motor(hinge, speed, max_torque)?))
}

/// Pays a cable out at `speed`, or winds it in if that is negative.
#[unsafe(no_mangle)]
pub extern "C" fn clawfin_world_set_winch(
    world: Option<&mut ClawfinWorld>,
    cable: u64,
    speed: f32,
) -> ClawfinStatus {
    call(|| Ok(given("world", world)?.set_winch(cable, speed)?))
}

/// Removes a body or a wall, with its joints, or one joint.
#[unsafe(no_mangle)]
pub extern "C" fn clawfin_world_despawn(
    world: Option<&mut ClawfinWorld>,
    id: u64,
) -> ClawfinStatus {
    call(|| Ok(given("world", world)?.despawn(id)?))
}

/// Puts a body somewhere else at once, through any walls.
#[unsafe(no_mangle)]
pub extern "C" fn clawfin_world_set_position(
    world: Option<&mut ClawfinWorld>,
    body: u64,
    x: f32,
    y: f32,
) -> ClawfinStatus {
    call(|| Ok(given("world", world)?.set_position(body, [x, y])?))
}

#[unsafe(no_mangle)]
pub extern "C" fn clawfin_world_set_angle(
    world: Option<&mut ClawfinWorld>,
    body: u64,
    angle: f32,
) -> ClawfinStatus {
    call(|| Ok(given("world", world)?.set_angle(body, angle)?))
}

#[unsafe(no_mangle)]
pub extern "C" fn clawfin_world_set_radius(
    world: Option<&mut ClawfinWorld>,
    disc: u64,
    radius: f32,
) -> ClawfinStatus {
    call(|| Ok(given("world", world)?.set_radius(disc, radius)?))
}

#[unsafe(no_mangle)]
pub extern "C" fn clawfin_world_set_velocity(
    world: Option<&mut ClawfinWorld>,
    body: u64,
    x: f32,
    y: f32,
) -> ClawfinStatus {
    call(|| Ok(given("world", world)?.set_velocity(body, [x, y])?))
}

#[unsafe(no_mangle)]
pub extern "C" fn clawfin_world_set_spin(
    world: Option<&mut ClawfinWorld>,
    body: u64,
    spin: f32,
) -> ClawfinStatus {
    call(|| Ok(given("world", world)?.set_spin(body, spin)?))
}

/// Puts a body in other layers, and says which it meets.
#[unsafe(no_mangle)]
pub extern "C" fn clawfin_world_set_layers(
    world: Option<&mut ClawfinWorld>,
    body: u64,
    layers: u32,
    meets: u32,
) -> ClawfinStatus {
    call(|| Ok(given("world", world)?.set_layers(body, layers, meets)?))
}

/// Pushes on a body's centre of mass throughout the next step.
#[unsafe(no_mangle)]
pub extern "C" fn clawfin_world_apply_force(
    world: Option<&mut ClawfinWorld>,
    body: u64,
    x: f32,
    y: f32,
) -> ClawfinStatus {
    call(|| Ok(given("world", world)?.apply_force(body, [x, y])?))
}

/// Twists a body throughout the next step.
#[unsafe(no_mangle)]
pub extern "C" fn clawfin_world_apply_torque(
    world: Option<&mut ClawfinWorld>,
    body: u64,
    torque: f32,
) -> ClawfinStatus {
    call(|| Ok(given("world", world)?.apply_torque(body, torque)?))
}

/// Kicks a body's centre of mass at once.
#[unsafe(no_mangle)]
pub extern "C" fn clawfin_world_apply_impulse(
    world: Option<&mut ClawfinWorld>,
    body: u64,
    x: f32,
    y: f32,
) -> ClawfinStatus {
    call(|| Ok(given("world", world)?.apply_impulse(body, [x, y])?))
}

/// Kicks a body at a point in the world, which also spins it.
#[unsafe(no_mangle)]
pub extern "C" fn clawfin_world_apply_impulse_at(
    world: Option<&mut ClawfinWorld>,
    body: u64,
    x: f32,
    y: f32,
    at_x: f32,
    at_y: f32,
) -> ClawfinStatus {
    call(|| Ok(given("world", world)?.apply_impulse_at(body, [x, y], [at_x, at_y])?))
}
