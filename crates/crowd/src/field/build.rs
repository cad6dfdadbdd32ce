//! The stages that turn a plan into a flow. They can stop and go on anywhere, and the flow is the same.

use super::flow::{Flow, Kind, Node};
use super::goal::nearest_point;
use super::islands::Islands;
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
    /// The next row of tiles, and for each column how many open tiles end there.
    Laying {
        y: u32,
        depths: Vec<u32>,
    },
    Seeding {
        place: usize,
        row: u32,
    },
    Spreading,
    Lighting(Sight),
    Flooding(Islands),
    Done,
}

pub(super) struct Build {
    pub(super) flow: Flow,
    stage: Stage,
    wave: Wave,
    open: u32,
    work: u64,
}

impl Build {
    /// `spare` is memory to use.
    pub(super) fn new(plan: Plan, spare: Vec<Node>) -> Self {
        let (wave, mut flow) = (Wave::new(&plan), Flow::new(plan, spare));
        flow.nodes.resize(flow.plan.window.stride(), Node::CLOSED);
        Self { flow, stage: Stage::Laying { y: 0, depths: Vec::new() }, wave, open: 0, work: 0 }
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
        let Self { flow, stage, wave, open, work } = self;
        match stage {
            Stage::Laying { .. }
                if flow.nodes.len() + flow.plan.window.stride()
                    == flow.plan.window.padded_len() =>
            {
                flow.nodes.resize(flow.plan.window.padded_len(), Node::CLOSED);
                Some(Stage::Seeding { place: 0, row: 0 })
            }
            Stage::Laying { y, depths } => {
                *open += lay_row(flow, *y, depths);
                (*y, *work) = (*y + 1, *work + flow.plan.window.stride() as u64);
                None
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
                None if flow.plan.is_whole() && wave.reached < *open => {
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

/// Takes in the window's row `y` of tiles, and adds the row of nodes that ends with it. Returns how many of those are open.
fn lay_row(flow: &mut Flow, y: u32, depths: &mut Vec<u32>) -> u32 {
    let Flow { plan: Plan { map, size, window, .. }, nodes, .. } = flow;
    let (size, [left, top], width) = (*size, window.first, window.size[0] as usize);
    let tiles =
        |y: u32| map.row((top + y).cast_signed()).iter().skip(left as usize).map(|cell| cell.tile);
    if size > 1 {
        depths.resize(width + size as usize - 1, 0);
        for (depth, tile) in depths.iter_mut().zip(tiles(y)) {
            *depth = if tile.is_wall() { 0 } else { *depth + 1 };
        }
        if y + 1 < size {
            return 0;
        }
    }
    let first = nodes.len();
    nodes.push(Node::CLOSED);
    if size == 1 {
        let cells = &map.row((top + y).cast_signed())[left as usize..][..width];
        nodes.extend(cells.iter().map(|cell| Node::unreached(cell.tile.cost())));
    } else {
        let runs = depths.iter().scan(0, |run, &depth| {
            *run = if depth >= size { *run + 1 } else { 0 };
            Some(*run)
        });
        // A node costs what the tile in its middle does.
        let middles = tiles(y + 1 - size + size / 2).skip(size as usize / 2);
        let costs = runs.skip(size as usize - 1).zip(middles);
        nodes.extend(costs.map(|(run, tile)| Node::unreached(u8::from(run >= size) * tile.cost())));
    }
    nodes.push(Node::CLOSED);
    nodes[first..].iter().map(|node| u32::from(node.cost != 0)).sum()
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
        if nodes[at].cost == 0
            || !place.touches(&Shape::from(Rect::around(centre, Vec2::splat(half))))
        {
            continue;
        }
        let gap = centre.distance(nearest_point(&place, centre)) / frame.tile_size;
        let steps = ((gap - 0.5 * (plan.size - 1) as f32).min(1.0) * plan.unit() as f32) as u32;
        if nodes[at].kind == Kind::Fresh {
            wave.seed(at, steps);
        }
        if steps < nodes[at].steps {
            nodes[at] =
                Node { steps, way: (nth as u16).to_le_bytes(), kind: Kind::End, ..nodes[at] };
        }
    }
    Some(columns.len() as u32)
}
