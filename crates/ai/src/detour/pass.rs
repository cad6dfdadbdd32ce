//! The public pass, which steers only the agents that may have a wall in their way.

use super::clusters::Clusters;
use super::steering::Steering;
use super::tangent::unit;
use crate::Error;
use crate::check::LENGTH;
use clawfin_core::check;
use clawfin_core::threads::Threads;
use clawfin_spatial::{Index, Item, Shape};
use glam::Vec2;

/// Agents in this many neighbouring slots share one test for whether any cluster is in their way.
const BATCH: usize = 64;

/// A pass that heads each agent of a crowd for its goal, and around the first wall in the way. Keep one
/// between ticks: it reuses its memory, and what it has worked out about walls that have not changed.
/// Its answers never depend on earlier calls.
///
/// Pieces that touch, or leave no room between them, are one wall, which may have corners, pockets and
/// doors. It needs no map, but it goes round one wall at a time, and so is no path-finder for a whole level.
///
/// Each blocked agent searches again in every call. That is slow around a wall with hundreds of corners, above all if
/// the goal is walled in.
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
    clusters: Clusters,
    /// By slot.
    goals: Vec<[f32; 2]>,
    directions: Vec<[f32; 2]>,
    is_near_wall: Vec<bool>,
}

impl Detour {
    /// Sees walls this far ahead.
    pub fn new(range: f32) -> Result<Self, Error> {
        Ok(Self {
            range: check("range", range, LENGTH)?,
            clusters: Clusters::default(),
            goals: Vec::new(),
            directions: Vec::new(),
            is_near_wall: Vec::new(),
        })
    }

    /// Sets each item's [row](Item::row) of `directions` to the unit direction in which it should go to reach
    /// its row of `goals`, or to zero if it is there. It goes around the `walls` that it shares a layer with.
    pub fn run(
        &mut self,
        crowd: &Index,
        walls: &Index,
        goals: &[[f32; 2]],
        directions: &mut [[f32; 2]],
    ) -> Result<(), Error> {
        if let Some((name, index)) = [("crowd", crowd), ("walls", walls)]
            .into_iter()
            .find(|(_, index)| index.wrap().is_some())
        {
            return Err(
                clawfin_core::BadValue::new(name, index, "an index that does not wrap").into()
            );
        }
        crowd.check_column("goals", goals.len())?;
        crowd.check_column("directions", directions.len())?;
        crowd.to_slots(goals, &mut self.goals)?;
        self.goals.iter().try_for_each(|&goal| Shape::point(goal).check())?;
        let split = walls.split_into_shapes();
        let walls = split.as_ref().unwrap_or(walls);
        self.clusters.update(walls, crowd)?;
        // Most agents are far from every wall, and need no ray.
        self.is_near_wall.clear();
        self.is_near_wall.resize(self.goals.len(), false);
        // The circle that looks ahead for an agent of another shape is wider than that shape.
        let reach = self.range + if crowd.has_only_circles() { 0.0 } else { self.clusters.gap() };
        for wall in walls.iter() {
            let near = crowd.touching(wall.shape().widened(reach))?;
            near.for_each(|agent| self.is_near_wall[agent.slot()] = true);
        }
        self.directions.resize(self.goals.len(), [0.0; 2]);
        let slots = (0..self.goals.len(), &mut self.directions[..]);
        Threads::for_rows(crowd.len()).for_each(slots, 1024, |(slots, directions)| {
            let clusters = &self.clusters;
            let mut steering = Steering::new(walls, clusters, self.range);
            for (first, directions) in slots.step_by(BATCH).zip(directions.chunks_mut(BATCH)) {
                let agents = (first..first + directions.len()).filter_map(|slot| crowd.at(slot));
                let trips = agents.map(|agent| (agent, Vec2::from(self.goals[agent.slot()])));
                let is_far = |(agent, _): &(Item<'_>, Vec2)| !self.is_near_wall[agent.slot()];
                let far_ones_look = clusters.may_block(walls, trips.clone().filter(is_far));
                for trip @ (agent, goal) in trips {
                    directions[agent.slot() - first] = match far_ones_look || !is_far(&trip) {
                        true => steering.direction(agent, goal),
                        false => unit(goal - Vec2::from(agent.centre())),
                    }
                    .into();
                }
            }
        });
        Ok(crowd.to_keys(&self.directions, directions)?)
    }
}
