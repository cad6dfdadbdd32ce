//! The columns of an agent.

use crate::Error;
use crate::limits::HUGE;
use crate::map::TileMap;
use clawfin_core::{BadValue, check, check_vector};
use clawfin_table::{Row, columns, plain};
use std::f32::consts::TAU;

pub(crate) type Agents = <Agent as Row>::Columns;

plain! {
    /// How an agent stands to the field or the point of its order.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    #[non_exhaustive]
    #[repr(u8)]
    pub enum Status {
        /// Its order has neither.
        #[default]
        Idle,
        /// It is on its way.
        Walking,
        /// It is within 1.5 radii of the goal, has joined the group there, or is close and can get no closer.
        Arrived,
        /// There is no way, so it goes as near as it can.
        Unreachable,
    }

    /// What it does about its target.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) enum Stance {
        #[default]
        Ignore,
        Chase,
        Flee,
    }

    /// How it gets to a point that has no field.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) enum Leg {
        #[default]
        Undecided,
        Straight,
        Routed,
    }
}

columns! {
    /// One of a [`Crowd`](crate::Crowd). Start from [`new`](Self::new), whose defaults suit tiles that are 1 wide.
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub struct Agent {
        /// Its centre's x.
        pub x: f32,
        /// Its centre's y.
        pub y: f32,
        /// Its radius: 0.4.
        pub radius: f32,
        /// How fast it walks, in units a second: 5.
        pub speed: f32,
        /// How fast its velocity can change, in units a second squared: 50. It may be infinite.
        pub acceleration: f32,
        /// Of two agents, the lighter gives way more: 1. One of infinite weight cannot be pushed.
        pub weight: f32,
        /// From 0 to 31. It decides who is an enemy, and nothing else: 0.
        pub team: u8,
        /// Two agents collide if they share a layer, of which each bit is one: 1.
        pub layers: u32,
        /// How far it looks for a target, from centre to centre: 0, which is not at all.
        pub range: f32,
        /// The whole angle of its view, in radians, half to each side of its heading: a full turn.
        pub cone: f32,
        /// A number of yours: 0.
        pub tag: u64,
        /// The velocity that it walks with. Walls and other agents may let it move less.
        pub velocity: [f32; 2],
        /// The unit direction that it faces: +x at first.
        pub heading: [f32; 2],
        /// Its centre before the last tick, to draw from. The crowd sets this and the rest.
        pub previous: [f32; 2],
        /// The id of the nearest enemy that it saw at the start of the last tick, or else 0, which is no id.
        pub target: u64,
        /// How it stands to its goal.
        pub status: Status,
        /// Whether it has come to rest at the end of its way.
        pub is_settled: bool,
        /// The length of all its moves.
        pub walked: f32,
        /// What rounding has left out of that, as in Kahan's sum.
        pub(crate) walked_error: f32,
        /// Its team as a layer of the index.
        pub(crate) team_bit: u32,
        pub(crate) stance: Stance,
        pub(crate) destination: u32,
        pub(crate) leg: Leg,
        /// Whether an agent that has settled at its goal is in its way.
        pub(crate) meets_settled: bool,
        /// Whether those ahead took over a quarter of its last stride.
        pub(crate) is_blocked: bool,
        /// For how many seconds it has been held up, near its end. Once it has settled: its distance from the goal then.
        pub(crate) memory: f32,
    }
}

impl Default for Agent {
    fn default() -> Self {
        Self::new([0.0; 2])
    }
}

impl Agent {
    /// An agent with its centre here.
    pub fn new(position: impl Into<[f32; 2]>) -> Self {
        let [x, y] = position.into();
        Self {
            x,
            y,
            radius: 0.4,
            speed: 5.0,
            acceleration: 50.0,
            weight: 1.0,
            team: 0,
            layers: 1,
            range: 0.0,
            cone: TAU,
            tag: 0,
            velocity: [0.0; 2],
            heading: [1.0, 0.0],
            previous: [x, y],
            target: 0,
            status: Status::Idle,
            is_settled: false,
            walked: 0.0,
            walked_error: 0.0,
            team_bit: 1,
            stance: Stance::Ignore,
            destination: 0,
            leg: Leg::Undecided,
            meets_settled: false,
            is_blocked: false,
            memory: 0.0,
        }
    }

    /// Its centre.
    pub fn position(&self) -> [f32; 2] {
        [self.x, self.y]
    }

    /// All that a game may set, over what the crowd keeps in `kept`.
    pub(super) fn over(self, kept: Self) -> Self {
        let heading = if self.heading == kept.heading {
            self.heading
        } else {
            glam::Vec2::from(self.heading).normalize().into()
        };
        let previous =
            if self.position() == kept.position() { kept.previous } else { self.position() };
        Self {
            x: self.x,
            y: self.y,
            radius: self.radius,
            speed: self.speed,
            acceleration: self.acceleration,
            weight: self.weight,
            team: self.team,
            layers: self.layers,
            range: self.range,
            cone: self.cone,
            tag: self.tag,
            velocity: self.velocity,
            heading,
            previous,
            team_bit: 1 << (self.team % 32),
            ..kept
        }
    }

    pub(super) fn check(&self, map: &TileMap) -> Result<(), Error> {
        map.check_radius(self.radius)?;
        check("speed", self.speed, 0.0..=HUGE)?;
        check("acceleration", self.acceleration, 1e-6..=f32::INFINITY)?;
        check("weight", self.weight, 1e-6..=f32::INFINITY)?;
        check("team", self.team, 0..=31)?;
        check("range", self.range, 0.0..=f32::INFINITY)?;
        check("cone", self.cone, 0.0..=TAU)?;
        check_vector("velocity", self.velocity, HUGE)?;
        if glam::Vec2::from(check_vector("heading", self.heading, HUGE)?).length() < 1e-12 {
            return Err(BadValue::new("heading", self.heading, "a direction").into());
        }
        Ok(())
    }
}

/// A method for each of these fields, which returns the same thing with that field set.
macro_rules! setters {
    ($type:ty: $($field:ident: $value:ty),*) => {
        impl $type {$(
            #[doc = concat!("The same, with this [`", stringify!($field), "`](#structfield.", stringify!($field), ").")]
            #[must_use]
            pub fn $field(self, $field: $value) -> Self {
                Self { $field: $field.into(), ..self }
            }
        )*}
    };
}
pub(super) use setters;

setters!(Agent: radius: f32, speed: f32, acceleration: f32, weight: f32, team: u8, layers: u32, range: f32, cone: f32, tag: u64,
    velocity: impl Into<[f32; 2]>, heading: impl Into<[f32; 2]>);
