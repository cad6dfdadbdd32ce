use crate::limits::{MAX_COORDINATE, MAX_CORNERS, MAX_ITEMS};
use clawfin_core::BadValue;

/// Why a call was refused. The index is as it was before the call.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An item cannot be stored.
    #[error("item {key}: {flaw}")]
    #[non_exhaustive]
    BadItem {
        /// The item's key, or its row if it has none.
        key: u64,
        /// What is wrong with it.
        flaw: Flaw,
    },
    /// An argument has an impossible value.
    #[error(transparent)]
    Value(#[from] BadValue),
    /// A query makes no sense.
    #[error("query: {0}")]
    BadQuery(Flaw),
    /// One of a batch of rays makes no sense.
    #[error("ray {nth}: {flaw}")]
    #[non_exhaustive]
    BadRay {
        /// Its place in the batch, from 0.
        nth: usize,
        /// What is wrong with it.
        flaw: Flaw,
    },
    /// Two columns that describe the same items differ in length.
    #[error("`{column}` has {found} values, but should have {expected}")]
    #[non_exhaustive]
    Length {
        /// The argument's name.
        column: &'static str,
        /// Its length.
        found: usize,
        /// The length that it should have.
        expected: usize,
    },
    /// A column that is read or written by key is too short for some item's.
    #[error("`{column}` is indexed by key and has {len} values, but an item has the key {key}")]
    #[non_exhaustive]
    NoRow {
        /// The argument's name.
        column: &'static str,
        /// Its length.
        len: usize,
        /// The highest key.
        key: u64,
    },
    /// The index or the table has changed its rows since [`sort_table`](crate::Index::sort_table).
    #[error(
        "the rows of `{column}` no longer match the index, as one of them has changed since `sort_table`: sort again"
    )]
    #[non_exhaustive]
    StaleRows {
        /// The argument's name.
        column: &'static str,
    },
    /// There would be more than [`MAX_ITEMS`] items.
    #[error("{0} items are too many: an index holds at most {MAX_ITEMS}")]
    TooMany(usize),
    /// There are more pairs than the caller would collect.
    #[error("there are {count} pairs, but the limit is {limit}")]
    #[non_exhaustive]
    TooManyPairs {
        /// How many there are.
        count: u64,
        /// How many were allowed.
        limit: usize,
    },
    /// No item has this key.
    #[error("no item has the key {0}")]
    UnknownKey(u64),
    /// An item already has this key.
    #[error("an item already has the key {0}")]
    DuplicateKey(u64),
    /// [`nudge_slots`](crate::Index::nudge_slots) needs circles alone, and no vacant slots.
    #[error(
        "only points and circles can be nudged, and after `remove` or `update` the index must be tidied first"
    )]
    CannotNudge,
    /// No [`Backend`](crate::Backend) has this name.
    #[error("there is no backend called {0:?}: choose grid, rtree or brute")]
    UnknownBackend(String),
}

/// What is wrong with a shape or a query.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Flaw {
    /// A coordinate is NaN or beyond [`MAX_COORDINATE`].
    #[error("the coordinate {0:?} is not a number within ±{MAX_COORDINATE:e}")]
    Coordinate(f32),
    /// A radius is NaN, negative or beyond [`MAX_COORDINATE`].
    #[error("the radius {0:?} is not a number from 0 to {MAX_COORDINATE:e}")]
    Radius(f32),
    /// A limit on distance is NaN or negative.
    #[error("the distance {0:?} is not a number of 0 or more")]
    Distance(f32),
    /// A direction is not finite.
    #[error("the direction {0:?} is not finite")]
    Direction([f32; 2]),
    /// A box's `min` is beyond its `max`.
    #[error("the box is inverted: its min is greater than its max")]
    Inverted,
    /// A compound is empty.
    #[error("a compound needs at least one part")]
    NoParts,
    /// A polygon has too few corners, or too many.
    #[error("a polygon has from 3 to {MAX_CORNERS} corners, not {0}")]
    Corners(usize),
    /// A polygon bends inward at this corner, or its sides cross.
    #[error("the polygon is not convex: it bends inward or crosses itself at the corner {0:?}")]
    NotConvex([f32; 2]),
    /// A polygon's corners are all on one line.
    #[error(
        "the polygon has no area: its corners are on one line, or are too close for `f32` to part them there"
    )]
    NoArea,
    /// Half the size of a box is NaN, negative or beyond [`MAX_COORDINATE`].
    #[error("the half size {0:?} is not two numbers from 0 to {MAX_COORDINATE:e}")]
    HalfSize([f32; 2]),
    /// A cone's heading is NaN or beyond [`MAX_COORDINATE`].
    #[error("the heading {0:?} is not two numbers within ±{MAX_COORDINATE:e}")]
    Heading([f32; 2]),
    /// An angle is not finite, or that of a cone is negative.
    #[error("the angle {0:?} is not a finite number of radians, or is negative for a cone")]
    Angle(f32),
    /// A shape would go round a [wrapping](crate::Wrap) world more than twice.
    #[error(
        "it spans more than twice the world that wraps, as only a circle or an upright box that is not swept may"
    )]
    TooLarge,
    /// A ray's limit is more than [`MAX_LAPS`](crate::MAX_LAPS) laps away.
    #[error("a distance of {0} goes round the world more than {max} times", max = crate::MAX_LAPS)]
    TooManyLaps(f32),
}

pub(crate) fn check_length(
    column: &'static str,
    found: usize,
    expected: usize,
) -> Result<(), Error> {
    if found == expected { Ok(()) } else { Err(Error::Length { column, found, expected }) }
}
