//! Fetches the candidates of many blocks at once.
//!
//! For one block, each step waits for the last: its box, the backend's runs, the filter, the kernel.
//! Loops of a few unpredictable turns then stall the processor on that whole chain. Taking each step
//! for many blocks before the next makes the loops long and their turns independent.

use super::packed::{Candidates, Packed};
use super::reach::Plan;
use crate::Rect;
use crate::broadphase::{Query, Run, Runs};
use crate::lanes::Lanes;
use clawfin_internal::dispatch;
use clawfin_internal::simd::*;
use std::ops::{ControlFlow, Range};

/// The most blocks in one fetch.
const BLOCKS: usize = 32;
/// The most loads of eight slots for one block. One that needs more is left to be scanned.
const BLOCK_LOADS: usize = Candidates::MAX / LANES;
/// The most loads in one fetch. What they pack stays in the first-level cache.
const LOADS: usize = 3 * BLOCK_LOADS;

pub(super) struct Ahead {
    /// The blocks of the last fetch.
    blocks: Range<usize>,
    areas: [Rect; BLOCKS],
    queries: [Query; BLOCKS],
    /// For each block, its loads. `None` if it is left to be scanned.
    fetched: [Option<[u16; 2]>; BLOCKS],
    loads: Loads,
    /// For each load, how many candidates were packed before it.
    offsets: [u16; LOADS + 1],
    packed: Packed<{ (LOADS + 1) * LANES }>,
}

/// Each is up to eight slots of one run, to be tested against the area of one block.
struct Loads {
    starts: [i32; LOADS + LANES],
    ends: [i32; LOADS + LANES],
    blocks: [i32; LOADS + LANES],
}

impl Ahead {
    #[inline(always)]
    pub(super) fn new() -> Self {
        Self {
            blocks: 0..0,
            areas: [Rect::EMPTY; BLOCKS],
            queries: [Query { area: Rect::EMPTY, centres_only: false, first_slot: 0 }; BLOCKS],
            fetched: [None; BLOCKS],
            loads: Loads { starts: [0; _], ends: [0; _], blocks: [0; _] },
            offsets: [0; _],
            packed: Packed::new(),
        }
    }

    /// Makes sure that the first of `blocks` has been fetched, along with some that follow.
    #[inline(always)]
    pub(super) fn ensure(&mut self, plan: &Plan<'_>, blocks: Range<usize>) {
        if !self.blocks.contains(&blocks.start) {
            self.fetch(plan, blocks);
        }
    }

    /// The candidates of a block of the last fetch, unless it was left to be scanned.
    #[inline(always)]
    pub(super) fn near(&self, block: usize) -> Option<Candidates<'_>> {
        let [first, end] = self.fetched[(block - self.blocks.start) % BLOCKS]?;
        Some(
            self.packed
                .near(self.offsets[first as usize] as usize..self.offsets[end as usize] as usize),
        )
    }

    #[inline(never)]
    fn fetch(&mut self, plan: &Plan<'_>, blocks: Range<usize>) {
        // About as many blocks will fit as did last time.
        let count = if self.blocks.is_empty() { BLOCKS } else { self.blocks.len() + 2 };
        self.blocks = blocks.start..blocks.end.min(blocks.start + count.min(BLOCKS));
        dispatch!(simd => {
            self.measure(simd, plan);
            let loads = self.ask_backend(simd, plan);
            match (plan.layers, plan.centres_only()) {
                (None, true) => self.filter(simd, plan, loads, true, None),
                (None, false) => self.filter(simd, plan, loads, false, None),
                (layers, centres_only) => self.filter(simd, plan, loads, centres_only, layers),
            }
        });
    }

    #[inline(always)]
    fn measure<S: Simd>(&mut self, simd: S, plan: &Plan<'_>) {
        for ((block, area), query) in
            self.blocks.clone().zip(&mut self.areas).zip(&mut self.queries)
        {
            let first = block * LANES;
            *area = plan.boxes(simd, first, plan.reaches(simd, first)).union();
            *query = plan.among.query(area, plan.centres_only(), plan.first_wanted(first));
        }
    }

    /// Lists the loads of as many blocks as fit, and returns how many loads that is.
    #[inline(always)]
    fn ask_backend<S: Simd>(&mut self, simd: S, plan: &Plan<'_>) -> usize {
        let index = plan.among;
        let mut give_up = |_: &[Run]| ControlFlow::Break(());
        let mut runs = Runs::new(&mut give_up);
        let mut len = 0;
        for nth in 0..self.blocks.len().min(BLOCKS) {
            if len + BLOCK_LOADS > LOADS {
                self.blocks.end = self.blocks.start + nth;
                break;
            }
            let query = &self.queries[nth];
            if self.areas[nth].min[0] > self.areas[nth].max[0] {
                self.fetched[nth] = Some([0, 0]);
                continue;
            }
            index.ask(query, &mut runs);
            let end =
                if runs.is_done() { None } else { self.loads.list(simd, runs.pending(), nth, len) };
            self.fetched[nth] = end.map(|end| [len as u16, end as u16]);
            len = end.unwrap_or(len);
        }
        len
    }

    #[inline(always)]
    fn filter<S: Simd>(
        &mut self,
        simd: S,
        plan: &Plan<'_>,
        loads: usize,
        centres_only: bool,
        layers: Option<u32>,
    ) {
        let columns = &plan.among.columns;
        let (lanes, mut len) = (Lanes::of(columns), 0);
        for load in 0..loads.min(LOADS) {
            let at = self.loads.starts[load] as u32 as usize;
            let items = lanes.load(simd, at, centres_only);
            let mut keep = items.before(self.loads.ends[load])
                & items.touch(&self.areas[self.loads.blocks[load] as usize % BLOCKS]);
            if let Some(layers) = layers {
                keep &= columns.in_layers(simd, at, layers);
            }
            len = self.packed.append(len, &items, keep);
            self.offsets[load + 1] = len as u16;
        }
    }
}

impl Loads {
    /// Lists the loads that cover `runs`, from `first` on. Returns their end, unless they are too many.
    #[inline(always)]
    fn list<S: Simd>(
        &mut self,
        simd: S,
        runs: &[Run],
        block: usize,
        first: usize,
    ) -> Option<usize> {
        let strides = counting_from(simd, 0) * LANES as i32;
        let mut len = first;
        for run in runs {
            let end = len + ((run.end - run.start) as usize).div_ceil(LANES);
            if end > first + BLOCK_LOADS {
                return None;
            }
            // Eight are written whether or not all are needed, so this nearly always turns once.
            let mut starts = strides + run.start as i32;
            loop {
                starts.store_slice(&mut self.starts[len..len + LANES]);
                self.ends[len..len + LANES].fill(run.end as i32);
                self.blocks[len..len + LANES].fill(block as i32);
                len += LANES;
                if len >= end {
                    break;
                }
                starts += (LANES * LANES) as i32;
            }
            len = end;
        }
        Some(len)
    }
}
