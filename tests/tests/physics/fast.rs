//! No two things pass through each other unnoticed, and none is turned by what it misses.

use crate::{events, on_each_backend, place, run, velocity, weightless};
use clawfin::Random;
use clawfin::physics::{Blueprint, Joint, World};
use clawfin::spatial::Shape;
use clawfin_tests::assert_near;

fn stick(x: f32, half: f32, radius: f32) -> Blueprint {
    Blueprint::arm([Shape::capsule([x, -half], [x, half], radius)])
}

#[test]
fn two_fast_discs_collide_head_on() {
    for (speed, restitution) in [(480.0, 0.0), (480.0, 1.0), (70.0, 0.5), (1e5, 1.0)] {
        let mut world = weightless();
        let [left, right] = [-1.0, 1.0].map(|side| {
            let disc = Blueprint::disc([3.0 * side, 0.0], 0.5).velocity([-speed * side, 0.0]);
            world.spawn(disc.restitution(restitution)).unwrap()
        });
        assert_eq!(events(&mut world, 4)[0], (true, [left, right]));
        assert!(place(&world, left)[0] < -0.49 && place(&world, right)[0] > 0.49);
        assert_near(velocity(&world, right)[0] / speed, restitution, 1e-3);
    }
}

#[test]
fn every_shot_at_every_kind_of_thing_is_noticed() {
    let disc = || Blueprint::disc([10.0, 0.0], 0.5);
    let wall = || Blueprint::wall(Shape::segment([10.0, -2.0], [10.0, 2.0]));
    // Each with whether it is solid.
    let targets = [
        (disc(), true),
        (disc().kinematic(), true),
        (disc().sensor(), false),
        (stick(10.0, 2.0, 0.05), true),
        (stick(10.0, 2.0, 0.05).kinematic(), true),
        (stick(10.0, 2.0, 0.05).sensor(), false),
        (wall(), true),
        (wall().sensor(), false),
    ];
    let bullets =
        [Blueprint::disc([0.0; 2], 0.1), Blueprint::disc([0.0; 2], 0.25), stick(0.0, 0.2, 0.05)];
    let kinds: [fn(Blueprint) -> Blueprint; _] =
        [|bullet| bullet, Blueprint::sensor, Blueprint::kinematic];
    for (nth, (target, is_solid)) in targets.iter().enumerate() {
        for (bullet, (kind, make)) in bullets
            .iter()
            .flat_map(|bullet| kinds.iter().enumerate().map(move |kind| (bullet, kind)))
        {
            for (speed, shot) in [40.0, 120.0, 300.0, 5000.0]
                .into_iter()
                .flat_map(|speed| (0..20_u8).map(move |shot| (speed, shot)))
            {
                let mut world = weightless();
                let target = world.spawn(target.clone()).unwrap();
                // Some targets are asleep by the time that they are shot.
                run(&mut world, 40 * usize::from(shot % 2));
                let bullet = make(bullet.clone())
                    .moved([0.251 * f32::from(shot), 0.0])
                    .velocity([speed, 0.0]);
                let bullet = world.spawn(bullet).unwrap();
                let found = events(&mut world, (700.0 / speed) as usize + 2);
                let case = format!(
                    "target {nth}, bullet of kind {kind} at {speed}, shot {shot}: {found:?}"
                );
                assert_eq!(found.first(), Some(&(true, [target, bullet])), "{case}");
                let collides = *is_solid && (kind == 0 || (kind == 2 && [0, 3].contains(&nth)));
                let target = world.shapes(target).next().unwrap().centre();
                assert_eq!(place(&world, bullet)[0] < target[0], collides, "{case}");
                assert!(collides || found.len() == 2, "{case}");
            }
        }
    }
}

#[test]
fn shots_hit_exactly_what_their_paths_touch() {
    let mut random = Random::seeded(5);
    for nth in 0..3000 {
        let mut number = |limit: f32| random.between(-limit, limit);
        let (corner, radius) = ([number(1.0), number(1.0)], 0.3 + number(0.25));
        let shape = match nth % 3 {
            0 => Shape::circle(corner, 0.5),
            1 => Shape::capsule(corner, [0.0; 2], 0.2),
            _ => Shape::rect(corner, corner.map(|at| at + 0.7)),
        };
        let target = match shape {
            _ if nth % 2 == 0 => Blueprint::wall(shape),
            Shape::Circle { centre, radius } => Blueprint::disc(centre, radius),
            Shape::Capsule { .. } => Blueprint::arm([shape]),
            _ => Blueprint::wall(shape),
        };
        let (from, speed) =
            ([number(1.0) - 5.0, number(2.0)], [9.0, 30.0, 200.0, 3000.0][nth / 6 % 4]);
        let (aim, mut world) = ([speed, speed * number(0.2)], weightless());
        let bullet =
            Blueprint::disc(from, radius).velocity(aim).restitution(f32::from(nth % 5 == 0));
        world
            .spawn(target)
            .and(world.spawn(if nth % 7 == 0 { bullet.sensor() } else { bullet }))
            .unwrap();
        let is_hit = !events(&mut world, (600.0 / speed) as usize + 1).is_empty();
        let touches = |scale: f32| {
            shape.touches(&Shape::capsule(
                from,
                [0, 1].map(|axis| from[axis] + aim[axis] * 10.0 / speed),
                radius * scale,
            ))
        };
        assert!(
            if is_hit { touches(1.05) } else { !touches(0.95) && velocity(&world, 2) == aim },
            "shot {nth}"
        );
    }
}

#[test]
fn a_fast_paddle_sweeps_up_all_in_its_way() {
    for mut world in on_each_backend(weightless) {
        let paddle = world.spawn(stick(-3.0, 9.0, 0.1).kinematic().velocity([300.0, 0.0])).unwrap();
        let discs: Vec<u64> = (0..60_u8)
            .map(|nth| {
                let at = [0.6 * f32::from(nth / 2), 5.0 * f32::from(nth % 2)];
                world.spawn(Blueprint::disc(at, 0.25).friction(0.0)).unwrap()
            })
            .collect();
        for _ in 0..12 {
            world.step();
            assert!(discs.iter().all(|&disc| place(&world, disc)[0] > place(&world, paddle)[0]));
        }
    }
}

#[test]
fn a_spinning_blade_misses_nothing_in_its_circle() {
    for (spin, nth) in
        [20.0, 70.0, 150.0].into_iter().flat_map(|spin| (1..16_u8).map(move |nth| (spin, nth)))
    {
        let mut world = weightless();
        let blade = world.spawn(stick(0.0, 5.0, 0.05).kinematic().spin(spin)).unwrap();
        let (sin, cos) = (0.2 * f32::from(nth)).sin_cos();
        let disc = world.spawn(Blueprint::disc([4.0 * sin, 4.0 * cos], 0.1)).unwrap();
        assert_eq!(
            events(&mut world, (190.0 / spin) as usize + 1).first(),
            Some(&(true, [blade, disc]))
        );
        assert!(crate::speed(&world, disc) > 3.5 * spin);
    }
}

#[test]
fn a_struck_body_passes_no_wall_and_wakes_what_it_hits() {
    let mut world = weightless();
    let [near, far] = [5.0, 7.0].map(|x| world.spawn(Blueprint::disc([x, 0.0], 0.2)).unwrap());
    world.spawn(Blueprint::wall(Shape::segment([9.0, -9.0], [9.0, 9.0]))).unwrap();
    run(&mut world, 40);
    let bullet =
        world.spawn(Blueprint::disc([0.0; 2], 0.2).mass(5.0).velocity([2000.0, 0.0])).unwrap();
    for _ in 0..30 {
        world.step();
        assert!(
            [bullet, near, far].map(|disc| place(&world, disc)[0]).is_sorted()
                && place(&world, far)[0] < 9.0
        );
    }
    assert_near(place(&world, far)[0], 8.8, 0.1);
}

#[test]
fn a_sensor_sees_a_ball_that_visits_it_between_two_steps() {
    let mut world = weightless();
    let goal = world.spawn(Blueprint::wall(Shape::rect([4.0, -1.0], [5.0, 1.0])).sensor()).unwrap();
    let behind =
        world.spawn(Blueprint::wall(Shape::rect([7.0, -1.0], [8.0, 1.0])).sensor()).unwrap();
    let net = world.spawn(Blueprint::wall(Shape::segment([5.5, -1.0], [5.5, 1.0]))).unwrap();
    let ball = world
        .spawn(Blueprint::disc([0.0; 2], 0.5).velocity([600.0, 0.0]).restitution(1.0))
        .unwrap();
    assert_eq!(events(&mut world, 1), [(true, [goal, ball]), (true, [net, ball])], "not {behind}");
    assert_near(place(&world, ball)[0], 0.0, 1e-2);
    assert_eq!(events(&mut world, 9), [(false, [goal, ball]), (false, [net, ball])]);
}

#[test]
fn no_force_presses_an_arm_through_a_wall() {
    for force in [1e4, 1e6, 1e7, 1e10] {
        let mut world = weightless();
        let arm =
            world.spawn(Blueprint::arm([Shape::capsule([-1.0, 0.0], [1.0, 0.7], 0.1)])).unwrap();
        world.spawn(Blueprint::wall(Shape::rect([-1e8, 2.0], [1e8, 2.0]))).unwrap();
        for _ in 0..200 {
            world.apply_force(arm, [0.0, force]).unwrap();
            world.step();
            assert!(
                world.shapes(arm).all(|capsule| capsule.bounds().max[1] < 2.1),
                "{force}: {:?}",
                world.shapes(arm).next()
            );
        }
    }
}

#[test]
fn arms_that_cross_touch_and_part() {
    let mut world = weightless();
    world.spawn(stick(0.0, 2.0, 0.1)).unwrap();
    world.spawn(Blueprint::arm([Shape::capsule([-2.0, 1.5], [2.0, 1.5], 0.1)])).unwrap();
    assert_eq!(events(&mut world, 1), [(true, [1, 2])]);
    run(&mut world, 120);
    let [first, second] = [1, 2].map(|arm| match world.shapes(arm).next() {
        Some(Shape::Capsule { from, to, .. }) => Shape::capsule(from, to, 0.09),
        other => panic!("{other:?}"),
    });
    assert!(!first.touches(&second));
}

#[test]
fn a_bullet_does_not_knock_a_door_off_its_hinge() {
    let mut world: World = weightless();
    let post = world.spawn(Blueprint::wall(Shape::point([0.0, -2.0]))).unwrap();
    let door = world.spawn(stick(0.0, 2.0, 0.1).mass(10.0)).unwrap();
    world.spawn_joint(post, door, Joint::hinge([0.0, -2.0])).unwrap();
    world.spawn(Blueprint::disc([-2.0, 1.0], 0.1).mass(0.2).velocity([900.0, 0.0])).unwrap();
    for _ in 0..20 {
        world.step();
        assert_near(Shape::point([0.0, -2.0]).distance_to(place(&world, door)), 2.0, 0.1);
    }
    assert!(world.motion(door).unwrap().spin < -5.0);
}

#[test]
fn a_boulder_is_not_held_up_by_gravel() {
    for speed in [60.0, 300.0] {
        let mut world = weightless();
        let boulder = world
            .spawn(Blueprint::disc([-3.0, 0.0], 2.0).mass(1e4).velocity([speed, 0.0]))
            .unwrap();
        for nth in 0..660_u16 {
            let at = [0.5 * f32::from(nth / 11), 0.5 * f32::from(nth % 11) - 2.45];
            world.spawn(Blueprint::disc(at, 0.1).mass(1e-3)).unwrap();
        }
        run(&mut world, (1800.0 / speed) as usize);
        assert_near(place(&world, boulder)[0], 27.0, 0.5);
    }
}

#[test]
fn a_fast_crush_meets_another_crowded_thing() {
    let crush = |world: &mut World, x: f32, speed: f32| -> Vec<u64> {
        let pellet = Blueprint::disc([x, 0.0], 0.1).velocity([speed, 0.0]);
        (0..30).map(|_| world.spawn(pellet.clone()).unwrap()).collect()
    };
    let mut world = weightless();
    world.spawn(stick(0.0, 30.0, 0.25).kinematic()).unwrap();
    (0..25_u8).for_each(|nth| {
        _ = world.spawn(Blueprint::disc([0.74, 3.0 + 1.1 * f32::from(nth)], 0.5)).unwrap()
    });
    let pellets = crush(&mut world, -1.5, 120.0);
    run(&mut world, 3);
    assert!(pellets.iter().all(|&pellet| place(&world, pellet)[0] < 0.0));

    let mut world = weightless();
    let [left, right] = [-1.0, 1.0].map(|side| crush(&mut world, 3.0 * side, -480.0 * side));
    let met = events(&mut world, 1);
    assert!(left.iter().any(|&a| right.iter().any(|&b| met.contains(&(true, [a, b])))));
}
