//! ORCA, from dodgy_2d. Its ten nearest neighbours and its way come from Clawfin, as no other crate finds them as fast.

use clawfin::crowd::FlowField;
use clawfin::spatial::{Index, Items, Rect};
use dodgy_2d::{Agent, AvoidanceOptions, Obstacle, Vec2};
use std::borrow::Cow;

const NEIGHBOURS: usize = 10;
const SPEED: f32 = 5.0;
const STEP_SECONDS: f32 = 1.0 / 60.0;

/// Agents like a `Crowd`'s default ones.
pub struct Orca {
    /// Their centres.
    pub xs: Vec<f32>,
    /// Likewise.
    pub ys: Vec<f32>,
    agents: Vec<Agent>,
    velocities: Vec<Vec2>,
    obstacles: Vec<Cow<'static, Obstacle>>,
    options: AvoidanceOptions,
    index: Index,
}

impl Orca {
    /// They look `horizon` seconds ahead.
    pub fn new(places: &[[f32; 2]], walls: &[Rect], horizon: f32) -> Self {
        let agent = |&at: &[f32; 2]| Agent {
            position: at.into(),
            velocity: Vec2::ZERO,
            radius: 0.4,
            avoidance_responsibility: 1.0,
        };
        let obstacle = |&Rect { min, max }: &Rect| {
            Cow::Owned(Obstacle::Closed {
                vertices: [min, [max[0], min[1]], max, [min[0], max[1]]].map(Vec2::from).into(),
            })
        };
        let (xs, ys) = places.iter().map(|&[x, y]| (x, y)).unzip();
        Self {
            xs,
            ys,
            agents: places.iter().map(agent).collect(),
            velocities: vec![Vec2::ZERO; places.len()],
            obstacles: walls.iter().map(obstacle).collect(),
            options: AvoidanceOptions {
                obstacle_margin: 0.4,
                time_horizon: horizon,
                obstacle_time_horizon: 0.1,
            },
            index: Index::default(),
        }
    }

    /// One tick along a field.
    pub fn step(&mut self, field: &FlowField) {
        let Self { xs, ys, agents, velocities, obstacles, options, index } = self;
        // In the index's order, neighbours are near each other in memory.
        let order = index.rebuild(Items::points(xs, ys)).expect("valid places");
        *agents = order.iter().map(|&row| agents[row as usize].clone()).collect();
        index.use_slots_as_rows();
        let range = 0.8 + 2.0 * SPEED * options.time_horizon;
        let pass = index.neighbours(range).expect("a valid range").nearest(NEIGHBOURS).map(
            velocities,
            |me, near| {
                let (agent, mut count) = (&agents[me.row()], 0);
                let mut others = [(); NEIGHBOURS].map(|()| Cow::Borrowed(agent));
                for (place, other) in others.iter_mut().zip(near) {
                    (*place, count) = (Cow::Borrowed(&agents[other.row()]), count + 1);
                }
                let wish = Vec2::from(field.direction(me.centre())) * SPEED;
                agent.compute_avoiding_velocity(
                    &others[..count],
                    obstacles,
                    wish,
                    SPEED,
                    STEP_SECONDS,
                    options,
                )
            },
        );
        pass.expect("a row for each");
        for (((agent, &velocity), x), y) in agents.iter_mut().zip(&*velocities).zip(xs).zip(ys) {
            (agent.position, agent.velocity) = (agent.position + velocity * STEP_SECONDS, velocity);
            [*x, *y] = agent.position.into();
        }
    }
}
