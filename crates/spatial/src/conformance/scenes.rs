//! What the checks fill an index with.

use crate::convex::Convex;
use crate::{Polygon, Shape};
use clawfin_core::Random;

pub(super) type Scene = fn(&mut Random) -> Convex;

pub(super) const SCENES: [(&str, Scene); 8] = [
    ("spread evenly", |random| disc(within(random, 200.0), random.between(0.0, 8.0))),
    ("on a lattice", |random| disc(within(random, 12.0).map(|at| at.floor() * 5.0), 2.5)),
    ("on one spot", |_| disc([3.0, 4.0], 0.0)),
    ("on one line", |random| disc([-7.0, random.between(0.0, 900.0)], 1.0)),
    ("of all sizes", |random| disc(within(random, 3e3), 0.01 * (1 << random.below(20)) as f32)),
    ("in far clusters", |random| {
        disc(within(random, 40.0).map(|at| at + random.below(2) as f32 * 1e6), 1.0)
    }),
    ("with strays", |random| {
        let reach = if random.below(50) == 0 { 1e14 } else { 100.0 };
        disc(within(random, reach), 3.0)
    }),
    ("of all shapes", |random| {
        let ([x, y], [dx, dy]) = (within(random, 200.0), within(random, 20.0));
        match random.below(5) {
            0 => Shape::segment([x, y], [x + dx, y + dy]).into(),
            1 => Shape::rect([x, y], [x + dx.abs(), y + dy.abs()]).into(),
            2 => Shape::capsule([x, y], [x + dx, y + dy], 2.0).into(),
            3 => plank([x, y], random),
            _ => disc([x, y], dx.abs()),
        }
    }),
];

pub(super) fn within(random: &mut Random, reach: f32) -> [f32; 2] {
    [random.between(-reach, reach), random.between(-reach, reach)]
}

/// A rotated box, unless `centre` is too far out for `f32` to part its corners.
pub(super) fn plank(centre: [f32; 2], random: &mut Random) -> Convex {
    let polygon =
        Polygon::rotated_box(centre, [random.between(1.0, 12.0), 2.0], random.between(0.0, 4.0));
    polygon.map_or(disc(centre, 1.0), Convex::Polygon)
}

/// Two common layers, which part a scene in two if `is_parted`, and a rare one.
pub(super) fn layers(piece: &Convex, is_parted: bool, random: &mut Random) -> u32 {
    let is_second = if is_parted { piece.shape().centre()[1] > 10.0 } else { random.below(2) == 0 };
    (if is_second { 2 } else { 1 }) | if random.below(25) == 0 { 4 } else { 0 }
}

fn disc(centre: [f32; 2], radius: f32) -> Convex {
    Shape::circle(centre, radius).into()
}
