//! Shapes, rays and layers, as C has them.

use crate::convert::ToC;
use clawfin::physics::Part;
use clawfin::spatial::{Ray, Rect, Shape};
use clawfin::{BadValue, check};
use clawfin_host::{Result, table};

/// The layers of an item that was given none: the first alone.
#[allow(dead_code, reason = "only C uses it")]
pub const CLAWFIN_DEFAULT_LAYER: u32 = 1;
/// As a query's `layers`, finds every item.
pub const CLAWFIN_ALL_LAYERS: u32 = 0xffff_ffff;

/// A shape: a disc around `a`. A point has a radius of 0.
pub const CLAWFIN_SHAPE_CIRCLE: u32 = 0;
/// A shape: an axis-aligned box from its least corner `a` to its greatest, `b`.
pub const CLAWFIN_SHAPE_RECT: u32 = 1;
/// A shape: the line from `a` to `b`.
pub const CLAWFIN_SHAPE_SEGMENT: u32 = 2;
/// A shape: everything within the radius of that line.
pub const CLAWFIN_SHAPE_CAPSULE: u32 = 3;

/// A filled shape. `clawfin_circle` and its like make one.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ClawfinShape {
    pub kind: u32,
    pub a: [f32; 2],
    pub b: [f32; 2],
    pub radius: f32,
}

/// One convex piece of a body: all that is within `radius` of its first `len` corners. A circle has one, a capsule two, and a
/// polygon 3 to 8, in order either way round.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ClawfinPart {
    pub corners: [[f32; 2]; 8],
    pub len: u32,
    pub radius: f32,
}

/// A ray, or the path of a moving circle.
#[repr(C)]
pub struct ClawfinRay {
    pub origin: [f32; 2],
    /// Of any length.
    pub direction: [f32; 2],
    /// It may be INFINITY.
    pub max_distance: f32,
    /// Of the circle, or 0.
    pub radius: f32,
}

#[unsafe(no_mangle)]
pub extern "C" fn clawfin_circle(x: f32, y: f32, radius: f32) -> ClawfinShape {
    ClawfinShape { kind: CLAWFIN_SHAPE_CIRCLE, a: [x, y], b: [x, y], radius }
}

#[unsafe(no_mangle)]
pub extern "C" fn clawfin_rect(min_x: f32, min_y: f32, max_x: f32, max_y: f32) -> ClawfinShape {
    ClawfinShape { kind: CLAWFIN_SHAPE_RECT, a: [min_x, min_y], b: [max_x, max_y], radius: 0.0 }
}

#[unsafe(no_mangle)]
pub extern "C" fn clawfin_segment(x: f32, y: f32, to_x: f32, to_y: f32) -> ClawfinShape {
    ClawfinShape { kind: CLAWFIN_SHAPE_SEGMENT, a: [x, y], b: [to_x, to_y], radius: 0.0 }
}

#[unsafe(no_mangle)]
pub extern "C" fn clawfin_capsule(
    x: f32,
    y: f32,
    to_x: f32,
    to_y: f32,
    radius: f32,
) -> ClawfinShape {
    ClawfinShape { kind: CLAWFIN_SHAPE_CAPSULE, a: [x, y], b: [to_x, to_y], radius }
}

impl ClawfinShape {
    pub(crate) fn read(self) -> Result<Shape> {
        let Self { kind, a, b, radius } = self;
        match kind {
            CLAWFIN_SHAPE_CIRCLE => Ok(Shape::circle(a, radius)),
            CLAWFIN_SHAPE_RECT => Ok(Shape::rect(a, b)),
            CLAWFIN_SHAPE_SEGMENT => Ok(Shape::segment(a, b)),
            CLAWFIN_SHAPE_CAPSULE => Ok(Shape::capsule(a, b, radius)),
            _ => Err(BadValue::new(
                "kind",
                kind,
                "CLAWFIN_SHAPE_CIRCLE, _RECT, _SEGMENT or _CAPSULE",
            )
            .into()),
        }
    }

    pub(crate) fn read_all(shapes: &[Self]) -> Result<Vec<Shape>> {
        let read =
            |(nth, shape): (usize, &Self)| shape.read().map_err(|error| error.at("shapes", nth));
        shapes.iter().enumerate().map(read).collect()
    }
}

impl From<Rect> for ClawfinShape {
    fn from(Rect { min, max }: Rect) -> Self {
        Self { kind: CLAWFIN_SHAPE_RECT, a: min, b: max, radius: 0.0 }
    }
}

impl ToC for Rect {
    type C = ClawfinShape;

    fn to_c(self) -> ClawfinShape {
        self.into()
    }
}

impl ClawfinPart {
    pub(crate) fn read_all(parts: &[Self]) -> Result<Vec<Part>> {
        let read = |(nth, part): (usize, &Self)| {
            let len =
                check(&format!("parts[{nth}].len"), part.len as usize, 1..=part.corners.len())?;
            Ok(table::hull(&part.corners[..len], part.radius))
        };
        parts.iter().enumerate().map(read).collect()
    }
}

impl ToC for Part {
    type C = ClawfinPart;

    fn to_c(self) -> ClawfinPart {
        let (mut corners, len) = ([[0.0; 2]; _], self.corners().len());
        corners[..len].copy_from_slice(self.corners());
        ClawfinPart { corners, len: len as u32, radius: self.radius() }
    }
}

impl ClawfinRay {
    pub(crate) fn read(&self) -> Ray {
        Ray::new(self.origin, self.direction).max_distance(self.max_distance).radius(self.radius)
    }
}

/// A query's mask, unless it has none.
pub(crate) fn mask(layers: u32) -> Option<u32> {
    (layers != CLAWFIN_ALL_LAYERS).then_some(layers)
}
