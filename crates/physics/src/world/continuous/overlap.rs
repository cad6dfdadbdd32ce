//! Things that only raise events: sensors, and solid ones of which neither can be pushed.

use super::paths::Paths;
use super::scene::Scene;
use super::toi::{Gap, Leg};
use crate::world::event::Meeting;
use crate::world::state::Thing;
use crate::world::tolerances::SLOP;

impl Paths {
    /// Whether two ordered things of that kind overlap at the end of the step, or passed through each other in it.
    pub(super) fn overlap(&self, scene: &Scene<'_>, things: [Thing; 2], did_overlap: bool) -> bool {
        let end = min_gap(scene, things, things.map(|thing| self.leg(scene, thing)), 1.0);
        // Those that only leave each other have ended, though they overlapped as the step began.
        let leave = || {
            let first = things.map(|thing| self.legs(scene, thing).last().unwrap_or_default());
            did_overlap && min_gap(scene, things, first, 0.0) <= SLOP
        };
        end <= 0.0
            || (end <= SLOP && did_overlap)
            || (self.first_touch(scene, things).is_some() && !leave())
    }

    /// How two ordered things that [overlap](Self::overlap) first met.
    pub(super) fn first_meeting(&self, scene: &Scene<'_>, things: [Thing; 2]) -> Meeting {
        let legs = things.map(|thing| self.leg(scene, thing));
        let at_end = || {
            let mut nearest = None::<Gap>;
            scene.for_each_sweep(things, legs, |sweep| {
                nearest = Some(sweep.at(1.0).gap)
                    .filter(|gap| nearest.is_none_or(|old| gap.distance < old.distance))
                    .or(nearest);
            });
            meeting(scene, legs, 1.0, &nearest.expect("they overlap"))
        };
        self.first_touch(scene, things).unwrap_or_else(at_end)
    }

    /// How two ordered things first overlap on their last legs, if they do.
    pub(super) fn touch(&self, scene: &Scene<'_>, things: [Thing; 2]) -> Option<Meeting> {
        touch_on(scene, things, things.map(|thing| self.leg(scene, thing)), 1.0)
    }

    /// The same on their whole paths.
    fn first_touch(&self, scene: &Scene<'_>, things: [Thing; 2]) -> Option<Meeting> {
        let mut paths = things.map(|thing| self.legs(scene, thing).peekable());
        let mut until = 1.0;
        let mut earliest = None;
        while let [Some(first), Some(second)] = paths.each_mut().map(|legs| legs.peek().copied()) {
            earliest = touch_on(scene, things, [first, second], until).or(earliest);
            paths[usize::from(first.start < second.start)].next();
            until = first.start.max(second.start);
        }
        earliest
    }
}

fn touch_on(scene: &Scene<'_>, things: [Thing; 2], legs: [Leg; 2], until: f64) -> Option<Meeting> {
    let mut first = None::<(f64, Gap)>;
    scene.for_each_sweep(things, legs, |sweep| {
        if first.is_none_or(|(time, _)| time > sweep.start()) {
            let from = sweep.at(sweep.start());
            let until = first.map_or(until, |(time, _)| time);
            let touch = if from.gap.distance <= 0.0 {
                Some(from)
            } else {
                sweep.time_of_impact(&from, until, 0.0)
            };
            first = touch.map(|touch| (touch.time, touch.middle())).or(first);
        }
    });
    first.map(|(time, gap)| meeting(scene, legs, time, &gap))
}

fn meeting(
    scene: &Scene<'_>,
    legs: [Leg; 2],
    time: f64,
    &Gap { point, normal, .. }: &Gap,
) -> Meeting {
    let closing = (legs[0].travel_of(point, time) - legs[1].travel_of(point, time)).dot(normal);
    Meeting {
        point,
        normal,
        approach_speed: closing / scene.state.settings.step_seconds,
        impulse: 0.0,
    }
}

/// Between two ordered things, as a share of their scale. It may be infinite if they are apart.
fn min_gap(scene: &Scene<'_>, things: [Thing; 2], legs: [Leg; 2], time: f64) -> f32 {
    let mut min = f32::INFINITY;
    scene.for_each_sweep(things, legs, |sweep| {
        min = min.min(sweep.at(time).gap.distance / sweep.scale)
    });
    min
}
