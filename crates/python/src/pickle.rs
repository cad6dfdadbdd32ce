//! An index as the state of a pickle.

use crate::error::Result;
use crate::index::{Index, Source, borrowed};
use crate::values::index_on;
use clawfin::spatial::{self, Item, Items, Polygon, Rect, Shape, Wrap};
use clawfin_host::origin::Frame;
use clawfin_host::{Error, Kind};
use pyo3::prelude::*;

/// The backend, the frame, the edges that wrap, the keys, the layers, and each item as a kind, a count and so many numbers.
type State = (String, [f64; 4], Option<[[f32; 2]; 2]>, Vec<u64>, Vec<u32>, Vec<f32>);

#[pymethods]
impl Index {
    fn __getstate__(&self) -> Result<State> {
        let Source::Own(index, frame) = &self.0 else { return Err(borrowed("pickle").into()) };
        let mut items: Vec<_> = index.iter().collect();
        // Polygons take the last rows.
        items.sort_unstable_by_key(|item| (item.polygon().is_some(), item.key()));
        let Frame { origin: [x, y], error, detail, .. } = *frame;
        Ok((
            index.backend_name().into(),
            [x, y, error, detail],
            index.wrap().map(|wrap| [wrap.bounds().min, wrap.bounds().max]),
            items.iter().map(|item| item.key()).collect(),
            items.iter().map(|item| item.layers()).collect(),
            items.into_iter().flat_map(numbers).collect(),
        ))
    }

    #[pyo3(signature = (state, /))]
    fn __setstate__(&mut self, state: State) -> Result {
        let (backend, [x, y, error, detail], wrap, keys, layers, numbers) = state;
        let damaged =
            || Error::new(Kind::BadFile, "the pickle is damaged, or from another release");
        let (shapes, polygons) = items(&numbers).ok_or_else(damaged)?;
        let mut index = index_on(&backend)?;
        if let Some([min, max]) = wrap {
            index.set_wrap(wrap_of(Rect::new(min, max))?)?;
        }
        let items = Items::shapes(&shapes).and_polygons(&polygons).keys(&keys).layers(&layers);
        clawfin::threads::alone(|| index.rebuild(items).map(drop))?;
        self.0 =
            Source::Own(index.into(), Frame { origin: [x, y], error, detail, is_of_game: false });
        Ok(())
    }
}

fn wrap_of(bounds: Rect) -> std::result::Result<Wrap, spatial::Error> {
    match bounds.size().map(f32::is_finite) {
        [true, false] => Wrap::x(bounds.min[0], bounds.max[0]),
        [false, true] => Wrap::y(bounds.min[1], bounds.max[1]),
        _ => Wrap::new(bounds),
    }
}

fn numbers(item: Item<'_>) -> Vec<f32> {
    let (kind, parts) = match (item.polygon(), item.shape()) {
        (Some(polygon), _) => (0.0, polygon.corners().as_flattened().to_vec()),
        (_, Shape::Circle { centre: [x, y], radius }) => (1.0, vec![x, y, radius]),
        (_, Shape::Segment { from, to }) => (2.0, [from, to].concat()),
        (_, Shape::Capsule { from, to, radius }) => (3.0, [&from[..], &to, &[radius]].concat()),
        (_, other) => (4.0, [other.bounds().min, other.bounds().max].concat()),
    };
    [&[kind, parts.len() as f32], &parts[..]].concat()
}

fn items(mut numbers: &[f32]) -> Option<(Vec<Shape>, Vec<Polygon>)> {
    let (mut shapes, mut polygons) = (Vec::new(), Vec::new());
    while let Some((&[kind, count], rest)) = numbers.split_first_chunk() {
        let parts;
        (parts, numbers) = rest.split_at_checked(count as usize)?;
        match (kind as u8, parts) {
            (0, corners) => polygons.push(Polygon::new(corners.as_chunks().0).ok()?),
            (1, &[x, y, radius]) => shapes.push(Shape::circle([x, y], radius)),
            (2, &[x, y, to_x, to_y]) => shapes.push(Shape::segment([x, y], [to_x, to_y])),
            (3, &[x, y, to_x, to_y, radius]) => {
                shapes.push(Shape::capsule([x, y], [to_x, to_y], radius))
            }
            (4, &[x, y, to_x, to_y]) => shapes.push(Shape::rect([x, y], [to_x, to_y])),
            _ => return None,
        }
    }
    Some((shapes, polygons))
}
