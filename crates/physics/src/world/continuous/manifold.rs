//! A body that lands flat meets at several points at once. Taken in turn they would set it spinning, so
//! one impulse stands for them all.

use super::impact::Impact;
use super::paths::Paths;
use super::scene::Scene;
use super::toi::Gap;
use crate::world::solver::Jacobian;
use crate::world::state::{Response, Thing};
use crate::world::tolerances::SLOP;
use clawfin_core::math;
use clawfin_spatial::Rect;
use glam::Vec2;

impl Paths {
    /// The gap of an impact, moved to the centre of percussion if that lies between its points. An impulse
    /// there changes the speed of every point in the same ratio.
    pub(super) fn centre_of_impact(&self, scene: &Scene<'_>, impact: &Impact) -> Gap {
        let Impact { time, things: [first, body], gap, .. } = *impact;
        let role = scene.role(body);
        if role.is_disc {
            return gap;
        }
        let leg = self.leg(scene, body);
        let centre = leg.position_at(time).as_vec2();
        let tangent = gap.normal.perp();
        let shift = |point: Vec2| (point - gap.point).dot(tangent);
        let (mut low, mut high) = (0.0, 0.0);
        let mut add = |other: Thing| {
            scene.for_each_sweep([other, body], [self.leg(scene, other), leg], |sweep| {
                let manifold = sweep.at(time).manifold;
                for point in
                    manifold.points().iter().filter(|_| manifold.normal.dot(gap.normal) > 0.9999)
                {
                    if point.distance <= math::max(gap.distance, 0.0) + SLOP * gap.scale {
                        low = math::min(low, shift(point.on_second));
                        high = math::max(high, shift(point.on_second));
                    }
                }
            });
        };
        if scene.role(first).is_dynamic() {
            add(first);
        } else {
            let area = Rect::around(
                centre,
                [scene.state.bodies.radii()[body.place()] * (1.0 + 2.0 * SLOP); 2],
            );
            self.for_each_near(scene, area, role.meets, |other| {
                if !scene.role(other).is_dynamic()
                    && scene.response([other, body]) == Response::Collide
                {
                    add(other);
                }
            });
        }
        if low == high {
            return gap;
        }

        // With an impulse at `shift`, the two ends slow in the same ratio where `imbalance` is 0. It is linear.
        let at = |shift: f32| Gap { point: gap.point + tangent * shift, ..gap };
        let jacobian = |shift: f32| {
            Jacobian::at(gap.normal, self.levers(scene, impact.things, time, &at(shift)))
        };
        let velocities = impact.things.map(|thing| self.velocity_at(scene, thing, time));
        let ends = [low, high].map(jacobian);
        let speeds = ends.map(|end| end.velocity(&velocities));
        let imbalance = |push: &Jacobian| {
            let [at_low, at_high] = ends.map(|end| end.inverse_mass_with(push, &velocities));
            at_high * speeds[0] - at_low * speeds[1]
        };
        let [from, to] = ends.each_ref().map(imbalance);
        let share = if from == to { 0.5 } else { math::clamp(from / (from - to), 0.0, 1.0) };
        let is_closing = speeds[0] < 0.0 && speeds[1] < 0.0;
        if is_closing { at(low + share * (high - low) + 0.0) } else { gap }
    }
}
