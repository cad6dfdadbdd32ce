//! Exact tests between shapes, in a world that wraps.

use super::world::Wrap;
use crate::convex::Convex;
use crate::distance::{gap, length};
use crate::point::{Point, narrow, sub, wide};
use crate::{Flaw, Rect, Shape};

/// No shape but a circle or a box is larger than this many worlds, so none has more images near one place.
const LARGEST: f32 = 2.0;

impl Wrap {
    /// Refuses what would have too many images to test. Of a circle or a box, only the nearest matters.
    #[inline]
    pub(crate) fn check(&self, piece: &Convex) -> Result<(), Flaw> {
        match piece {
            Convex::Shape(Shape::Circle { .. } | Shape::Rect(_)) => Ok(()),
            _ => self.check_size(&piece.bounds()),
        }
    }

    pub(crate) fn check_size(&self, bounds: &Rect) -> Result<(), Flaw> {
        let fits = |axis: usize| {
            self.period[axis] == 0.0 || bounds.size()[axis] <= LARGEST * self.period[axis]
        };
        if fits(0) && fits(1) { Ok(()) } else { Err(Flaw::TooLarge) }
    }

    /// The image of `piece` whose centre is in the world's box. A box that goes all the way round is cut to that.
    #[inline]
    pub(crate) fn bring(&self, piece: &Convex) -> Convex {
        let piece = match *piece {
            Convex::Shape(Shape::Circle { centre, radius }) => {
                return Shape::circle(self.point(centre), radius).into();
            }
            Convex::Shape(Shape::Rect(mut rect)) => {
                for axis in (0..2).filter(|&axis| self.period[axis] > 0.0) {
                    if rect.size()[axis] >= self.period[axis] {
                        (rect.min[axis], rect.max[axis]) =
                            (self.bounds.min[axis], self.bounds.max[axis]);
                    }
                }
                Shape::Rect(rect).into()
            }
            other => other,
        };
        piece.shifted(self.way_in(&piece.shape().core().0.bounds()))
    }

    /// Checks the shape of a query, and brings it into the world.
    pub(crate) fn query(&self, shape: Shape) -> Result<Shape, Flaw> {
        if let Shape::Circle { centre, radius } = shape {
            return Ok(Shape::circle(self.viewpoint(centre), radius));
        }
        self.check(&shape.into()).map(|()| self.bring(&shape.into()).shape())
    }

    /// Whether `shape` is so well inside the world that [`bring`](Self::bring) would leave it as it is.
    #[inline]
    pub(crate) fn holds(&self, shape: &Shape) -> bool {
        self.is_clear(&shape.bounds(), [0.0; 2])
    }

    /// The whole periods that move the middle of `bounds` into the world's box.
    pub(crate) fn way_in(&self, bounds: &Rect) -> Point {
        [0, 1].map(|axis| {
            let (middle, period) = (middle(bounds)[axis], f64::from(self.period[axis]));
            let past = middle - f64::from(self.bounds.min[axis]);
            if period == 0.0 || (0.0..period).contains(&past) {
                0.0
            } else {
                past.rem_euclid(period) - past
            }
        })
    }

    /// Whether `own` shares a point with any image of `other`.
    pub(crate) fn touches(&self, own: &Convex, other: &Convex) -> bool {
        if let (
            &Convex::Shape(Shape::Circle { centre: a, radius: r }),
            &Convex::Shape(Shape::Circle { centre: b, radius: s }),
        ) = (own, other)
        {
            let offset = self.fold([b[0] - a[0], b[1] - a[1]]);
            return Shape::circle([0.0; 2], r).touches(&Shape::circle(offset, s));
        }
        let mut shifts = self.shifts(&own.bounds(), &other.bounds(), 0.0);
        shifts.any(|[mine, theirs]| own.shifted(mine).touches(&other.shifted(theirs)))
    }

    /// From `point` to the nearest image of `piece`.
    pub(crate) fn distance(&self, point: [f32; 2], piece: &Convex) -> f32 {
        if let &Convex::Shape(Shape::Circle { centre, radius }) = piece {
            return gap(length(self.fold([centre[0] - point[0], centre[1] - point[1]])), radius);
        }
        let shifts = self.shifts(&Rect::new(point, point), &piece.bounds(), 0.5);
        let distances = shifts.map(|[mine, theirs]| {
            piece
                .shifted(theirs)
                .distance_to(narrow([0, 1].map(|axis| f64::from(point[axis]) + mine[axis])))
        });
        distances.fold(f32::INFINITY, f32::min)
    }

    /// Each way to bring two boxes within a share of the period of each other, as a move for each. Only the one at
    /// higher coordinates moves, so the rounding is the same whichever of them asks.
    fn shifts(
        &self,
        own: &Rect,
        other: &Rect,
        share: f64,
    ) -> impl Iterator<Item = [Point; 2]> + use<> {
        let apart = sub(middle(other), middle(own));
        let [xs, ys] = [0, 1].map(|axis| {
            let period = f64::from(self.period[axis]);
            let halves = f64::from(own.size()[axis] + other.size()[axis]) * 0.5;
            let reach = (halves * 1.001 + share * period + f64::from(self.slack[axis]))
                .min((f64::from(LARGEST) + 0.5) * period);
            let laps = |offset: f64| if period > 0.0 { offset / period } else { 0.0 };
            let (first, last) =
                (laps(apart[axis] - reach).ceil(), laps(apart[axis] + reach).floor());
            (0..=(last - first) as i32).map(move |nth| (first + f64::from(nth)) * period)
        });
        ys.flat_map(move |y| xs.clone().map(move |x| [x, y]))
            .map(|laps| [laps.map(|lap| lap.min(0.0)), laps.map(|lap| (-lap).min(0.0))])
    }
}

fn middle(bounds: &Rect) -> Point {
    let (min, max) = (wide(bounds.min), wide(bounds.max));
    [0, 1].map(|axis| min[axis].midpoint(max[axis]))
}

impl Convex {
    /// Checks the piece, and that it fits the world if that wraps.
    #[inline]
    pub(crate) fn check_in(&self, wrap: Option<&Wrap>) -> Result<(), Flaw> {
        self.check()?;
        wrap.map_or(Ok(()), |wrap| wrap.check(self))
    }
}
