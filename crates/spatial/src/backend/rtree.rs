//! An R*-tree, on rstar.
//!
//! rstar allocates for every node, so a build gives it blocks of eight nearby items as leaves,
//! not the items themselves. An item that arrives later is a leaf of its own, placed by R*
//! insertion.

use crate::broadphase::{Ball, Boxes, Broadphase, Path, Query, Runs};
use crate::{Backend, Rect};
use clawfin_core::threads::Threads;
use clawfin_simd::LANES;
use rstar::{AABB, ParentNode, RTree, RTreeNode, RTreeObject};
use std::ops::Range;

#[derive(Clone, Default)]
pub(super) struct RStarTree {
    tree: RTree<Leaf>,
    /// The number of slots in blocks. The later ones were inserted singly.
    built: u32,
    inserted: Vec<Rect>,
    centres: Vec<Centre>,
}

#[derive(Clone, PartialEq)]
struct Leaf {
    bounds: Rect,
    slots: Range<u32>,
}

/// `f64`, because rstar multiplies and squares lengths, which could overflow an `f32`.
type Envelope = AABB<[f64; 2]>;

impl RTreeObject for Leaf {
    type Envelope = Envelope;

    fn envelope(&self) -> Envelope {
        AABB::from_corners(self.bounds.min.map(f64::from), self.bounds.max.map(f64::from))
    }
}

#[derive(Clone, Copy)]
struct Centre {
    at: [f32; 2],
    row: u32,
}

impl Broadphase for RStarTree {
    fn build(&mut self, boxes: Boxes<'_>, order: &mut [u32]) {
        let [xs, ys] = boxes.centres;
        self.centres.clear();
        self.centres
            .extend(xs.iter().zip(ys).zip(0..).map(|((&x, &y), row)| Centre { at: [x, y], row }));
        sort_into_blocks(&mut self.centres);
        order.iter_mut().zip(&self.centres).for_each(|(row, centre)| *row = centre.row);

        let leaves = order.chunks(LANES).zip((0..).step_by(LANES)).map(|(rows, first)| Leaf {
            bounds: rows.iter().fold(Rect::EMPTY, |bounds, &row| bounds.union(&boxes.get(row))),
            slots: first..first + rows.len() as u32,
        });
        self.tree = RTree::bulk_load(leaves.collect());
        self.built = order.len() as u32;
        self.inserted.clear();
    }

    fn candidates(&self, query: &Query, runs: &mut Runs<'_>) {
        let Rect { min, max } = query.area;
        descend(self.tree.root(), &query.area, &[min.map(f64::from), max.map(f64::from)], runs);
    }

    fn regions(&self, area: &Rect, visit: &mut dyn FnMut(Rect, u32) -> bool) {
        let mut nodes: Vec<_> = self.tree.root().children().iter().map(|node| (node, 0)).collect();
        while let Some((node, depth)) = nodes.pop() {
            let [min, max] = [node.envelope().lower(), node.envelope().upper()]
                .map(|corner| corner.map(|part| part as f32));
            if Rect::new(min, max).touches(area)
                && visit(Rect::new(min, max), depth)
                && let RTreeNode::Parent(parent) = node
            {
                nodes.extend(parent.children().iter().map(|child| (child, depth + 1)));
            }
        }
    }

    fn insert(&mut self, slot: u32, boxes: Boxes<'_>) -> bool {
        let bounds = boxes.get(slot);
        self.tree.insert(Leaf { bounds, slots: slot..slot + 1 });
        self.inserted.push(bounds);
        true
    }

    fn remove(&mut self, slot: u32) {
        if let Some(&bounds) =
            slot.checked_sub(self.built).and_then(|nth| self.inserted.get(nth as usize))
        {
            self.tree.remove(&Leaf { bounds, slots: slot..slot + 1 });
        }
    }

    fn follow(&self, path: &mut Path<'_>) -> bool {
        nearest_first(self.tree.root(), path, &|path, bounds| path.enters(bounds), &Path::push);
        true
    }

    fn approach(&self, ball: &mut Ball<'_>) -> bool {
        nearest_first(self.tree.root(), ball, &|ball, bounds| ball.gap_to(bounds), &Ball::push);
        true
    }

    fn duplicate(&self) -> Option<Box<dyn Broadphase>> {
        Some(Box::new(self.clone()))
    }

    fn name(&self) -> &str {
        Backend::RTree.name()
    }
}

fn descend(node: &ParentNode<Leaf>, area: &Rect, wide_area: &[[f64; 2]; 2], runs: &mut Runs<'_>) {
    let [min, max] = wide_area;
    for child in node.children() {
        match child {
            RTreeNode::Leaf(leaf) if leaf.bounds.touches(area) => runs.push(leaf.slots.clone()),
            RTreeNode::Leaf(_) => {}
            RTreeNode::Parent(parent) => {
                let (lower, upper) = (parent.envelope().lower(), parent.envelope().upper());
                let touches = (lower[0] <= max[0])
                    & (min[0] <= upper[0])
                    & (lower[1] <= max[1])
                    & (min[1] <= upper[1]);
                if touches && !runs.is_done() {
                    descend(parent, area, wide_area, runs);
                }
            }
        }
    }
}

/// Pushes the leaves that a shrinking `search` reaches, taking the nearer children first.
fn nearest_first<T>(
    node: &ParentNode<Leaf>,
    search: &mut T,
    reaches: &impl Fn(&T, &Rect) -> Option<f32>,
    push: &impl Fn(&mut T, Range<u32>),
) {
    // A bulk load can leave a node with more children than rstar's usual maximum.
    for children in node.children().chunks(2 * LANES) {
        let (mut reached, mut len) = ([0_u64; 2 * LANES], 0);
        for (nth, child) in (0..).zip(children) {
            if let Some(distance) = reaches(search, &bounds_of(child)) {
                reached[len] = u64::from(distance.abs().to_bits()) << 32 | nth;
                len += 1;
            }
        }
        reached[..len].sort_unstable();
        for (turn, child) in
            reached[..len].iter().map(|&nth| &children[nth as u32 as usize]).enumerate()
        {
            match child {
                _ if turn > 0 && reaches(search, &bounds_of(child)).is_none() => {}
                RTreeNode::Leaf(leaf) => push(search, leaf.slots.clone()),
                RTreeNode::Parent(parent) => nearest_first(parent, search, reaches, push),
            }
        }
    }
}

#[inline]
fn bounds_of(node: &RTreeNode<Leaf>) -> Rect {
    let narrow = |corner: [f64; 2]| corner.map(|at| at as f32);
    match node {
        RTreeNode::Leaf(leaf) => leaf.bounds,
        RTreeNode::Parent(parent) => {
            Rect::new(narrow(parent.envelope().lower()), narrow(parent.envelope().upper()))
        }
    }
}

/// Halves the items across their longer side, again and again, down to blocks of eight.
fn sort_into_blocks(centres: &mut [Centre]) {
    if centres.len() <= LANES {
        return;
    }
    let sample = centres.iter().step_by(centres.len().div_ceil(32));
    let [width, height] =
        sample.fold(Rect::EMPTY, |bounds, c| bounds.union(&Rect::new(c.at, c.at))).size();
    let middle = centres.len().div_ceil(LANES) / 2 * LANES;
    if width >= height {
        centres.select_nth_unstable_by(middle, |a, b| a.at[0].total_cmp(&b.at[0]));
    } else {
        centres.select_nth_unstable_by(middle, |a, b| a.at[1].total_cmp(&b.at[1]));
    }
    let threads = Threads::for_rows(centres.len());
    let (near, far) = centres.split_at_mut(middle);
    threads.join(|| sort_into_blocks(near), || sort_into_blocks(far));
}
