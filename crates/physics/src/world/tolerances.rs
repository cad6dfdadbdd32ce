//! The tolerances that detection, the solver and the sweep must agree on.
//!
//! Each is a share of a *scale*: the thickness of the thinner of two parts, from its middle to its nearest side. For a
//! disc that is its radius. A wall's does not count.

use clawfin_core::math;

/// Box2D's linear slop: things go on touching while their gap is within this.
pub(crate) const SLOP: f32 = 0.01;
/// A flat face serves for a curved one if the step's sideways move, squared, is within this share of
/// the smaller radius times the sum of the two. It then errs by a fiftieth of the smaller radius.
pub(crate) const FLAT_ENOUGH: f32 = 0.04;
/// No part of a body sinks deeper than this into a wall or a kinematic body.
pub(crate) const MAX_DEPTH: f32 = 0.75;
/// Things that already touch are the solver's, unless they sink by this much in a step.
pub(crate) const SINKING: f32 = 0.25;
/// A polygon and another dynamic body may sink this deep before they need an impact. Their middles are then still
/// well apart, and the next step's solver parts them. In a spray of debris, exact impacts would cost many times more.
pub(crate) const DEBRIS_DEPTH: f32 = 1.0;
/// A one-way platform stops only what meets it within 60° of its solid side.
pub(crate) const ONE_WAY_COSINE: f32 = 0.5;

/// How deep two things that begin a step `distance` apart may end it, if the solver holds them.
#[inline(always)]
pub(crate) fn sinking_depth(distance: f32, scale: f32) -> f32 {
    math::min(math::max(-distance, 0.0) + SINKING * scale, MAX_DEPTH * scale)
}

/// How deep they may end it with no impact, whether or not it does.
#[inline(always)]
pub(crate) fn allowed_depth(distance: f32, scale: f32, is_debris: bool) -> f32 {
    if is_debris {
        math::max(-distance, 0.0) + DEBRIS_DEPTH * scale
    } else if distance > SLOP * scale {
        SLOP * scale
    } else {
        sinking_depth(distance, scale)
    }
}
