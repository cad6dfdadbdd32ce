//! Turns the caller's items into columns that a backend can sort, and borrows all that it can.

use crate::broadphase::Boxes;
use crate::columns::{Columns, Source, VACANT, are_circles, keep_if, sized};
use crate::items::{DEFAULT_LAYER, Geometry};
use crate::{Items, Shape, Wrap};
use clawfin_core::threads::{STREAM_GRAIN, Threads};
use clawfin_simd::{LANES, all, dispatch};

impl Columns {
    /// Checked `items` as a source, using these columns for whatever has to be derived.
    pub(crate) fn stage<'a>(&'a mut self, items: Items<'a>, wrap: Option<Wrap>) -> Source<'a> {
        let Items { geometry, keys, layers, .. } = items;
        match geometry {
            Geometry::Circles { xs, ys, radii } if items.polygons.is_empty() => {
                self.stage_circles(items, [xs, ys], radii, wrap)
            }
            Geometry::Shapes(shapes) if items.polygons.is_empty() => {
                let circles = are_circles(shapes);
                self.derive_from(shapes, circles, wrap);
                let source = self.source();
                let shapes =
                    if wrap.is_some() { source.shapes } else { (!circles).then_some(shapes) };
                Source { keys, layers, shapes, polygons: None, ..source }
            }
            _ => {
                self.truncate(0);
                for piece in (0..items.len()).map(|row| items.piece(row)) {
                    self.push(0, &wrap.map_or(piece, |wrap| wrap.bring(&piece)), DEFAULT_LAYER);
                }
                self.drop_needless_outlines();
                Source { keys, layers, ..self.source() }
            }
        }
    }

    fn stage_circles<'a>(
        &'a mut self,
        Items { keys, layers, mut extent, .. }: Items<'a>,
        mut centres: [&'a [f32]; 2],
        radii: Option<&'a [f32]>,
        wrap: Option<Wrap>,
    ) -> Source<'a> {
        let radii = radii.unwrap_or_else(|| {
            self.radii.clear();
            self.radii.resize(centres[0].len(), 0.0);
            &self.radii
        });
        for (axis, spare) in [&mut self.xs, &mut self.ys].into_iter().enumerate() {
            let Some(wrap) = wrap else { break };
            let (min, max) = (wrap.bounds.min[axis], wrap.bounds.max[axis]);
            let are_inside = match extent {
                Some(extent) => extent.bounds.min[axis] >= min && extent.bounds.max[axis] < max,
                None => dispatch!(_ => all(centres[axis], |at| (at >= min) & (at < max))),
            };
            if !are_inside {
                let inside = sized(spare, centres[axis].len(), VACANT);
                copy_wrapped(&wrap, axis, centres[axis], inside);
                (centres[axis], extent) = (inside, None);
            }
        }
        let boxes = Boxes { extent, ..Boxes::new(centres, [radii; 2]) };
        Source { boxes, radii, keys, layers, shapes: None, polygons: None }
    }

    /// In a world that wraps, this also keeps the shapes, as they are once inside it.
    fn derive_from(&mut self, shapes: &[Shape], circles: bool, wrap: Option<Wrap>) {
        let len = shapes.len();
        self.keys.resize(len, 0);
        let [xs, ys, radii] =
            [&mut self.xs, &mut self.ys, &mut self.radii].map(|c| sized(c, len, VACANT));
        let mut outlines = keep_if(&mut self.outlines, !circles).map(|own| {
            own.shapes.clear();
            (
                sized(&mut own.half_widths, len, VACANT),
                sized(&mut own.half_heights, len, VACANT),
                &mut own.shapes,
            )
        });
        for (row, &shape) in shapes.iter().enumerate() {
            let shape = match &wrap {
                Some(wrap) if !wrap.holds(&shape) => wrap.bring(&shape.into()).shape(),
                _ => shape,
            };
            let half;
            ([xs[row], ys[row]], (half, radii[row])) = (shape.centre(), shape.extent());
            if let Some((widths, heights, brought)) = &mut outlines {
                [widths[row], heights[row]] = half;
                brought.extend(wrap.map(|_| shape));
            }
        }
    }
}

/// Copies a column of coordinates, and brings into the world those few that are outside it.
pub(crate) fn copy_wrapped(wrap: &Wrap, axis: usize, given: &[f32], inside: &mut [f32]) {
    let (min, max) = (wrap.bounds.min[axis], wrap.bounds.max[axis]);
    Threads::for_rows(given.len()).for_each(
        (given, inside),
        4 * STREAM_GRAIN,
        |(given, inside)| {
            inside.copy_from_slice(given);
            dispatch!(_ => for some in inside.chunks_mut(4 * LANES) {
                if !all(some, |at| (at >= min) & (at < max)) {
                    some.iter_mut().for_each(|at| *at = wrap.coordinate(axis, *at));
                }
            });
        },
    );
}
