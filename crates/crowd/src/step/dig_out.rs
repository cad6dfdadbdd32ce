//! Moves the agents that new walls have covered to open ground.
//!
//! Each leaves through the new walls alone, so a building against a rampart puts nobody behind that. All of it is in tiles.

use crate::map::{TileMap, tile_of};
use crate::state::State;
use glam::{DVec2, Vec2};
use std::collections::{HashMap, VecDeque};

/// How far an agent looks through old walls too, if new ones have filled all the ground that it could reach.
const THROUGH_OLD_WALLS: i32 = 8;

/// Returns whether it moved any.
pub(crate) fn dig_out(state: &mut State) -> bool {
    if state.last_map.totals == state.map.totals {
        return false;
    }
    let old = std::mem::replace(&mut state.last_map, state.map.clone());
    let (mut exits, frame, mut has_moved) =
        (Exits { old: &old, new: &state.map, exits: HashMap::new() }, state.map.frame, false);
    for row in 0..state.agents.len() {
        let at = frame.to_tiles(Vec2::new(state.agents.x[row], state.agents.y[row]));
        if let Some(place) = is_wall(&state.map, tile_of(at)).then(|| exits.way_out(at)).flatten() {
            [state.agents.x[row], state.agents.y[row]] = frame.to_point(place).into();
            has_moved = true;
        }
    }
    has_moved
}

struct Exits<'a> {
    old: &'a TileMap,
    new: &'a TileMap,
    /// For the tiles of each patch of new wall that has been looked at: the nearest open tile beside that patch.
    exits: HashMap<[i32; 2], Option<[i32; 2]>>,
}

impl Exits<'_> {
    fn way_out(&mut self, at: DVec2) -> Option<DVec2> {
        let (tile @ [x, y], map) = (tile_of(at), self.new);
        if self.is_new(tile) && !self.exits.contains_key(&tile) {
            self.survey(tile);
        }
        let skin = f64::from(map.frame.skin);
        let nearest = |tiles: &mut dyn Iterator<Item = [i32; 2]>| {
            let lows = tiles
                .filter(|&tile| !is_wall(map, tile))
                .map(|tile| DVec2::from(tile.map(f64::from)));
            lows.map(|low| at.clamp(low + skin, low + (1.0 - skin)))
                .min_by_key(|place| at.distance(*place).to_bits())
        };
        let exit = |next: [i32; 2]| {
            self.exits.get(&next).filter(|_| self.is_new(tile)).copied().flatten().unwrap_or(next)
        };
        let around = -THROUGH_OLD_WALLS..=THROUGH_OLD_WALLS;
        nearest(&mut beside(tile).into_iter().map(exit)).or_else(|| {
            nearest(
                &mut around.clone().flat_map(|dy| around.clone().map(move |dx| [x + dx, y + dy])),
            )
        })
    }

    fn is_new(&self, tile: [i32; 2]) -> bool {
        is_wall(self.new, tile) && !is_wall(self.old, tile)
    }

    /// Finds the exits of the patch that holds a tile, by a breadth-first search inward from its rim.
    fn survey(&mut self, first: [i32; 2]) {
        let (mut stack, mut rim) = (vec![first], Vec::new());
        self.exits.insert(first, None);
        while let Some(tile) = stack.pop() {
            for next in beside(tile) {
                if !is_wall(self.new, next) {
                    rim.push((tile, next));
                } else if self.is_new(next) && self.exits.insert(next, None).is_none() {
                    stack.push(next);
                }
            }
        }
        // The result must not depend on which agent asked first.
        rim.sort_unstable();
        let mut queue = VecDeque::from(rim);
        while let Some((tile, exit)) = queue.pop_front() {
            if let Some(unknown @ None) = self.exits.get_mut(&tile) {
                *unknown = Some(exit);
                queue.extend(beside(tile).map(|next| (next, exit)));
            }
        }
    }
}

fn is_wall(map: &TileMap, tile: [i32; 2]) -> bool {
    map.cell(tile).tile.is_wall()
}

fn beside([x, y]: [i32; 2]) -> [[i32; 2]; 4] {
    [[x - 1, y], [x + 1, y], [x, y - 1], [x, y + 1]]
}
