//! A field that follows its goal and its map, a little each tick.
//!
//! It has a flow at each of three *levels*: near the goal, farther out, and over the whole map. A small one is soon worked out
//! again. Each place takes the smallest that reaches it, so agents near a goal that moves never lag, and those far away lag
//! where it hardly matters. A level is dropped once a larger one is up to date.

use super::flow::{Flow, Way};
use super::goal::Goal;
use super::job::{Job, share};
use super::plan::{Plan, Window, size_of_agent};
use crate::Error;
use crate::map::TileMap;
use clawfin_core::threads::Threads;
use clawfin_core::{BadValue, check};
use clawfin_spatial::Rect;
use glam::Vec2;
use std::sync::Arc;

/// How far each level reaches, in tiles.
pub(super) const REACHES: [Option<u32>; 3] = [Some(24), Some(192), None];

#[derive(Clone, Debug, Default)]
pub(super) struct Level {
    pub(super) flow: Option<Arc<Flow>>,
    pub(super) job: Option<Job>,
    /// The flow before that, for its memory.
    pub(super) retired: Option<Arc<Flow>>,
}

/// The way to a [`Goal`] from everywhere on a map, for agents of one radius.
///
/// ```
/// use clawfin_crowd::{FlowField, Tile, TileMap};
///
/// let mut map = TileMap::new(20, 20)?;
/// let mut field = FlowField::new(&map, [13.5, 14.5], 0.4)?;
/// assert_eq!(field.direction([10.5, 10.5]), [0.6, 0.8]);
///
/// map.fill([12, 0], [12, 19], Tile::WALL)?;
/// while !field.update(&map, 100)? {} // once a tick, in a game
/// assert!(!field.reaches_goal([10.5, 10.5]));
/// # Ok::<(), clawfin_crowd::Error>(())
/// ```
///
/// A [`Crowd`](crate::Crowd) keeps its own. A clone takes constant time, and serves as a snapshot.
#[derive(Clone, Debug)]
pub struct FlowField {
    pub(crate) goal: Goal,
    pub(super) size: u32,
    pub(super) levels: [Level; REACHES.len()],
}

impl FlowField {
    /// Works out the whole field at once.
    pub fn new(map: &TileMap, goal: impl Into<Goal>, radius: f32) -> Result<Self, Error> {
        let mut field =
            Self::empty(goal.into().checked()?, size_of_agent(map.check_radius(radius)?));
        field.pay(map, u32::MAX);
        Ok(field)
    }

    pub(crate) fn empty(goal: Goal, size: u32) -> Self {
        Self { goal, size, levels: Default::default() }
    }

    /// The goal that it was last given.
    pub fn goal(&self) -> &Goal {
        &self.goal
    }

    /// Gives it another goal, which it follows as it is [updated](Self::update).
    pub fn set_goal(&mut self, goal: impl Into<Goal>) -> Result<(), Error> {
        self.goal = goal.into().checked()?;
        Ok(())
    }

    /// Catches up with its goal and with `map`, by working on at most about so many `tiles`. Places near the goal come first.
    /// Returns whether it is up to date. Until then, each place shows the newest way that it has.
    pub fn update(&mut self, map: &TileMap, tiles: u32) -> Result<bool, Error> {
        check("tiles", tiles, 1..=u32::MAX)?;
        if self.flows().any(|flow| flow.plan.map.frame != map.frame) {
            return Err(
                BadValue::new("map", map, "of the size and place of the field's own").into()
            );
        }
        self.pay(map, tiles);
        Ok(self.is_up_to_date(map))
    }

    /// The unit direction in which to walk from a point. It is zero at the end of the way, and deep in a wall. Where the goal
    /// cannot be reached, it leads as near to that as it can.
    pub fn direction(&self, point: impl Into<[f32; 2]>) -> [f32; 2] {
        let aim = self.way(point.into().into()).map_or(Vec2::ZERO, |(way, _)| way.aim);
        let length = aim.length();
        if length > 0.0 { (aim / length + 0.0).into() } else { [0.0; 2] }
    }

    /// [`direction`](Self::direction) for each row of `xs` and `ys`, on all threads.
    pub fn directions(
        &self,
        xs: &[f32],
        ys: &[f32],
        results: &mut [[f32; 2]],
    ) -> Result<(), Error> {
        check("ys.len()", ys.len(), xs.len()..=xs.len())?;
        check("results.len()", results.len(), xs.len()..=xs.len())?;
        Threads::for_rows(xs.len()).for_each((xs, ys, results), 2048, |(xs, ys, results)| {
            for ((&x, &y), result) in xs.iter().zip(ys).zip(results) {
                *result = self.direction([x, y]);
            }
        });
        Ok(())
    }

    /// The length of the way from a point, with each tile counted by its cost. It may be a tile and a few percent out.
    /// `None` if there is no way.
    pub fn distance(&self, point: impl Into<[f32; 2]>) -> Option<f32> {
        let (way, _) = self.way(point.into().into())?;
        (!way.is_cut_off()).then_some(way.distance)
    }

    /// Whether there is a way from a point to the goal.
    pub fn reaches_goal(&self, point: impl Into<[f32; 2]>) -> bool {
        self.distance(point).is_some()
    }

    /// From the smallest.
    #[inline]
    pub(crate) fn flows(&self) -> impl DoubleEndedIterator<Item = &Flow> + Clone {
        self.levels.iter().filter_map(|level| level.flow.as_deref())
    }

    /// The way from a point, and the flow that shows it.
    pub(crate) fn way(&self, point: Vec2) -> Option<(Way, &Flow)> {
        let mut flows = self.flows().filter(|_| point.is_finite());
        let own = flows.clone().find_map(|flow| Some((flow.way(point)?, flow)));
        let is_beside = |flow: &&Flow| self.size > 1 && !flow.plan.map.is_wall_at(point);
        own.or_else(|| {
            flows.find_map(|flow| {
                Some((Some(flow).filter(is_beside)?.way_from_beside(point)?, flow))
            })
        })
    }

    pub(crate) fn is_up_to_date(&self, map: &TileMap) -> bool {
        self.flows()
            .next_back()
            .is_some_and(|flow| flow.plan.is_whole() && flow.plan.is_for(map, &self.goal))
    }

    /// Starts a job at each level that needs one, and returns what all are owed.
    pub(crate) fn owed(&mut self, map: &TileMap) -> u32 {
        let (mut is_covered, mut largest) = (false, u32::MAX);
        for (level, reach) in self.levels.iter_mut().zip(REACHES).rev() {
            let window = window_of(map, &self.goal, self.size, reach);
            // A level that is nearly as large as the next would not be ready much sooner.
            if is_covered || window.nodes() > largest / 4 {
                *level = Level::default();
                continue;
            }
            largest = window.nodes();
            is_covered = level.flow.as_ref().is_some_and(|flow| flow.plan.is_for(map, &self.goal));
            if is_covered {
                level.job = None;
                level.retired.take_if(|flow| Arc::get_mut(flow).is_none_or(Flow::release_some));
            } else if level.job.is_none() {
                let plan = Plan {
                    map: map.clone(),
                    goal: self.goal.clone(),
                    size: self.size,
                    window,
                    reach,
                    is_lit: true,
                };
                level.job = Some(Job::replacing(plan, level.retired.take()));
            }
        }
        self.levels.iter().flat_map(|level| &level.job).map(Job::owed).sum()
    }

    pub(crate) fn pay(&mut self, map: &TileMap, nodes: u32) {
        if nodes == u32::MAX {
            // With no limit, only the present state of the whole map is worth working out.
            self.levels
                .iter_mut()
                .for_each(|level| _ = level.job.take_if(|job| !job.plan.is_for(map, &self.goal)));
        }
        self.owed(map);
        let mut shares =
            self.levels.each_ref().map(|level| level.job.as_ref().map_or(0, Job::owed));
        share(nodes, &mut shares);
        for (level, nodes) in self.levels.iter_mut().zip(shares).rev() {
            let Some(flow) = level.job.as_mut().and_then(|job| job.pay(nodes)) else { continue };
            let is_fresh = flow.plan.is_for(map, &self.goal);
            let reach = flow.plan.reach;
            (level.job, level.retired) = (None, level.flow.replace(flow));
            if is_fresh {
                let smaller = REACHES.iter().take_while(|&&other| other != reach).count();
                self.levels[..smaller].fill_with(Level::default);
                return;
            }
        }
    }
}

fn window_of(map: &TileMap, goal: &Goal, size: u32, reach: Option<u32>) -> Window {
    let Some(reach) = reach else { return Window::whole(map.frame, size) };
    let bounds = goal.places().iter().fold(Rect::EMPTY, |all, place| all.union(&place.bounds()));
    Window::around(map.frame, size, [bounds.min.into(), bounds.max.into()], f64::from(reach) + 2.0)
}
