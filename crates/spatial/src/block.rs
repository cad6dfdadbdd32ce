//! The neighbour pass for vector kernels: eight items in the lanes, their candidates in slices.

use crate::error::check_length;
use crate::scan::{Gathered, LaneBoxes, Wanted, scan};
use crate::{Error, Index};
use clawfin_internal::parallel::Threads;
use std::fmt;
use std::ops::{ControlFlow, Range};

/// The number of items in a [`Block`].
pub const LANES: usize = clawfin_internal::simd::LANES;

/// Blocks in one thread's piece of a pass.
pub(crate) const GRAIN: usize = 128;

impl Index {
    /// The number of [`Block`]s that the slots divide into.
    pub fn block_count(&self) -> usize {
        self.columns.len().div_ceil(LANES)
    }

    /// Runs `kernel` on every block, in parallel, and stores what it returns for block `n` in
    /// `results[n]`. Nothing is allocated.
    ///
    /// ```
    /// # use clawfin_spatial::{Index, Items, LANES};
    /// let mut index = Index::default();
    /// index.rebuild(Items::points(&[0.0, 3.0, 50.0], &[0.0, 4.0, 0.0]))?;
    ///
    /// // How many points are within 5 of each, itself included?
    /// let mut counts = vec![[0; LANES]; index.block_count()];
    /// index.map_blocks(&mut counts, |block| {
    ///     let (xs, ys, mut counts) = (block.xs(), block.ys(), [0; LANES]);
    ///     block.scan([5.0; LANES], |near| {
    ///         for (x, y) in near.xs().iter().zip(near.ys()) {
    ///             for lane in 0..LANES {
    ///                 let (dx, dy) = (x - xs[lane], y - ys[lane]);
    ///                 counts[lane] += u32::from(dx * dx + dy * dy <= 25.0);
    ///             }
    ///         }
    ///     });
    ///     counts
    /// })?;
    /// let slot = index.get(1).unwrap().slot();
    /// assert_eq!(counts.as_flattened()[slot], 2);
    /// # Ok::<(), clawfin_spatial::Error>(())
    /// ```
    pub fn map_blocks<T: Send>(
        &self,
        results: &mut [T],
        kernel: impl Fn(&mut Block<'_>) -> T + Sync,
    ) -> Result<(), Error> {
        check_length("results", results.len(), self.block_count())?;
        Threads::for_bodies(self.len()).for_each(
            (0..results.len(), results),
            GRAIN,
            |(blocks, results)| {
                let mut block = Block::new(self);
                for (nth, result) in blocks.zip(results) {
                    block.first = nth * LANES;
                    *result = kernel(&mut block);
                }
            },
        );
        Ok(())
    }
}

/// Eight items in neighbouring slots, one a lane. They are usually close together.
///
/// A lane with no item, past the last slot or in a vacant one, has NaN for its x. So it fails
/// every test of distance.
pub struct Block<'a> {
    pub(crate) index: &'a Index,
    pub(crate) first: usize,
    pub(crate) gathered: Gathered,
}

impl<'a> Block<'a> {
    pub(crate) fn new(index: &'a Index) -> Self {
        Self { index, first: 0, gathered: Gathered::new() }
    }

    /// The index that the block is part of.
    #[inline]
    pub fn index(&self) -> &'a Index {
        self.index
    }

    /// The block's slots. The last block may have fewer than [`LANES`].
    #[inline]
    pub fn slots(&self) -> Range<usize> {
        self.first..(self.first + LANES).min(self.index.columns.len())
    }

    /// The x of each lane's centre.
    #[inline]
    pub fn xs(&self) -> &'a [f32; LANES] {
        self.lanes(&self.index.columns.xs)
    }

    /// The y of each lane's centre.
    #[inline]
    pub fn ys(&self) -> &'a [f32; LANES] {
        self.lanes(&self.index.columns.ys)
    }

    /// Each lane's radius.
    #[inline]
    pub fn radii(&self) -> &'a [f32; LANES] {
        self.lanes(&self.index.columns.radii)
    }

    #[inline(always)]
    pub(crate) fn lanes(&self, column: &'a [f32]) -> &'a [f32; LANES] {
        &column.as_chunks().0[self.first / LANES]
    }

    /// Calls `visit` with batches of candidates, in no promised order. Every item whose centre is
    /// within `reach[lane]` of any lane's comes up exactly once. So do others, and the block's own
    /// items: test each candidate against each lane.
    ///
    /// A lane whose reach is negative or NaN asks for nothing.
    #[inline]
    pub fn scan(&mut self, reach: [f32; LANES], visit: impl FnMut(Near<'_>)) {
        self.scan_for(reach, None, visit);
    }

    /// Like [`scan`](Self::scan), for the items in any of `layers`.
    #[inline]
    pub fn scan_layers(&mut self, reach: [f32; LANES], layers: u32, visit: impl FnMut(Near<'_>)) {
        self.scan_for(reach, Some(layers), visit);
    }

    #[inline]
    fn scan_for(
        &mut self,
        reach: [f32; LANES],
        layers: Option<u32>,
        mut visit: impl FnMut(Near<'_>),
    ) {
        let boxes = LaneBoxes::new([self.xs(), self.ys()], [&reach; 2]);
        let wanted = Wanted { centres_only: true, first_slot: 0, layers };
        let _ = scan(self.index, &boxes, wanted, &mut self.gathered, &mut |gathered| {
            visit(Near(gathered));
            ControlFlow::Continue(())
        });
    }
}

/// A batch of at most [`Near::MAX`] candidates, as contiguous columns.
#[derive(Clone, Copy)]
pub struct Near<'a>(&'a Gathered);

impl<'a> Near<'a> {
    /// The most candidates in one batch.
    pub const MAX: usize = crate::scan::BATCH;

    /// The x of each candidate's centre.
    #[inline]
    pub fn xs(self) -> &'a [f32] {
        &self.0.xs[..self.0.len]
    }

    /// The y of each candidate's centre.
    #[inline]
    pub fn ys(self) -> &'a [f32] {
        &self.0.ys[..self.0.len]
    }

    /// Each candidate's radius.
    #[inline]
    pub fn radii(self) -> &'a [f32] {
        &self.0.radii[..self.0.len]
    }

    /// Each candidate's slot, to look up its key or a column of your own.
    #[inline]
    pub fn slots(self) -> &'a [u32] {
        &self.0.slots[..self.0.len]
    }

    /// The x, y and radius columns in whole groups of eight, for a kernel that puts candidates in
    /// its lanes. Lanes past the last candidate have NaN for their x.
    #[inline]
    pub fn groups(self) -> [&'a [[f32; LANES]]; 3] {
        let groups = self.0.len.div_ceil(LANES);
        let cut = |column: &'a [f32]| &column.as_chunks().0[..groups];
        [cut(&self.0.xs), cut(&self.0.ys), cut(&self.0.radii)]
    }
}

impl fmt::Debug for Block<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Block").field("slots", &self.slots()).finish_non_exhaustive()
    }
}

impl fmt::Debug for Near<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Near").field("slots", &self.slots()).finish_non_exhaustive()
    }
}
