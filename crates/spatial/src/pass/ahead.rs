//! Fetches the candidates of many blocks at once.
//!
//! For one block, each step waits for the last: its box, the backend's runs, the filter, the kernel.
//! Loops of a few unpredictable turns then stall the processor on that whole chain. Taking each step
//! for many blocks before the next makes the loops long and their turns independent.

use super::packed::{Candidates, Packed};
use super::reach::Plan;
use crate::Rect;
use crate::backend::grid::{Corners, LEVELS};
use crate::broadphase::{Run, Runs};
use crate::lanes::Lanes;
use clawfin_simd::*;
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
    corners: [[Corners; LEVELS]; BLOCKS],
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
            corners: [[[0; 4]; _]; _],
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
        for (block, area) in self.blocks.clone().zip(&mut self.areas) {
            let first = block * LANES;
            *area = plan.boxes(simd, first, plan.reaches(simd, first)).union();
        }
    }

    /// Lists the loads of as many blocks as fit, and returns how many loads that is.
    #[inline(always)]
    fn ask_backend<S: Simd>(&mut self, simd: S, plan: &Plan<'_>) -> usize {
        let (index, count) = (plan.among, self.blocks.len().min(BLOCKS));
        let lattice = index.backend.lattice().filter(|_| index.known == index.columns.len());
        if let Some(lattice) = &lattice {
            let areas = &self.areas[..count];
            lattice.locate(simd, areas, index.drift, plan.centres_only(), &mut self.corners);
        }
        let mut give_up = |_: &[Run]| ControlFlow::Break(());
        let (mut runs, mut len) = (Runs::new(&mut give_up), 0);
        for nth in 0..count {
            if len + BLOCK_LOADS > LOADS {
                self.blocks.end = self.blocks.start + nth;
                break;
            }
            let first_slot = plan.first_wanted((self.blocks.start + nth) * LANES);
            let mut list = List { simd, loads: &mut self.loads, block: nth, first: len, len };
            let mut listed = match &lattice {
                Some(lattice) => lattice.runs(
                    &self.corners[nth],
                    first_slot,
                    #[inline(always)]
                    |run| list.add(run),
                ),
                None => None,
            };
            if listed.is_none() {
                let area = &self.areas[nth];
                runs.begin(Run::default());
                if area.min[0] <= area.max[0] {
                    index.ask(&index.query(area, plan.centres_only(), first_slot), &mut runs);
                }
                (list.len, listed) = (len, (!runs.is_done()).then_some(()));
                for &run in runs.pending() {
                    listed = listed.and(list.add(run));
                }
            }
            self.fetched[nth] = listed.map(|()| [len as u16, list.len as u16]);
            len = listed.map_or(len, |()| list.len);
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

/// The loads of one block, as they are listed.
struct List<'a, S> {
    simd: S,
    loads: &'a mut Loads,
    block: usize,
    first: usize,
    len: usize,
}

impl<S: Simd> List<'_, S> {
    /// Lists the loads that cover `run`, unless that makes too many.
    #[inline(always)]
    fn add(&mut self, run: Run) -> Option<()> {
        let end = self.len + ((run.end - run.start) as usize).div_ceil(LANES);
        if end > self.first + BLOCK_LOADS {
            return None;
        }
        // Eight are written whether or not all are needed, so this nearly always turns once.
        let mut starts = counting_from(self.simd, 0) * LANES as i32 + run.start as i32;
        let mut at = std::mem::replace(&mut self.len, end);
        loop {
            starts.store_slice(&mut self.loads.starts[at..at + LANES]);
            self.loads.ends[at..at + LANES].fill(run.end as i32);
            self.loads.blocks[at..at + LANES].fill(self.block as i32);
            at += LANES;
            if at >= end {
                return Some(());
            }
            starts += (LANES * LANES) as i32;
        }
    }
}
