//! What a body is made of, as C has it.

use crate::call::{ClawfinStatus, call};
use crate::pointers::{grown, initialise_grown};
use clawfin::physics::{Blueprint, BodyType};
use clawfin_host::argument::Changes;
use clawfin_host::{Named, Result};

/// What a thing is made of, and how it starts. Start from `clawfin_blueprint_init`.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct ClawfinBlueprint {
    pub size: usize,
    /// A number of yours, which comes back with the body: 0.
    pub tag: u64,
    /// 0, for that of `density`, or else 1 for a disc or an arm and the area of any other shape. Bodies in one pile should be within about 1:30 of each other.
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
    /// Its mass for each unit of its area: 0, for none.
    pub density: f32,
    /// Grows every part by this all round, which rounds its corners: 0.
    pub rounded: f32,
    /// Puts it this far from where its shape was given: 0.
    pub moved: [f32; 2],
    /// Turns it about its centre of mass, in radians from +x toward +y: 0.
    pub angle: f32,
    /// The share of gravity that pulls on it: 1.
    pub gravity_scale: f32,
    /// Unless it is zero, a platform that stops only what comes down on the side that faces this way.
    pub one_way: [f32; 2],
    /// CLAWFIN_BODY_TYPE_DYNAMIC.
    pub body_type: u32,
    /// Whether it keeps its angle, whatever pushes it: false.
    pub fixed_rotation: bool,
    /// Whether it is a wall, which never moves: false.
    pub into_wall: bool,
}

/// Fills in the defaults. Pass `sizeof` the struct.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clawfin_blueprint_init(
    blueprint: *mut ClawfinBlueprint,
    size: usize,
) -> ClawfinStatus {
    let usual = ClawfinBlueprint { size, ..ClawfinBlueprint::usual() };
    call(|| unsafe {
        initialise_grown("blueprint", blueprint, size, ClawfinBlueprint::EARLIER_SIZE, usual)
    })
}

impl ClawfinBlueprint {
    /// In the header of 0.1.0.
    const EARLIER_SIZE: usize = std::mem::offset_of!(Self, density);

    fn usual() -> Self {
        Self { friction: 0.6, gravity_scale: 1.0, ..Self::default() }
    }

    pub(crate) unsafe fn changes(name: &str, given: *const Self) -> Result<Changes<Blueprint>> {
        if given.is_null() {
            return Ok(Changes::default());
        }
        let own = unsafe { grown(name, given, Self::EARLIER_SIZE, Self::usual())? };
        Ok(Changes::new(move |form| own.apply(form)))
    }

    fn apply(&self, mut thing: Blueprint) -> Result<Blueprint> {
        let body_type = BodyType::from_code("blueprint.body_type", self.body_type)?;
        let changes: [(bool, &dyn Fn(Blueprint) -> Blueprint); _] = [
            (self.into_wall, &Blueprint::into_wall),
            (self.rounded != 0.0, &|thing| thing.rounded(self.rounded)),
            (self.moved != [0.0; 2], &|thing| thing.moved(self.moved)),
            (self.density != 0.0, &|thing| thing.density(self.density)),
            (self.mass != 0.0, &|thing| thing.mass(self.mass)),
            (self.has_layers, &|thing| thing.layers(self.layers)),
            (self.has_meets, &|thing| thing.meets(self.meets)),
            (body_type != BodyType::Dynamic, &|thing| thing.body_type(body_type)),
            (self.kinematic, &Blueprint::kinematic),
            (self.fixed_rotation, &Blueprint::fixed_rotation),
            (self.sensor, &Blueprint::sensor),
            (self.one_way != [0.0; 2], &|thing| thing.one_way(self.one_way)),
        ];
        for (_, change) in changes.into_iter().filter(|&(is_set, _)| is_set) {
            thing = change(thing);
        }
        let thing = thing.tag(self.tag).angle(self.angle).velocity(self.velocity).spin(self.spin);
        let thing =
            thing.damping(self.damping[0], self.damping[1]).gravity_scale(self.gravity_scale);
        Ok(thing
            .friction(self.friction)
            .rolling_resistance(self.rolling_resistance)
            .restitution(self.restitution))
    }
}
