//! The public pass, which runs the stages in turn.

use super::agents::{self, Agents};
use super::brake::Brake;
use super::push::{self, Moves};
use super::walls::WallPass;
use crate::Error;
use clawfin_core::threads::Threads;
use clawfin_simd::*;
use clawfin_spatial::Index;
use std::ops::RangeInclusive;

/// A pass that pushes overlapping circles apart, for hordes and crowds.
///
/// ```
/// use clawfin_physics::PushApart;
/// use clawfin_spatial::{Index, Items};
///
/// let (mut xs, mut ys, radii) = ([0.0, 1.0], [0.0, 0.0], [1.0, 1.0]);
/// let (mut crowd, walls) = (Index::default(), Index::default());
/// crowd.rebuild(Items::circles(&xs, &ys, &radii))?;
///
/// PushApart::default().run(&crowd, &walls, Some(&[f32::INFINITY, 1.0]), &mut xs, &mut ys)?;
/// assert_eq!(xs, [0.0, 2.0]);
/// # Ok::<(), clawfin_physics::Error>(())
/// ```
///
/// Keep one for each crowd between ticks. It reuses its memory, and it remembers where the walls were,
/// so that one which jumps over a circle's centre takes the circle along. Only then does a call depend
/// on the one before. To roll back a game with walls that fast, keep a clone with each snapshot.
#[derive(Debug, Default)]
pub struct PushApart {
    agents: Agents,
    /// By block.
    moves: Vec<Moves>,
    brake: Brake,
    walls: WallPass,
}

impl Clone for PushApart {
    /// Copies what the next call depends on, and none of the working memory.
    fn clone(&self) -> Self {
        Self { walls: self.walls.remembered(), ..Self::default() }
    }
}

impl PushApart {
    /// What a weight may be.
    pub const WEIGHTS: RangeInclusive<f32> = agents::WEIGHTS;

    /// Moves each circle of `crowd` from where that index has it toward its [row](clawfin_spatial::Item::row) of `xs` and `ys`, plus
    /// the pushes of the circles that it overlaps in the index. It stops short if it is pressing into
    /// those ahead, and steps aside if they are in its way. It slides along the shapes in `walls`, and
    /// never passes one. Where it ends is written back.
    ///
    /// So build the index, add the game's own motion to `xs` and `ys`, and then call this.
    ///
    /// Things meet if they share a layer. Of two circles, the lighter gives way more. `weights` are
    /// by row too, and all 1 if not given. A circle of infinite weight is a wall to the others, except that
    /// two such which both walk pass through each other. Two circles part in one call, and a packed crowd
    /// over several. No call pushes a circle by more than its diameter, but one that is inside walls
    /// leaves them at once.
    ///
    /// A circle that is inside walls, or crushed, jumps to the nearest free space, without crossing another wall if it
    /// can. A move of more than a third of a radius costs a second search. A move of more than eight radii is a leap,
    /// which passes over any circles that the moving one does not already overlap.
    pub fn run(
        &mut self,
        crowd: &Index,
        walls: &Index,
        weights: Option<&[f32]>,
        xs: &mut [f32],
        ys: &mut [f32],
    ) -> Result<(), Error> {
        if let Some((name, index)) = [("crowd", crowd), ("walls", walls)]
            .into_iter()
            .find(|(_, index)| index.wrap().is_some())
        {
            return Err(
                clawfin_core::BadValue::new(name, index, "an index that does not wrap").into()
            );
        }
        self.agents.load(crowd, weights, xs, ys)?;
        push::run(crowd, &self.agents, &mut self.moves)?;
        self.brake.run(crowd, &self.agents, &mut self.moves)?;
        let [travel_x, travel_y] = self.store(crowd, xs, ys);
        let split = walls.split_compounds();
        let walls = split.as_ref().unwrap_or(walls);
        self.walls.run(crowd, walls, &self.agents, travel_x + travel_y, [xs, ys])
    }

    /// Writes the moves to the caller's columns. Returns the longest along each axis.
    fn store(&mut self, crowd: &Index, xs: &mut [f32], ys: &mut [f32]) -> [f32; 2] {
        let Agents { rows, ends: [end_xs, end_ys], .. } = &mut self.agents;
        let along = |axis: usize, column: &mut [f32], starts: &[f32], ends: &mut [f32]| {
            let longest = dispatch!(simd => apply(simd, &self.moves, axis, starts, ends));
            // Only the x of a vacant slot is NaN.
            for ((&row, x), &end) in rows.iter().zip(crowd.xs()).zip(&*ends) {
                if !x.is_nan() {
                    column[row as usize] = end;
                }
            }
            longest
        };
        Threads::for_rows(crowd.len())
            .join(|| along(0, xs, crowd.xs(), end_xs), || along(1, ys, crowd.ys(), end_ys))
            .into()
    }
}

/// Changes `ends` by the moves along one axis. No item goes farther than what it returns.
#[inline(always)]
fn apply<S: Simd>(simd: S, moves: &[Moves], axis: usize, starts: &[f32], ends: &mut [f32]) -> f32 {
    let mut longest = splat(simd, 0.0);
    for ((starts, ends), moves) in starts.chunks(LANES).zip(ends.chunks_mut(LANES)).zip(moves) {
        let (start, wanted) = (load_repeating(simd, starts, 0), load_repeating(simd, ends, 0));
        let (share, push) = (load(simd, &moves.shares, 0), load(simd, &moves.pushes[axis], 0));
        let end = push + share.simd_lt(1.0).select(start + (wanted - start) * share, wanted);
        store_up_to(ends, end.to_array());
        // A vacant slot may give NaN, which this leaves out.
        let way = (end - start).abs();
        let is_item = counting_from(simd, 0).simd_lt(starts.len() as i32);
        longest = is_item.select(at_least(longest, way), longest);
    }
    longest.reduce_max()
}
