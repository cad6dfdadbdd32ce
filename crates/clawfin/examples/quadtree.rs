//! A backend from outside the crate: a quadtree that passes the conformance checks, and drives the
//! ocean to the same hash as the grid.
//!
//! `cargo run --release --example quadtree`

use clawfin::fish::{Ocean, Settings};
use clawfin::spatial::broadphase::{Boxes, Broadphase, Path, Query, Runs};
use clawfin::spatial::{Index, Rect, conformance};
use std::error::Error;
use std::ops::Range;

const LEAF_SIZE: usize = 16;
const MAX_DEPTH: u32 = 32;

/// Nodes in depth-first order. Items go to a quadrant by their centre, and a node's box grows to
/// hold them whole, so no item is stored twice.
#[derive(Default)]
struct Quadtree {
    nodes: Vec<Node>,
}

struct Node {
    bounds: Rect,
    /// Empty unless this is a leaf.
    slots: Range<u32>,
    /// The first node that is not below this one.
    skip_to: usize,
}

impl Broadphase for Quadtree {
    fn build(&mut self, boxes: Boxes<'_>, order: &mut [u32]) {
        self.nodes.clear();
        self.add(boxes, order, 0, 0);
    }

    fn candidates(&self, query: &Query, runs: &mut Runs<'_>) {
        self.walk(|node| {
            node.bounds.touches(&query.area).then(|| runs.push(node.slots.clone())).is_some()
        });
    }

    /// Optional. Without it, a ray would search its whole bounding box.
    fn follow(&self, path: &mut Path<'_>) -> bool {
        self.walk(|node| {
            path.enters(&node.bounds).map(|_| path.push(node.slots.clone())).is_some()
        });
        true
    }
}

impl Quadtree {
    /// Adds the node for `rows`, which will be stored from `first_slot` on, and all below it.
    fn add(&mut self, boxes: Boxes<'_>, rows: &mut [u32], mut first_slot: u32, depth: u32) {
        let id = self.nodes.len();
        let bounds = rows.iter().fold(Rect::EMPTY, |bounds, &row| bounds.union(&boxes.get(row)));
        self.nodes.push(Node {
            bounds,
            slots: first_slot..first_slot + rows.len() as u32,
            skip_to: 0,
        });
        if rows.len() > LEAF_SIZE && depth < MAX_DEPTH {
            self.nodes[id].slots = 0..0;
            let quadrant = |&row: &u32| {
                [0, 1].map(|axis| boxes.get(row).centre()[axis] > bounds.centre()[axis])
            };
            rows.sort_unstable_by_key(quadrant);
            for part in rows.chunk_by_mut(|a, b| quadrant(a) == quadrant(b)) {
                self.add(boxes, part, first_slot, depth + 1);
                first_slot += part.len() as u32;
            }
        }
        self.nodes[id].skip_to = self.nodes.len();
    }

    /// Goes below each node for which `enter` returns true.
    fn walk(&self, mut enter: impl FnMut(&Node) -> bool) {
        let mut next = 0;
        while let Some(node) = self.nodes.get(next) {
            next = if enter(node) { next + 1 } else { node.skip_to };
        }
    }
}

fn hash_after_a_second(index: Index) -> Result<u64, Box<dyn Error>> {
    let mut ocean = Ocean::new(Settings::classic(5_000).with_crowding(10.0))?;
    ocean.set_index(index);
    (0..60).for_each(|_| ocean.step());
    println!(
        "{:016x} after {} meals on {}",
        ocean.hash(),
        ocean.meals(),
        ocean.index().backend_name()
    );
    Ok(ocean.hash())
}

#[cfg_attr(test, test)]
fn main() -> Result<(), Box<dyn Error>> {
    let new_index = || Index::with_broadphase(Quadtree::default());
    conformance::check(new_index)?;
    println!("The quadtree passes the conformance checks.");
    assert_eq!(hash_after_a_second(new_index())?, hash_after_a_second(Index::default())?);
    Ok(())
}
