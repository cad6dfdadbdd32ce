//! The point that a scene's coordinates are measured from, so that `f32` holds those of a map.

use clawfin::spatial::Rect;

/// In the user's coordinates.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Origin(pub(crate) [f64; 2]);

impl Origin {
    pub(crate) fn is_zero(self) -> bool {
        self.0 == [0.0; 2]
    }

    /// The engine's coordinates for a place of the user's.
    pub(crate) fn local(self, place: [f64; 2]) -> [f32; 2] {
        [0, 1].map(|axis| local(self.0[axis], place[axis]))
    }

    pub(crate) fn local_rect(self, [min, max]: [[f64; 2]; 2]) -> Rect {
        Rect::new(self.local(min), self.local(max))
    }

    /// The user's coordinates for a place in the engine, with the fewest digits that lead back to it.
    pub(crate) fn user(self, place: [f32; 2]) -> [f64; 2] {
        [0, 1].map(|axis| user(self.0[axis], place[axis]))
    }
}

pub(super) fn local(origin: f64, coordinate: f64) -> f32 {
    (coordinate - origin) as f32
}

pub(super) fn user(origin: f64, coordinate: f32) -> f64 {
    let exact = origin + f64::from(coordinate);
    if origin == 0.0 {
        return coordinate.to_string().parse().unwrap_or(exact);
    }
    let scales = std::iter::successors(Some(1.0), |scale| Some(scale * 10.0)).take(16);
    let mut rounded = scales.map(|scale: f64| (exact * scale).round() / scale);
    rounded.find(|&short| local(origin, short) == coordinate).unwrap_or(exact)
}
