//! A heap of every kind of shape on every kind of floor, with every kind of joint. y points up.

use crate::levels::Outline;
use crate::piles::upright_world;
use clawfin::Random;
use clawfin::physics::{Blueprint, BodyType, Joint, Part, World};
use clawfin::spatial::Shape;

/// A regular polygon around the origin.
pub fn regular(corners: u8, radius: f32) -> Part {
    let corner = |nth: u8| {
        clawfin::math::unit_vector(std::f32::consts::TAU * f32::from(nth) / f32::from(corners))
    };
    Part::polygon(&(0..corners).map(|nth| corner(nth).map(|at| at * radius)).collect::<Vec<_>>())
}

/// One of each of some kinds of body, about 1 across, around the origin.
pub fn junk() -> [Blueprint; 10] {
    let bar = |min, max| Part::from(Shape::rect(min, max));
    [
        Blueprint::rect([-0.4; 2], [0.4; 2]),
        Blueprint::rect([-0.55, -0.1], [0.55, 0.1]),
        Blueprint::rect([-0.3; 2], [0.3; 2]).rounded(0.1),
        Blueprint::compound([regular(3, 0.5)]),
        Blueprint::compound([regular(5, 0.45)]),
        Blueprint::compound([regular(8, 0.4).rounded(0.05)]),
        Blueprint::disc([0.0; 2], 0.4).density(1.0).rolling_resistance(0.05),
        Blueprint::compound([Shape::capsule([-0.3, 0.0], [0.3, 0.0], 0.2)]),
        Blueprint::compound([bar([-0.4, -0.4], [0.4, -0.1]), bar([-0.4, -0.1], [-0.1, 0.4])]),
        Blueprint::compound([
            bar([-0.3, -0.1], [0.3, 0.1]),
            Shape::circle([-0.35, 0.0], 0.2).into(),
            regular(4, 0.25),
        ]),
    ]
}

/// So many bodies, with the ids from 1, above a bin of this width. Its floor is of tiles, and has a ramp at each end.
pub fn heap(count: usize, width: u8, seed: u64) -> World {
    let mut world = upright_world(|_| {});
    let mut random = Random::seeded(seed);
    let (junk, right) = (junk(), f32::from(width));
    let columns = (right / 1.3) as usize - 1;
    let mut things: Vec<Blueprint> = (0..count)
        .map(|nth| {
            let at = [
                1.0 + 1.3 * (nth % columns) as f32 + random.between(0.0, 0.1),
                3.0 + 1.3 * (nth / columns) as f32,
            ];
            junk[random.below(junk.len())].clone().moved(at).angle(random.between(-3.0, 3.0))
        })
        .collect();
    things.extend(
        (0..width).map(f32::from).map(|x| Blueprint::wall(Shape::rect([x, -1.0], [x + 1.0, 0.0]))),
    );
    for (side, foot) in [(0.0, 3.0), (right, right - 3.0)] {
        things.push(Blueprint::wall(Shape::segment([side, 0.0], [side, 500.0])));
        things.push(Blueprint::polygon(&[[side, 0.0], [foot, 0.0], [side, 2.0]]).into_wall());
    }
    things.into_iter().for_each(|thing| _ = world.spawn(thing).expect("the heap is valid"));
    world
}

/// A heap, and beside it one of each of the other things that a world can have.
pub fn yard(count: usize, width: u8) -> World {
    let mut world = heap(count, width, 1);
    let mut spawn = |thing: Blueprint| world.spawn(thing).expect("the yard is valid");
    let block = |x: f32, y: f32| Blueprint::rect([x - 0.5, y - 0.25], [x + 0.5, y + 0.25]);
    let floor = spawn(Blueprint::wall(Shape::rect([-16.0, -1.0], [-1.0, 0.0])));
    let post = spawn(block(-14.0, 5.0).body_type(BodyType::Static));
    let [beam, piston, bob, weight] = [-13.0, -10.0, -7.0, -5.0].map(|x| spawn(block(x, 5.0)));
    let wheel = spawn(Blueprint::compound([regular(6, 0.8)]).moved([-3.0, 5.0]));
    spawn(block(-14.0, 0.25).fixed_rotation().gravity_scale(2.0).tag(7));
    spawn(block(-11.0, 1.0).kinematic().one_way([0.0, 1.0]).velocity([0.2, 0.0]));
    spawn(Blueprint::disc([-11.0, 1.6], 0.3).restitution(0.5));
    spawn(Blueprint::compound([regular(3, 1.0)]).moved([-14.0, 0.5]).into_wall().sensor());
    let joints = [
        (post, beam, Joint::weld()),
        (floor, piston, Joint::limited_slider([1.0, 1.0], -1.0, 1.0)),
        (floor, bob, Joint::spring([-7.0, 7.0], [-6.8, 5.0], 1.5, 1.0, 0.05)),
        (floor, weight, Joint::cable([-5.5, 7.0], [-5.0, 5.2], 2.5)),
        (floor, wheel, Joint::hinge([-3.0, 5.0])),
    ];
    let [_, slider, .., hinge] =
        joints.map(|(a, b, joint)| world.spawn_joint(a, b, joint).expect("the yard is valid"));
    world
        .set_motor(slider, 0.3, 50.0)
        .and(world.set_motor(hinge, 1.0, 50.0))
        .expect("the yard is valid");
    world
}

/// The deepest overlap of the parts of two things.
pub fn depth(world: &World, ids: [u64; 2]) -> f32 {
    let outlines = |id| {
        world
            .parts(id)
            .map(|part| Outline { corners: part.corners().into(), radius: part.radius() })
    };
    outlines(ids[0])
        .flat_map(|a| outlines(ids[1]).map(move |b| a.depth(&b)))
        .fold(f32::MIN, f32::max)
}
