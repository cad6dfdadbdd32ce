//! Gathers the candidates of many blocks before any kernel runs on them.
//!
//! Finding a block's candidates takes three steps:
//!
//! 1. **Measure** the box that the block's eight items search.
//! 2. **List** the slots that the backend offers for that box, as *loads*: neighbouring slots that fit a register.
//! 3. **Filter** each load against the box, and pack the items that pass into contiguous columns.
//!
//! For a single block, each step waits for the one before, and its loop ends after a few turns that
//! the processor cannot predict. So each step is done for a whole batch of blocks before the next
//! step starts. The loops are then long, and their turns do not depend on each other.
//!
//! Where [`Plan::width`] is sixteen, two blocks share a search, and count as one here.
//!
//! A block with too many candidates is left out of the batch, and `scan` serves it alone. So is one at the seam of a
//! world that wraps.

use super::packed::{Candidates, PADDING, Packed};
use super::reach::{Lookers, Plan, rect};
use crate::backend::grid::{LEVELS, Lattice, Patches};
use crate::broadphase::{Run, Runs};
use crate::columns::Columns;
use crate::lanes::PaddedColumns;
use crate::loads::{BlockLoads, Loads, MAX_LOADS, MAX_SLOTS};
use clawfin_simd::*;
use std::ops::{ControlFlow, Range};

/// The most blocks in a batch.
pub(super) const MAX_BLOCKS: usize = 32;
/// Longer rows would not stay in the cache.
const MAX_READ_AHEAD: usize = 1 << 14;

/// The candidates of one batch of blocks. Arrays with an entry for each block start at the batch's first.
pub(super) struct Prefetch {
    /// The blocks in the batch.
    batch: Range<usize>,
    /// How many blocks a batch starts with. One that is measured and then does not fit is wasted work.
    tried: usize,
    lookers: [Lookers; MAX_BLOCKS],
    /// The box that each block searches: left, top, right and bottom.
    areas: [[f32; 4]; MAX_BLOCKS],
    /// The grid cells under each of those boxes, if the backend is the grid.
    patches: [[Patches; LEVELS]; MAX_BLOCKS / LANES],
    /// The grid's rows before this one have been read.
    read_rows: usize,
    /// The start and end of each block's part of `loads`, or `None` if the block is left out.
    spans: [Option<[u16; 2]>; MAX_BLOCKS],
    loads: Loads,
    /// Where each load's candidates start in `packed`, and then where the last one's end.
    offsets: [u16; MAX_LOADS + 1],
    packed: Packed<{ MAX_SLOTS + PADDING }>,
}

impl Prefetch {
    #[inline(always)]
    pub(super) fn new() -> Self {
        Self {
            batch: 0..0,
            tried: MAX_BLOCKS,
            lookers: Default::default(),
            areas: [[0.0; 4]; _],
            patches: Default::default(),
            read_rows: 0,
            spans: [None; _],
            loads: Loads::EMPTY,
            offsets: [0; _],
            packed: Packed::new(),
        }
    }

    /// Starts a new batch at the first of the `remaining` blocks, unless the present batch has that block.
    #[inline(always)]
    pub(super) fn ensure(&mut self, plan: &Plan<'_>, remaining: Range<usize>) {
        if !self.batch.contains(&remaining.start) {
            self.fetch_batch(plan, remaining);
        }
    }

    /// The candidates of a block of the batch, or `None` if the block was left out.
    #[inline(always)]
    pub(super) fn near(&self, block: usize) -> Option<Candidates<'_>> {
        // The remainder changes nothing, and saves a bounds check.
        let [first_load, end_load] = self.spans[(block - self.batch.start) % MAX_BLOCKS]?;
        let start = self.offsets[first_load as usize];
        let end = self.offsets[end_load as usize];
        Some(self.packed.near(start as usize..end as usize))
    }

    /// Whether a block of the batch was not left out.
    #[inline(always)]
    pub(super) fn has(&self, block: usize) -> bool {
        self.spans[(block - self.batch.start) % MAX_BLOCKS].is_some()
    }

    /// The box that a block of the batch searched: left, top, right and bottom.
    #[inline(always)]
    pub(super) fn area(&self, block: usize) -> [f32; 4] {
        self.areas[(block - self.batch.start) % MAX_BLOCKS]
    }

    /// The candidates of all the blocks, and what follows them.
    #[inline]
    pub(super) fn all(&self) -> Candidates<'_> {
        self.packed.near(0..MAX_SLOTS)
    }

    /// Counts the blocks from `first` on until one is left out. Notes where their candidates start and end in
    /// [`all`](Self::all).
    #[inline]
    pub(super) fn fetched_from(&self, first: usize, starts: &mut [u32; MAX_BLOCKS + 1]) -> usize {
        let spans =
            self.spans[first - self.batch.start..self.batch.len()].iter().map_while(|&span| span);
        let mut len = 0;
        for span in spans {
            [starts[len], starts[len + 1]] = span.map(|load| self.offsets[load as usize].into());
            len += 1;
        }
        len
    }

    /// The items of the blocks from `first` on.
    #[inline]
    pub(super) fn lookers_from(&self, first: usize) -> &[Lookers] {
        &self.lookers[first - self.batch.start..]
    }

    #[inline(never)]
    fn fetch_batch(&mut self, plan: &Plan<'_>, remaining: Range<usize>) {
        self.batch = remaining.start..remaining.end.min(remaining.start + self.tried);
        let lattice = self.find_lattice(plan);
        dispatch!(widest simd => {
            self.measure(simd, plan);
            let load_count = self.list_loads(simd, plan, lattice.as_ref());
            // The two usual cases each get a copy of the filter with no branches in it.
            match (plan.among.layers, plan.centres_only()) {
                (None, true) => self.filter(simd, plan, load_count, true, None),
                (None, false) => self.filter(simd, plan, load_count, false, None),
                (layers, centres_only) => self.filter(simd, plan, load_count, centres_only, layers),
            }
        });
    }

    /// The grid's cells around the first block, unless some items are in the index's tail. The batch ends where they do.
    #[inline(always)]
    fn find_lattice<'a>(&mut self, plan: &Plan<'a>) -> Option<Lattice<'a>> {
        let (index, own, first) =
            (plan.among.searched, &plan.seekers.columns, self.batch.start * plan.width);
        let lattice = index
            .backend
            .lattice(Some([own.xs[first], own.ys[first]]))
            .filter(|_| index.known == index.columns.len())?;
        if std::ptr::eq(index, plan.seekers) && first < lattice.end() {
            self.batch.end = self.batch.end.min(lattice.end().div_ceil(plan.width));
        }
        Some(lattice)
    }

    /// Step 1: finds the box that each block searches.
    #[inline(always)]
    fn measure<S: Simd>(&mut self, simd: S, plan: &Plan<'_>) {
        let blocks = self.batch.clone().zip(&mut self.areas).zip(&mut self.lookers);
        for ((block, area), lookers) in blocks {
            let first = block * plan.width;
            let reaches = plan.reaches(simd, first);
            let mut boxes = plan.boxes(simd, first, reaches);
            if plan.width > LANES {
                boxes = boxes.joined(plan.boxes(
                    simd,
                    first + LANES,
                    plan.reaches(simd, first + LANES),
                ));
            } else {
                *lookers = plan.lookers(first, reaches[0]);
            }
            *area = boxes.union();
        }
    }

    /// Step 2: lists each block's loads, and ends the batch early if they fill the list. Returns their number.
    #[inline(always)]
    fn list_loads<S: Simd>(
        &mut self,
        simd: S,
        plan: &Plan<'_>,
        lattice: Option<&Lattice<'_>>,
    ) -> usize {
        let (block_count, index) = (self.batch.len().min(MAX_BLOCKS), plan.among.searched);
        if let Some(lattice) = lattice {
            let areas = &self.areas[..block_count.next_multiple_of(LANES)];
            let rows =
                lattice.locate(simd, areas, index.drift, plan.centres_only(), &mut self.patches);
            self.read_ahead(lattice, &index.columns, rows);
        }
        self.tried = MAX_BLOCKS.min(self.tried + 1);

        // A block whose runs overflow this buffer is left out.
        let mut stop_at_overflow = |_: &[Run]| ControlFlow::Break(());
        let mut runs = Runs::new(&mut stop_at_overflow);
        let mut load_count = 0;
        for block in 0..block_count {
            if load_count * native::width::<S>() + Candidates::MAX > MAX_SLOTS {
                (self.batch.end, self.tried) = (self.batch.start + block, block + 1);
                break;
            }
            let area = rect(self.areas[block]);
            if index.seam(&area, plan.centres_only()).is_some() {
                self.spans[block] = None;
                continue;
            }
            let first_slot = plan.first_wanted((self.batch.start + block) * plan.width);
            let mut list = BlockLoads {
                simd,
                loads: &mut self.loads,
                block,
                start: load_count,
                end: load_count,
            };
            let mut listed = match lattice {
                Some(lattice) => lattice.runs(
                    &self.patches[block / LANES],
                    block,
                    BlockLoads::<S>::SHORT_RUN,
                    #[inline(always)]
                    |run| {
                        list.push_short(Run {
                            start: run.start.max(first_slot).min(run.end),
                            ..run
                        })
                    },
                ),
                None => None,
            };
            // The backend's own query serves other backends, and a block over an overfull cell.
            if listed.is_none() {
                let query = index.query(&area, plan.centres_only(), first_slot);
                listed = list.refill_by_query(index, &query, &mut runs);
            }
            self.spans[block] = listed.map(|()| [list.start as u16, list.end as u16]);
            load_count = listed.map_or(load_count, |()| list.end);
        }
        load_count
    }

    /// Brings into the cache the rows before `end` that no batch has reached yet. Blocks go through every other row
    /// backward, which the processor does not foresee, and a whole row in order comes much sooner.
    #[inline]
    fn read_ahead(&mut self, lattice: &Lattice<'_>, columns: &Columns, end: usize) {
        const LINE: usize = 16;
        if (end..=end + 1).contains(&self.read_rows) {
            return;
        }
        let rows = self.read_rows.min(end).max(end.saturating_sub(2))..end;
        let starts = lattice.starts_of(rows);
        let slots = starts[0] as usize..starts[starts.len() - 1] as usize;
        self.read_rows = end;
        if starts.len().max(slots.len()) < MAX_READ_AHEAD {
            let mut read = starts.iter().step_by(LINE).fold(0, |read, start| read ^ start);
            for column in [&columns.xs, &columns.ys, &columns.radii] {
                read = column[slots.clone()]
                    .iter()
                    .step_by(LINE)
                    .fold(read, |read, value| read ^ value.to_bits());
            }
            std::hint::black_box(read);
        }
    }

    /// Step 3: tests each load against its block's box, and packs the items that pass.
    #[inline(always)]
    fn filter<S: Simd>(
        &mut self,
        simd: S,
        plan: &Plan<'_>,
        load_count: usize,
        centres_only: bool,
        layers: Option<u32>,
    ) {
        let columns = &plan.among.searched.columns;
        let padded = PaddedColumns::of(columns);
        let mut packed_count = 0;
        for load in 0..load_count.min(MAX_LOADS) {
            let first_slot = self.loads.starts[load] as u32 as usize;
            let area = &rect(self.areas[self.loads.blocks[load] as usize % MAX_BLOCKS]);
            let items = padded.load(simd, first_slot, centres_only);
            let mut keep = items.before(self.loads.run_ends[load]) & items.touch(area);
            if let Some(layers) = layers {
                keep &= columns.in_layers::<S, S::u32s>(simd, first_slot, layers);
            }
            packed_count = self.packed.append(packed_count, &items, keep);
            self.offsets[load + 1] = packed_count as u16;
        }
        self.packed.translate(packed_count, &plan.among);
    }
}
