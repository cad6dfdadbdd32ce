//! The way around a wall.

use crate::Error;
use crate::check::{LENGTH, weight};
use clawfin_internal::parallel::Threads;
use clawfin_internal::vector::{Vec2, most};
use clawfin_spatial::{Index, Item, Ray, Rect, Shape};

/// The share of an agent's radius that looks ahead, so that a wall which it only grazes is not in its way.
const PROBE: f32 = 0.9;

/// A pass that heads each agent of a crowd for its goal, and around the first wall in the way. Keep one
/// between ticks: it reuses its memory.
///
/// It needs no map, and gets past walls that stand apart from each other. It is not a path-finder: a
/// corner or a pocket that several walls make together can trap an agent.
///
/// ```
/// use clawfin_ai::Detour;
/// use clawfin_spatial::{Index, Items, Shape};
///
/// let (mut crowd, mut walls) = (Index::default(), Index::default());
/// crowd.rebuild(Items::points(&[0.0, 10.0], &[0.0, 0.0]))?;
/// walls.insert(0, Shape::segment([4.0, -20.0], [4.0, 3.0]))?;
///
/// let mut directions = [[0.0; 2]; 2];
/// Detour::new(10.0)?.run(&crowd, &walls, &[[50.0, 0.0]; 2], &mut directions)?;
/// assert_eq!(directions, [[0.8, 0.6], [1.0, 0.0]]);
/// # Ok::<(), clawfin_ai::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Detour {
    range: f32,
    /// By slot.
    goals: Vec<[f32; 2]>,
    directions: Vec<[f32; 2]>,
    is_near_wall: Vec<bool>,
}

impl Detour {
    /// Sees walls this far ahead.
    pub fn new(range: f32) -> Result<Self, Error> {
        let range = weight("range", range, LENGTH)?;
        Ok(Self { range, goals: Vec::new(), directions: Vec::new(), is_near_wall: Vec::new() })
    }

    /// Sets `directions[key]` to the unit direction in which that item of `crowd` should go to reach
    /// `goals[key]`, or to zero if it is there. It goes around the `walls` that it shares a layer with.
    pub fn run(
        &mut self,
        crowd: &Index,
        walls: &Index,
        goals: &[[f32; 2]],
        directions: &mut [[f32; 2]],
    ) -> Result<(), Error> {
        crowd.to_slots(goals, &mut self.goals)?;
        self.goals.iter().try_for_each(|&goal| Shape::point(goal).check())?;
        // Most agents are far from every wall, and need no ray.
        self.is_near_wall.clear();
        self.is_near_wall.resize(self.goals.len(), false);
        for wall in walls.iter() {
            let near = crowd.touching(wall.shape().widened(self.range))?;
            near.for_each(|agent| self.is_near_wall[agent.slot()] = true);
        }
        self.directions.resize(self.goals.len(), [0.0; 2]);
        let slots = (0..self.goals.len(), &mut self.directions[..]);
        Threads::for_bodies(crowd.len()).for_each(slots, 1024, |(slots, directions)| {
            for (slot, direction) in slots.zip(directions) {
                let Some(agent) = crowd.at(slot) else { continue };
                let (from, goal) = (Vec2::from(agent.centre()), Vec2::from(self.goals[slot]));
                let ahead = unit(goal - from);
                let wall =
                    self.is_near_wall[slot].then(|| obstacle(walls, agent, goal, self.range));
                let detour = wall.flatten().map(|wall| around(wall, from, agent.radius(), ahead));
                *direction = detour.unwrap_or(ahead).into();
            }
        });
        Ok(crowd.to_keys(&self.directions, directions)?)
    }
}

/// The first wall between an agent and its goal. One that it is already in does not count.
fn obstacle(walls: &Index, agent: Item<'_>, goal: Vec2, range: f32) -> Option<Shape> {
    let ray = Ray::between(agent.centre(), goal).max_distance(range).radius(PROBE * agent.radius());
    let hit = walls.cast(ray).ok()?.layers(agent.layers()).first()?;
    walls.get(hit.key).filter(|_| hit.distance > 0.0).map(Item::shape)
}

/// The tangent to `wall`, for a circle that it keeps from going `ahead`.
fn around(wall: Shape, from: Vec2, radius: f32, ahead: Vec2) -> Vec2 {
    // Every step to the side away from the wall's middle confirms that side, so an agent never dithers.
    let side = if ahead.perp_dot(Vec2::from(wall.centre()) - from) > 0.0 { -1.0 } else { 1.0 };
    let (corners, rounding) = match wall {
        Shape::Circle { centre, radius } => ([centre; 4], radius),
        Shape::Segment { from: a, to: b } => ([a, b, a, b], 0.0),
        Shape::Capsule { from: a, to: b, radius } => ([a, b, a, b], radius),
        _ => {
            let Rect { min, max } = wall.bounds();
            ([min, max, [min[0], max[1]], [max[0], min[1]]], 0.0)
        }
    };
    let (corners, clearance) = (corners.map(|at| Vec2::from(at) - from), rounding + radius);
    let tangent = |corner: Vec2| {
        let along = most(corner.length_squared() - clearance * clearance, 0.0).sqrt();
        unit(unit(corner) * along + unit(corner).perp() * (side * clearance))
    };
    let wider = |a: Vec2, b: Vec2| if side * a.perp_dot(b) > 0.0 { b } else { a };
    // The outermost corner sets the course, unless the clearance around a nearer one reaches farther out.
    let course = tangent(corners.into_iter().fold(corners[0], wider));
    corners.into_iter().map(tangent).filter(|other| other.dot(course) > 0.0).fold(course, wider)
}

fn unit(vector: Vec2) -> Vec2 {
    let length = vector.length();
    if length > 0.0 { vector / length } else { Vec2::ZERO }
}
