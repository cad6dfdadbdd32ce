//! Rigid bodies of several capsules.

use super::vector::rotation;
use clawfin_core::math;
use clawfin_spatial::Shape;
use glam::Vec2;
use std::f64::consts::PI;

#[derive(Clone, Debug)]
pub(super) struct Arm {
    pub(super) id: u64,
    /// Around the centre of mass, at an angle of 0.
    pub(super) capsules: Vec<Capsule>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Capsule {
    pub(super) ends: [Vec2; 2],
    pub(super) radius: f32,
}

/// How an arm's mass is spread.
pub(super) struct MassData {
    pub(super) centre: Vec2,
    /// The radius of the disc with the same mass and inertia.
    pub(super) rim: f32,
    /// The radius of the circle around it all.
    pub(super) radius: f32,
}

impl Capsule {
    pub(super) fn shape(&self) -> Shape {
        Shape::capsule(self.ends[0], self.ends[1], self.radius)
    }

    /// Its area, and its inertia about its middle at a density of 1.
    fn area_and_inertia(&self) -> (f64, f64) {
        let length = f64::from(self.ends[0].distance(self.ends[1]));
        let radius = f64::from(self.radius);
        let shaft = 2.0 * radius * length;
        let caps = PI * radius * radius;
        let of_shaft = (length * length + 4.0 * radius * radius) / 12.0;
        let of_caps =
            radius * radius / 2.0 + length * length / 4.0 + length * radius * 4.0 / (3.0 * PI);
        (shaft + caps, shaft * of_shaft + caps * of_caps)
    }
}

impl Arm {
    /// An arm of one density throughout, from checked capsules.
    pub(super) fn new(id: u64, shapes: &[Shape]) -> (Self, MassData) {
        let capsule = |shape: &Shape| match *shape {
            Shape::Capsule { from, to, radius } => {
                Some(Capsule { ends: [from.into(), to.into()], radius })
            }
            _ => None,
        };
        let mut capsules: Vec<Capsule> = shapes.iter().filter_map(capsule).collect();
        let middle = |capsule: &Capsule| (capsule.ends[0] + capsule.ends[1]) * 0.5;
        let area: f64 = capsules.iter().map(|capsule| capsule.area_and_inertia().0).sum();
        let centre = Vec2::from([0, 1].map(|axis| {
            let moment = |c: &Capsule| c.area_and_inertia().0 * f64::from(middle(c)[axis]);
            (capsules.iter().map(moment).sum::<f64>() / area) as f32
        }));
        let mut inertia = 0.0;
        let mut radius = 0.0;
        for capsule in &mut capsules {
            capsule.ends = capsule.ends.map(|end| end - centre);
            let (area, own) = capsule.area_and_inertia();
            inertia += own + area * f64::from(middle(capsule).length_squared());
            radius = capsule
                .ends
                .iter()
                .fold(radius, |far, end| math::max(far, end.length() + capsule.radius));
        }
        let rim = (2.0 * inertia / area).sqrt() as f32;
        (Self { id, capsules }, MassData { centre, rim, radius })
    }

    /// The capsules of an arm that is at `position` and `angle`.
    pub(super) fn placed(
        &self,
        position: Vec2,
        angle: f32,
    ) -> impl Iterator<Item = Capsule> + Clone {
        let turn = rotation(angle);
        let place = move |end: Vec2| position + turn.rotate(end);
        self.capsules
            .iter()
            .map(move |capsule| Capsule { ends: capsule.ends.map(place), ..*capsule })
    }
}
