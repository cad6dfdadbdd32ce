//! Queries on an index that has a [`Frame`].

use super::rounding::{COARSE, COARSE_FOR_GAME, Point, local, local_polygon, too_coarse};
use super::{Frame, Geometry, Precise, length, quantile, sample, usual_size};
use crate::Result;
use clawfin::spatial::{Index, Items, Polygon, Ray, Shape};

/// A search this much finer than the items only asks what coincides, which may be blurred by as much.
const FINEST: f64 = 1.0 / 4096.0;
/// An item within so many times the rounding could change an answer.
const NEAR: f64 = 16.0;

/// An index, and what its coordinates stand for.
#[derive(Clone, Copy, Debug)]
pub struct Scene<'a> {
    /// In the frame's coordinates.
    pub index: &'a Index,
    /// Its origin and its rounding.
    pub frame: Frame,
}

impl<'a> Scene<'a> {
    /// The index of an ocean, a world or a crowd.
    pub fn of_game(index: &'a Index) -> Self {
        Self { index, frame: Frame { is_of_game: true, ..Frame::default() } }
    }

    /// Shapes to search with, as the index needs them.
    pub fn shapes(&self, shapes: &Geometry) -> Result<Vec<Shape>> {
        let (origin, detail) = (self.frame.origin, self.detail());
        let has_only_points = self.has_only_points();
        let convert = |(nth, shape): (usize, Precise)| {
            let own = shape.measured_from(origin);
            let scale = match has_only_points && shape.size() > 0.0 {
                true => scale_of_search(shape.size(), detail),
                false => shape.size().max(detail),
            };
            self.check(&shape, scale, |margin| self.touches(own, margin, None))
                .map(|()| own)
                .map_err(|error| error.at("shapes", nth))
        };
        (0..shapes.count()).map_while(|row| shapes.get(row)).enumerate().map(convert).collect()
    }

    /// A polygon to search with.
    pub(crate) fn polygon(&self, corners: &[Point]) -> Result<Polygon> {
        let (polygon, around) =
            (local_polygon(corners, self.frame.origin)?, Precise::around(corners));
        let is_near = |margin| self.touches(polygon.bounds().into(), margin, None);
        self.check(&around, around.size().max(self.detail()), is_near).map(|()| polygon)
    }

    /// Points to search from.
    pub fn points(&self, [xs, ys]: [&[f64]; 2]) -> Result<[Vec<f32>; 2]> {
        self.check_points("points", xs.iter().zip(ys).map(|(&x, &y)| [x, y]))?;
        Ok([
            super::local_column(xs, self.frame.origin[0]),
            super::local_column(ys, self.frame.origin[1]),
        ])
    }

    /// The same, from the array called `name`.
    pub(crate) fn places(&self, name: &str, points: &[Point]) -> Result<Vec<[f32; 2]>> {
        self.check_points(name, points.iter().copied())?;
        Ok(points.iter().map(|&point| local(point, self.frame.origin)).collect())
    }

    fn check_points(&self, name: &str, points: impl Iterator<Item = Point>) -> Result {
        let detail = self.detail();
        points.enumerate().try_for_each(|(nth, point)| {
            let is_near =
                |margin| self.touches(Shape::point(local(point, self.frame.origin)), margin, None);
            self.check(&Precise::circle(point, 0.0), detail, is_near)
                .map_err(|error| error.at(name, nth))
        })
    }

    /// Rays from columns of one length: origins, and then the x and y of directions, reaches and radii.
    pub fn rays(
        &self,
        [xs, ys]: [&[f64]; 2],
        [dxs, dys, reaches, radii]: [&[f32]; 4],
    ) -> Result<Vec<Ray>> {
        let detail = self.detail();
        let ray = |nth: usize| {
            let (start, radius) = ([xs[nth], ys[nth]], radii[nth]);
            let ray = Ray::new(local(start, self.frame.origin), [dxs[nth], dys[nth]])
                .max_distance(reaches[nth]);
            let hits = |margin: f32| {
                self.index
                    .cast(ray.radius(radius + margin))
                    .is_ok_and(|cast| cast.first().is_some())
            };
            self.check(&Precise::circle(start, radius), detail.max(radius.into()), hits)
                .map(|()| ray.radius(radius))
                .map_err(|error| error.at("rays", nth))
        };
        (0..xs.len()).map(ray).collect()
    }

    /// Runs a pass over this index and `other`, which may be the same, with both measured from one origin.
    /// `radius` is that of a search for neighbours, and `None` for overlaps.
    pub fn among<T>(
        &self,
        other: &Scene<'_>,
        radius: Option<f32>,
        pass: impl FnOnce(&Index, &Index) -> T,
    ) -> Result<T> {
        self.check_among(other, radius)?;
        // Where two meet, both are near the origin of the smaller. A game's compounds and a wrap cannot be moved.
        let stays = |scene: &Scene<'_>| scene.frame.is_of_game || scene.index.wrap().is_some();
        Ok(match self.frame.origin == other.frame.origin {
            true => pass(self.index, other.index),
            false if stays(self) || !stays(other) && self.reach() <= other.reach() => {
                pass(self.index, &other.measured_from(self.frame.origin)?)
            }
            false => pass(&self.measured_from(other.frame.origin)?, other.index),
        })
    }

    /// Lends the index measured from zero, to go with the caller's own `f32` columns.
    pub fn at_zero<T>(&self, read: impl FnOnce(&Index) -> T) -> Result<T> {
        if !self.frame.is_far() {
            return Ok(read(self.index));
        }
        self.items().try_for_each(|shape| shape.rounded().map(drop))?;
        Ok(read(&self.measured_from([0.0; 2])?))
    }

    /// Refuses to give results as `f32` where that is too coarse for the items.
    pub fn check_singles(&self, advice: &str) -> Result {
        let (error, detail) = (slack(self.frame.origin, [0.0; 2]), self.detail());
        match is_coarse(error, COARSE_FOR_GAME * detail) {
            true => Err(too_coarse(self.frame.origin, error, detail, advice)),
            false => Ok(()),
        }
    }

    /// Refuses a query if it or the items there are rounded too coarsely for `scale`, and it `finds` an item when it
    /// is wider by a margin.
    fn check(&self, query: &Precise, scale: f64, finds: impl FnOnce(f32) -> bool) -> Result {
        let (Frame { origin, error, .. }, centre) = (self.frame, query.centre());
        let error = slack(centre, origin).min(error.max(query.error(origin)));
        let share = if self.frame.is_of_game { COARSE_FOR_GAME } else { COARSE };
        match is_coarse(error, share * scale) && finds((NEAR * error) as f32) {
            true => Err(self.refusal(centre, error, scale)),
            false => Ok(()),
        }
    }

    fn check_among(&self, other: &Scene<'_>, radius: Option<f32>) -> Result {
        let worst = self.frame.error.max(other.frame.error);
        if worst == 0.0 {
            return Ok(());
        }
        let detail = self.detail().max(other.detail());
        let radius = radius.filter(|&radius| radius > 0.0);
        let scale = radius.map_or(detail, |radius| scale_of_search(radius.into(), detail));
        if !is_coarse(worst, COARSE * scale) {
            return Ok(());
        }
        for item in self.index.iter() {
            let shape = Precise::of(item.shape(), self.frame.origin);
            let [own, others] = [self.frame, other.frame]
                .map(|frame| frame.error.min(slack(shape.centre(), frame.origin)));
            let (error, itself) =
                (own.max(others), std::ptr::eq(self.index, other.index).then(|| item.key()));
            let margin = (NEAR * error) as f32 + radius.unwrap_or(0.0);
            if is_coarse(error, COARSE * scale)
                && other.touches(shape.measured_from(other.frame.origin), margin, itself)
            {
                let worse = if own >= others { self } else { other };
                return Err(worse.refusal(shape.centre(), error, scale));
            }
        }
        Ok(())
    }

    fn refusal(&self, place: Point, error: f64, scale: f64) -> crate::Error {
        let advice = match (self.frame.is_far(), self.frame.error == 0.0) {
            (true, _) => "the items are too far apart for one origin, so give each region an index",
            (false, true) => {
                "build the index from 64-bit coordinates, or subtract an origin near the data"
            }
            (false, false) => "give each region an index, and subtract an origin near it",
        };
        too_coarse(place, error, scale, advice)
    }

    /// Whether any item but the one with the key `except` is within about `margin` of `shape`.
    fn touches(&self, shape: Shape, margin: f32, except: Option<u64>) -> bool {
        let mut found = false;
        if let Ok(search) = self.index.touching(shape.widened(margin)) {
            search.for_each(|item| found |= Some(item.key()) != except);
        }
        found
    }

    fn items(&self) -> impl Iterator<Item = Precise> {
        self.index.iter().map(|item| Precise::of(item.shape(), self.frame.origin))
    }

    fn sample(&self) -> Vec<Precise> {
        let items = sample(self.index.keys().len(), 15).filter_map(|slot| self.index.at(slot));
        items.map(|item| Precise::of(item.shape(), [0.0; 2])).collect()
    }

    fn detail(&self) -> f64 {
        if self.frame.detail > 0.0 { self.frame.detail } else { usual_size(&self.sample()) }
    }

    fn has_only_points(&self) -> bool {
        usual_size(&self.sample()) == 0.0
    }

    /// How far the items usually are from the origin.
    fn reach(&self) -> f64 {
        quantile(self.sample().iter().map(|shape| length(shape.centre())), 0.5)
    }

    fn measured_from(&self, origin: Point) -> Result<Index> {
        let mut all: Vec<_> = self.index.iter().collect();
        // Polygons take the last rows.
        all.sort_by_key(|item| item.polygon().is_some());
        let (mut shapes, mut polygons) = (Vec::new(), Vec::new());
        for item in &all {
            match item.polygon() {
                None => {
                    shapes.push(Precise::of(item.shape(), self.frame.origin).measured_from(origin))
                }
                Some(polygon) => {
                    let corners: Vec<_> =
                        polygon.corners().iter().map(|&at| self.frame.global(at)).collect();
                    polygons.push(local_polygon(&corners, origin)?);
                }
            }
        }
        let (keys, layers): (Vec<_>, Vec<_>) =
            all.iter().map(|item| (item.key(), item.layers())).unzip();
        let mut copy = Index::default();
        copy.rebuild(Items::shapes(&shapes).and_polygons(&polygons).keys(&keys).layers(&layers))?;
        Ok(copy)
    }
}

/// The most that `f32` rounds by, so far from an origin.
fn slack(place: Point, origin: Point) -> f64 {
    length([place[0] - origin[0], place[1] - origin[1]]) * f64::from(f32::EPSILON) / 2.0
}

/// The length that rounding is judged by, in a search for centres within `radius`.
fn scale_of_search(radius: f64, detail: f64) -> f64 {
    if radius < FINEST * detail { FINEST * detail / COARSE } else { radius }
}

/// A bound of 0 is unknown.
fn is_coarse(error: f64, bound: f64) -> bool {
    bound > 0.0 && error > bound
}
