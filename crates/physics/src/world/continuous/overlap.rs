//! Things that only raise events: sensors, and solid ones of which neither can be pushed.

use super::paths::Paths;
use super::scene::Scene;
use super::toi::Leg;
use crate::world::tolerances::SLOP;

impl Paths {
    /// Whether two such things, lower first, overlap at the end of the step, or passed through each other in it.
    pub(super) fn overlap(&self, scene: &Scene<'_>, pair: [u32; 2]) -> bool {
        let state = scene.state;
        let did_overlap = || state.overlaps.binary_search(&state.ids_of(pair)).is_ok();
        let things = scene.ordered(pair);
        let end = min_gap(scene, things, things.map(|thing| self.leg(scene, thing)), 1.0);
        // Those that only leave each other have ended, though they overlapped as the step began.
        let leave = || {
            let first = things.map(|thing| self.legs(scene, thing).last().unwrap_or_default());
            did_overlap() && min_gap(scene, things, first, 0.0) <= SLOP
        };
        end <= 0.0 || (end <= SLOP && did_overlap()) || (self.cross(scene, things) && !leave())
    }

    /// Whether two things, lower first, overlap at any time on their last legs.
    pub(super) fn touch(&self, scene: &Scene<'_>, pair: [u32; 2]) -> bool {
        let things = scene.ordered(pair);
        touch_on(scene, things, things.map(|thing| self.leg(scene, thing)), 1.0)
    }

    /// Whether two ordered things overlap at any time on their whole paths.
    fn cross(&self, scene: &Scene<'_>, things: [u32; 2]) -> bool {
        let mut paths = things.map(|thing| self.legs(scene, thing).peekable());
        let mut until = 1.0;
        while let [Some(first), Some(second)] = paths.each_mut().map(|legs| legs.peek().copied()) {
            if touch_on(scene, things, [first, second], until) {
                return true;
            }
            paths[usize::from(first.start < second.start)].next();
            until = first.start.max(second.start);
        }
        false
    }
}

fn touch_on(scene: &Scene<'_>, things: [u32; 2], legs: [Leg; 2], until: f64) -> bool {
    let start = legs[0].start.max(legs[1].start);
    let mut touch = false;
    scene.for_each_sweep(things, legs, |sweep| {
        touch = touch || {
            let gap = sweep.gap_at(start);
            gap.distance <= 0.0 || sweep.time_of_impact((start, gap), until, 0.0).is_some()
        };
    });
    touch
}

/// Between two ordered things, as a share of the smaller radius. It may be infinite if they are apart.
fn min_gap(scene: &Scene<'_>, things: [u32; 2], legs: [Leg; 2], time: f64) -> f32 {
    let mut min = f32::INFINITY;
    scene.for_each_sweep(things, legs, |sweep| {
        min = min.min(sweep.gap_at(time).distance / scene.smaller_radius(things, sweep));
    });
    min
}
