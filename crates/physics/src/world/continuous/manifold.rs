//! An arm that lands flat meets at several points at once. Taken in turn they would set it spinning, so
//! one impulse stands for them all.

use super::impact::Impact;
use super::paths::Paths;
use super::scene::Scene;
use crate::world::filter::Response;
use crate::world::gap::Gap;
use crate::world::solver::Jacobian;
use crate::world::tolerances::SLOP;
use clawfin_core::math;
use clawfin_spatial::Rect;

impl Paths {
    /// The gap of an impact, moved to the centre of percussion if that lies between its points. An impulse
    /// there changes the speed of every point in the same ratio.
    pub(super) fn centre_of_impact(&self, scene: &Scene<'_>, impact: &Impact) -> Gap {
        let Impact { time, things: [first, arm], gap, .. } = *impact;
        let filter = &scene.contacts.filter;
        if !filter.role(arm).is_arm {
            return gap;
        }
        let leg = self.leg(scene, arm);
        let rim = scene.state.dynamics.properties[arm as usize].rim;
        let centre = leg.position_at(time).as_vec2();
        let lever = |gap: &Gap| (gap.centre - centre).perp_dot(gap.normal);
        let (mut low, mut high) = (lever(&gap), lever(&gap));
        let mut add = |other: u32| {
            scene.for_each_sweep([other, arm], [self.leg(scene, other), leg], |sweep| {
                let [piece, part] = sweep.shapes_at(time);
                Gap::for_each(&piece, &part, |_, point| {
                    let is_level =
                        point.distance <= math::max(gap.distance, 0.0) + SLOP * gap.radius;
                    if is_level && point.normal.dot(gap.normal) > 0.9999 {
                        (low, high) =
                            (math::min(low, lever(&point)), math::max(high, lever(&point)));
                    }
                });
            });
        };
        if filter.role(first).is_dynamic {
            add(first);
        } else {
            let area = Rect::around(
                centre,
                [scene.state.bodies.radii()[arm as usize] * (1.0 + 2.0 * SLOP); 2],
            );
            self.for_each_near(scene, area, filter.role(arm).meets, |other| {
                if !filter.role(other).is_dynamic
                    && filter.response(other, arm) == Response::Collide
                {
                    add(other);
                }
            });
        }

        let along = -gap.normal.perp();
        let at = |to: f32| Gap { centre: gap.centre + along * (to - lever(&gap)), ..gap };
        let velocities = impact.things.map(|thing| self.velocity_at(scene, thing, time));
        let speed = |to: f32| {
            Jacobian::at(gap.normal, self.levers(scene, impact.things, time, &at(to)))
                .velocity(&velocities)
        };
        let in_middle = speed(0.0);
        let spin = (speed(rim) - speed(0.0)) / rim;
        if in_middle < 0.0 && low < high {
            at(math::clamp(0.5 * rim * rim * spin / in_middle, low, high) + 0.0)
        } else {
            gap
        }
    }
}
