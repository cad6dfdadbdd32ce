//! What callers may set by name.

use crate::Result;
use crate::argument::{Id, Mask, Vector, check_len};
use crate::declare::{names, options};
use clawfin::spatial::Ray;
use clawfin::{crowd, physics, spatial};

names! {
    /// How an index finds its items. All give the same answers.
    #[of(spatial::Backend)]
    enum Backend { Grid, RTree, Brute }

    /// What moves a body: forces, only the velocity that you set, or nothing.
    #[of(physics::BodyType)]
    enum BodyType { Dynamic, Kinematic, Static }
}

options! {
    /// What a world is made from. The defaults suit bodies about 1 across: scale gravity and the three speeds with yours.
    #[of(physics::Settings)]
    struct WorldSettings {
        /// In units a second squared: (0, 10), as y points down.
        gravity: Vector,
        /// The length of a step: 1/60.
        step_seconds: f32,
        /// The solver's passes in a step: 4. More make deep piles stiffer.
        substeps: u32,
        /// The greatest speed at which overlapping bodies are pushed apart: 3.
        push_speed: f32,
        /// Slower impacts do not bounce: 1.
        bounce_speed: f32,
        /// Whether resting bodies stop being simulated until something disturbs them: true.
        sleep: bool,
        /// A body rests while no part of it is faster than this: 0.05.
        sleep_speed: f32,
        /// Bodies that touch fall asleep together, once all have rested this long: 0.5.
        sleep_seconds: f32,
    }

    /// What a body or a wall is made of, and how it starts.
    #[of(physics::Blueprint)]
    struct Blueprint {
        /// Whether it is a wall, which never moves.
        #[set(|thing, is_wall| when(is_wall, thing, Blueprint::into_wall))]
        into_wall: bool,
        /// Grows every part by this all round, which rounds its corners: 0.
        #[set(Blueprint::rounded)]
        rounded: f32,
        /// Puts it this far from where its shape was given.
        #[set(Blueprint::moved)]
        moved: Vector,
        /// Turns it about its centre of mass, in radians from +x toward +y: 0.
        #[set(Blueprint::angle)]
        angle: f32,
        /// A number of yours, which comes back with the body: 0.
        #[set(Blueprint::tag)]
        tag: Id,
        /// Its mass for each unit of its area.
        #[set(Blueprint::density)]
        density: f32,
        /// 1 for a disc or an arm, and otherwise its area. Bodies in one pile should be within about 1:30 of each other.
        #[set(Blueprint::mass)]
        mass: f32,
        /// In units a second: 0.
        #[set(Blueprint::velocity)]
        velocity: Vector,
        /// In radians a second: 0.
        #[set(Blueprint::spin)]
        spin: f32,
        /// Drag on velocity and on spin, each per second: 0.
        #[set(|thing: Blueprint, [linear, angular]: Vector| thing.damping(linear, angular))]
        damping: Vector,
        /// The share of gravity that pulls on it: 1.
        #[set(Blueprint::gravity_scale)]
        gravity_scale: f32,
        /// 0.6. Two things use the geometric mean of theirs.
        #[set(Blueprint::friction)]
        friction: f32,
        /// The slope on which a disc just fails to roll: 0.
        #[set(Blueprint::rolling_resistance)]
        rolling_resistance: f32,
        /// The share of its speed that an impact gives back: 0.
        #[set(Blueprint::restitution)]
        restitution: f32,
        /// One a bit. A body starts in the first, and a wall in all.
        #[set(|thing: Blueprint, layers: Mask| thing.layers(layers.0))]
        layers: Mask,
        /// The layers that it meets: its own.
        #[set(|thing: Blueprint, layers: Mask| thing.meets(layers.0))]
        meets: Mask,
        /// Dynamic unless set.
        #[set(Blueprint::body_type)]
        body_type: BodyType,
        /// Whether it moves only at the velocity and spin that you set.
        #[set(|thing, is_so| when(is_so, thing, Blueprint::kinematic))]
        kinematic: bool,
        /// Whether it keeps its angle, whatever pushes it.
        #[set(|thing, is_so| when(is_so, thing, Blueprint::fixed_rotation))]
        fixed_rotation: bool,
        /// Whether it lets everything through, and only reports the events.
        #[set(|thing, is_so| when(is_so, thing, Blueprint::sensor))]
        sensor: bool,
        /// Makes it a platform that stops only what comes down on the side that faces this way.
        #[set(Blueprint::one_way)]
        one_way: Vector,
    }

    /// How a character moves.
    #[of(physics::Character, usual = Self::default())]
    struct Character {
        /// The steepest floor that it stands on and walks up, in radians: 50 degrees.
        max_slope: f32,
        /// The highest step that it walks up, and down without leaving the floor: 0.
        step_height: f32,
        /// The greatest force with which it pushes a dynamic body that it walks into: 0.
        push_force: f32,
        /// Whether it falls through one-way platforms in this step: false.
        drop_through: bool,
    }

    /// What a crowd is made from.
    #[of(crowd::Settings, usual = Self::default())]
    struct CrowdSettings {
        /// The length of a tick: 1/60.
        step_seconds: f32,
        /// How many tiles of fields and routes a tick may work out: 65,536.
        tiles_per_tick: u32,
    }

    /// What an agent is like. The defaults suit tiles that are 1 wide: scale the first three with yours.
    #[of(crowd::Agent, usual = Self::default())]
    struct Agent {
        /// 0.4.
        radius: f32,
        /// How fast it walks, in units a second: 5.
        speed: f32,
        /// How fast its velocity can change, in units a second squared: 50. It may be infinite.
        acceleration: f32,
        /// Of two agents, the lighter gives way more: 1. One of infinite weight cannot be pushed.
        weight: f32,
        /// From 0 to 31. It decides who is an enemy, and nothing else: 0.
        team: u8,
        /// Two agents collide if they share a bit: 1.
        layers: Mask,
        /// How far it looks for a target, from centre to centre: 0, which is not at all.
        range: f32,
        /// The whole angle of its view, in radians: a full turn.
        cone: f32,
        /// A number of yours: 0.
        tag: Id,
        /// The velocity that it walks with: zero.
        velocity: Vector,
        /// The direction that it faces: +x.
        heading: Vector,
    }

    /// What a projectile is like.
    #[of(crowd::Projectile, usual = Self::default())]
    struct Projectile {
        /// 0.
        radius: f32,
        /// The seconds that it flies for: 10. It may be infinite.
        lifetime: f32,
        /// How many agents it passes through before one stops it: 0.
        piercing: u32,
        /// It hits the enemies of this team: 0.
        team: u8,
        /// The id of an agent that it never hits: 0, which is none.
        owner: Id,
        /// The speed that a hit gives an agent of weight 1, along its flight: 0.
        knock_back: f32,
        /// A number of yours, such as its damage, which comes back in its events: 0.
        tag: Id,
    }

    /// What a blast does.
    #[of(crowd::Blast, usual = Self::new([0.0; 2], 0.0))]
    struct Blast {
        /// The speed that it gives an agent of weight 1 at its centre: 0. That falls to nothing at its rim.
        knock_back: f32,
        /// The teams that it reaches, one a bit: all.
        teams: Mask,
        /// A number of yours, which comes back in its events: 0.
        tag: Id,
    }

    /// What moves along each ray of a batch, and how far.
    #[of(Path, usual = Self::default())]
    struct Sweep {
        /// Infinity.
        max_distance: f32,
        /// Of a circle that moves along it: 0.
        radius: f32,
        /// Half the width and the height of a box that moves along it: zero, for no box.
        half: Vector,
        /// The turn of that box, in radians: 0.
        angle: f32,
    }
}

fn when(is_so: bool, thing: Blueprint, change: fn(Blueprint) -> Blueprint) -> Blueprint {
    if is_so { change(thing) } else { thing }
}

/// All of a ray but its origin and its direction. Its fields are those of [`Sweep`].
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "the options have them")]
pub struct Path {
    pub max_distance: f32,
    pub radius: f32,
    pub half: Vector,
    pub angle: f32,
}

impl Default for Path {
    fn default() -> Self {
        Self { max_distance: f32::INFINITY, radius: 0.0, half: [0.0; 2], angle: 0.0 }
    }
}

impl Path {
    pub(super) fn rays(&self, origins: &[Vector], directions: &[Vector]) -> Result<Vec<Ray>> {
        check_len("directions", directions.len(), origins.len())?;
        let ray = |(&origin, &direction)| {
            let ray =
                Ray::new(origin, direction).max_distance(self.max_distance).radius(self.radius);
            if self.half == [0.0; 2] { ray } else { ray.sweep_box(self.half, self.angle) }
        };
        Ok(origins.iter().zip(directions).map(ray).collect())
    }
}
