//! Boxes, polygons and compounds.

use crate::{
    angle, crate_at, events, is_asleep, place, run, speed, velocity, weightless, with_floor,
};
use clawfin::Random;
use clawfin::physics::{Blueprint, Part, World};
use clawfin::spatial::{Polygon, Ray, Shape};
use clawfin_tests::assert_near;
use clawfin_tests::levels::{Level, Outline, poses};
use clawfin_tests::piles::upright_world;
use clawfin_tests::yard::{depth, heap, junk, regular};

#[test]
fn mass_centre_and_inertia_are_those_of_a_fine_grid_of_points() {
    for thing in junk() {
        let mut world = weightless();
        let id = world.spawn(thing.density(3.0).moved([2.0, -1.0])).unwrap();
        let [mut mass, mut x, mut y, mut squares] = [0.0; 4];
        let cells = || (-400..400).map(|nth| (f64::from(nth) + 0.5) / 500.0);
        for part in world.parts(id) {
            let polygon = Polygon::new(part.corners());
            let [from, to] = [0, part.corners().len() - 1].map(|nth| part.corners()[nth]);
            let distance = |at| {
                polygon.as_ref().map_or_else(
                    |_| Shape::segment(from, to).distance_to(at),
                    |core| core.distance_to(at),
                )
            };
            for (a, b) in cells().flat_map(|a| cells().map(move |b| (a, b))) {
                if distance([2.0 + a as f32, b as f32 - 1.0]) <= part.radius() {
                    (mass, x, y, squares) = (mass + 1.0, x + a, y + b, squares + a * a + b * b);
                }
            }
        }
        let (found, weight) = (world.properties(id).unwrap(), 3.0 / 250_000.0);
        assert_near(found.mass / (mass * weight) as f32, 1.0, 3e-3);
        assert_near(
            found.inertia / ((squares - (x * x + y * y) / mass) * weight) as f32,
            1.0,
            6e-3,
        );
        assert_near(place(&world, id)[0], 2.0 + (x / mass) as f32, 1e-3);
        assert_near(place(&world, id)[1], (y / mass) as f32 - 1.0, 1e-3);
    }
}

#[test]
fn two_parts_touch_where_a_plain_search_of_axes_says_so() {
    let (mut random, mut touching) = (Random::seeded(2), 0);
    let junk = junk();
    for _ in 0..3000 {
        let mut world = weightless();
        let mut thing = || {
            let at = [(); 2].map(|()| random.between(-0.7, 0.7));
            junk[random.below(junk.len())]
                .clone()
                .moved(at)
                .angle(random.between(-3.2, 3.2))
                .kinematic()
        };
        let ids = [thing(), thing().sensor()].map(|thing| world.spawn(thing).unwrap());
        world.step();
        let (depth, touches) = (depth(&world, ids), world.touching_pairs().count() == 1);
        assert!(depth.abs() < 1e-3 || touches == (depth > 0.0), "{depth}");
        assert!(depth.abs() < 1e-3 || touches == (world.index().pairs().keys() == [ids]));
        touching += usize::from(touches);
    }
    assert!((1000..2500).contains(&touching), "{touching}");
}

#[test]
fn a_tower_stands_and_sleeps() {
    for (height, rounding) in [(12_u8, 0.0), (12, 0.05)] {
        let mut world = with_floor();
        let half = [0.5 - rounding; 2];
        let block = Blueprint::rect(half.map(|half| -half), half).rounded(rounding);
        let mut top = 0;
        for nth in 0..height {
            top = world
                .spawn(block.clone().moved([0.02 * f32::from(nth % 2), 0.5 + f32::from(nth)]))
                .unwrap();
        }
        run(&mut world, 900);
        assert!(is_asleep(&world, top));
        assert_near(place(&world, top)[0], 0.02, 0.05);
        assert_near(place(&world, top)[1], f32::from(height) - 0.5, 0.03);
    }
}

#[test]
fn a_pyramid_neither_creeps_nor_shivers() {
    let level = Level::pyramid(20);
    let mut world = level.world();
    run(&mut world, 300);
    let settled = poses(&world);
    run(&mut world, 900);
    for ((now, then), thing) in poses(&world).iter().zip(settled).zip(&level.things) {
        assert!((0..3).all(|nth| (now[nth] - then[nth]).abs() < 1e-3), "{now:?} after {then:?}");
        assert!((0..2).all(|axis| (now[axis] - thing.position[axis]).abs() < 0.03), "{now:?}");
    }
}

#[test]
fn a_heap_of_every_shape_comes_to_rest_with_nothing_inside_anything() {
    for seed in 0..3 {
        let mut world = heap(150, 14, seed);
        run(&mut world, 1500);
        assert!(world.bodies().ids().iter().all(|&id| is_asleep(&world, id)), "seed {seed}");
        assert!(
            world
                .bodies()
                .iter()
                .all(|body| (0.0..14.0).contains(&body.position[0]) && body.position[1] > 0.0)
        );
        let pairs = world.index().pairs().keys().into_iter().filter(|ids| ids[0] <= 150);
        let worst = pairs.map(|ids| depth(&world, ids)).fold(0.0, f32::max);
        assert!(worst < 0.03, "seed {seed}: {worst}");
    }
}

#[test]
fn a_box_holds_on_a_slope_or_slides_as_friction_says() {
    for (friction, acceleration) in [(0.8, 0.0), (0.5, 2.0), (0.0, 6.0)] {
        let mut world = upright_world(|_| {});
        let ramp = Blueprint::polygon(&[[-4.0, 3.0], [80.0, -60.0], [-4.0, -60.0]]).into_wall();
        world.spawn(ramp.friction(friction)).unwrap();
        let tilt = -(0.75_f32).atan();
        let block = Blueprint::rect([-0.5, -0.25], [0.5, 0.25]).moved([0.15, 0.2]).angle(tilt);
        let block = world.spawn(block.friction(friction)).unwrap();
        run(&mut world, 120);
        assert_near(speed(&world, block), 2.0 * acceleration, 0.05);
        assert_near(angle(&world, block), tilt, 1e-3);
    }
}

#[test]
fn a_box_tips_off_a_ledge_only_if_its_centre_is_beyond_it() {
    for (x, falls) in [(-0.03, false), (0.03, true)] {
        let mut world = upright_world(|_| {});
        (-9..0_i8).map(f32::from).for_each(|nth| {
            _ = world
                .spawn(Blueprint::wall(Shape::rect([0.2 * nth, -1.0], [0.2 * nth + 0.2, 0.0])))
                .unwrap()
        });
        let block = world.spawn(crate_at([x, 0.5])).unwrap();
        run(&mut world, 240);
        assert_eq!(place(&world, block)[1] < 0.0, falls);
    }
}

/// Floors from −10 to 190 along a line through the origin: in one piece, and in several ways in many.
fn floors([cos, sin]: [f32; 2]) -> Vec<Vec<Blueprint>> {
    let at = move |along: f32, up: f32| [along * cos - up * sin, along * sin + up * cos];
    let slab =
        |from, to| Part::polygon(&[at(from, 0.0), at(from, -1.0), at(to, -1.0), at(to, 0.0)]);
    let ends = |length: f32| {
        (0..(200.0 / length) as u16)
            .map(move |nth| [nth, nth + 1].map(|end| f32::from(end) * length - 10.0))
    };
    let slabs = |length| ends(length).map(|[from, to]| Blueprint::compound([slab(from, to)]));
    vec![
        slabs(200.0).map(Blueprint::into_wall).collect(),
        slabs(1.0).map(Blueprint::into_wall).collect(),
        slabs(0.3125).map(Blueprint::into_wall).collect(),
        slabs(2.0).map(Blueprint::kinematic).collect(),
        ends(1.0)
            .map(|[from, to]| Blueprint::wall(Shape::segment(at(from, 0.0), at(to, 0.0))))
            .collect(),
        vec![Blueprint::compound(ends(1.0).map(|[from, to]| slab(from, to))).into_wall()],
    ]
}

/// The same thing on each of the floors.
fn on_each_floor(thing: &Blueprint, [cos, sin]: [f32; 2]) -> Vec<World> {
    let build = |floor: Vec<Blueprint>| {
        let mut world = upright_world(|settings| settings.gravity = [10.0 * sin, -10.0 * cos]);
        [thing.clone()].into_iter().chain(floor).for_each(|piece| _ = world.spawn(piece).unwrap());
        world
    };
    floors([cos, sin]).into_iter().map(build).collect()
}

#[test]
fn a_box_slides_over_seams_as_over_one_piece() {
    for [cos, sin] in [[1.0_f32, 0.0], [0.8, 0.6]] {
        for (speed, friction, rounding) in [
            (1.5, 0.0, 0.0),
            (8.0, 0.0, 0.0),
            (60.0, 0.0, 0.0),
            (9.0, 0.3, 0.0),
            (50.0, 0.6, 0.0),
            (8.0, 0.0, 0.1),
        ] {
            let half = [0.5 - rounding, 0.4 - rounding];
            let block = Blueprint::rect(half.map(|half| -half), half)
                .rounded(rounding)
                .angle(sin.atan2(cos));
            let block = block
                .moved([-0.4 * sin, 0.4 * cos])
                .velocity([speed * cos, speed * sin])
                .friction(friction);
            let mut worlds = on_each_floor(&block, [cos, sin]);
            for step in 0..150 {
                worlds.iter_mut().for_each(World::step);
                for (floor, world) in worlds.iter().enumerate() {
                    let off = |read: fn(&World, u64) -> [f32; 2]| {
                        Shape::point(read(world, 1)).distance_to(read(&worlds[0], 1))
                    };
                    let turned = (angle(world, 1) - angle(&worlds[0], 1)).abs();
                    let case = format!("{speed} on floor {floor} at {sin}, step {step}");
                    assert!(
                        off(place) < 0.02 && off(velocity) < 0.05 && turned < 0.01,
                        "{case}: {}, {}, {turned}",
                        off(place),
                        off(velocity)
                    );
                }
            }
        }
    }
}

#[test]
fn a_box_that_lands_on_a_seam_is_not_turned_aside() {
    let corner_down = std::f32::consts::FRAC_PI_4;
    for (tilt, x, speed) in [
        (0.0, 0.2, 3.0),
        (0.0, 0.0, 25.0),
        (0.0, 0.5, 300.0),
        (corner_down, 0.0, 3.0),
        (corner_down, 0.001, 90.0),
        (0.3, 0.33, 12.0),
    ] {
        let block = crate_at([x, 1.0]).angle(tilt).velocity([0.0, -speed]).friction(0.0);
        for (floor, mut world) in on_each_floor(&block, [1.0, 0.0]).into_iter().enumerate() {
            for _ in 0..30 {
                world.step();
                let case = format!("{tilt} at {speed} on floor {floor}: {:?}", world.motion(1));
                assert!(
                    velocity(&world, 1)[0].abs() < 0.01 && place(&world, 1)[1] > 0.45,
                    "{case}"
                );
                assert!(
                    tilt != 0.0
                        || (angle(&world, 1).abs() < 2e-3 && velocity(&world, 1)[1] < 0.02 * speed),
                    "{case}"
                );
            }
        }
    }
}

#[test]
fn a_box_is_stopped_by_a_low_step_and_goes_up_a_ramp() {
    for speed in [2.0, 15.0, 200.0] {
        let slide_at = |obstacle: Blueprint| {
            let mut world = with_floor();
            let block = crate_at([0.0, 0.5]).velocity([speed, 0.0]).friction(0.0).fixed_rotation();
            let ids = [block, obstacle.into_wall()].map(|thing| world.spawn(thing).unwrap());
            for _ in 0..90 {
                world.step();
                // The foot of a ramp is a seam, so what is very fast is lifted only once it has sunk in by an eighth.
                let allowed = if speed < 100.0 { 0.03 } else { 0.126 };
                assert!(depth(&world, ids) < allowed, "at {speed}: {}", depth(&world, ids));
            }
            place(&world, ids[0])
        };
        assert!(slide_at(Blueprint::rect([2.0, 0.0], [3.0, 0.05]))[0] < 1.51);
        assert!(slide_at(Blueprint::polygon(&[[1.0, 0.0], [499.0, 0.0], [499.0, 49.0]]))[1] > 0.6);
    }
}

#[test]
fn no_shape_at_any_speed_passes_a_thin_wall_or_another_body() {
    let mut random = Random::seeded(3);
    let plank = || Blueprint::rect([9.95, -3e3], [10.05, 3e3]);
    let targets = [
        Blueprint::wall(Shape::segment([10.0, -3e3], [10.0, 3e3])),
        plank().kinematic(),
        plank().mass(1e4),
    ];
    for (kind, target) in targets.iter().enumerate() {
        for (nth, shot) in junk().into_iter().enumerate() {
            for speed in
                [20.0, 45.0, 150.0, 900.0, 20_000.0].into_iter().flat_map(|speed| [speed; 4])
            {
                let mut world = weightless();
                let target = world.spawn(target.clone()).unwrap();
                let shot = shot
                    .clone()
                    .moved([random.between(4.0, 8.0), 0.0])
                    .angle(random.between(-3.0, 3.0));
                let shot = world
                    .spawn(shot.velocity([speed, 0.0]).spin(random.between(-20.0, 20.0)))
                    .unwrap();
                let found = events(&mut world, (400.0 / speed) as usize + 4);
                let case = format!("shape {nth} at {speed} against target {kind}");
                assert_eq!(found.first(), Some(&(true, [target, shot])), "{case}");
                assert!(
                    place(&world, shot)[0]
                        < world.parts(target).next().unwrap().bounds().centre()[0],
                    "{case}"
                );
            }
        }
    }
}

#[test]
fn two_fast_boxes_meet_head_on_and_miss_by_a_hair() {
    for (speed, offset) in [12.0, 40.0, 100.0, 3000.0]
        .into_iter()
        .flat_map(|speed| [0.0, 0.5, 0.9, 1.02].map(|offset| (speed, offset)))
    {
        let mut world = weightless();
        let left =
            world.spawn(crate_at([-3.1, 0.0]).velocity([speed, 0.0]).fixed_rotation()).unwrap();
        world.spawn(crate_at([3.0, offset]).velocity([-speed, 0.0]).fixed_rotation()).unwrap();
        run(&mut world, (400.0 / speed) as usize + 3);
        let expected = if offset < 1.0 { 0.0 } else { speed };
        assert!(
            (velocity(&world, left)[0] - expected).abs() <= 0.02 * speed,
            "{offset} at {speed}: {:?}",
            world.motion(left)
        );
    }
}

#[test]
fn no_shape_leaves_a_room_of_thin_walls_however_hard_it_is_hit() {
    let (mut world, mut random) = (upright_world(|_| {}), Random::seeded(4));
    let corners = [[-6.0, 0.0], [30.0, 0.0], [-6.0, 9.0], [-6.0, 0.0]];
    let things = junk().into_iter().cycle().zip(0..30_u8).map(|(thing, nth)| {
        thing
            .moved([1.3 * f32::from(nth % 10) - 5.0, 0.7 + 1.3 * f32::from(nth / 10)])
            .restitution(0.4 * f32::from(nth % 3))
    });
    let walls = corners.windows(2).map(|side| Blueprint::wall(Shape::segment(side[0], side[1])));
    things.chain(walls).for_each(|thing| _ = world.spawn(thing).unwrap());
    for _ in 0..800 {
        world
            .set_velocity(
                1 + random.below(30) as u64,
                [(); 2].map(|()| random.between(-600.0, 600.0)),
            )
            .unwrap();
        world.step();
        for [x, y] in world.bodies().iter().map(|body| body.position) {
            assert!(x > -6.0 && y > 0.0 && y < (30.0 - x) / 4.0, "({x}, {y})");
        }
    }
}

#[test]
fn a_box_that_lands_flat_bounces_flat() {
    let block = crate_at([0.3, 5.5]).restitution(1.0);
    for mut world in on_each_floor(&block, [1.0, 0.0]) {
        run(&mut world, 600);
        assert_near(place(&world, 1)[1], 5.5, 0.1);
        assert_near(angle(&world, 1), 0.0, 0.01);
    }
}

#[test]
fn a_box_inside_a_block_of_tiles_leaves_by_the_nearest_side() {
    let mut world = weightless();
    let block = world.spawn(crate_at([1.7, 0.4])).unwrap();
    for [x, y] in (-3..3_i8).flat_map(|x| (-3..3_i8).map(move |y| [x, y].map(f32::from))) {
        world.spawn(Blueprint::wall(Shape::rect([x, y], [x + 1.0, y + 1.0]))).unwrap();
    }
    run(&mut world, 150);
    assert!(
        Shape::point([3.5, 0.4]).distance_to(place(&world, block)) < 0.05,
        "{:?}",
        place(&world, block)
    );
}

#[test]
fn a_one_way_platform_lets_bodies_up_and_holds_them() {
    for (thing, speed) in
        junk().into_iter().flat_map(|thing| [(thing.clone(), 10.0), (thing, 45.0)])
    {
        let mut world = with_floor();
        for x in (-120..120_i8).map(f32::from) {
            world
                .spawn(Blueprint::wall(Shape::rect([x, 2.8], [x + 1.0, 3.0])).one_way([0.0, 1.0]))
                .unwrap();
        }
        let id = world.spawn(thing.moved([0.3, 1.0]).velocity([0.0, speed])).unwrap();
        run(&mut world, 30);
        assert_near(velocity(&world, id)[1], speed - 5.0, 0.01);
        run(&mut world, 700);
        assert!((3.0..3.6).contains(&place(&world, id)[1]), "{:?}", place(&world, id));
    }
}

#[test]
fn queries_and_shapes_follow_polygons_with_their_rounded_corners() {
    let mut world = weightless();
    let diamond =
        Blueprint::rect([-1.0; 2], [1.0; 2]).rounded(0.5).angle(std::f32::consts::FRAC_PI_4);
    let id = world.spawn(diamond.velocity([60.0, 0.0])).unwrap();
    let hexagon =
        world.spawn(Blueprint::compound([regular(6, 1.0)]).moved([0.0, 9.0]).into_wall()).unwrap();
    for x in [0.0, 1.0, 2.0] {
        let hit = world.index().cast(Ray::new([-9.0, 0.0], [1.0, 0.0])).unwrap().first().unwrap();
        assert_near(hit.distance, 8.5 + x - 2_f32.sqrt(), 1e-4);
        assert_eq!(world.index().touching(Shape::point([x, 0.0])).unwrap().keys(), [id]);
        assert!(!world.index().touching(Shape::point([x + 1.3, 1.3])).unwrap().any());
        world.step();
    }
    assert_eq!(world.index().touching(Shape::point([0.0, 9.0])).unwrap().keys(), [hexagon]);
    assert!(!world.index().touching(Shape::point([0.9, 9.8])).unwrap().any());
    assert_eq!([world.shapes(id).count(), world.shapes(hexagon).count()], [4, 6]);
    let part = world.parts(id).next().unwrap();
    let contact = part.contacts([([3.0, 4.0], 0.5)]).next().unwrap();
    let outline = Outline { corners: part.corners().into(), radius: part.radius() };
    assert_near(
        contact.depth,
        outline.depth(&Outline { corners: vec![[3.0, 4.0]], radius: 0.5 }),
        1e-5,
    );
}

#[test]
fn an_impossible_shape_is_named_and_changes_nothing() {
    let mut world = with_floor();
    let block = || crate_at([0.0; 2]);
    let bytes = world.snapshot().to_bytes();
    for (thing, cause) in [
        (Blueprint::polygon(&[[0.0, 0.0], [4.0, 2.0], [0.0, 4.0], [1.0, 2.0]]), "not convex"),
        (Blueprint::polygon(&[[0.0, 0.0], [1.0, 1.0], [2.0, 2.0]]), "no area"),
        (Blueprint::polygon(&[[0.0; 2], [1.0; 2]]).into_wall(), "from 3 to 8 corners, not 2"),
        (Blueprint::compound([regular(9, 1.0)]), "not 9"),
        (Blueprint::polygon(&[[f32::NAN, 0.0], [1.0, 0.0], [0.0, 1.0]]), "NaN"),
        (Blueprint::rect([1.0; 2], [0.0; 2]), "inverted"),
        (Blueprint::rect([0.0; 2], [1.0, 0.0]), "`thickness` is 0.0"),
        (Blueprint::compound([Shape::segment([0.0; 2], [1.0; 2])]), "Only a wall can be a line"),
        (Blueprint::compound(Vec::<Part>::new()), "at least one part"),
        (Blueprint::compound([regular(3, 1.0); 257]), "`parts.len()` is 257"),
        (Blueprint::compound([regular(3, 1.0).rounded(-1.0)]), "the radius -1.0"),
        (block().rounded(-0.1), "`rounded` is -0.1"),
        (block().density(0.0), "`density` is 0.0"),
        (block().density(1e12), "`density × area`"),
        (block().angle(f32::INFINITY), "`angle`"),
        (block().moved([1.5e9, 0.0]), "`centre`"),
        (block().one_way([0.0; 2]), "not zero"),
        (block().gravity_scale(f32::NAN), "`gravity_scale`"),
        (block().fixed_rotation().spin(1.0), "whose rotation is fixed"),
        (block().into_wall().velocity([1.0, 0.0]), "must be still"),
    ] {
        let message = world.spawn(thing).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    assert_eq!(world.snapshot().to_bytes(), bytes);
}
