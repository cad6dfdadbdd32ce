//! Indexes of `f64` coordinates, such as a map's.
//!
//! The engine works in `f32`, which has steps of 0.5 near eight million. So a scene that lies far from zero is
//! measured from an origin among its items, as are the queries on it. Any other scene is measured from zero, and
//! gets the bits that Rust would. A query is refused where rounding is still too coarse for it.

mod editing;
mod precise;
mod rounding;
mod scene;

pub use editing::Editing;
pub use precise::Precise;
pub use rounding::Point;
pub use scene::Scene;

use crate::Result;
use clawfin::spatial::{Index, Items, MAX_COORDINATE, Rect, Shape};
use rounding::{global, local, local_column, worst};

/// A scene gets an origin if it is so many times its detail from zero. `f32` errs by a 2,000th of the detail there.
const FAR: f64 = 8192.0;
/// The same for one item alone, which says less about where the rest will be. Past it, queries could be refused.
const FAR_ALONE: f64 = 32768.0;
/// One point alone has no detail, and gets an origin if it is so far from zero.
const FAR_POINT: f64 = 65536.0;
/// How the coordinates in an index stand for the caller's. The default is for those that came as `f32`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Frame {
    /// What they are measured from.
    pub origin: Point,
    /// The most that one of them was rounded by.
    pub error: f64,
    /// The usual size of an item, or the usual gap between points. 0 if it is not known.
    pub detail: f64,
    /// Whether the index is an ocean's or a world's.
    pub is_of_game: bool,
}

/// What an index is built from.
#[derive(Debug)]
pub enum Geometry {
    /// The x and y of points or circles, which need no origin, and the radii of circles.
    Singles([Vec<f32>; 2], Option<Vec<f32>>),
    /// The same, which may need one.
    Doubles([Vec<f64>; 2], Option<Vec<f32>>),
    /// Any shapes, which need no origin.
    SingleShapes(Vec<Precise>),
    /// The same, which may need one.
    Shapes(Vec<Precise>),
}

impl Geometry {
    /// The number of items.
    pub fn count(&self) -> usize {
        match self {
            Self::Singles([xs, _], _) => xs.len(),
            Self::Doubles([xs, _], _) => xs.len(),
            Self::SingleShapes(shapes) | Self::Shapes(shapes) => shapes.len(),
        }
    }

    /// Replaces the items of `index`, and returns its new frame.
    pub fn put_in(
        &self,
        index: &mut Index,
        keys: Option<&[u64]>,
        layers: Option<&[u32]>,
    ) -> Result<Frame> {
        let rows = if matches!(self, Self::Singles(..) | Self::SingleShapes(_)) {
            0
        } else {
            self.count()
        };
        let sample: Vec<_> = sample(rows, 63).filter_map(|row| self.get(row)).collect();
        let mut origin = origin_for(index, &sample, self.count());
        let mut error = self.error(origin);
        if origin != [0.0; 2] && error > 0.0 && self.error([0.0; 2]) == 0.0 {
            (origin, error) = ([0.0; 2], 0.0);
        }
        let (columns, shapes): ([Vec<f32>; 2], Vec<Shape>);
        let items = match self {
            Self::Singles(columns, radii) => round_items(columns, radii),
            Self::Doubles(doubles, radii) => {
                columns = [0, 1].map(|axis| local_column(&doubles[axis], origin[axis]));
                round_items(&columns, radii)
            }
            Self::SingleShapes(all) | Self::Shapes(all) => {
                shapes = all.iter().map(|shape| shape.measured_from(origin)).collect();
                Items::shapes(&shapes)
            }
        };
        let items = keys.map_or(items, |keys| items.keys(keys));
        let rows = index.rebuild(layers.map_or(items, |layers| items.layers(layers)))?;
        let mut detail = usual_size(&sample);
        if detail == 0.0 && !sample.is_empty() {
            let rows = rows.to_vec();
            detail = self.usual_gap(index, &rows);
        }
        Ok(Frame { origin, error, detail, is_of_game: false })
    }

    /// `None` past the end of any column.
    fn get(&self, row: usize) -> Option<Precise> {
        let (centre, radii) = match self {
            Self::Singles([xs, ys], radii) => {
                ([*xs.get(row)?, *ys.get(row)?].map(f64::from), radii)
            }
            Self::Doubles([xs, ys], radii) => ([*xs.get(row)?, *ys.get(row)?], radii),
            Self::SingleShapes(shapes) | Self::Shapes(shapes) => return shapes.get(row).copied(),
        };
        Some(Precise::circle(centre, *radii.as_ref().map_or(Some(&0.0), |radii| radii.get(row))?))
    }

    fn error(&self, origin: Point) -> f64 {
        match self {
            Self::Singles(..) | Self::SingleShapes(_) => 0.0,
            Self::Doubles([xs, ys], _) => worst(xs, origin[0]).max(worst(ys, origin[1])),
            Self::Shapes(all) => all.iter().map(|shape| shape.error(origin)).fold(0.0, f64::max),
        }
    }

    /// From a point to the nearest other, before rounding. `rows` are by slot.
    fn usual_gap(&self, index: &Index, rows: &[u32]) -> f64 {
        let centre = |slot: usize| self.get(rows[slot] as usize).map(|shape| shape.centre());
        let gap = |slot: usize| {
            let (own, place, mut near) = (centre(slot)?, index.at(slot)?.centre(), Vec::new());
            index.nearest(place, f32::INFINITY).ok()?.take_into(8, &mut near);
            // Two sums that should give one point differ by about this much.
            let (noise, mut least) = (1e-12 * length(own), f64::INFINITY);
            index.touching(Shape::circle(place, near.last()?.distance * 1.01)).ok()?.for_each(
                |item| {
                    let gap = centre(item.slot()).map(|[x, y]| length([x - own[0], y - own[1]]));
                    least = gap.filter(|&gap| gap > noise).map_or(least, |gap| gap.min(least));
                },
            );
            Some(least)
        };
        quantile(sample(rows.len(), 15).filter_map(gap), 0.5)
    }
}

impl Frame {
    /// Whether its origin is not zero, so that points in results need `f64`.
    pub fn is_far(&self) -> bool {
        self.origin != [0.0; 2]
    }

    /// A point of the index, in the caller's coordinates.
    pub fn global(&self, point: [f32; 2]) -> Point {
        global(point, self.origin)
    }

    /// The same, rounded.
    pub(crate) fn single(&self, point: [f32; 2]) -> [f32; 2] {
        self.global(point).map(|part| part as f32)
    }

    /// A box of the caller's, in the index's coordinates.
    pub(crate) fn rect(&self, rect: Rect) -> Rect {
        let [min, max] =
            [rect.min, rect.max].map(|corner| local(corner.map(f64::from), self.origin));
        Rect::new(min, max)
    }
}

/// Along each axis, the median of a sample of `count` items if nearly all are much closer to it than to zero, and
/// zero is too far for their detail. So a few strays change nothing. An index that wraps keeps zero, which its edges
/// are measured from.
fn origin_for(index: &Index, sample: &[Precise], count: usize) -> Point {
    if index.wrap().is_some() {
        return [0.0; 2];
    }
    let along = |axis: usize| sample.iter().map(move |shape| shape.centre()[axis]);
    let middle = [0, 1].map(|axis| quantile(along(axis), 0.5));
    let spread =
        [0, 1].map(|axis| quantile(along(axis).map(|at| (at - middle[axis]).abs()), 0.875));
    let (size, gap) = (usual_size(sample), length(spread) / (count as f64).sqrt());
    let far = match (size > 0.0, gap > 0.0) {
        (true, true) => FAR * size.min(16.0 * gap),
        (false, true) => FAR * gap,
        (true, false) => FAR_ALONE * size,
        (false, false) => FAR_POINT,
    };
    [0, 1].map(|axis| {
        let worthwhile = far.max(4.0 * spread[axis])..=MAX_COORDINATE.into();
        if worthwhile.contains(&middle[axis].abs()) { middle[axis] } else { 0.0 }
    })
}

fn round_items<'a>([xs, ys]: &'a [Vec<f32>; 2], radii: &'a Option<Vec<f32>>) -> Items<'a> {
    radii.as_ref().map_or(Items::points(xs, ys), |radii| Items::circles(xs, ys, radii))
}

/// Up to `most` of `count` rows. Steps of the golden ratio fall in with no pattern in the rows.
fn sample(count: usize, most: usize) -> impl Iterator<Item = usize> {
    let scattered =
        move |nth: usize| ((nth as f64 * 0.618_033_988_75).fract() * count as f64) as usize;
    (0..count.min(most)).map(move |nth| if count <= most { nth } else { scattered(nth) })
}

/// Of the finite values, or 0 if there are none.
fn quantile(values: impl Iterator<Item = f64>, share: f64) -> f64 {
    let mut values: Vec<_> = values.filter(|value| value.is_finite()).collect();
    values.sort_unstable_by(f64::total_cmp);
    values.get((values.len() as f64 * share) as usize).copied().unwrap_or(0.0)
}

fn usual_size(sample: &[Precise]) -> f64 {
    quantile(sample.iter().map(Precise::size), 0.5)
}

/// Along the longer axis.
fn length([x, y]: Point) -> f64 {
    x.abs().max(y.abs())
}
