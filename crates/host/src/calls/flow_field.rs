//! The way to a goal from everywhere on a map, for agents of one radius that you move yourself. A crowd keeps its own.

use crate::argument::Vector;
use crate::{Pool, Result};
use clawfin::crowd::{FlowField, Goal, TileMap};

/// Works out the whole field at once. The goal is a point, an area, or the nearest of several.
pub fn new(pool: &impl Pool, map: &TileMap, goal: Goal, radius: f32) -> Result<FlowField> {
    Ok(pool.run(0, || FlowField::new(map, goal, radius))??)
}

/// Gives it another goal, which it follows as you `update` it.
pub fn set_goal(field: &mut FlowField, goal: Goal) -> Result {
    Ok(field.set_goal(goal)?)
}

/// Catches up with its goal and with `map`, by working on about so many `tiles`, or else on all. Places near the goal come
/// first. It returns whether it is up to date.
pub fn update(
    field: &mut FlowField,
    pool: &impl Pool,
    map: &TileMap,
    tiles: Option<u32>,
) -> Result<bool> {
    Ok(pool.run(0, || field.update(map, tiles.unwrap_or(u32::MAX)))??)
}

/// The unit direction in which to walk from a point. It is zero at the end of the way, and deep in a wall.
pub fn direction(field: &FlowField, point: Vector) -> Vector {
    field.direction(point)
}

/// The `direction` from each point.
pub fn directions(field: &FlowField, pool: &impl Pool, points: Vec<Vector>) -> Result<Vec<Vector>> {
    let (xs, ys): (Vec<_>, Vec<_>) = points.iter().map(|&[x, y]| (x, y)).unzip();
    let mut directions = points;
    pool.run(xs.len(), || field.directions(&xs, &ys, &mut directions))??;
    Ok(directions)
}

/// The length of the way from a point, with each tile counted by its cost. It is infinite if there is no way.
pub fn distance(field: &FlowField, point: Vector) -> f32 {
    field.distance(point).unwrap_or(f32::INFINITY)
}

/// Whether there is a way from a point to the goal.
pub fn reaches_goal(field: &FlowField, point: Vector) -> bool {
    field.reaches_goal(point)
}
