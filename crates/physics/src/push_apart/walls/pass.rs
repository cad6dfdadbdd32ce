//! Finds the agents that could reach a wall, and slides each of them.

use super::memory::Memory;
use super::obstacles::{Id, Obstacles};
use super::slide::slide;
use super::sweep::Sweep;
use super::wall::{narrow, wide};
use crate::Error;
use crate::push_apart::agents::Agents;
use clawfin_core::math;
use clawfin_core::threads::Threads;
use clawfin_simd::dispatch;
use clawfin_spatial::{Index, Item, Items, MAX_COORDINATE, Shape};
use glam::DVec2;

#[derive(Debug, Default)]
pub(in crate::push_apart) struct WallPass {
    memory: Memory,
    /// The immovable agents, where they end.
    immovables: Index,
    /// In the order of their ids.
    sweeps: Vec<Sweep>,
    sliders: Vec<Slider>,
}

/// An agent that could reach a wall.
#[derive(Clone, Copy, Debug)]
struct Slider {
    slot: u32,
    /// When a wall that would jump over it arrives, and where that takes it.
    carried: Option<(f64, DVec2)>,
    end: [f32; 2],
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Rank {
    StandingImmovable,
    WalkingImmovable,
    Movable,
}

/// The agents of one rank.
#[derive(Clone, Copy)]
struct Group<'a> {
    crowd: &'a Index,
    agents: &'a Agents,
    walls: &'a Index,
    rank: Rank,
    /// No agent moves farther than this.
    longest: f32,
}

impl WallPass {
    pub(in crate::push_apart) fn remembered(&self) -> Self {
        Self { memory: self.memory.clone(), ..Self::default() }
    }

    pub(in crate::push_apart) fn run(
        &mut self,
        crowd: &Index,
        walls: &Index,
        agents: &Agents,
        longest: f32,
        [xs, ys]: [&mut [f32]; 2],
    ) -> Result<(), Error> {
        self.sweeps.clear();
        self.memory.find_sweeps(walls, &mut self.sweeps);
        if !self.immovables.is_empty() {
            self.immovables.clear();
        }
        let group = Group { crowd, agents, walls, rank: Rank::Movable, longest };
        if agents.any_immovable {
            for rank in [Rank::StandingImmovable, Rank::WalkingImmovable] {
                let group = Group { rank, ..group };
                if crowd.iter().any(|agent| group.has(agent)) {
                    self.move_group(group, xs, ys);
                    self.turn_into_walls(group, xs, ys)?;
                }
            }
        }
        self.move_group(group, xs, ys);
        self.memory.keep_ends([xs, ys]);
        Ok(())
    }

    fn turn_into_walls(&mut self, group: Group<'_>, xs: &[f32], ys: &[f32]) -> Result<(), Error> {
        let (mut shapes, mut keys, mut layers) = (Vec::new(), Vec::new(), Vec::new());
        for agent in group.crowd.iter().filter(|&agent| group.rank_of(agent) <= group.rank) {
            let (key, from) = (agent.key(), agent.shape());
            let to = Shape::circle([xs[agent.row()], ys[agent.row()]], agent.radius());
            shapes.push(to);
            keys.push(key);
            layers.push(agent.layers());
            if from != to && group.has(agent) {
                let id = Id { is_agent: true, key };
                self.sweeps.push(Sweep { id, layers: agent.layers(), from, to });
            }
        }
        self.sweeps.sort_unstable_by_key(|sweep| sweep.id);
        self.immovables.rebuild(Items::shapes(&shapes).keys(&keys).layers(&layers))?;
        Ok(())
    }

    fn move_group(&mut self, group: Group<'_>, xs: &mut [f32], ys: &mut [f32]) {
        const GRAIN: usize = 64;
        if group.walls.is_empty() && self.immovables.is_empty() {
            return;
        }
        self.sliders.clear();
        self.find_carried(group);
        self.find_near(group, [xs, ys]);
        // Of the walls that reach an agent, the first takes it. The sort keeps equals in order of id.
        let arrival = |slider: &Slider| slider.carried.map_or(u64::MAX, |(time, _)| time.to_bits());
        self.sliders.sort_by_key(|slider| (slider.slot, arrival(slider)));
        self.sliders.dedup_by_key(|slider| slider.slot);

        let moved: Vec<Id> = self.sweeps.iter().map(|sweep| sweep.id).collect();
        let immovables = Some(&self.immovables).filter(|index| !index.is_empty());
        // A slide costs about as much as pushing this many circles.
        let threads = Threads::for_rows(self.sliders.len() * 16);
        threads.for_each(&mut self.sliders[..], GRAIN, |sliders| {
            let mut near = Vec::new();
            for slider in sliders {
                let Some(agent) = group.crowd.at(slider.slot as usize) else { continue };
                let (row, layers) = (agent.row(), agent.layers());
                let obstacles = Obstacles { walls: group.walls, immovables, layers, ignored: &[] };
                let (from, to) = (wide(agent.centre()), wide([xs[row], ys[row]]));
                let place = slider.carried.map_or(from, |(_, end)| {
                    // Walls that stand still stop an agent that is carried.
                    let still = Obstacles { ignored: &moved, ..obstacles };
                    slide(still, agent.radius(), [from, end], from, &mut near)
                });
                let end = slide(obstacles, agent.radius(), [from, to], place, &mut near);
                // Adding zero turns −0 into 0.
                slider.end = narrow(end).map(|at| at.clamp(-MAX_COORDINATE, MAX_COORDINATE) + 0.0);
            }
        });
        for slider in &self.sliders {
            let row = group.agents.rows[slider.slot as usize] as usize;
            [xs[row], ys[row]] = slider.end;
        }
    }

    fn find_carried(&mut self, group: Group<'_>) {
        let was_there = self.memory.was_there();
        for sweep in &self.sweeps {
            let Ok(passed) = group.crowd.centred_in(sweep.bounds()) else { continue };
            passed.layers(sweep.layers).for_each(|agent| {
                if group.has(agent)
                    && let Some(carried) = sweep.carry(wide(agent.centre()), agent.radius())
                    && (sweep.id.is_agent || was_there(agent))
                {
                    self.sliders.push(Slider { carried: Some(carried), ..Slider::of(agent) });
                }
            });
        }
    }

    /// Lists at least every agent whose move could reach a wall.
    fn find_near(&mut self, group: Group<'_>, [xs, ys]: [&[f32]; 2]) {
        let crowd = group.crowd;
        let mut note = |agent: Item<'_>| {
            if group.has(agent) {
                self.sliders.push(Slider::of(agent));
            }
        };
        // One long leap must not widen the search around every wall.
        let widest =
            |(radius, x): (&f32, &f32)| if x.is_nan() { 0 } else { radius.abs().to_bits() };
        let usual = 4.0
            * f32::from_bits(
                dispatch!(_ => crowd.radii().iter().zip(crowd.xs()).map(widest).fold(0, u32::max)),
            );
        if group.longest > usual {
            let leaps = |agent: &Item<'_>| {
                let ([x, y], row) = (agent.centre(), agent.row());
                (xs[row] - x).abs() + (ys[row] - y).abs() > usual
            };
            crowd.iter().filter(leaps).for_each(&mut note);
        }
        for wall in group.walls.iter().chain(self.immovables.iter()) {
            if let Ok(near) = crowd.touching(wall.shape().widened(math::min(group.longest, usual)))
            {
                near.layers(wall.layers()).for_each(&mut note);
            }
        }
    }
}

impl Group<'_> {
    fn has(&self, agent: Item<'_>) -> bool {
        self.rank_of(agent) == self.rank
    }

    fn rank_of(&self, agent: Item<'_>) -> Rank {
        match self.agents.records[agent.slot()] {
            [.., 0.0, 0.0] => Rank::StandingImmovable,
            [.., 0.0] => Rank::WalkingImmovable,
            _ => Rank::Movable,
        }
    }
}

impl Slider {
    fn of(agent: Item<'_>) -> Self {
        Self { slot: agent.slot() as u32, carried: None, end: agent.centre() }
    }
}
