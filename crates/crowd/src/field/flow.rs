//! A finished flow, and the way that it shows from a place.

use super::goal::nearest_point;
use super::node::{Kind, Node};
use super::plan::Plan;
use crate::map::tile_of;
use clawfin_spatial::Shape;
use glam::Vec2;
use std::fmt;

/// Where to go from one place.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Way {
    /// It may have any length.
    pub(crate) aim: Vec2,
    /// The cost of the rest, to within a tile.
    pub(crate) distance: f32,
    pub(crate) kind: Kind,
    /// At an end: what is there.
    pub(crate) end: Option<Shape>,
}

impl Way {
    pub(crate) fn is_cut_off(&self) -> bool {
        self.kind >= Kind::IslandSlope
    }
}

pub(crate) struct Flow {
    pub(crate) plan: Plan,
    pub(super) nodes: Vec<Node>,
    /// Pairs of steps from the goal, and the number of nodes that are nearer. Both rise.
    pub(super) areas: Vec<[u32; 2]>,
    step_length: f32,
}

impl Flow {
    /// With no nodes yet, in the memory of `nodes`.
    pub(super) fn new(plan: Plan, mut nodes: Vec<Node>) -> Self {
        nodes.clear();
        nodes.reserve_exact(plan.window.padded_len());
        let frame = plan.map.frame;
        let step_length = frame.tile_size / plan.unit() as f32;
        Self { plan, nodes, areas: Vec::new(), step_length }
    }

    /// Gives back some of its memory, as all of a large one at once would be a long frame. Returns whether it has none left.
    pub(super) fn release_some(&mut self) -> bool {
        self.nodes.truncate(self.nodes.len().saturating_sub(1 << 19));
        self.nodes.shrink_to_fit();
        self.nodes.is_empty()
    }

    #[inline(always)]
    pub(crate) fn view(&self) -> View<'_> {
        let Plan { window, size, .. } = self.plan;
        View {
            nodes: &self.nodes,
            places: self.plan.goal.places(),
            corner: window.first.map(|first| (2 * first + size).cast_signed() - 3),
            last: window.size.map(|side| side + 1),
            step_length: self.step_length,
        }
    }

    fn locate(&self, point: Vec2) -> [usize; 2] {
        let frame = self.plan.map.frame;
        let halves = (point - frame.origin) * frame.tile_size.recip() * 2.0;
        self.view().locate(tile_of(halves.as_dvec2()))
    }

    #[inline(always)]
    fn node(&self, [x, y]: [usize; 2]) -> Node {
        self.nodes[y * self.plan.window.stride() + x]
    }

    pub(crate) fn way(&self, point: Vec2) -> Option<Way> {
        let at = self.locate(point);
        self.node(at).is_reached().then(|| self.way_of(at, point))
    }

    /// For a round agent that stands where its square would not fit: the way to the nearest node that leads somewhere.
    pub(crate) fn way_from_beside(&self, point: Vec2) -> Option<Way> {
        let at = self.nearest_reached(point)?;
        let way = self.way_of(at, point);
        Some(if way.end.is_some() { way } else { Way { aim: self.plan.centre(at) - point, ..way } })
    }

    fn nearest_reached(&self, point: Vec2) -> Option<[usize; 2]> {
        let ([x, y], size) = (self.locate(point), self.plan.window.size);
        if self.node([x, y]).is_open() {
            return self.node([x, y]).is_reached().then_some([x, y]);
        }
        // Nothing behind a wall is this near.
        let reach = self.plan.size.div_ceil(2) as usize;
        let span =
            |at: usize, side: u32| at.saturating_sub(reach)..(at + reach).min(side as usize) + 1;
        let near = span(y, size[1]).flat_map(|y| span(x, size[0]).map(move |x| [x, y]));
        let gap = |at: [usize; 2]| {
            (self.plan.centre(at) - point).abs().max_element() / self.plan.map.tile_size()
        };
        near.filter(|&at| self.node(at).is_reached() && gap(at) <= reach as f32 + 0.5)
            .min_by_key(|&at| self.plan.centre(at).distance_squared(point).to_bits())
    }

    fn way_of(&self, at: [usize; 2], point: Vec2) -> Way {
        let (node, places) = (self.node(at), self.plan.goal.places());
        let end = match node.kind() {
            Kind::End => Some(places[node.place()]),
            Kind::IslandEnd => Some(Shape::point(self.plan.centre(at))),
            _ => None,
        };
        let aim = match (end, node.kind()) {
            (Some(place), _) => nearest_point(&place, point) - point,
            (_, Kind::Straight) => Vec2::from(places[node.place()].centre()) - point,
            _ => node.slope(),
        };
        let distance =
            if end.is_some() { aim.length() } else { node.steps() as f32 * self.step_length };
        Way { aim, distance, kind: node.kind(), end }
    }

    /// The middles of the nodes from a point to its end, and whether that is the goal.
    pub(crate) fn trail(&self, from: Vec2) -> Option<(Vec<Vec2>, bool)> {
        let (mut at, mut trail) = (self.nearest_reached(from)?, Vec::new());
        // As in Bresenham's lines, this keeps the nodes near a slope that is at any angle.
        let mut drift = 0.0;
        loop {
            let node = self.node(at);
            trail.push(self.plan.centre(at));
            let aim = match node.kind() {
                Kind::Slope | Kind::IslandSlope => node.slope(),
                kind => return Some((trail, kind != Kind::IslandEnd)),
            };
            let share = aim.y.abs() / aim.abs().element_sum();
            let axis = usize::from(aim.x == 0.0 || (aim.y != 0.0 && drift + share > 0.5));
            drift = clawfin_core::math::clamp(drift + share - axis as f32, -0.5, 0.5);
            at[axis] = at[axis].wrapping_add_signed(aim[axis].signum() as isize);
        }
    }

    /// How far from the goal the nearest so many nodes reach.
    pub(crate) fn distance_holding(&self, nodes: f32) -> f32 {
        let nth = self.areas.partition_point(|&[_, count]| (count as f32) < nodes);
        self.areas.get(nth).map_or(f32::INFINITY, |&[steps, _]| steps as f32 * self.step_length)
    }
}

/// What a loop over many agents needs of a flow, small enough for registers.
#[derive(Clone, Copy)]
pub(crate) struct View<'a> {
    nodes: &'a [Node],
    places: &'a [Shape],
    /// The plan's corner, in half tiles.
    corner: [i32; 2],
    /// The last column and row of the border.
    last: [u32; 2],
    step_length: f32,
}

impl View<'_> {
    /// The column and row of the node nearest to a place in whole half tiles. Off the window, that is on its border.
    #[inline(always)]
    fn locate(&self, halves: [i32; 2]) -> [usize; 2] {
        [0, 1].map(|axis| {
            (halves[axis].wrapping_sub(self.corner[axis]).cast_unsigned() / 2).min(self.last[axis])
                as usize
        })
    }

    /// Whether its window meets a range of half tiles along each axis.
    #[inline(always)]
    pub(crate) fn meets(&self, ranges: [[i32; 2]; 2]) -> bool {
        let meets = |axis: usize| {
            ranges[axis][1] >= self.corner[axis]
                && ranges[axis][0] <= self.corner[axis] + 2 * self.last[axis].cast_signed()
        };
        meets(0) && meets(1)
    }

    #[inline(always)]
    pub(crate) fn node(&self, halves: [i32; 2]) -> Node {
        let [x, y] = self.locate(halves);
        self.nodes[y * (self.last[0] as usize + 1) + x]
    }

    /// The aim and the distance from one of its nodes, if that is on the way to the goal and not yet there.
    #[inline(always)]
    pub(crate) fn usual_way(&self, node: Node, point: Vec2) -> Option<(Vec2, f32)> {
        let aim = if node.is(Kind::Slope) {
            node.slope()
        } else if node.is(Kind::Straight) {
            Vec2::from(self.places.get(node.place())?.centre()) - point
        } else {
            return None;
        };
        Some((aim, node.steps() as f32 * self.step_length))
    }
}

impl fmt::Debug for Flow {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Flow").field("window", &self.plan.window).finish_non_exhaustive()
    }
}
