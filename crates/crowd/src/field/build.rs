//! The stages that turn a plan into a flow. They can stop and go on anywhere, and the flow is the same.

use super::flow::Flow;
use super::goal::nearest_point;
use super::islands::Islands;
use super::lay::Layer;
use super::node::{FRESH, Kind, Node};
use super::plan::{Plan, Window};
use super::sight::Sight;
use super::wave::Wave;
use clawfin_spatial::{Rect, Shape};
use glam::Vec2;

/// Work is counted in the time that it takes to lay out a node. These are for a node of each later stage.
const SEEDING: u64 = 16;
const SPREADING: u64 = 8;
const LIGHTING: u64 = 3;
const FLOODING: u64 = 4;
/// About the most that all stages take for a node.
pub(super) const WORK_PER_NODE: u64 = 14;
/// Nodes between two looks at the budget.
const STRETCH: u32 = 512;

enum Stage {
    Laying(Layer),
    Seeding { place: usize, row: u32 },
    Spreading,
    Lighting(Sight),
    Flooding(Islands),
    Done,
}

pub(super) struct Build {
    pub(super) flow: Flow,
    stage: Stage,
    wave: Wave,
    work: u64,
}

impl Build {
    /// `spare` is memory to use.
    pub(super) fn new(plan: Plan, spare: Vec<Node>) -> Self {
        let (wave, flow) = (Wave::new(&plan), Flow::new(plan, spare));
        Self { flow, stage: Stage::Laying(Layer::default()), wave, work: 0 }
    }

    /// Goes on until it is done, or has done so much work since its start.
    pub(super) fn advance(&mut self, until: u64) {
        while self.work < until && !matches!(self.stage, Stage::Done) {
            if let Some(next) = self.take_stretch() {
                self.stage = next;
            }
        }
    }

    /// Returns the next stage, if this one is over.
    fn take_stretch(&mut self) -> Option<Stage> {
        let Self { flow, stage, wave, work } = self;
        match stage {
            Stage::Laying(layer) => {
                *work += flow.plan.window.stride() as u64;
                (!layer.lay_row(flow)).then_some(Stage::Seeding { place: 0, row: 0 })
            }
            Stage::Seeding { place, .. } if *place == flow.plan.goal.0.len() => {
                Some(Stage::Spreading)
            }
            Stage::Seeding { place, row } => {
                match seed_row(flow, wave, *place, *row) {
                    Some(count) => (*row, *work) = (*row + 1, *work + SEEDING * u64::from(count)),
                    None => (*place, *row) = (*place + 1, 0),
                }
                None
            }
            Stage::Spreading => {
                *work += SPREADING * u64::from(STRETCH);
                let next = if wave.is_on_islands {
                    Stage::Done
                } else {
                    Stage::Lighting(Sight::default())
                };
                (!wave.spread(flow, STRETCH)).then_some(next)
            }
            Stage::Lighting(sight) => match sight.advance(flow) {
                Some(count) => {
                    *work += LIGHTING * count as u64;
                    None
                }
                None if flow.plan.is_whole() && wave.reached < flow.plan.map.totals.open => {
                    wave.is_on_islands = true;
                    Some(Stage::Flooding(Islands::default()))
                }
                None => Some(Stage::Done),
            },
            Stage::Flooding(islands) => {
                *work += FLOODING * u64::from(STRETCH);
                (!islands.search(flow, wave, STRETCH as usize)).then_some(Stage::Spreading)
            }
            Stage::Done => None,
        }
    }
}

/// Makes an end of each open node that touches a place, in one of the rows near it. Returns how many nodes it looked at, or
/// `None` past the last row.
fn seed_row(flow: &mut Flow, wave: &mut Wave, nth: usize, row: u32) -> Option<u32> {
    let Flow { plan, nodes, .. } = flow;
    let (place, frame, window) = (plan.goal.0[nth], plan.map.frame, plan.window);
    let bounds = place.bounds();
    let near = Window::around(frame, plan.size, [bounds.min.into(), bounds.max.into()], 1.0);
    let [columns, mut rows] = [0, 1].map(|axis| {
        let start = near.first[axis].saturating_sub(window.first[axis]);
        let end = (near.first[axis] + near.size[axis]).saturating_sub(window.first[axis]);
        start as usize + 1..end.min(window.size[axis]) as usize + 1
    });
    let y = rows.nth(row as usize)?;
    // A point on the line between two tiles is in both. An area that ends on that line is only in one.
    let has_area = bounds.size().iter().all(|&side| side > 0.1 * frame.tile_size);
    let margin = if has_area { -0.01 - frame.skin } else { frame.skin };
    let half = (0.5 * plan.size as f32 + margin) * frame.tile_size;
    for x in columns.clone() {
        let (centre, at) = (plan.centre([x, y]), y * window.stride() + x);
        if !nodes[at].is_open()
            || !place.touches(&Shape::from(Rect::around(centre, Vec2::splat(half))))
        {
            continue;
        }
        let gap = centre.distance(nearest_point(&place, centre)) / frame.tile_size;
        let steps = ((gap - 0.5 * (plan.size - 1) as f32).min(1.0) * plan.unit() as f32) as u32;
        if nodes[at].level == FRESH {
            wave.seed(at, steps);
        }
        if steps < nodes[at].steps() {
            nodes[at] = nodes[at].leading_to(nth, Kind::End, steps);
        }
    }
    Some(columns.len() as u32)
}
