//! The tolerances that detection, the solver and the sweep must agree on.

/// Box2D's linear slop: things go on touching while their gap is within this share of the smaller radius.
pub(super) const SLOP: f32 = 0.01;
/// A flat face serves for a curved one if the step's sideways move, squared, is within this share of
/// the smaller radius times the sum of the two. It then errs by a fiftieth of the smaller radius.
pub(super) const FLAT_ENOUGH: f32 = 0.04;
/// No part of a body sinks into a wall or a kinematic body by more than this share of its radius.
pub(super) const MAX_DEPTH: f32 = 0.75;
