//! Changes to single items of an index that has a [`Frame`].

use super::rounding::{Point, local_polygon};
use super::{Frame, Precise, origin_for};
use crate::{Error, Kind, Result};
use clawfin::spatial::{self, Index, Polygon, Shape, Wrap};

/// An index that may be changed, and what its coordinates stand for.
#[derive(Debug)]
pub struct Editing<'a> {
    /// In the frame's coordinates.
    pub index: &'a mut Index,
    /// `None` in a host that has only `f32`, and so no origin.
    pub frame: Option<&'a mut Frame>,
}

impl Editing<'_> {
    /// Adds or changes one item, by an `edit` that gets its shape in the index's coordinates.
    pub fn with_shape(
        self,
        shape: Precise,
        edit: impl FnOnce(&mut Index, Shape) -> Result<(), spatial::Error>,
    ) -> Result {
        self.near(shape, |index, origin| Ok(edit(index, shape.measured_from(origin))?))
    }

    pub(crate) fn with_polygon(
        self,
        corners: &[Point],
        edit: impl FnOnce(&mut Index, &Polygon) -> Result<(), spatial::Error>,
    ) -> Result {
        self.near(Precise::around(corners), |index, origin| {
            Ok(edit(index, &local_polygon(corners, origin)?)?)
        })
    }

    pub(crate) fn set_wrap(self, wrap: Wrap) -> Result {
        if !self.index.is_empty() && self.frame.as_ref().is_some_and(|frame| frame.is_far()) {
            let message = "an index that is far from zero cannot wrap; subtract an origin from its coordinates";
            return Err(Error::new(Kind::BadArgument, message));
        }
        self.index.set_wrap(wrap)?;
        self.frame.into_iter().for_each(|frame| frame.origin = [0.0; 2]);
        Ok(())
    }

    /// `edit` gets the origin, which the first item sets.
    fn near(self, shape: Precise, edit: impl FnOnce(&mut Index, Point) -> Result) -> Result {
        let Some(old) = self.frame else { return edit(self.index, [0.0; 2]) };
        let frame = match self.index.is_empty() {
            true => Frame { origin: origin_for(self.index, &[shape], 1), ..Frame::default() },
            false => *old,
        };
        edit(self.index, frame.origin)?;
        *old = Frame { error: frame.error.max(shape.error(frame.origin)), ..frame };
        Ok(())
    }
}
