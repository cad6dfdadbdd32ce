//! What one call leaves for the next: where the walls were, and where the agents ended.

use super::obstacles::Id;
use super::sweep::Sweep;
use super::wall::wide;
use clawfin_core::hash::pack;
use clawfin_spatial::{Index, Item, Shape};
use std::cell::OnceCell;

#[derive(Clone, Debug, Default)]
pub(super) struct Memory {
    /// By slot.
    walls: Vec<Option<(u64, Shape)>>,
    /// The keys of the walls that moved, sorted.
    moving: Vec<u64>,
    /// The caller's columns.
    ends: [Vec<f32>; 2],
}

impl Memory {
    /// Takes in the walls as they are now, and adds a sweep for each that has moved, in order of keys.
    /// A polygon sweeps with each of its sides.
    pub(super) fn find_sweeps(&mut self, walls: &Index, sweeps: &mut Vec<Sweep>) {
        let sides = walls.split_into_shapes();
        let walls = sides.as_ref().unwrap_or(walls);
        let (mut before, mut after) = (Vec::new(), Vec::new());
        let is_first_call = self.walls.is_empty();
        self.walls.resize(self.walls.len().max(walls.keys().len()), None);
        for (slot, kept) in self.walls.iter_mut().enumerate() {
            let now = walls.at(slot).map(|wall| (wall.key(), wall.shape()));
            if *kept != now {
                before.extend(std::mem::replace(kept, now));
                after.extend(now.filter(|_| !is_first_call));
            }
        }
        self.walls.truncate(walls.keys().len());
        let moves = moves(before, after, &self.moving);
        self.moving = moves.iter().map(|&(key, ..)| key).collect();
        for (key, from, to) in moves {
            let layers = walls.get(key).map_or(0, Item::layers);
            sweeps.push(Sweep { id: Id { is_agent: false, key }, layers, from, to });
        }
    }

    pub(super) fn keep_ends(&mut self, columns: [&[f32]; 2]) {
        for (kept, column) in self.ends.iter_mut().zip(columns) {
            kept.clear();
            if !self.walls.is_empty() {
                kept.extend_from_slice(column);
            }
        }
    }

    /// Tells whether an agent stands where the last call left one. If not, the game has put it there,
    /// as by a spawn, a new level or a rollback, and the walls' last places mean nothing to it.
    pub(super) fn was_there(&self) -> impl Fn(Item<'_>) -> bool {
        let ([xs, ys], sorted) = (&self.ends, OnceCell::new());
        let all = move || {
            let mut all: Vec<u64> = xs.iter().zip(ys).map(|(&x, &y)| pack([x, y])).collect();
            all.sort_unstable();
            all
        };
        move |agent| {
            let (row, place) = (agent.row(), pack(agent.centre()));
            // A despawn may have given it another row.
            xs.get(row).zip(ys.get(row)).is_some_and(|(&x, &y)| pack([x, y]) == place)
                || sorted.get_or_init(all).binary_search(&place).is_ok()
        }
    }
}

/// The key, the old shape and the new shape of each wall that has moved.
///
/// When keys are rows, a change to the list gives walls new keys, which is no move. So a wall that is
/// exactly where another was has not moved. Unless that other went the same way, as in a block of tiles
/// that advances by a whole tile, the list was renumbered, and only walls that were `moving` count.
fn moves(
    mut before: Vec<(u64, Shape)>,
    mut after: Vec<(u64, Shape)>,
    moving: &[u64],
) -> Vec<(u64, Shape, Shape)> {
    before.sort_unstable_by_key(|&(key, _)| key);
    after.sort_unstable_by_key(|&(key, _)| key);
    let find = |list: &[(u64, Shape)], key: u64| {
        list.binary_search_by_key(&key, |&(key, _)| key).ok().map(|nth| list[nth].1)
    };
    let left = before.iter().filter(|&&(key, shape)| find(&after, key) != Some(shape));
    let mut left: Vec<_> = left.map(|&(key, shape)| (place(shape), key)).collect();
    left.sort_unstable();
    let step = |key: u64| {
        let (from, to) = find(&before, key).zip(find(&after, key))?;
        Some(wide(to.centre()) - wide(from.centre()))
    };
    let (mut moves, mut is_renumbered) = (Vec::new(), false);
    for &(key, to) in after.iter().filter(|&&(key, to)| find(&before, key) != Some(to)) {
        let nth = left.partition_point(|&(other, _)| other < place(to));
        match left.get(nth).filter(|&&(other, _)| other == place(to)) {
            Some(&(_, other)) => is_renumbered |= step(key).is_none() || step(key) != step(other),
            None => moves.extend(find(&before, key).map(|from| (key, from, to))),
        }
    }
    moves.retain(|(key, ..)| !is_renumbered || moving.binary_search(key).is_ok());
    moves
}

/// The bits of a shape's numbers, to sort by.
fn place(shape: Shape) -> [u64; 3] {
    match shape {
        Shape::Segment { from, to } => [pack(from), pack(to), 0],
        Shape::Capsule { from, to, radius } => [pack(from), pack(to), pack([radius, 1.0])],
        _ => [pack(shape.bounds().min), pack(shape.bounds().max), u64::MAX],
    }
}
