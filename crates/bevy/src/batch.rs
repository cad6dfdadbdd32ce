//! Colliders of any kind, on their way into an index.

use crate::placed::Placed;
use crate::pose::NOWHERE;
use clawfin::spatial::{DEFAULT_LAYER, Error, Index, Items, Polygon, Shape};
use std::fmt::Display;

#[derive(Default)]
pub(crate) struct Batch {
    pub(crate) shapes: Vec<Shape>,
    /// Of the shapes.
    pub(crate) keys: Vec<u64>,
    pub(crate) layers: Vec<u32>,
    /// These have their keys and layers beside them.
    polygons: (Vec<Polygon>, Vec<(u64, u32)>),
    compounds: Vec<(Vec<Shape>, u64, u32)>,
    nowhere: Vec<u64>,
}

impl Batch {
    pub(crate) fn push(&mut self, key: u64, placed: Placed, layers: u32) {
        match placed {
            Placed::Shape(shape) => {
                self.shapes.push(shape);
                self.keys.push(key);
                self.layers.push(layers);
            }
            Placed::Polygon(polygon) => self.polygons.extend([(polygon, (key, layers))]),
            Placed::Sides(sides) => self.compounds.push((sides, key, layers)),
            Placed::Nowhere => self.nowhere.push(key),
        }
    }

    /// Rebuilds `index` from all that it can take, and starts afresh.
    pub(crate) fn put_in(&mut self, index: &mut Index, mut refuse: impl FnMut(u64, &dyn Display)) {
        self.nowhere.drain(..).for_each(|key| refuse(key, &NOWHERE));
        let mut report = |key, outcome| match outcome {
            Ok(()) => {}
            Err(Error::BadItem { flaw, .. }) => refuse(key, &flaw),
            Err(error) => refuse(key, &error),
        };
        if self.rebuild(index).is_err() {
            self.rebuild_with_care(index, &mut report);
        }
        for (sides, key, layers) in self.compounds.drain(..) {
            report(key, index.insert_compound(key, &sides, &[], layers));
        }
        self.shapes.clear();
        self.keys.clear();
        self.layers.clear();
        self.polygons.0.clear();
        self.polygons.1.clear();
    }

    fn rebuild(&mut self, index: &mut Index) -> Result<(), Error> {
        // Polygons take the last rows.
        self.keys.extend(self.polygons.1.iter().map(|&(key, _)| key));
        self.layers.extend(self.polygons.1.iter().map(|&(_, layers)| layers));
        let items = Items::shapes(&self.shapes).and_polygons(&self.polygons.0).keys(&self.keys);
        index.rebuild(in_layers(items, &self.layers)).map(drop)
    }

    /// Builds it from the sound shapes, and then tries the rest one by one.
    #[cold]
    fn rebuild_with_care(
        &self,
        index: &mut Index,
        report: &mut impl FnMut(u64, Result<(), Error>),
    ) {
        // In a world that wraps, a long shape may be sound and still too large.
        let wraps = index.wrap().is_some();
        let is_safe = |shape: &Shape| {
            shape.check().is_ok() && (!wraps || matches!(shape, Shape::Circle { .. }))
        };
        let (mut safe, mut rest) = (Self::default(), Vec::new());
        for ((&shape, &key), &layers) in self.shapes.iter().zip(&self.keys).zip(&self.layers) {
            match is_safe(&shape) {
                true => safe.push(key, Placed::Shape(shape), layers),
                false => rest.push((key, shape, layers)),
            }
        }
        if let Err(error) = safe.rebuild(index) {
            index.clear();
            safe.keys.iter().for_each(|&key| report(key, Err(error.clone())));
        }
        for (key, shape, layers) in rest {
            report(key, index.insert_in(key, shape, layers));
        }
        for (polygon, &(key, layers)) in self.polygons.0.iter().zip(&self.polygons.1) {
            report(key, index.insert_polygon(key, polygon, layers));
        }
    }
}

/// An index with no column of layers is faster.
pub(crate) fn in_layers<'a>(items: Items<'a>, layers: &'a [u32]) -> Items<'a> {
    let has_layers = layers.iter().fold(0, |odd, layers| odd | (layers ^ DEFAULT_LAYER)) != 0;
    if has_layers { items.layers(layers) } else { items }
}
