//! Any calls on a physics world.

use crate::draw::Draw;
use crate::reopen::{Origin, assert_reopens};
use clawfin::physics::{
    Blueprint, BodyType, Character, Error, Joint, Part, Settings, Shelf, Snapshot, World,
};
use clawfin::spatial::{Index, Rect, Shape};

const CALLS: u8 = 48;
const BODY_TYPES: [BodyType; 3] = [BodyType::Dynamic, BodyType::Kinematic, BodyType::Static];

/// Makes the same calls on two worlds. One keeps changing its backend and passing through a file.
pub fn world(bytes: &[u8]) -> bool {
    let (mut draw, mut world, mut twin) = (Draw(bytes), World::default(), World::default());
    for _ in 0..96 {
        let Some(call) = draw.call() else { break };
        if call % CALLS == CALLS - 1 {
            twin = Snapshot::from_bytes(&twin.snapshot().to_bytes()).unwrap().into();
            twin.set_index(Index::new(draw.backend()));
        }
        let (before, mut same) = (world.hash(), Draw(draw.0));
        let outcome = make(call % CALLS, &mut draw, &mut world);
        assert_eq!(outcome.is_ok(), make(call % CALLS, &mut same, &mut twin).is_ok());
        assert_eq!(world.hash(), twin.hash());
        assert!(outcome.is_ok() || world.hash() == before, "{outcome:?} changed the world");
    }
    check(&world, Origin::Built);
    world.steps() > 0 && !world.bodies().is_empty()
}

/// Panics unless every number is finite, and the world can be queried, saved and opened.
pub(crate) fn check(world: &World, origin: Origin) {
    let (bodies, velocities) = (world.bodies(), world.velocities().as_flattened());
    let columns = [bodies.xs(), bodies.ys(), world.angles(), velocities];
    assert!(columns.into_iter().flatten().all(|number| number.is_finite()));
    assert!(world.index().len() >= bodies.len());
    let drawing = world.debug_draw(Rect::ALL).unwrap();
    assert!(drawing.circles.len() + drawing.lines.len() >= bodies.len());
    bodies.ids().iter().for_each(|&id| _ = world.contacts(id).unwrap());
    let opened = Snapshot::from_bytes(&world.snapshot().to_bytes());
    assert_reopens(opened.map(|opened| World::from(opened).hash()), world.hash(), origin);
}

fn make(call: u8, draw: &mut Draw<'_>, world: &mut World) -> Result<(), Error> {
    let id = draw.below(24) as u64;
    match call {
        0..=3 | 30..=35 => world.spawn(blueprint(draw)).map(drop),
        4 => world.despawn(id),
        5 | 6 => world.spawn_joint(id, draw.below(24) as u64, joint(draw)).map(drop),
        7 => world.set_motor(id, draw.number(), draw.number()),
        8 => world.set_winch(id, draw.number()),
        9 => world.apply_force(id, draw.point()),
        10 => world.apply_impulse_at(id, draw.point(), draw.point()),
        11 => world.apply_torque(id, draw.number()),
        12 => world.set_angle(id, draw.number()),
        13 => world.set_layers(id, draw.below(4) as u32, draw.below(4) as u32),
        14 => world.set_position(id, draw.point()),
        15 => world.set_radius(id, draw.number()),
        16 => world.set_spin(id, draw.number()),
        17 => world.set_velocity(id, draw.point()),
        18 => {
            let mut settings = Settings::default();
            draw.vary(&mut settings);
            world.set_settings(settings)
        }
        19 => world.set_mass(id, draw.number()),
        20 => match draw.below(3) {
            0 => world.set_friction(id, draw.number()),
            1 => world.set_restitution(id, draw.number()),
            _ => world.set_rolling_resistance(id, draw.number()),
        },
        21 => world.set_damping(id, draw.number(), draw.number()),
        22 => world.set_gravity_scale(id, draw.number()),
        23 => world.set_body_type(id, BODY_TYPES[draw.below(3)]),
        24 => world.set_fixed_rotation(id, draw.flag()),
        25 => world.set_spring(id, draw.number(), draw.number(), draw.number()),
        26 if draw.flag() => world.set_wall_shape(id, draw.shape()),
        26 => world.move_anchors(id, draw.point(), draw.point(), draw.number()),
        27 | 28 => {
            let mut character = Character::default();
            draw.vary(&mut character);
            let slide = world.move_and_slide(id, draw.point(), &character)?;
            assert!(
                [slide.position, slide.velocity]
                    .as_flattened()
                    .iter()
                    .all(|number| number.is_finite())
            );
            Ok(())
        }
        29 => {
            let mut shelf = Shelf::default();
            shelf.take(world, id);
            (0..draw.below(2)).for_each(|_| world.step());
            shelf.put_back(world, id)
        }
        _ => {
            (0..id).for_each(|_| world.step());
            Ok(())
        }
    }
}

fn blueprint(draw: &mut Draw<'_>) -> Blueprint {
    let mut blueprint = match draw.below(8) {
        0 | 1 => Blueprint::disc(draw.point(), draw.number()),
        2 => Blueprint::wall(draw.shape()),
        3 => {
            let half = draw.point().map(f32::abs);
            Blueprint::rect(half.map(|half| -half), half).moved(draw.point())
        }
        4 => Blueprint::compound([part(draw)]),
        5 => Blueprint::compound((0..draw.below(4)).map(|_| part(draw))),
        _ => {
            let count = draw.below(4);
            Blueprint::arm(
                (0..count).map(|_| Shape::capsule(draw.point(), draw.point(), draw.number())),
            )
        }
    };
    for _ in 0..draw.below(4) {
        blueprint = match draw.below(18) {
            0 => blueprint.mass(draw.number()),
            1 => blueprint.velocity(draw.point()),
            2 => blueprint.spin(draw.number()),
            3 => blueprint.friction(draw.number()),
            4 => blueprint.restitution(draw.number()),
            5 => blueprint.rolling_resistance(draw.number()),
            6 => blueprint.damping(draw.number(), draw.number()),
            7 => blueprint.layers(draw.below(4) as u32),
            8 => blueprint.kinematic(),
            9 => blueprint.density(draw.number()),
            10 => blueprint.rounded(draw.number()),
            11 => blueprint.angle(draw.number()),
            12 => blueprint.gravity_scale(draw.number()),
            13 => blueprint.fixed_rotation(),
            14 => blueprint.body_type(BODY_TYPES[draw.below(3)]),
            15 => blueprint.one_way(draw.point()),
            16 => blueprint.into_wall(),
            _ => blueprint.sensor(),
        };
    }
    blueprint
}

fn part(draw: &mut Draw<'_>) -> Part {
    match draw.below(3) {
        0 => draw.shape().into(),
        more => Part::polygon(&(0..2 + more).map(|_| draw.point()).collect::<Vec<_>>()),
    }
}

fn joint(draw: &mut Draw<'_>) -> Joint {
    let joint = match draw.below(7) {
        0 => Joint::hinge(draw.point()),
        1 => Joint::limited_hinge(draw.point(), draw.number(), draw.number()),
        2 => Joint::weld(),
        3 => Joint::slider(draw.point()),
        4 => Joint::limited_slider(draw.point(), draw.number(), draw.number()),
        5 => Joint::spring(draw.point(), draw.point(), draw.number(), draw.number(), draw.number()),
        _ => Joint::cable(draw.point(), draw.point(), draw.number()),
    };
    joint.colliding(draw.flag())
}
