//! Making, stepping and reading a physics world.

mod blueprint;
mod edit;

use crate::call::{ClawfinStatus, call};
use crate::index::{CLAWFIN_BACKEND_GRID, index_on};
use crate::pointers::{copy_out, given, initialise, put, put_new, sized};
use crate::threads::spread;
use crate::{ClawfinIndex, ClawfinWorld};
use clawfin::physics::{self, Event, Motion, Settings};
use std::mem::MaybeUninit;

/// What a world is made from. Start from `clawfin_world_settings_init`. The defaults suit bodies about 1
/// across: scale gravity and the three speeds with yours.
#[repr(C)]
pub struct ClawfinWorldSettings {
    pub size: usize,
    /// In units a second squared: (0, 10), as y points down.
    pub gravity: [f32; 2],
    /// The length of a step: 1/60.
    pub step_seconds: f32,
    /// The solver's passes in a step: 4. More make deep piles stiffer.
    pub substeps: u32,
    /// The greatest speed at which overlapping bodies are pushed apart: 3.
    pub push_speed: f32,
    /// Slower impacts do not bounce: 1.
    pub bounce_speed: f32,
    /// A body rests while no part of it is faster than this: 0.05.
    pub sleep_speed: f32,
    /// Bodies that touch fall asleep together, once all have rested this long: 0.5.
    pub sleep_seconds: f32,
    /// CLAWFIN_BACKEND_GRID.
    pub backend: u32,
    /// Whether resting bodies stop being simulated until something disturbs them: true.
    pub sleep: bool,
}

/// Every disc and arm, as columns of `len` rows, in no promised order.
#[repr(C)]
pub struct ClawfinBodies {
    pub len: usize,
    pub ids: *const u64,
    pub tags: *const u64,
    pub xs: *const f32,
    pub ys: *const f32,
    pub radii: *const f32,
    /// In radians from +x toward +y, within pi either way.
    pub angles: *const f32,
    pub velocities: *const [f32; 2],
    /// From before the last step, to draw between steps.
    pub previous_positions: *const [f32; 2],
    pub previous_angles: *const f32,
}

/// A copy of one body's fields.
#[repr(C)]
pub struct ClawfinBody {
    pub id: u64,
    pub tag: u64,
    pub position: [f32; 2],
    pub velocity: [f32; 2],
    pub radius: f32,
    pub angle: f32,
    pub spin: f32,
    pub asleep: bool,
}

/// Something that never moves.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ClawfinWall {
    pub id: u64,
    pub tag: u64,
}

/// A world's event: two things began to touch, or one entered a sensor.
pub const CLAWFIN_EVENT_BEGAN: u32 = 4;
/// A world's event: they parted, or one of them was despawned.
pub const CLAWFIN_EVENT_ENDED: u32 = 5;

/// A change in what touches what.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ClawfinWorldEvent {
    pub kind: u32,
    /// How hard they met.
    pub impulse: f32,
    /// Lower first.
    pub ids: [u64; 2],
}

/// Fills in the defaults. Pass `sizeof` the struct.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clawfin_world_settings_init(
    settings: *mut ClawfinWorldSettings,
    size: usize,
) -> ClawfinStatus {
    let usual = Settings::default();
    let usual = ClawfinWorldSettings {
        size,
        gravity: usual.gravity,
        step_seconds: usual.step_seconds,
        substeps: usual.substeps,
        push_speed: usual.push_speed,
        bounce_speed: usual.bounce_speed,
        sleep_speed: usual.sleep_speed,
        sleep_seconds: usual.sleep_seconds,
        backend: CLAWFIN_BACKEND_GRID,
        sleep: usual.sleep,
    };
    call(|| unsafe { initialise("settings", settings, size, usual) })
}

impl ClawfinWorldSettings {
    fn apply(&self, world: &mut ClawfinWorld) -> clawfin_host::Result {
        let (index, mut new) = (index_on(self.backend)?, Settings::default());
        (new.gravity, new.step_seconds, new.substeps) =
            (self.gravity, self.step_seconds, self.substeps);
        (new.push_speed, new.bounce_speed) = (self.push_speed, self.bounce_speed);
        (new.sleep, new.sleep_speed, new.sleep_seconds) =
            (self.sleep, self.sleep_speed, self.sleep_seconds);
        world.set_settings(new)?;
        world.set_index(index);
        Ok(())
    }
}

/// Makes an empty world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clawfin_world_new(
    settings: *const ClawfinWorldSettings,
    world: Option<&mut MaybeUninit<*mut ClawfinWorld>>,
) -> ClawfinStatus {
    let make = || {
        let mut world = ClawfinWorld::default();
        unsafe { sized("settings", settings)? }.apply(&mut world).map(|()| world)
    };
    call(|| put_new("world", world, make))
}

#[unsafe(no_mangle)]
pub extern "C" fn clawfin_world_free(world: Option<Box<ClawfinWorld>>) {
    drop(world);
}

/// Changes the settings, and wakes everything.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clawfin_world_set_settings(
    world: Option<&mut ClawfinWorld>,
    settings: *const ClawfinWorldSettings,
) -> ClawfinStatus {
    call(|| unsafe { sized("settings", settings)? }.apply(given("world", world)?))
}

/// Advances by `step_seconds`.
#[unsafe(no_mangle)]
pub extern "C" fn clawfin_world_step(world: Option<&mut ClawfinWorld>) -> ClawfinStatus {
    call(|| given("world", world).map(|world| spread(world.bodies().len(), || world.step())))
}

/// Lends the columns of the bodies.
#[unsafe(no_mangle)]
pub extern "C" fn clawfin_world_bodies(
    world: Option<&ClawfinWorld>,
    bodies: Option<&mut MaybeUninit<ClawfinBodies>>,
) -> ClawfinStatus {
    let lend = |world: &ClawfinWorld| ClawfinBodies {
        len: world.bodies().len(),
        ids: world.bodies().ids().as_ptr(),
        tags: world.bodies().tags().as_ptr(),
        xs: world.bodies().xs().as_ptr(),
        ys: world.bodies().ys().as_ptr(),
        radii: world.bodies().radii().as_ptr(),
        angles: world.angles().as_ptr(),
        velocities: world.velocities().as_ptr(),
        previous_positions: world.previous_positions().as_ptr(),
        previous_angles: world.previous_angles().as_ptr(),
    };
    call(|| put("bodies", bodies, || given("world", world).map(lend)))
}

/// The disc or arm with this id.
#[unsafe(no_mangle)]
pub extern "C" fn clawfin_world_get(
    world: Option<&ClawfinWorld>,
    id: u64,
    body: Option<&mut MaybeUninit<ClawfinBody>>,
) -> ClawfinStatus {
    let get = || {
        let world = given("world", world)?;
        let Motion { velocity, angle, spin, asleep, .. } = world.motion(id)?;
        let physics::Body { tag, position, radius, .. } =
            world.bodies().get(id).ok_or(physics::Error::UnknownId(id))?;
        Ok(ClawfinBody { id, tag, position, velocity, radius, angle, spin, asleep })
    };
    call(|| put("body", body, get))
}

/// What began and ended in the last step, in order of the two ids. `count` gets their number.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clawfin_world_events(
    world: Option<&ClawfinWorld>,
    events: *mut ClawfinWorldEvent,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> ClawfinStatus {
    let convert = |event: &Event| match *event {
        Event::Began { ids, impulse, .. } => {
            Some(ClawfinWorldEvent { kind: CLAWFIN_EVENT_BEGAN, impulse, ids })
        }
        Event::Ended { ids, .. } => {
            Some(ClawfinWorldEvent { kind: CLAWFIN_EVENT_ENDED, impulse: 0.0, ids })
        }
        _ => None,
    };
    call(|| {
        let all: Vec<_> = given("world", world)?.events().iter().filter_map(convert).collect();
        unsafe { copy_out("events", &all, events, capacity, count) }
    })
}

/// The ids of each two things that touch, lower first. `count` gets the number of pairs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clawfin_world_touching_pairs(
    world: Option<&ClawfinWorld>,
    pairs: *mut [u64; 2],
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> ClawfinStatus {
    call(|| {
        let all: Vec<_> = given("world", world)?.touching_pairs().collect();
        unsafe { copy_out("pairs", &all, pairs, capacity, count) }
    })
}

/// Every wall, by id. `count` gets their number.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clawfin_world_walls(
    world: Option<&ClawfinWorld>,
    walls: *mut ClawfinWall,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> ClawfinStatus {
    call(|| {
        let all: Vec<_> = given("world", world)?
            .walls()
            .map(|wall| ClawfinWall { id: wall.id, tag: wall.tag })
            .collect();
        unsafe { copy_out("walls", &all, walls, capacity, count) }
    })
}

/// Lends the bodies and walls as an index to query, whose keys are their ids.
#[unsafe(no_mangle)]
pub extern "C" fn clawfin_world_index(
    world: Option<&ClawfinWorld>,
    index: Option<&mut MaybeUninit<*const ClawfinIndex>>,
) -> ClawfinStatus {
    call(|| put("index", index, || Ok(std::ptr::from_ref(given("world", world)?.index()))))
}

/// A hash of the state, which is the same in every host.
#[unsafe(no_mangle)]
pub extern "C" fn clawfin_world_hash(
    world: Option<&ClawfinWorld>,
    hash: Option<&mut MaybeUninit<u64>>,
) -> ClawfinStatus {
    call(|| put("hash", hash, || Ok(given("world", world)?.hash())))
}
