//! What the calls report.

use super::options::BodyType;
use crate::argument::{Cell, Id, Mask, Vector};
use crate::declare::{names, records, rows};
use crate::output::{Columns, Output};
use clawfin::{crowd, physics, spatial};

names! {
    /// How an agent stands to the field or the point of its order.
    #[of(crowd::Status)]
    enum Status { Idle, Walking, Arrived, Unreachable }

    /// What a line or a circle of a drawing shows.
    #[of(spatial::Mark)]
    enum Mark { Item, Region, Wall, Awake, Asleep, Kinematic, Sensor, Contact, Joint, Heading, Projectile }
}

records! {
    /// A copy of one body's fields.
    struct Body {
        /// Its id.
        id: Id,
        /// Your number for it.
        tag: Id,
        /// Its centre of mass.
        position: Vector,
        /// In units a second.
        velocity: Vector,
        /// Of the circle around it.
        radius: f32,
        /// In radians from +x toward +y, within pi either way.
        angle: f32,
        /// In radians a second.
        spin: f32,
        /// Whether steps leave it out, as it is at rest.
        asleep: bool,
    }

    /// Something that never moves.
    #[from(physics::Wall)]
    struct Wall {
        /// Its id.
        id: Id,
        /// Your number for it.
        tag: Id,
    }

    /// What a body or a wall is made of.
    #[from(physics::Properties)]
    struct Properties {
        /// A wall is static.
        body_type: BodyType,
        /// A wall's is infinite.
        mass: f32,
        /// About its centre of mass.
        inertia: f32,
        /// Two things use the geometric mean of theirs.
        friction: f32,
        /// The slope on which a disc just fails to roll.
        rolling_resistance: f32,
        /// The share of its speed that an impact gives back.
        restitution: f32,
        /// On its velocity, and on its spin.
        damping: Vector,
        /// The share of gravity that pulls on it.
        gravity_scale: f32,
        /// The layers that it is in.
        layers: Mask,
        /// The layers that it meets.
        meets: Mask,
        /// Whether nothing can turn it.
        fixed_rotation: bool,
        /// Whether it lets everything through.
        sensor: bool,
    }

    /// One place where a body touches a solid thing.
    #[from(physics::ContactPoint)]
    struct ContactPoint {
        /// The id of that thing.
        other: Id,
        /// Where they touch.
        point: Vector,
        /// The unit vector from the other thing toward the body.
        normal: Vector,
        /// How far they overlap.
        depth: f32,
        /// Along the normal, in the last step that the body was awake.
        impulse: f32,
    }

    /// What comes of a character's move.
    #[from(physics::Slide)]
    struct Slide {
        /// Where the next step takes it.
        position: Vector,
        /// The velocity that was asked for, less what went into floors, walls and ceilings. Start the next from this.
        velocity: Vector,
        /// The thing that it then stands on, if any.
        floor: Option<Id>,
        /// Out of that floor, or zero.
        floor_normal: Vector,
        /// A wall that stopped it, or a slope that was too steep, if any.
        wall: Option<Id>,
        /// Out of that wall, or zero.
        wall_normal: Vector,
        /// What it hit its head on, if anything.
        ceiling: Option<Id>,
        /// A moving thing that leaves it no room, if any.
        crushed_by: Option<Id>,
    }

    /// A copy of one agent's fields.
    struct AgentState {
        /// Its centre.
        position: Vector,
        /// The velocity that it walks with. Walls and other agents may let it move less.
        velocity: Vector,
        /// The unit direction that it faces.
        heading: Vector,
        /// Its size.
        radius: f32,
        /// How fast it walks.
        speed: f32,
        /// How fast its velocity can change.
        acceleration: f32,
        /// Of two agents, the lighter gives way more.
        weight: f32,
        /// How far it looks for a target.
        range: f32,
        /// The whole angle of its view.
        cone: f32,
        /// The length of all its moves.
        walked: f32,
        /// Two agents collide if they share a bit.
        layers: Mask,
        /// Your number for it.
        tag: Id,
        /// The nearest enemy that it saw at the start of the last tick, or else 0.
        target: Id,
        /// How it stands to its goal.
        status: Status,
        /// From 0 to 31.
        team: u8,
        /// Whether it has come to rest at the end of its way.
        is_settled: bool,
    }

    /// What happened in a crowd's last tick, by kind.
    struct CrowdEvents {
        /// Agents that have another target, or none.
        target_changed: Columns<TargetChanged>,
        /// Agents that a blast reached.
        blasted: Columns<Blasted>,
        /// Agents that have reached their goals, or the groups that stand around those.
        arrived: Columns<Arrival>,
        /// Agents that have no way to their goals.
        unreachable: Columns<Arrival>,
        /// Agents that a projectile hit.
        hit: Columns<Hit>,
        /// Projectiles that hit their last agent or a wall, or ran out of time.
        spent: Columns<Spent>,
    }

    /// Outlines for any renderer, in no promised order.
    struct Drawing {
        /// The lines.
        lines: Columns<DrawnLine>,
        /// The circles.
        circles: Columns<DrawnCircle>,
    }
}

rows! {
    /// An agent has another target.
    struct TargetChanged {
        /// Its id.
        agent: Id,
        /// The id of its target, or 0 for none.
        target: Id,
    }

    /// A blast reached an agent.
    struct Blasted {
        /// Its id.
        agent: Id,
        /// The blast's tag.
        tag: Id,
        /// From 1 at the blast's centre to 0 at its rim.
        strength: f32,
    }

    /// An agent's walk has ended, or cannot.
    struct Arrival {
        /// Its id.
        agent: Id,
    }

    /// A projectile hit an agent.
    struct Hit {
        /// The agent's id.
        agent: Id,
        /// The projectile's id.
        projectile: Id,
        /// The projectile's tag.
        tag: Id,
        /// Where the projectile was.
        position: Vector,
    }

    /// A projectile is gone.
    struct Spent {
        /// Its id.
        projectile: Id,
        /// Its tag.
        tag: Id,
        /// Where it ended.
        position: Vector,
        /// The column and row of the wall that stopped it, or -1 twice.
        wall: Option<Cell>,
    }

    /// Where a ray first meets a wall of a map.
    struct TileHit {
        /// The wall's column and row. They are -1 for the map's edge, and for a miss.
        tile: Option<Cell>,
        /// How far the ray travelled. It is infinite for a miss.
        distance: f32,
        /// The unit normal out of the wall.
        normal: Vector,
        /// Where the ray stops, just clear of the wall. Start a ricochet here.
        position: Vector,
    }

    /// Where a ray first meets an item of an index.
    struct FirstHit {
        /// The item's key, or -1 for a miss.
        key: Id,
        /// How far the ray travelled. It is infinite for a miss.
        distance: f32,
        /// The unit normal out of the item.
        normal: Vector,
        /// Where the ray stops, just clear of the item. Start a ricochet here.
        position: Vector,
    }

    /// A line of a drawing.
    struct DrawnLine {
        /// One end.
        from: Vector,
        /// The other.
        to: Vector,
        /// What it shows.
        mark: Mark,
        /// A colour for that mark on a dark ground, as 0xRRGGBB.
        colour: u32,
    }

    /// A circle of a drawing.
    struct DrawnCircle {
        /// Its middle.
        centre: Vector,
        /// It is 0 for a point.
        radius: f32,
        /// What it shows.
        mark: Mark,
        /// A colour for that mark on a dark ground, as 0xRRGGBB.
        colour: u32,
    }
}

impl From<crowd::Agent> for AgentState {
    fn from(agent: crowd::Agent) -> Self {
        Self {
            position: agent.position(),
            velocity: agent.velocity,
            heading: agent.heading,
            radius: agent.radius,
            speed: agent.speed,
            acceleration: agent.acceleration,
            weight: agent.weight,
            range: agent.range,
            cone: agent.cone,
            walked: agent.walked,
            layers: agent.layers.into(),
            tag: agent.tag,
            target: agent.target,
            status: agent.status,
            team: agent.team,
            is_settled: agent.is_settled,
        }
    }
}

impl From<&[crowd::Event]> for CrowdEvents {
    fn from(events: &[crowd::Event]) -> Self {
        use crowd::Event;
        let mut all = Self {
            target_changed: Columns::default(),
            blasted: Columns::default(),
            arrived: Columns::default(),
            unreachable: Columns::default(),
            hit: Columns::default(),
            spent: Columns::default(),
        };
        for &event in events {
            match event {
                Event::TargetChanged { agent, target, .. } => {
                    all.target_changed.0.push(TargetChanged { agent, target: target.unwrap_or(0) });
                }
                Event::Blasted { agent, tag, strength, .. } => {
                    all.blasted.0.push(Blasted { agent, tag, strength });
                }
                Event::Arrived { agent, .. } => all.arrived.0.push(Arrival { agent }),
                Event::Unreachable { agent, .. } => all.unreachable.0.push(Arrival { agent }),
                Event::Hit { agent, projectile, tag, position, .. } => {
                    all.hit.0.push(Hit { agent, projectile, tag, position });
                }
                Event::Spent { projectile, tag, position, wall, .. } => {
                    all.spent.0.push(Spent { projectile, tag, position, wall });
                }
                _ => {}
            }
        }
        all
    }
}

impl Drawing {
    /// `place` takes each point to the caller's coordinates.
    pub(super) fn new(drawing: &spatial::Drawing, place: impl Fn(Vector) -> Vector) -> Self {
        let colour = |mark: Mark| {
            let [red, green, blue] = mark.colour();
            u32::from_be_bytes([0, red, green, blue])
        };
        let line = |&spatial::DrawnLine { from, to, mark, .. }: &_| DrawnLine {
            from: place(from),
            to: place(to),
            mark,
            colour: colour(mark),
        };
        let circle = |&spatial::DrawnCircle { centre, radius, mark, .. }: &_| DrawnCircle {
            centre: place(centre),
            radius,
            mark,
            colour: colour(mark),
        };
        Self {
            lines: drawing.lines.iter().map(line).collect(),
            circles: drawing.circles.iter().map(circle).collect(),
        }
    }
}

/// A change in what touches what. Its fields depend on its kind, so each language declares its type by hand.
#[derive(Debug)]
pub struct WorldEvent(pub physics::Event);

impl From<WorldEvent> for Output<'_> {
    fn from(WorldEvent(event): WorldEvent) -> Self {
        match event {
            physics::Event::Began { ids, point, normal, approach_speed, impulse, .. } => {
                Self::record([
                    ("kind", "began".into()),
                    ("ids", ids.into()),
                    ("point", point.into()),
                    ("normal", normal.into()),
                    ("approach_speed", approach_speed.into()),
                    ("impulse", impulse.into()),
                ])
            }
            _ => Self::record([("kind", "ended".into()), ("ids", event.ids().into())]),
        }
    }
}
