//! The walls and the immovable agents that one agent meets.

use super::wall::{Wall, narrow};
use clawfin_spatial::{Index, Shape};
use glam::DVec2;

/// Names a wall, or an immovable agent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Id {
    pub(super) is_agent: bool,
    pub(super) key: u64,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Obstacle {
    pub(super) id: Id,
    pub(super) wall: Wall,
}

#[derive(Clone, Copy)]
pub(super) struct Obstacles<'a> {
    pub(super) walls: &'a Index,
    pub(super) immovables: Option<&'a Index>,
    pub(super) layers: u32,
    /// Sorted.
    pub(super) ignored: &'a [Id],
}

impl Obstacles<'_> {
    /// Replaces `found` with at least all that are within `reach` of a path, in the order of their ids.
    pub(super) fn near(&self, [from, to]: [DVec2; 2], reach: f64, found: &mut Vec<Obstacle>) {
        let rounding = 1e-6 * from.abs().max(to.abs()).max_element();
        let (reach, length) = (1.001 * reach + rounding, from.distance(to));
        let capsule = Shape::capsule(narrow(from), narrow(to), reach as f32);
        let area = if length > 4.0 * reach && capsule.check().is_ok() {
            capsule
        } else {
            Shape::rect(narrow(from.min(to) - reach), narrow(from.max(to) + reach))
        };
        found.clear();
        for (index, is_agent) in [(Some(self.walls), false), (self.immovables, true)] {
            let Some(Ok(search)) = index.map(|index| index.touching(area)) else { continue };
            search.layers(self.layers).for_each(|item| {
                let id = Id { is_agent, key: item.key() };
                if self.ignored.binary_search(&id).is_err() {
                    found.push(Obstacle { id, wall: item.into() });
                }
            });
        }
        found.sort_unstable_by_key(|obstacle| obstacle.id);
    }
}
