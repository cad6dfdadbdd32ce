//! Rigid bodies of any convex shape, with joints and characters, among walls.
//!
//! Bodies, walls and joints get ids from one counter, which never repeats short of a restore. Times are in seconds, and
//! angles in radians from +x toward +y. Columns have a row for each body, in no promised order.

use super::options::{Backend, Blueprint, BodyType, Character, WorldSettings};
use super::records::{Body, ContactPoint, Drawing, Properties, Slide, Wall, WorldEvent};
use crate::argument::{Bytes, Changes, Id, Mask, Vector};
use crate::origin::{Point, Precise};
use crate::output::{Column, Current, Hash, Lent, List};
use crate::{Pool, Result};
use clawfin::physics::{self, Joint, Motion, Part, Snapshot as WorldSnapshot, World};
use clawfin::spatial::{Index, Rect};

/// An empty world.
pub fn new(settings: Changes<WorldSettings>) -> Result<World> {
    Ok(World::new(settings.apply(WorldSettings::default())?)?)
}

/// The world in a file from `to_bytes`, of this release or an earlier one.
pub fn from_bytes(bytes: Bytes) -> Result<World> {
    Ok(WorldSnapshot::from_bytes(&bytes.0)?.into())
}

/// Advances by `step_seconds`.
pub fn step(world: &mut World, pool: &impl Pool) -> Result {
    pool.run(world.bodies().len(), || world.step())
}

/// The number of steps so far.
pub fn steps(world: &World) -> u64 {
    world.steps()
}

/// The number of bodies. Walls are not among them.
pub fn len(world: &World) -> usize {
    world.bodies().len()
}

/// Its settings, in full.
pub fn settings(world: &World) -> Current<WorldSettings> {
    Current(*world.settings())
}

/// Changes the settings that you name, and wakes everything.
pub fn set_settings(world: &mut World, settings: Changes<WorldSettings>) -> Result {
    Ok(world.set_settings(settings.apply(*world.settings())?)?)
}

/// Puts its index on another backend. No result changes.
pub fn set_backend(world: &mut World, backend: Backend) {
    world.set_index(Index::new(backend));
}

fn spawn(world: &mut World, form: Blueprint, blueprint: &Changes<Blueprint>) -> Result<Id> {
    Ok(world.spawn(blueprint.apply(form)?)?)
}

/// Adds a solid disc, and returns its id.
pub fn spawn_disc(
    world: &mut World,
    centre: Point,
    radius: f32,
    blueprint: Changes<Blueprint>,
) -> Result<Id> {
    spawn(world, Blueprint::disc(Precise::place(centre, radius)?, radius), &blueprint)
}

/// Adds a box between its least corner and its greatest, and returns its id.
pub fn spawn_rect(
    world: &mut World,
    min: Point,
    max: Point,
    blueprint: Changes<Blueprint>,
) -> Result<Id> {
    let corners = Precise::corners(&[min, max])?;
    spawn(world, Blueprint::rect(corners[0], corners[1]), &blueprint)
}

/// Adds a convex polygon of 3 to 8 corners, in order either way round, and returns its id.
pub fn spawn_polygon(
    world: &mut World,
    corners: Vec<Point>,
    blueprint: Changes<Blueprint>,
) -> Result<Id> {
    spawn(world, Blueprint::polygon(&Precise::corners(&corners)?), &blueprint)
}

/// Adds one rigid body of up to 256 convex parts, and returns its id. Its position is its centre of mass.
pub fn spawn_compound(
    world: &mut World,
    parts: Vec<Part>,
    blueprint: Changes<Blueprint>,
) -> Result<Id> {
    spawn(world, Blueprint::compound(parts), &blueprint)
}

/// Adds one rigid body of up to 256 capsules, whose mass is 1 unless you set it, and returns its id.
pub fn spawn_arm(
    world: &mut World,
    capsules: Vec<Precise>,
    blueprint: Changes<Blueprint>,
) -> Result<Id> {
    let capsules: Vec<_> = capsules.iter().map(Precise::rounded).collect::<Result<_>>()?;
    spawn(world, Blueprint::arm(capsules), &blueprint)
}

/// Adds a shape that never moves, and returns its id. For a polygon or a compound, set `into_wall` in its blueprint.
pub fn spawn_wall(world: &mut World, shape: Precise, blueprint: Changes<Blueprint>) -> Result<Id> {
    spawn(world, Blueprint::wall(shape.rounded()?), &blueprint)
}

fn join(
    world: &mut World,
    [first, second]: [Id; 2],
    joint: Joint,
    colliding: Option<bool>,
) -> Result<Id> {
    Ok(world.spawn_joint(first, second, colliding.map_or(joint, |does| joint.colliding(does)))?)
}

/// Pins two bodies, or a body and a wall, together at a point, and returns the hinge's id. `limits` are the lowest and the
/// highest angle, within 3 either way. The two collide with each other only if they are `colliding`.
pub fn spawn_hinge(
    world: &mut World,
    first: Id,
    second: Id,
    at: Vector,
    limits: Option<Vector>,
    colliding: Option<bool>,
) -> Result<Id> {
    let limited = limits.map(|[lower, upper]| Joint::limited_hinge(at, lower, upper));
    join(world, [first, second], limited.unwrap_or(Joint::hinge(at)), colliding)
}

/// Lets the second thing only slide along `axis`, which turns with the first, and returns the slider's id. `limits` are its
/// lowest and its highest position. The two collide with each other only if they are `colliding`.
pub fn spawn_slider(
    world: &mut World,
    first: Id,
    second: Id,
    axis: Vector,
    limits: Option<Vector>,
    colliding: Option<bool>,
) -> Result<Id> {
    let limited = limits.map(|[lower, upper]| Joint::limited_slider(axis, lower, upper));
    join(world, [first, second], limited.unwrap_or(Joint::slider(axis)), colliding)
}

/// Holds two things as they stand, and returns the weld's id. They collide with each other only if they are `colliding`.
pub fn spawn_weld(world: &mut World, first: Id, second: Id, colliding: Option<bool>) -> Result<Id> {
    join(world, [first, second], Joint::weld(), colliding)
}

/// Keeps a point of each thing at most `length` apart, and returns the cable's id. The two still collide with each other,
/// unless `colliding` is false.
pub fn spawn_cable(
    world: &mut World,
    first: Id,
    second: Id,
    first_point: Vector,
    second_point: Vector,
    length: f32,
    colliding: Option<bool>,
) -> Result<Id> {
    join(world, [first, second], Joint::cable(first_point, second_point, length), colliding)
}

/// Pulls or pushes a point of each thing toward `length` apart, and returns the spring's id. It swings `hertz` times a
/// second: longest with a `damping_ratio` of 0, and not at all with 1. The two still collide, unless `colliding` is false.
#[expect(clippy::too_many_arguments, reason = "each host names them")]
pub fn spawn_spring(
    world: &mut World,
    first: Id,
    second: Id,
    first_point: Vector,
    second_point: Vector,
    length: f32,
    hertz: f32,
    damping_ratio: f32,
    colliding: Option<bool>,
) -> Result<Id> {
    let spring = Joint::spring(first_point, second_point, length, hertz, damping_ratio);
    join(world, [first, second], spring, colliding)
}

/// Removes a body or a wall, with its joints, or one joint.
pub fn despawn(world: &mut World, id: Id) -> Result {
    Ok(world.despawn(id)?)
}

/// Drives a hinge toward `speed`, in radians a second, with no more than `max_torque`. A slider takes units a second and
/// a force. With a speed of 0 it is a brake, and with a torque of 0 it is off.
pub fn set_motor(world: &mut World, joint: Id, speed: f32, max_torque: f32) -> Result {
    Ok(world.set_motor(joint, speed, max_torque)?)
}

/// Pays a cable out at `speed`, or winds it in if that is negative.
pub fn set_winch(world: &mut World, cable: Id, speed: f32) -> Result {
    Ok(world.set_winch(cable, speed)?)
}

/// Gives a spring another length, frequency and damping.
pub fn set_spring(
    world: &mut World,
    spring: Id,
    length: f32,
    hertz: f32,
    damping_ratio: f32,
) -> Result {
    Ok(world.set_spring(spring, length, hertz, damping_ratio)?)
}

/// How far the second thing has turned against the first since they were joined.
pub fn hinge_angle(world: &World, hinge: Id) -> Result<f32> {
    Ok(world.hinge_angle(hinge)?)
}

/// How far the second thing has slid along the axis since they were joined.
pub fn slider_position(world: &World, slider: Id) -> Result<f32> {
    Ok(world.slider_position(slider)?)
}

/// How much of a cable is paid out, slack included.
pub fn cable_length(world: &World, cable: Id) -> Result<f32> {
    Ok(world.cable_length(cable)?)
}

/// Puts a body somewhere else at once, through any walls.
pub fn set_position(world: &mut World, body: Id, position: Point) -> Result {
    let radius = world.bodies().get(body).map_or(0.0, |own| own.radius);
    Ok(world.set_position(body, Precise::place(position, radius)?)?)
}

/// Turns a body at once.
pub fn set_angle(world: &mut World, body: Id, angle: f32) -> Result {
    Ok(world.set_angle(body, angle)?)
}

/// Resizes a disc. Its mass stays.
pub fn set_radius(world: &mut World, disc: Id, radius: f32) -> Result {
    Ok(world.set_radius(disc, radius)?)
}

/// Moves a wall at once, or gives it another shape.
pub fn set_wall_shape(world: &mut World, wall: Id, shape: Precise) -> Result {
    Ok(world.set_wall_shape(wall, shape.rounded()?)?)
}

/// Gives a body or a wall other convex parts, where they are given. A body takes the mass of a compound of them with this
/// blueprint, and keeps its id, its motion, its material and its joints.
pub fn set_shape(
    world: &mut World,
    id: Id,
    parts: Vec<Part>,
    blueprint: Changes<Blueprint>,
) -> Result {
    let form = Blueprint::compound(parts);
    let form = if world.wall(id).is_some() { form.into_wall() } else { form };
    Ok(world.set_shape(id, blueprint.apply(form)?)?)
}

/// Sets a body's velocity, in units a second.
pub fn set_velocity(world: &mut World, body: Id, velocity: Vector) -> Result {
    Ok(world.set_velocity(body, velocity)?)
}

/// Sets a body's spin, in radians a second.
pub fn set_spin(world: &mut World, body: Id, spin: f32) -> Result {
    Ok(world.set_spin(body, spin)?)
}

/// Puts a body in other layers, and says which it meets.
pub fn set_layers(world: &mut World, body: Id, layers: Mask, meets: Mask) -> Result {
    Ok(world.set_layers(body, layers.0, meets.0)?)
}

/// Sets a body's mass. Its inertia changes in the same ratio.
pub fn set_mass(world: &mut World, body: Id, mass: f32) -> Result {
    Ok(world.set_mass(body, mass)?)
}

/// Sets the friction of a body or a wall.
pub fn set_friction(world: &mut World, id: Id, friction: f32) -> Result {
    Ok(world.set_friction(id, friction)?)
}

/// Sets the rolling resistance of a body or a wall.
pub fn set_rolling_resistance(world: &mut World, id: Id, resistance: f32) -> Result {
    Ok(world.set_rolling_resistance(id, resistance)?)
}

/// Sets the restitution of a body or a wall.
pub fn set_restitution(world: &mut World, id: Id, restitution: f32) -> Result {
    Ok(world.set_restitution(id, restitution)?)
}

/// Sets the drag on a body's velocity and on its spin, each per second.
pub fn set_damping(world: &mut World, body: Id, linear: f32, angular: f32) -> Result {
    Ok(world.set_damping(body, linear, angular)?)
}

/// Sets the share of gravity that pulls on a body. With 0 it floats.
pub fn set_gravity_scale(world: &mut World, body: Id, scale: f32) -> Result {
    Ok(world.set_gravity_scale(body, scale)?)
}

/// Sets whether a body keeps its angle, whatever pushes it.
pub fn set_fixed_rotation(world: &mut World, body: Id, is_fixed: bool) -> Result {
    Ok(world.set_fixed_rotation(body, is_fixed)?)
}

/// Makes a body dynamic, kinematic or static. It keeps its mass and its joints.
pub fn set_body_type(world: &mut World, body: Id, body_type: BodyType) -> Result {
    Ok(world.set_body_type(body, body_type)?)
}

/// Pushes on a body's centre of mass throughout the next step.
pub fn apply_force(world: &mut World, body: Id, force: Vector) -> Result {
    Ok(world.apply_force(body, force)?)
}

/// Twists a body throughout the next step.
pub fn apply_torque(world: &mut World, body: Id, torque: f32) -> Result {
    Ok(world.apply_torque(body, torque)?)
}

/// Kicks a body's centre of mass at once.
pub fn apply_impulse(world: &mut World, body: Id, impulse: Vector) -> Result {
    Ok(world.apply_impulse(body, impulse)?)
}

/// Kicks a body at a point in the world, which also spins it.
pub fn apply_impulse_at(world: &mut World, body: Id, impulse: Vector, at: Vector) -> Result {
    Ok(world.apply_impulse_at(body, impulse, at)?)
}

/// Has the next step move a kinematic body at `velocity`, as far as it can, and slide it along what is in its way.
/// Gravity is yours to add to the velocity.
pub fn move_and_slide(
    world: &mut World,
    body: Id,
    velocity: Vector,
    character: Changes<Character>,
) -> Result<Slide> {
    Ok(world.move_and_slide(body, velocity, &character.apply(Character::default())?)?.into())
}

/// The body with this id, unless it is gone.
pub fn get(world: &World, body: Id) -> Option<Body> {
    let Motion { velocity, angle, spin, asleep, .. } = world.motion(body).ok()?;
    let physics::Body { id, tag, position, radius, .. } = world.bodies().get(body)?;
    Some(Body { id, tag, position, velocity, radius, angle, spin, asleep })
}

/// What a body or a wall is made of.
pub fn properties(world: &World, id: Id) -> Result<Properties> {
    Ok(world.properties(id)?.into())
}

/// The convex parts of a body or a wall, where they now stand.
pub fn parts(world: &World, id: Id) -> Result<List<Part>> {
    Ok(world.properties(id).map(|_| world.parts(id).collect())?)
}

/// Every wall, by id.
pub fn walls(world: &World) -> List<Wall> {
    world.walls().map(Wall::from).collect()
}

/// What began and ended touching in the last step, in order of the two ids.
pub fn events(world: &World) -> List<WorldEvent> {
    world.events().iter().copied().map(WorldEvent).collect()
}

/// Where a body or a wall touches solid things. A flat side has a point at each end.
pub fn contacts(world: &World, id: Id) -> Result<List<ContactPoint>> {
    Ok(world.contacts(id)?.into_iter().map(ContactPoint::from).collect())
}

/// The ids of each two things that touch, lower first.
pub fn touching_pairs(world: &World) -> Vec<[Id; 2]> {
    world.touching_pairs().collect()
}

/// Its shapes, contacts and joints as lines and circles: those that touch `area`, or else all.
pub fn debug_draw(world: &World, area: Option<Rect>) -> Result<Drawing> {
    Ok(Drawing::new(&world.debug_draw(area.unwrap_or(Rect::ALL))?, |point| point))
}

/// Copies the whole state, settings included. It is fast enough to do at every step.
pub fn snapshot(world: &World) -> WorldSnapshot {
    world.snapshot()
}

/// Takes the state of `snapshot`, and goes on from it with the same bits. The backend stays.
pub fn restore(world: &mut World, snapshot: &WorldSnapshot) {
    world.restore(snapshot);
}

/// The whole state as a file, which every host reads.
pub fn to_bytes(world: &World) -> Bytes {
    Bytes(world.snapshot().to_bytes())
}

/// A hash of the state, which is the same in every host.
pub fn hash(world: &World) -> Hash {
    Hash(world.hash())
}

/// Each body's id.
pub fn ids(world: &World) -> Lent<'_, Id> {
    Lent(world.bodies().ids())
}

/// Your number for each.
pub fn tags(world: &World) -> Lent<'_, Id> {
    Lent(world.bodies().tags())
}

/// Each centre of mass.
pub fn positions(world: &World) -> Column<Vector> {
    Column::zipped(world.bodies().xs(), world.bodies().ys())
}

/// The x of each centre of mass.
pub fn xs(world: &World) -> Lent<'_, f32> {
    Lent(world.bodies().xs())
}

/// The y of each centre of mass.
pub fn ys(world: &World) -> Lent<'_, f32> {
    Lent(world.bodies().ys())
}

/// The radius of the circle around each.
pub fn radii(world: &World) -> Lent<'_, f32> {
    Lent(world.bodies().radii())
}

/// Each angle, within pi either way.
pub fn angles(world: &World) -> Lent<'_, f32> {
    Lent(world.angles())
}

/// Each velocity.
pub fn velocities(world: &World) -> Lent<'_, Vector> {
    Lent(world.velocities())
}

/// Each centre before the last step, to draw between steps.
pub fn previous_positions(world: &World) -> Lent<'_, Vector> {
    Lent(world.previous_positions())
}

/// Each angle before the last step. Blend the two the short way round.
pub fn previous_angles(world: &World) -> Lent<'_, f32> {
    Lent(world.previous_angles())
}
