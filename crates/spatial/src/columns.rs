//! The items of an index, as columns in storage order.
//!
//! Every item has a centre and a bounding radius, which is all that the vector kernels read.
//! The columns for other shapes and for layers exist only once an item needs them.

use crate::broadphase::Boxes;
use crate::convex::Convex;
use crate::items::DEFAULT_LAYER;
use crate::limits::GROW;
use crate::{Polygon, Shape, Wrap};
use clawfin_core::{math, threads};
use clawfin_simd::dispatch;
use clawfin_simd::native::MAX_WIDTH;
use std::collections::BTreeMap;

/// The x of a removed item, and of the padding. Every comparison with it fails.
pub(crate) const VACANT: f32 = f32::NAN;

/// Columns that kernels read run [`MAX_WIDTH`] past the last item, so that no loop has a scalar tail.
#[derive(Clone, Debug)]
pub(crate) struct Columns {
    pub(crate) xs: Vec<f32>,
    pub(crate) ys: Vec<f32>,
    pub(crate) radii: Vec<f32>,
    pub(crate) keys: Vec<u64>,
    pub(crate) layers: Option<Vec<u32>>,
    pub(crate) outlines: Option<Outlines>,
    /// The parts of each compound, by key. Its shape in the columns is the box around them.
    pub(crate) compounds: BTreeMap<u64, Box<[Convex]>>,
    /// A polygon's shape in the columns is the box around it too.
    pub(crate) polygons: Option<Polygons>,
    /// If there is one, every centre is in its box.
    pub(crate) wrap: Option<Wrap>,
    /// How far any item sticks out of that box, along each axis.
    pub(crate) overhang: [f32; 2],
    /// Whether the caller's columns are by slot, as a sorted table's are. Otherwise they are by key.
    pub(crate) rows_are_slots: bool,
}

/// The exact geometry, when not every item is a circle.
#[derive(Clone, Debug, Default)]
pub(crate) struct Outlines {
    pub(crate) half_widths: Vec<f32>,
    pub(crate) half_heights: Vec<f32>,
    pub(crate) shapes: Vec<Shape>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Polygons {
    /// In the order of their slots.
    list: Vec<Polygon>,
    /// For each slot, its place in the list. Other items have one that is past any list.
    places: Vec<u32>,
}

impl Polygons {
    #[inline]
    fn get(&self, slot: usize) -> Option<&Polygon> {
        self.list.get(self.places[slot] as usize)
    }

    fn push(&mut self, polygon: Option<&Polygon>) {
        self.places.push(polygon.map_or(u32::MAX, |_| self.list.len() as u32));
        self.list.extend(polygon);
    }

    fn truncate(&mut self, len: usize) {
        let first_dropped = self.places.drain(len..).min().unwrap_or(u32::MAX);
        self.list.truncate(first_dropped as usize);
    }
}

/// Columns in any order, to be sorted into an index.
pub(crate) struct Source<'a> {
    pub(crate) boxes: Boxes<'a>,
    pub(crate) radii: &'a [f32],
    pub(crate) keys: Option<&'a [u64]>,
    pub(crate) layers: Option<&'a [u32]>,
    pub(crate) shapes: Option<&'a [Shape]>,
    pub(crate) polygons: Option<&'a Polygons>,
}

/// The rows of a [`Source`] to fill the slots from.
#[derive(Clone, Copy)]
pub(crate) enum Order<'a> {
    AsGiven,
    Rows(&'a [u32]),
}

impl Order<'_> {
    fn row(self, slot: usize) -> usize {
        if let Self::Rows(rows) = self { rows[slot] as usize } else { slot }
    }

    fn apply<T: Copy + Send + Sync>(self, slots: &mut [T], rows: &[T]) {
        match self {
            Self::AsGiven => threads::copy(slots, &rows[..slots.len()]),
            Self::Rows(order) => threads::gather(slots, rows, order),
        }
    }
}

impl Default for Columns {
    fn default() -> Self {
        let padding = vec![VACANT; MAX_WIDTH];
        let (xs, ys, radii) = (padding.clone(), padding.clone(), padding);
        Self {
            xs,
            ys,
            radii,
            keys: Vec::new(),
            layers: None,
            outlines: None,
            compounds: BTreeMap::new(),
            polygons: None,
            wrap: None,
            overhang: [0.0; 2],
            rows_are_slots: false,
        }
    }
}

impl Columns {
    /// The number of slots, vacant ones included.
    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.keys.len()
    }

    #[inline(always)]
    pub(crate) fn is_live(&self, slot: usize) -> bool {
        !self.xs[slot].is_nan()
    }

    /// The row of the caller's columns that belongs to the item in `slot`.
    #[inline(always)]
    pub(crate) fn row(&self, slot: usize) -> usize {
        if self.rows_are_slots {
            slot
        } else {
            usize::try_from(self.keys[slot]).unwrap_or(usize::MAX)
        }
    }

    #[inline(always)]
    pub(crate) fn shape(&self, slot: usize) -> Shape {
        match &self.outlines {
            Some(outlines) => outlines.shapes[slot],
            None => Shape::circle([self.xs[slot], self.ys[slot]], self.radii[slot]),
        }
    }

    #[inline(always)]
    pub(crate) fn polygon(&self, slot: usize) -> Option<&Polygon> {
        self.polygons.as_ref()?.get(slot)
    }

    /// What was stored in `slot`. For a compound, that is the box around it.
    #[inline]
    pub(crate) fn convex(&self, slot: usize) -> Convex {
        self.polygon(slot)
            .map_or_else(|| self.shape(slot).into(), |&polygon| Convex::Polygon(polygon))
    }

    /// Whether every item is no more and no less than its shape.
    #[inline(always)]
    pub(crate) fn are_shapes(&self) -> bool {
        self.compounds.is_empty() && self.polygons.is_none()
    }

    #[inline(always)]
    pub(crate) fn layers(&self, slot: usize) -> u32 {
        self.layers.as_ref().map_or(DEFAULT_LAYER, |layers| layers[slot])
    }

    /// The column of layers, which this creates if need be.
    pub(crate) fn layers_mut(&mut self) -> &mut [u32] {
        self.layers.get_or_insert_with(|| vec![DEFAULT_LAYER; self.xs.len()])
    }

    /// Half the width and half the height of each item's box, padding included.
    #[inline(always)]
    pub(crate) fn halves(&self) -> [&[f32]; 2] {
        match &self.outlines {
            Some(outlines) => [&outlines.half_widths, &outlines.half_heights],
            None => [&self.radii, &self.radii],
        }
    }

    /// Scales the reach of a test on the radii: 1 where that test is the exact one, and a little
    /// more where it only screens for one.
    #[inline(always)]
    pub(crate) fn allowance(&self) -> f32 {
        if self.outlines.is_some() { GROW } else { 1.0 }
    }

    pub(crate) fn boxes(&self) -> Boxes<'_> {
        let len = self.len();
        Boxes::new([&self.xs[..len], &self.ys[..len]], self.halves().map(|half| &half[..len]))
    }

    pub(crate) fn push(&mut self, key: u64, piece: &Convex, layers: u32) {
        let (slot, shape) = (self.len(), piece.shape());
        self.rows_are_slots = false;
        if self.outlines.is_none() && !matches!(shape, Shape::Circle { .. }) {
            let shapes = (0..slot).map(|slot| self.shape(slot)).collect();
            let (half_widths, half_heights) = (self.radii.clone(), self.radii.clone());
            self.outlines = Some(Outlines { half_widths, half_heights, shapes });
        }
        if layers != DEFAULT_LAYER {
            self.layers_mut();
        }
        let ([x, y], ([half_width, half_height], radius)) = (shape.centre(), shape.extent());
        push_padded(&mut self.xs, x, VACANT);
        push_padded(&mut self.ys, y, VACANT);
        push_padded(&mut self.radii, radius, VACANT);
        self.keys.push(key);
        if let Some(column) = &mut self.layers {
            push_padded(column, layers, 0);
        }
        if let Some(outlines) = &mut self.outlines {
            push_padded(&mut outlines.half_widths, half_width, VACANT);
            push_padded(&mut outlines.half_heights, half_height, VACANT);
            outlines.shapes.push(shape);
        }
        if self.polygons.is_none() && piece.polygon().is_some() {
            self.polygons = Some(Polygons { list: Vec::new(), places: vec![u32::MAX; slot] });
        }
        if let Some(polygons) = &mut self.polygons {
            polygons.push(piece.polygon());
        }
        self.note_overhang(slot);
    }

    /// Drops the slots from `len` on.
    pub(crate) fn truncate(&mut self, len: usize) {
        for column in [&mut self.xs, &mut self.ys, &mut self.radii] {
            sized(column, len, VACANT);
        }
        self.keys.truncate(len);
        if let Some(column) = &mut self.layers {
            sized(column, len, 0);
        }
        if let Some(outlines) = &mut self.outlines {
            sized(&mut outlines.half_widths, len, VACANT);
            sized(&mut outlines.half_heights, len, VACANT);
            outlines.shapes.truncate(len);
        }
        if let Some(polygons) = &mut self.polygons {
            polygons.truncate(len.min(polygons.places.len()));
        }
    }

    /// Raises the overhang to that of the slots from `first` on.
    fn note_overhang(&mut self, first: usize) {
        let Some(Wrap { bounds, period, .. }) = self.wrap else { return };
        let Boxes { centres, halves, .. } = self.boxes();
        let overhang = [0, 1].map(|axis| {
            let (min, max) = (bounds.min[axis], bounds.max[axis]);
            let items = centres[axis][first..].iter().zip(&halves[axis][first..]);
            // As whole numbers, floats that are not negative keep their order, and the loop vectorises.
            let of_item = |(&at, &half): (&f32, &f32)| {
                (half * GROW - math::min(at - min, max - at)).to_bits().cast_signed()
            };
            let farthest = dispatch!(_ => items.map(of_item).fold(0, i32::max));
            if period[axis] > 0.0 { f32::from_bits(farthest.cast_unsigned()) * GROW } else { 0.0 }
        });
        self.overhang = [0, 1].map(|axis| self.overhang[axis].max(overhang[axis]));
    }

    pub(crate) fn drop_needless_outlines(&mut self) {
        self.outlines.take_if(|outlines| are_circles(&outlines.shapes));
        self.polygons.take_if(|polygons| polygons.list.is_empty());
    }

    pub(crate) fn vacate(&mut self, slot: usize) {
        self.xs[slot] = VACANT;
        self.rows_are_slots = false;
    }

    /// These columns as a source. A backend must not be given vacant slots.
    pub(crate) fn source(&self) -> Source<'_> {
        Source {
            boxes: self.boxes(),
            radii: &self.radii,
            keys: Some(&self.keys),
            layers: self.layers.as_deref(),
            shapes: self.outlines.as_ref().map(|outlines| &outlines.shapes[..]),
            polygons: self.polygons.as_ref(),
        }
    }

    /// Replaces everything with the rows of `source` that `order` lists.
    pub(crate) fn fill(&mut self, source: &Source<'_>, order: Order<'_>) {
        let len = if let Order::Rows(rows) = order { rows.len() } else { source.boxes.len() };
        self.rows_are_slots = false;
        let Boxes { centres: [xs, ys], halves, .. } = source.boxes;
        order.apply(sized(&mut self.xs, len, VACANT), xs);
        order.apply(sized(&mut self.ys, len, VACANT), ys);
        order.apply(sized(&mut self.radii, len, VACANT), source.radii);
        self.keys.resize(len, 0);
        match (source.keys, order) {
            (Some(keys), _) => order.apply(&mut self.keys, keys),
            (None, Order::Rows(rows)) => threads::map_rows(&mut self.keys, rows, u64::from),
            (None, Order::AsGiven) => {
                self.keys.iter_mut().zip(0..).for_each(|(key, row)| *key = row)
            }
        }
        if let Some((column, layers)) =
            keep_if(&mut self.layers, source.layers.is_some()).zip(source.layers)
        {
            order.apply(sized(column, len, 0), layers);
        }
        if let Some((outlines, shapes)) =
            keep_if(&mut self.outlines, source.shapes.is_some()).zip(source.shapes)
        {
            order.apply(sized(&mut outlines.half_widths, len, VACANT), halves[0]);
            order.apply(sized(&mut outlines.half_heights, len, VACANT), halves[1]);
            outlines.shapes.resize(len, Shape::point([0.0; 2]));
            order.apply(&mut outlines.shapes, shapes);
        }
        if let Some((own, given)) =
            keep_if(&mut self.polygons, source.polygons.is_some()).zip(source.polygons)
        {
            own.truncate(0);
            (0..len).for_each(|slot| own.push(given.get(order.row(slot))));
        }
        self.overhang = [0.0; 2];
        self.note_overhang(0);
    }
}

pub(crate) fn are_circles(shapes: &[Shape]) -> bool {
    shapes.iter().all(|shape| matches!(shape, Shape::Circle { .. }))
}

/// Resizes a padded column to `len` items, and returns them to be overwritten.
pub(crate) fn sized<T: Copy>(column: &mut Vec<T>, len: usize, padding: T) -> &mut [T] {
    column.resize(len + MAX_WIDTH, padding);
    column[len..].fill(padding);
    &mut column[..len]
}

fn push_padded<T: Copy>(column: &mut Vec<T>, value: T, padding: T) {
    let slot = column.len() - MAX_WIDTH;
    column[slot] = value;
    column.push(padding);
}

/// Makes an optional column exist or not, keeping its memory if it stays.
pub(crate) fn keep_if<T: Default>(column: &mut Option<T>, wanted: bool) -> Option<&mut T> {
    if wanted {
        return Some(column.get_or_insert_default());
    }
    *column = None;
    None
}
