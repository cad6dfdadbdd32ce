//! Each agent's target: the nearest enemy within its range and its cone that no wall hides.
//!
//! Most of a large crowd has no enemy near, which one query shows for a whole run of rows. The rest get their nearest enemy from
//! a pass of the index. Only one that cannot see that enemy makes a search of its own.

use crate::Error;
use crate::limits::HUGE;
use crate::map::{Shadow, TileMap};
use crate::state::{Agents, Event, State};
use clawfin_core::threads::Threads;
use clawfin_spatial::{Index, Item, Items, Rect};
use std::f32::consts::TAU;
use std::ops::Range;

/// The row of no agent.
pub(super) const NONE: u32 = u32::MAX;
/// Rows that share a query.
const RUN: usize = 64;
/// The most agents in one pass, which bounds its memory.
const BATCH: usize = 16_384;

#[derive(Default)]
pub(super) struct Targets {
    /// For each agent, that of its target.
    rows: Vec<u32>,
    seekers: Seekers,
}

/// A batch of the agents that may have an enemy in range.
#[derive(Default)]
struct Seekers {
    index: Index,
    xs: Vec<f32>,
    ys: Vec<f32>,
    ranges: Vec<f32>,
    enemies: Vec<u32>,
    headings: Vec<[f32; 2]>,
    cones: Vec<f32>,
    found: Vec<u32>,
}

impl Targets {
    /// Returns the row of each agent's target, or nothing if none has one.
    pub(super) fn choose(
        &mut self,
        state: &mut State,
        index: &Index,
        events: &mut Vec<Event>,
    ) -> Result<&[u32], Error> {
        let (all, threads) = (&*state.agents, Threads::for_rows(state.agents.len()));
        let any_look = all.range.iter().fold(0, |bits, range| bits | range.to_bits()) != 0;
        if !any_look && all.target.iter().fold(0, |bits, target| bits | target) == 0 {
            return Ok(&[]);
        }
        let find = |rows: Range<usize>| near_enemies(state, index, rows);
        let seekers = threads.reduce(0..all.x.len(), 32 * RUN, &find, &|a, b| [a, b].concat());
        self.rows.clear();
        self.rows.resize(all.x.len(), NONE);
        for batch in seekers.chunks(BATCH) {
            let found = self.seekers.search(state, index, batch)?;
            batch.iter().zip(found).for_each(|(&row, &target)| self.rows[row as usize] = target);
        }
        let ((ids, all), mut changes) = (state.agents.ids_and_columns_mut(), Vec::new());
        for ((&agent, stored), &row) in ids.iter().zip(&mut all.target).zip(&self.rows) {
            let target = ids.get(row as usize).copied().unwrap_or(0);
            if std::mem::replace(stored, target) != target {
                changes.push((agent, target));
            }
        }
        changes.sort_unstable();
        let event = |(agent, target)| Event::TargetChanged {
            agent,
            target: (target > 0).then_some(target),
        };
        events.extend(changes.into_iter().map(event));
        Ok(&self.rows)
    }
}

/// At least those of `rows` that have an enemy in range.
fn near_enemies(state: &State, index: &Index, rows: Range<usize>) -> Vec<u32> {
    let (all, mut seekers) = (&*state.agents, Vec::new());
    for run in rows.clone().step_by(RUN).map(|first| first..rows.end.min(first + RUN)) {
        let (xs, ys, ranges, teams) = (
            &all.x[run.clone()],
            &all.y[run.clone()],
            &all.range[run.clone()],
            &all.team_bit[run.clone()],
        );
        let mut present = teams
            .iter()
            .zip(ranges)
            .fold(0, |bits, (&team, &range)| bits | if range > 0.0 { team } else { 0 });
        while present != 0 {
            let team = present.trailing_zeros() as usize;
            present &= present - 1;
            let seeks = |nth: &usize| teams[*nth] == 1 << team && ranges[*nth] > 0.0;
            let reach =
                |nth: usize| Rect::around([xs[nth], ys[nth]], [1.001 * ranges[nth].min(HUGE); 2]);
            let area = (0..xs.len())
                .filter(seeks)
                .map(reach)
                .fold(Rect::EMPTY, |area, one| area.union(&one));
            let area = clawfin_spatial::Shape::from(area).widened(0.0);
            if index.centred_in(area).map_or(true, |near| near.layers(state.enemies[team]).any()) {
                seekers.extend((0..xs.len()).filter(seeks).map(|nth| (run.start + nth) as u32));
            }
        }
    }
    seekers
}

impl Seekers {
    /// The row of the target of each of `rows`.
    fn search(&mut self, state: &State, index: &Index, rows: &[u32]) -> Result<&[u32], Error> {
        fn fill<T>(column: &mut Vec<T>, rows: &[u32], value: impl Fn(usize) -> T) {
            column.clear();
            column.extend(rows.iter().map(|&row| value(row as usize)));
        }
        let (all, map) = (&*state.agents, &state.map);
        fill(&mut self.xs, rows, |row| all.x[row]);
        fill(&mut self.ys, rows, |row| all.y[row]);
        fill(&mut self.ranges, rows, |row| all.range[row]);
        fill(&mut self.enemies, rows, |row| state.enemies[usize::from(all.team[row])]);
        fill(&mut self.cones, rows, |row| all.cone[row]);
        fill(&mut self.found, rows, |_| NONE);
        self.index.rebuild(Items::points(&self.xs, &self.ys))?;
        let mut pass =
            self.index.neighbours_by_key(&self.ranges)?.among(index).seeking(&self.enemies)?;
        if self.cones.iter().any(|&cone| cone < TAU) {
            fill(&mut self.headings, rows, |row| all.heading[row]);
            pass = pass.cones_each(&self.headings, &self.cones)?;
        }
        pass.nearest(1).map(&mut self.found, |me, mut near| {
            let Some(nearest) = near.next() else { return NONE };
            let row = rows[me.row()] as usize;
            match nearest.row() != row && map.sees(me.centre(), nearest.centre()) {
                true => nearest.row() as u32,
                false => {
                    nearest_in_sight(all, map, index, row, self.enemies[me.row()]).unwrap_or(NONE)
                }
            }
        })?;
        Ok(&self.found)
    }
}

fn nearest_in_sight(
    all: &Agents,
    map: &TileMap,
    index: &Index,
    row: usize,
    enemies: u32,
) -> Option<u32> {
    let position = [all.x[row], all.y[row]];
    let mut search = index.nearest(position, all.range[row]).ok()?.by_centres().layers(enemies);
    if all.cone[row] < TAU {
        search = search.cone(all.heading[row], all.cone[row]).ok()?;
    }
    let (mut shadow, mut last) = (Shadow::new(map, position.into()), NONE);
    // The search offers only enemies that are nearer than its best so far, so the last that is seen is the nearest.
    let is_seen = |other: Item<'_>| {
        let is_seen = other.row() != row && shadow.sees(other.centre().into());
        last = if is_seen { other.row() as u32 } else { last };
        is_seen
    };
    search.filter(is_seen).first().map(|_| last)
}
