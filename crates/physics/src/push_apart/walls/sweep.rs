//! A wall on its way from one place to the next, which takes along the agents that it would jump over.
//!
//! A wall that stops short of an agent's centre needs none of this: the agent leaves it on the side
//! that it is on.

use super::obstacles::Id;
use super::wall::Wall;
use clawfin_spatial::{Rect, Shape};
use glam::DVec2;

/// The most steps in which a sweep is followed.
const STEPS: f64 = 4096.0;

#[derive(Clone, Copy, Debug)]
pub(super) struct Sweep {
    pub(super) id: Id,
    pub(super) layers: u32,
    pub(super) from: Shape,
    pub(super) to: Shape,
}

impl Sweep {
    /// Holds every point that the wall passes.
    pub(super) fn bounds(&self) -> Shape {
        Shape::from(Rect::union(&self.from.bounds(), &self.to.bounds())).widened(0.0)
    }

    /// When the wall reaches a circle's centre, from 0 to 1, and where it takes it. This is
    /// conservative advancement: no step is longer than the gap.
    pub(super) fn carry(&self, centre: DVec2, radius: f32) -> Option<(f64, DVec2)> {
        let (from, to) = (Wall::from(self.from), Wall::from(self.to));
        let travel = from.travel(&to);
        if !from.is_like(&to) || travel == 0.0 {
            return None;
        }
        let (close, mut time) = ((0.25 * f64::from(radius)).max(travel / STEPS), 0.0);
        while time < 1.0 {
            let wall = from.lerp(&to, time);
            let gap = wall.gap(centre);
            if gap.distance <= 0.0 {
                return None;
            }
            if gap.distance <= 2.0 * close {
                let end = wall.carry(&to, centre);
                if (end - centre).dot(gap.normal) >= gap.distance {
                    return Some((time, end));
                }
            }
            time += (gap.distance - close).max(close) / travel;
        }
        None
    }
}
