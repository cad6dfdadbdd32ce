//! Builds the grid's levels, each by one counting sort.

use super::cells::{Cells, Grain};
use super::hierarchy::Hierarchy;
use super::level::{Level, OVERFULL};
use super::sample::Sample;
use super::slant::thin_strip;
use crate::broadphase::{Boxes, Extent, HALF_GROW};
use clawfin_core::sort::CountingSort;
use clawfin_core::threads::{STREAM_GRAIN, Threads, gather};
use clawfin_simd::*;
use std::ops::Range;

/// Bounds the work on items that no grid can part, such as a geometric series.
const MAX_DEPTH: u32 = 12;
/// This many items are searched faster than they are sorted.
const FEW: usize = 2 * LANES;
/// Cells with so many items are slow to search, and finer cells all over would part them.
const CROWDED: Range<u32> = 12..4 * OVERFULL;

/// Memory that one build leaves for the next.
#[derive(Clone, Default)]
pub(super) struct Scratch {
    /// For each item of a level: 0 if it is too large for the cells, or else its cell plus 1.
    buckets: Vec<u32>,
    /// The rows, centres and half sizes of an inner level's items.
    rows: Vec<u32>,
    columns: [Vec<f32>; 4],
}

impl Hierarchy {
    pub(super) fn build(
        &mut self,
        first: u32,
        boxes: Boxes<'_>,
        order: &mut [u32],
        scratch: &mut Scratch,
    ) {
        let Scratch { buckets, rows, columns } = scratch;
        let end = first + order.len() as u32;
        self.chains.reset(end);
        // With room for some inner levels, the first giant or crowd does not allocate.
        let spare = order.len() / 16;
        empty_with_room(&mut self.levels, 4 + spare / OVERFULL as usize);
        // The finest grain has two cells an item.
        let cells = 2 * order.len() + 4 * spare;
        self.starts.reserve(cells.saturating_sub(self.starts.len()));
        empty_with_room(&mut self.finer, spare);
        empty_with_room(rows, spare);
        columns.iter_mut().for_each(|column| empty_with_room(column, spare));

        self.add_level(first..end, 0);
        if !self.sort_level(0, boxes, order, buckets) {
            order.iter_mut().zip(0..).for_each(|(row, nth)| *row = nth);
        }
        // Sorting a level adds its inner levels to the list.
        let mut next = 1;
        while let Some(Level { slots, .. }) = self.levels.get(next) {
            let order = &mut order[(slots.start - first) as usize..(slots.end - first) as usize];
            rows.clear();
            rows.extend_from_slice(order);
            if self.sort_level(next, subset(boxes, rows, columns), order, buckets) {
                order.iter_mut().for_each(|nth| *nth = rows[*nth as usize]);
            }
            next += 1;
        }
    }

    fn add_level(&mut self, slots: Range<u32>, depth: u32) -> usize {
        self.levels.push(Level { slots, depth, ..Level::default() });
        self.levels.len() - 1
    }

    /// Gives a level its cells, and writes the order of its `boxes`. Returns `false`, with `order`
    /// as it was, if they share one cell.
    fn sort_level(
        &mut self,
        id: usize,
        boxes: Boxes<'_>,
        order: &mut [u32],
        buckets: &mut Vec<u32>,
    ) -> bool {
        let mut level = self.levels[id].clone();
        // The outermost level writes over the last build's starts, as the sort clears its counters itself.
        level.starts = if id == 0 { 0 } else { self.starts.len() };
        let Extent { bounds, largest, .. } = boxes.extent();
        if boxes.len() <= FEW || level.depth == MAX_DEPTH || bounds.min == bounds.max {
            (level.cells, level.margin) = (Cells::single(bounds), largest * HALF_GROW);
            self.starts.truncate(level.starts);
            self.starts.extend([level.slots.start, level.slots.end]);
            self.levels[id] = level;
            return false;
        }

        buckets.resize(boxes.len(), 0);
        let (strip, mut fullest) = (thin_strip(boxes.centres, bounds), 0);
        for (grain, is_finest) in [(Grain::EVEN, false), (Grain::CROWDED, true)] {
            level.cells = Cells::fit(boxes.centres, bounds, strip, grain);
            let limit = size_limit(boxes, &level.cells, largest);
            level.margin = assign_buckets(boxes, &level.cells, limit, buckets) * HALF_GROW;
            self.starts.resize(level.starts + 1 + level.cells.len(), 0);
            let counters = &mut self.starts[level.starts..];
            let threads = Threads::for_rows(boxes.len());
            let sort = CountingSort::count(buckets, |&bucket| bucket, counters, threads);
            let crowded;
            (fullest, crowded) = survey(&sort.counts()[1..]);
            if is_finest || (crowded as usize) < boxes.len() / 2 {
                // Each counter finishes as the end of its bucket, which is where the next one starts.
                // With the large items' bucket in front, those are the starts of the cells.
                sort.write_order(level.slots.start, order).expect("every item has a cell");
                break;
            }
        }

        let large = level.slots.start..self.starts[level.starts];
        level.coarser = (!large.is_empty()).then(|| self.add_level(large, level.depth + 1));
        level.finer = (fullest > OVERFULL).then(|| self.add_finer_levels(&level));
        self.levels[id] = level;
        true
    }

    /// Adds a level for each overfull cell, and returns where their table begins.
    fn add_finer_levels(&mut self, level: &Level) -> usize {
        let table = self.finer.len();
        self.finer.resize(table + level.finer_entry(level.slots.end) + 1, 0);
        for cell in
            self.starts[level.starts..].windows(2).filter(|cell| cell[1] - cell[0] > OVERFULL)
        {
            self.finer[table + level.finer_entry(cell[0])] = self.levels.len() as u32;
            self.levels.push(Level {
                slots: cell[0]..cell[1],
                depth: level.depth + 1,
                ..Level::default()
            });
        }
        table
    }
}

fn empty_with_room<T>(list: &mut Vec<T>, room: usize) {
    list.clear();
    list.reserve(room);
}

/// The count of the fullest cell, and the number of items in [`CROWDED`] ones.
fn survey(counts: &[u32]) -> (u32, u32) {
    let merge = |a: (u32, u32), b: (u32, u32)| (a.0.max(b.0), a.1 + b.1);
    let of_cell = |&count: &u32| (count, if CROWDED.contains(&count) { count } else { 0 });
    let job = |counts: &[u32]| dispatch!(_ => counts.iter().map(of_cell).fold((0, 0), merge));
    Threads::for_rows(counts.len()).reduce(counts, 4 * STREAM_GRAIN, &job, &merge)
}

/// Copies the boxes in `rows` to `columns`.
fn subset<'a>(boxes: Boxes<'_>, rows: &[u32], columns: &'a mut [Vec<f32>; 4]) -> Boxes<'a> {
    let Boxes { centres: [xs, ys], halves: [widths, heights], .. } = boxes;
    let square = std::ptr::eq(widths, heights);
    for (column, source) in
        columns.iter_mut().zip([xs, ys, widths, heights]).take(4 - usize::from(square))
    {
        column.resize(rows.len(), 0.0);
        gather(column, source, rows);
    }
    let [xs, ys, widths, heights] = columns;
    Boxes::new([xs, ys], [widths, if square { widths } else { heights }])
}

/// The largest half size that stays in these cells. Most items always do.
fn size_limit(boxes: Boxes<'_>, cells: &Cells, largest: f32) -> f32 {
    let fits_a_cell = cells.side() * 0.5;
    if largest <= fits_a_cell {
        return largest;
    }
    let [widths, heights] = boxes.halves;
    let usual = Sample::of(boxes.len(), |row| widths[row].max(heights[row])).quantile(0.6);
    fits_a_cell.max(usual * 2.0)
}

/// Fills `buckets`, and returns the largest half size within `limit`.
fn assign_buckets(boxes: Boxes<'_>, cells: &Cells, limit: f32, buckets: &mut [u32]) -> f32 {
    let job = |(rows, buckets): (Range<usize>, &mut [u32])| dispatch!(simd => assign_rows(simd, boxes, *cells, limit, rows.start, buckets));
    Threads::for_rows(boxes.len()).reduce(
        (0..boxes.len(), buckets),
        4 * STREAM_GRAIN,
        &job,
        &f32::max,
    )
}

#[inline(always)]
fn assign_rows<S: Simd>(
    simd: S,
    boxes: Boxes<'_>,
    cells: Cells,
    limit: f32,
    first: usize,
    buckets: &mut [u32],
) -> f32 {
    let mut largest = splat(simd, 0.0);
    for (nth, buckets) in buckets.chunks_mut(LANES).enumerate() {
        let [x, y, half] = load_boxes(simd, boxes, first + nth * LANES);
        let fits = half.simd_le(splat(simd, limit));
        largest = fits.select(fast_max(largest, half), largest);
        store_up_to(
            buckets,
            fits.select(cells.of(simd, x, y) + 1, i32x8::splat(simd, 0))
                .bitcast::<u32x8<S>>()
                .to_array(),
        );
    }
    largest.reduce_max()
}

/// The x, y and half size of eight items. Past the end, the last item repeats.
#[inline(always)]
fn load_boxes<S: Simd>(simd: S, boxes: Boxes<'_>, row: usize) -> [f32x8<S>; 3] {
    let Boxes { centres: [xs, ys], halves: [widths, heights], .. } = boxes;
    let half = fast_max(load_repeating(simd, widths, row), load_repeating(simd, heights, row));
    [load_repeating(simd, xs, row), load_repeating(simd, ys, row), half]
}
