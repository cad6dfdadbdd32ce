//! Spawning into a world.

use crate::ClawfinWorld;
use crate::call::{ClawfinStatus, call};
use crate::pointers::{column, given, initialise, put, sized};
use crate::shape::ClawfinShape;
use clawfin::physics::Blueprint;
use clawfin_host::Result;
use std::mem::MaybeUninit;

/// What a thing is made of, and how it starts. Start from `clawfin_blueprint_init`.
#[repr(C)]
#[derive(Default)]
pub struct ClawfinBlueprint {
    pub size: usize,
    /// A number of yours, which comes back with the body: 0.
    pub tag: u64,
    /// 1. Bodies in one pile should be within about 1:30 of each other.
    pub mass: f32,
    /// In units a second: 0.
    pub velocity: [f32; 2],
    /// In radians a second: 0.
    pub spin: f32,
    /// Drag on velocity and on spin, each per second: 0.
    pub damping: [f32; 2],
    /// 0.6. Two things use the geometric mean of theirs.
    pub friction: f32,
    /// The slope on which a disc just fails to roll: 0.
    pub rolling_resistance: f32,
    /// The share of its speed that an impact gives back: 0.
    pub restitution: f32,
    /// One a bit, if `has_layers`. Things meet if they share one.
    pub layers: u32,
    /// The layers that it meets, if `has_meets`.
    pub meets: u32,
    /// Whether it moves only at the velocity and spin that you set: false.
    pub kinematic: bool,
    /// Whether it lets everything through, and only reports the events: false.
    pub sensor: bool,
    /// If not, a body is in the first layer and a wall is in all: false.
    pub has_layers: bool,
    /// If not, it meets its own layers: false.
    pub has_meets: bool,
}

/// Fills in the defaults. Pass `sizeof` the struct.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clawfin_blueprint_init(
    blueprint: *mut ClawfinBlueprint,
    size: usize,
) -> ClawfinStatus {
    let usual = ClawfinBlueprint { size, mass: 1.0, friction: 0.6, ..ClawfinBlueprint::default() };
    call(|| unsafe { initialise("blueprint", blueprint, size, usual) })
}

impl ClawfinBlueprint {
    fn apply(&self, form: Blueprint) -> Blueprint {
        let thing = form.tag(self.tag).mass(self.mass).velocity(self.velocity).spin(self.spin);
        let thing = thing.damping(self.damping[0], self.damping[1]).friction(self.friction);
        let thing = thing.rolling_resistance(self.rolling_resistance).restitution(self.restitution);
        let thing = if self.has_layers { thing.layers(self.layers) } else { thing };
        let thing = if self.has_meets { thing.meets(self.meets) } else { thing };
        let thing = if self.kinematic { thing.kinematic() } else { thing };
        if self.sensor { thing.sensor() } else { thing }
    }
}

unsafe fn spawn(
    world: Option<&mut ClawfinWorld>,
    form: Blueprint,
    blueprint: *const ClawfinBlueprint,
    id: Option<&mut MaybeUninit<u64>>,
) -> Result {
    let thing = if blueprint.is_null() {
        form
    } else {
        unsafe { sized("blueprint", blueprint)? }.apply(form)
    };
    put("id", id, || Ok(given("world", world)?.spawn(thing)?))
}

/// Adds a solid disc. With a null `blueprint`, it has the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clawfin_world_spawn_disc(
    world: Option<&mut ClawfinWorld>,
    x: f32,
    y: f32,
    radius: f32,
    blueprint: *const ClawfinBlueprint,
    id: Option<&mut MaybeUninit<u64>>,
) -> ClawfinStatus {
    call(|| unsafe { spawn(world, Blueprint::disc([x, y], radius), blueprint, id) })
}

/// Adds one rigid body of up to 256 capsules, where they are given. Its position is its centre of mass.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clawfin_world_spawn_arm(
    world: Option<&mut ClawfinWorld>,
    capsules: *const ClawfinShape,
    len: usize,
    blueprint: *const ClawfinBlueprint,
    id: Option<&mut MaybeUninit<u64>>,
) -> ClawfinStatus {
    call(|| unsafe {
        let capsules = ClawfinShape::read_all(column("capsules", capsules, len)?)?;
        spawn(world, Blueprint::arm(capsules), blueprint, id)
    })
}

/// Adds any shape, which never moves.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clawfin_world_spawn_wall(
    world: Option<&mut ClawfinWorld>,
    shape: ClawfinShape,
    blueprint: *const ClawfinBlueprint,
    id: Option<&mut MaybeUninit<u64>>,
) -> ClawfinStatus {
    call(|| unsafe { spawn(world, Blueprint::wall(shape.read()?), blueprint, id) })
}
