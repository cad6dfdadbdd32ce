//! The calls of a world that lend memory, or take structs of C's own.

use crate::call::{ClawfinStatus, call};
use crate::index::{CLAWFIN_BACKEND_GRID, index_on};
use crate::pointers::{copy_out, given, initialise, put, put_new, sized};
use crate::{ClawfinIndex, ClawfinWorld};
use clawfin::physics::{Event, Settings};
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

/// Every body, as columns of `len` rows, in no promised order.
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

/// How two things began to touch.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ClawfinImpact {
    /// Lower first.
    pub ids: [u64; 2],
    pub point: [f32; 2],
    /// The unit vector from the first toward the second.
    pub normal: [f32; 2],
    /// How fast they were closing along that.
    pub approach_speed: f32,
    /// How hard they met.
    pub impulse: f32,
}

/// Fills in the defaults. Pass `sizeof` the struct.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clawfin_world_settings_init(
    settings: *mut ClawfinWorldSettings,
    size: usize,
) -> ClawfinStatus {
    call(|| unsafe {
        initialise("settings", settings, size, ClawfinWorldSettings::of(&Settings::default()))
    })
}

/// Fills in a world's present settings, and CLAWFIN_BACKEND_GRID. Pass `sizeof` the struct.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clawfin_world_settings(
    world: Option<&ClawfinWorld>,
    settings: *mut ClawfinWorldSettings,
    size: usize,
) -> ClawfinStatus {
    call(|| unsafe {
        initialise(
            "settings",
            settings,
            size,
            ClawfinWorldSettings::of(given("world", world)?.settings()),
        )
    })
}

impl ClawfinWorldSettings {
    fn of(settings: &Settings) -> Self {
        Self {
            size: size_of::<Self>(),
            gravity: settings.gravity,
            step_seconds: settings.step_seconds,
            substeps: settings.substeps,
            push_speed: settings.push_speed,
            bounce_speed: settings.bounce_speed,
            sleep_speed: settings.sleep_speed,
            sleep_seconds: settings.sleep_seconds,
            backend: CLAWFIN_BACKEND_GRID,
            sleep: settings.sleep,
        }
    }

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

/// Changes the settings, and wakes everything.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clawfin_world_set_settings(
    world: Option<&mut ClawfinWorld>,
    settings: *const ClawfinWorldSettings,
) -> ClawfinStatus {
    call(|| unsafe { sized("settings", settings)? }.apply(given("world", world)?))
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

/// The events of the last step that are CLAWFIN_EVENT_BEGAN, in the same order and with all their details. `count` gets
/// their number.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clawfin_world_impacts(
    world: Option<&ClawfinWorld>,
    impacts: *mut ClawfinImpact,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> ClawfinStatus {
    let convert = |event: &Event| match *event {
        Event::Began { ids, point, normal, approach_speed, impulse, .. } => {
            Some(ClawfinImpact { ids, point, normal, approach_speed, impulse })
        }
        _ => None,
    };
    call(|| {
        let all: Vec<_> = given("world", world)?.events().iter().filter_map(convert).collect();
        unsafe { copy_out("impacts", &all, impacts, capacity, count) }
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
