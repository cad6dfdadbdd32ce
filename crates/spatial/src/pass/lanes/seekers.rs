//! What a block's pass knows, in lanes.

use crate::Wrap;
use crate::columns::Columns;
use crate::pass::packed::Candidates;
use clawfin_core::lanes::{Floats, Ints, Simd, Vectors};

/// The eight items of a block, and the candidates for their neighbours.
#[derive(Clone, Copy)]
pub(super) struct Seekers<'a, S: Simd> {
    pub(super) position: Vectors<S>,
    pub(super) radius: Floats<S>,
    /// How far the pass looks from each lane. It is NaN for a lane that sits out.
    pub(super) reach: Floats<S>,
    /// 1 if the reach is to a neighbour's edge, and 0 if it is to the centre.
    pub(super) edge_share: f32,
    /// Each lane's own slot among the candidates. It is negative if those are in another index.
    pub(super) own_slots: Ints<S>,
    pub(super) candidates: Candidates<'a>,
    /// The columns that the candidates are in.
    pub(super) among: &'a Columns,
    /// If the search crosses the seam of a world that wraps.
    pub(super) seam: Option<&'a Wrap>,
}
