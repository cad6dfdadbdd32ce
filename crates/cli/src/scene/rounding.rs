//! Rounds a scene's coordinates to `f32`: from zero where that holds them well, else from an origin among the
//! data. A scene that neither serves is refused.

use super::origin::{self, Origin};
use anyhow::{Result, bail};
use clawfin::spatial::{Index, Item, Items, MAX_COORDINATE, Wrap};
use std::cell::LazyCell;

/// Beyond this, `f32` has steps of an eighth, which a fish's stroke or a classic score would show.
pub(crate) const FARTHEST: f64 = 1_048_576.0;
/// Another origin helps only data that lie this many times their spread from zero.
const FAR_OFF: f64 = 4.0;

// Errors of rounding, as shares of a radius.
/// Too small to change more than a rare pair in a search.
const FINE_FOR_SEARCH: f64 = 1.0 / 16384.0;
/// Too small to matter in a game.
const FINE_FOR_GAME: f64 = 1.0 / 1024.0;
/// Too large for a game, unless the number still reads as it was written.
const COARSE_FOR_GAME: f64 = 1.0 / 64.0;
/// Too large even for numbers that came from `f32`.
const COARSE: f64 = 1.0 / 16.0;

/// Between walls, `f32` should have at least this many steps.
const FEWEST_STEPS: f64 = 1024.0;

/// A search that misjudges more than one pair in this many is of another scene.
const PAIRS_A_SLIP: u64 = 1000;

const CAUSE: &str =
    "the scene is too wide for its detail, as the engine's 32-bit coordinates hold seven digits";
const REMEDY: &str = "split the scene, or leave out its far rows";

/// What a scene is read for.
#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    /// Overlaps, and neighbours within this reach. A world that wraps starts at zero.
    Search { reach: f32, wrap: Option<Wrap> },
    /// A game whose moves are too small for `f32` beyond this coordinate.
    Game { farthest: f64 },
}

impl Purpose {
    fn wrap(self) -> Option<Wrap> {
        if let Self::Search { wrap, .. } = self { wrap } else { None }
    }

    /// The size of a world that wraps, as it was written.
    fn period(self) -> Option<[f64; 2]> {
        self.wrap().map(|wrap| Origin::default().user(wrap.bounds().max))
    }
}

/// A scene's coordinates, as the engine holds them.
pub(crate) struct Rounded {
    pub(crate) origin: Origin,
    pub(crate) xs: Vec<f32>,
    pub(crate) ys: Vec<f32>,
    /// For a search, the pairs that overlap and the pairs of neighbours in the scene as it was written, where
    /// rounding is coarse enough to misjudge a few.
    pub(crate) exact_pairs: [Option<u64>; 2],
}

pub(crate) fn round(places: [&[f64]; 2], radii: &[f32], purpose: Purpose) -> Result<Rounded> {
    let usual = median(radii.iter().filter(|&&radius| radius > 0.0).map(|&radius| radius.into()));
    let size = match purpose {
        Purpose::Search { reach, .. } if reach > 0.0 => usual.unwrap_or(0.0).min(reach.into()),
        Purpose::Search { .. } => usual.unwrap_or(0.0),
        Purpose::Game { .. } => usual.unwrap_or(1.0),
    };
    if let Some(period) = purpose.period() {
        // Brought in before it is rounded, a place far outside the world keeps its digits.
        let [xs, ys] = [0, 1]
            .map(|axis| Vec::from_iter(places[axis].iter().map(|at| at.rem_euclid(period[axis]))));
        return Exact { places: [&xs, &ys], radii, size, purpose }.round_from(Origin::default());
    }
    let scene = Exact { places, radii, size, purpose };
    let centres = places.map(|column| Centre::of(column, size));
    let best = Origin([0, 1].map(|axis| {
        if scene.needs(&centres[axis], places[axis]) { centres[axis].at } else { 0.0 }
    }));
    let other = Origin(if best.is_zero() { centres.map(|centre| centre.at) } else { [0.0; 2] });
    scene.round_from(best).or_else(|refusal| scene.round_from(other).map_err(|_| refusal))
}

/// The origin for a game that has no scene, and is played between these corners by circles of about this radius.
pub(crate) fn origin_for_walls([min, max]: [[f64; 2]; 2], radius: f32, farthest: f64) -> Origin {
    Origin([0, 1].map(|axis| {
        let (edges, side) = ([min[axis], max[axis]], max[axis] - min[axis]);
        let (size, purpose) = (side.min(radius.into()), Purpose::Game { farthest });
        let centre = Centre::of(&[min[axis] + side / 2.0], side / 2.0);
        let middle = centre.at.abs() as f32;
        let is_coarse = side > 0.0 && f64::from(middle.next_up() - middle) * FEWEST_STEPS > side;
        let walls = Exact { places: [&edges; 2], radii: &[], size, purpose };
        if (centre.is_far_off && is_coarse) || walls.needs(&centre, &edges) {
            centre.at
        } else {
            0.0
        }
    }))
}

pub(crate) fn median(values: impl Iterator<Item = f64>) -> Option<f64> {
    let mut values: Vec<f64> = values.collect();
    let middle = values.len().checked_sub(1)? / 2;
    Some(*values.select_nth_unstable_by(middle, f64::total_cmp).1)
}

/// The middle of most of a column, which strays do not move.
struct Centre {
    at: f64,
    is_far_off: bool,
}

impl Centre {
    fn of(column: &[f64], size: f64) -> Self {
        let middle = median(column.iter().copied()).unwrap_or(0.0);
        let spread =
            median(column.iter().map(|value| (value - middle).abs())).unwrap_or(0.0).max(size);
        // On a multiple of a power of two, so that numbers which were exact stay so.
        let step = f64::from_bits(spread.to_bits() & f64::INFINITY.to_bits());
        let at = if step > 1e-30 { (middle / step).round() * step } else { middle };
        Self { at, is_far_off: middle.abs() > FAR_OFF * spread }
    }
}

/// How far rounding moves a coordinate.
fn error(origin: f64, coordinate: f64) -> f64 {
    let moved = (f64::from(origin::local(origin, coordinate)) - (coordinate - origin)).abs();
    // From another origin, the limit may be what the `f64` held of the text.
    if origin == 0.0 { moved } else { moved.max(coordinate.abs() * f64::EPSILON / 2.0) }
}

/// Whether a rounded coordinate still has every digit that was written, as one that came from `f32` does.
fn keeps_digits(origin: f64, coordinate: f64) -> bool {
    let decimals = || coordinate.to_string().split_once('.').map_or(0, |parts| parts.1.len());
    origin::user(origin, origin::local(origin, coordinate)) == coordinate
        || error(origin, coordinate) <= 0.5001 * 0.1_f64.powi(decimals() as i32)
}

/// Whether two circles overlap or touch, by the decimals that were written rather than their nearest floats.
fn overlap_as_written([(a, radius_a), (b, radius_b)]: [([f64; 2], f32); 2]) -> bool {
    // Apart from its whole part, a number's fraction keeps all its digits.
    let fraction = |value: f64| {
        let text = value.to_string();
        let digits = text.find('.').and_then(|point| text[point..].parse::<f64>().ok());
        digits.unwrap_or(0.0).copysign(value)
    };
    let [dx, dy] = [0, 1]
        .map(|axis| (a[axis].trunc() - b[axis].trunc()) + (fraction(a[axis]) - fraction(b[axis])));
    let reach = origin::user(0.0, radius_a) + origin::user(0.0, radius_b);
    let fractions = a[0].abs().min(1.0) + a[1].abs().min(1.0);
    dx.hypot(dy) <= reach + 4.0 * f64::EPSILON * (reach + fractions)
}

/// A scene as it was written.
struct Exact<'a> {
    places: [&'a [f64]; 2],
    radii: &'a [f32],
    /// The length that errors are measured against.
    size: f64,
    purpose: Purpose,
}

impl Exact<'_> {
    fn needs(&self, centre: &Centre, column: &[f64]) -> bool {
        let is_within =
            |share: f64| column.iter().all(|&value| error(0.0, value) <= share * self.size);
        centre.is_far_off
            && match self.purpose {
                Purpose::Search { .. } => !is_within(FINE_FOR_SEARCH),
                Purpose::Game { farthest } => {
                    let is_from_f32 = || {
                        is_within(COARSE) && column.iter().all(|&value| keeps_digits(0.0, value))
                    };
                    centre.at.abs() > farthest || !(is_within(FINE_FOR_GAME) || is_from_f32())
                }
            }
    }

    fn round_from(&self, origin: Origin) -> Result<Rounded> {
        let rounded: [Vec<f32>; 2] = [0, 1].map(|axis| {
            self.places[axis].iter().map(|&value| origin::local(origin.0[axis], value)).collect()
        });
        if rounded.iter().flatten().any(|value| value.abs() > MAX_COORDINATE) {
            bail!("{CAUSE}; {REMEDY}");
        }
        let exact_pairs = match self.purpose {
            Purpose::Search { reach, .. } => [
                self.check_pairs(origin, &rounded, "overlap", |row| self.radii[row])?,
                self.check_pairs(origin, &rounded, "are neighbours", |_| reach / 2.0)?,
            ],
            Purpose::Game { .. } => self.check_places(origin).map(|()| [None; 2])?,
        };
        let [xs, ys] = rounded;
        Ok(Rounded { origin, xs, ys, exact_pairs })
    }

    /// Refuses a scene if rounding would visibly move a circle.
    fn check_places(&self, origin: Origin) -> Result<()> {
        for ((name, column), origin) in ["x", "y"].into_iter().zip(self.places).zip(origin.0) {
            for (&value, &radius) in column.iter().zip(self.radii) {
                let share =
                    if (value - origin).abs() > FARTHEST { FINE_FOR_GAME } else { COARSE_FOR_GAME };
                if error(origin, value) > share * self.size.max(radius.into())
                    && !keeps_digits(origin, value)
                {
                    let held = origin + f64::from(origin::local(origin, value));
                    bail!("{CAUSE}: {name} = {value} would be rounded to {held}; {REMEDY}");
                }
            }
        }
        Ok(())
    }

    /// Where rounding is coarse, counts the pairs of circles with these radii that overlap as they were written.
    /// Refuses a scene in which rounding would misjudge too many.
    fn check_pairs(
        &self,
        origin: Origin,
        rounded: &[Vec<f32>; 2],
        relation: &str,
        radius: impl Fn(usize) -> f32,
    ) -> Result<Option<u64>> {
        let (rows, [xs, ys]) = (0..self.radii.len(), self.places);
        let moved = |row: usize| error(origin.0[0], xs[row]) + error(origin.0[1], ys[row]);
        let is_fine = |moved: f64, length: f64| moved <= 2.0 * FINE_FOR_GAME * length;
        // On a map, the `f64` itself may have moved a centre enough to cross a narrow gap.
        let share = if origin.is_zero() { FINE_FOR_GAME } else { FINE_FOR_SEARCH };
        if rows.clone().all(|row| moved(row) <= 2.0 * share * f64::from(radius(row))) {
            return Ok(None);
        }
        let (wrap, period) = (self.purpose.wrap(), self.purpose.period());
        let folding =
            period.map_or(0.0, |[width, height]| f64::from(f32::EPSILON) * (width + height));
        let grown = |row| ((f64::from(radius(row)) + moved(row) + folding) * 1.001) as f32;
        let grown: Vec<f32> = rows.map(|row| grown(row).min(MAX_COORDINATE)).collect();
        let mut index = Index::default();
        wrap.map_or(Ok(()), |wrap| index.set_wrap(wrap))?;
        index.rebuild(Items::circles(&rounded[0], &rounded[1], &grown))?;

        let is_from_f32 = LazyCell::new(|| {
            (0..2).all(|axis| {
                self.places[axis].iter().all(|&value| keeps_digits(origin.0[axis], value))
            })
        });
        let (mut pairs, mut slips, mut example) = (0, 0, [usize::MAX; 2]);
        index.pairs().for_each(|a: Item<'_>, b: Item<'_>| {
            let [a, b] = [a.key().min(b.key()), a.key().max(b.key())].map(|key| key as usize);
            let reach = f64::from(radius(a)) + f64::from(radius(b));
            let (own, mut other) = ([xs[a], ys[a]], [xs[b], ys[b]]);
            let [from, to] = [a, b].map(|row| [rounded[0][row], rounded[1][row]]);
            let [mut dx, mut dy] = [0, 1].map(|axis| f64::from(to[axis]) - f64::from(from[axis]));
            if let Some((wrap, period)) = wrap.zip(period) {
                let laps = |axis: usize| ((other[axis] - own[axis]) / period[axis]).round();
                other = [0, 1].map(|axis| other[axis] - laps(axis) * period[axis]);
                [dx, dy] = wrap.offset(from, to).map(f64::from);
            }
            let gap = (own[0] - other[0]).hypot(own[1] - other[1]) - reach;
            let doubt =
                4.0 * f64::EPSILON * (xs[a].abs() + ys[a].abs()) + f64::from(f32::EPSILON) * reach;
            let overlaps = if gap.abs() > doubt {
                gap < 0.0
            } else {
                overlap_as_written([(own, radius(a)), (other, radius(b))])
            };
            let moved = moved(a) + moved(b);
            pairs += u64::from(overlaps);
            if overlaps != (dx.hypot(dy) <= reach)
                && !is_fine(moved, reach)
                && !(moved <= COARSE * reach && *is_from_f32)
            {
                (slips, example) = (slips + 1, example.min([a, b]));
            }
        });
        if slips * PAIRS_A_SLIP > pairs {
            let [a, b] = example.map(|row| format!("({}, {})", xs[row], ys[row]));
            bail!(
                "{CAUSE}: rounding would change whether the circles at {a} and {b} {relation}; {REMEDY}"
            );
        }
        Ok(Some(pairs))
    }
}
