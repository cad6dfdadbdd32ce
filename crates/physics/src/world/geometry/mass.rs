//! How the mass of a shape of one density is spread.

use super::hull::Hull;
use clawfin_core::math;
use glam::{DVec2, Vec2};
use std::f64::consts::TAU;

pub(crate) struct MassData {
    pub(crate) area: f32,
    pub(crate) centre: Vec2,
    /// The radius of the disc with the same mass and inertia.
    pub(crate) rim: f32,
}

/// The integrals of 1, of the place and of its square.
#[derive(Default)]
struct Moments {
    area: f64,
    first: DVec2,
    second: f64,
}

impl MassData {
    /// Of hulls that have some area. Where two overlap, both count.
    pub(crate) fn of(hulls: &[Hull]) -> Self {
        let origin = hulls[0].centre.as_dvec2();
        let mut all = Moments::default();
        hulls.iter().for_each(|hull| all.add_hull(hull, origin));
        let centre = all.first / all.area;
        let inertia = all.second - all.area * centre.length_squared();
        Self {
            area: all.area as f32,
            centre: (origin + centre).as_vec2(),
            rim: (2.0 * inertia / all.area).sqrt() as f32,
        }
    }
}

impl Moments {
    /// A hull is a fan of triangles, a rectangle on each face, and a sector at each corner.
    fn add_hull(&mut self, hull: &Hull, origin: DVec2) {
        let radius = f64::from(hull.radius);
        let centre = hull.centre.as_dvec2();
        for face in 0..hull.len() {
            let [from, to] = [face, face + 1].map(|nth| hull.corner(nth).as_dvec2() - centre);
            let [normal, next] = [face, face + 1].map(|nth| hull.normal(nth));

            let area = from.perp_dot(to) / 2.0;
            let second = area * (from.length_squared() + from.dot(to) + to.length_squared()) / 6.0;
            self.add(centre - origin, area, (from + to) * area / 3.0, second);

            let length = from.distance(to);
            let middle = (from + to + normal.as_dvec2() * radius) / 2.0;
            let second = length * radius * (length * length + radius * radius) / 12.0;
            self.add(centre - origin + middle, length * radius, DVec2::ZERO, second);

            let turn = math::atan2(normal.perp_dot(next).abs(), normal.dot(next));
            let angle = if hull.is_circle() { TAU } else { turn.into() };
            let area = angle * radius * radius / 2.0;
            let first = (normal - next).perp().as_dvec2() * (radius * radius * radius / 3.0);
            self.add(centre - origin + to, area, first, area * radius * radius / 2.0);
        }
    }

    /// Adds a piece whose moments are about `at`.
    fn add(&mut self, at: DVec2, area: f64, first: DVec2, second: f64) {
        self.area += area;
        self.first += first + at * area;
        self.second += second + 2.0 * at.dot(first) + area * at.length_squared();
    }
}
