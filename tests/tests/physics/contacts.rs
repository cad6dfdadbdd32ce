//! What a world says of its contacts, and how it draws them.

use crate::{crate_at, run, weightless, with_floor};
use clawfin::physics::{Blueprint, Event, Joint, World};
use clawfin::spatial::{Mark, Rect, Shape};
use clawfin_tests::assert_near;

/// The point, the normal, the approach speed and the impulse of the next beginning.
fn next_beginning(world: &mut World) -> [f32; 6] {
    for _ in 0..300 {
        world.step();
        if let Some(&Event::Began { point, normal, approach_speed, impulse, .. }) =
            world.events().first()
        {
            return [point[0], point[1], normal[0], normal[1], approach_speed, impulse];
        }
    }
    panic!("nothing began");
}

#[test]
fn a_beginning_has_its_point_normal_speed_and_impulse_however_it_is_found() {
    let disc = |x: f32| Blueprint::disc([x, 2.0], 0.5);
    let wall = Blueprint::wall(Shape::rect([2.5, -9.0], [4.0, 9.0]));
    let targets = [
        (wall.clone(), 2.0),
        (disc(3.0).mass(2e4), 2.0),
        (crate_at([3.0, 2.0]).mass(2e4), 2.0),
        (wall.sensor(), 0.0),
    ];
    for (nth, (target, mass)) in targets.into_iter().enumerate() {
        for shot in [disc(0.03), crate_at([0.03, 2.0])] {
            for (speed, restitution, is_first) in
                [(3.0, 0.0, true), (3.0, 0.0, false), (7.0, 0.5, true), (500.0, 0.0, false)]
            {
                let mut world = weightless();
                let mut things = [
                    shot.clone().mass(2.0).velocity([speed, 0.0]).restitution(restitution),
                    target.clone(),
                ];
                things.rotate_left(usize::from(!is_first));
                things.into_iter().for_each(|thing| _ = world.spawn(thing).unwrap());
                let [x, y, normal_x, normal_y, approach, impulse] = next_beginning(&mut world);
                let case = format!("target {nth} at {speed}: {:?}", world.events());
                assert!((x - 2.5).abs() < 0.02 && (y - 2.0).abs() < 0.02, "{case}");
                assert!(
                    (normal_x - if is_first { 1.0 } else { -1.0 }).abs() < 1e-3
                        && normal_y.abs() < 1e-3,
                    "{case}"
                );
                assert!((approach / speed - 1.0).abs() < 0.01, "{case}");
                assert!(
                    (impulse - mass * speed * (1.0 + restitution)).abs() <= 0.03 * mass * speed,
                    "{case}"
                );
            }
        }
    }
}

#[test]
fn the_contacts_of_a_body_bear_its_weight_awake_or_asleep() {
    let mut world = with_floor();
    let block = world.spawn(crate_at([3.0, 0.5]).mass(3.0)).unwrap();
    let [lower, upper] = [1.5, 2.5].map(|y| world.spawn(Blueprint::disc([3.0, y], 0.5)).unwrap());
    world.spawn(Blueprint::wall(Shape::rect([0.0; 2], [9.0; 2])).sensor()).unwrap();
    for steps in [25, 60] {
        run(&mut world, steps);
        let describe = |id| -> Vec<_> {
            let round = |value: f32| (value * 10.0).round() / 10.0 + 0.0;
            let contacts = world.contacts(id).unwrap().into_iter();
            contacts
                .map(|one| {
                    (
                        one.other,
                        one.point.map(round),
                        one.normal.map(round),
                        (one.impulse * 60.0).round(),
                    )
                })
                .collect()
        };
        let (up, down) = ([0.0, 1.0], [0.0, -1.0]);
        assert_eq!(
            describe(block),
            [(1, [3.5, 0.0], up, 25.0), (1, [2.5, 0.0], up, 25.0), (lower, [3.0, 1.0], down, 20.0)]
        );
        assert_eq!(
            describe(lower),
            [(block, [3.0, 1.0], up, 20.0), (upper, [3.0, 2.0], down, 10.0)]
        );
        assert_eq!(describe(1), [(block, [3.5, 0.0], down, 25.0), (block, [2.5, 0.0], down, 25.0)]);
    }
    world.contacts(block).unwrap().iter().for_each(|one| assert_near(one.depth, 0.0, 2e-3));
    assert!(world.contacts(99).is_err());
}

#[test]
fn a_drawing_has_shapes_contacts_joints_and_sleep() {
    let mut world = with_floor();
    world.spawn(crate_at([0.0, 0.5])).unwrap();
    let bob = world.spawn(Blueprint::disc([9.0, 5.0], 0.5)).unwrap();
    world.spawn_joint(1, bob, Joint::cable([7.0, 7.0], [9.0, 5.0], 3.0)).unwrap();
    world
        .spawn(Blueprint::compound([Shape::capsule([20.0, 5.0], [21.0, 5.0], 0.5)]).kinematic())
        .unwrap();
    world.spawn(Blueprint::wall(Shape::circle([30.0, 5.0], 1.0)).sensor()).unwrap();
    run(&mut world, 60);
    let counts = |area| {
        let drawing = world.debug_draw(area).unwrap();
        [
            Mark::Wall,
            Mark::Asleep,
            Mark::Awake,
            Mark::Contact,
            Mark::Joint,
            Mark::Kinematic,
            Mark::Sensor,
        ]
        .map(|mark| {
            let lines = drawing.lines.iter().filter(|line| line.mark == mark).count();
            (lines, drawing.circles.iter().filter(|circle| circle.mark == mark).count())
        })
    };
    assert_eq!(counts(Rect::ALL), [(4, 0), (4, 0), (1, 1), (2, 2), (1, 2), (18, 0), (0, 1)]);
    assert_eq!(
        counts(Rect::new([29.0, 4.0], [30.0, 5.0])),
        [(0, 0), (0, 0), (0, 0), (0, 0), (0, 0), (0, 0), (0, 1)]
    );
    for line in world
        .debug_draw(Rect::ALL)
        .unwrap()
        .lines
        .iter()
        .filter(|line| line.mark == Mark::Kinematic)
    {
        assert_near(Shape::segment([20.0, 5.0], [21.0, 5.0]).distance_to(line.from), 0.5, 1e-4);
    }
    assert!(world.debug_draw(Rect::new([f32::NAN; 2], [0.0; 2])).is_err());

    let of_index = world.index().debug_draw(Rect::ALL).unwrap();
    assert_eq!(of_index.circles.iter().filter(|circle| circle.mark == Mark::Item).count(), 2);
    assert!(of_index.lines.iter().any(|line| line.mark == Mark::Region));
    assert!(
        of_index.lines.iter().all(|line| line.from.iter().chain(&line.to).all(|at| at.is_finite()))
    );
}

#[test]
fn a_beginning_has_the_whole_impulse_whenever_in_the_step_it_falls() {
    for target in [
        Blueprint::wall(Shape::rect([1.0, -9.0], [2.0, 9.0])),
        Blueprint::disc([1.5, 0.0], 0.5).mass(1e5),
    ] {
        for shot in [Blueprint::disc([0.0; 2], 0.5), crate_at([0.0; 2])] {
            for head_start in (0..40_u8).map(|nth| f32::from(nth) / 1000.0) {
                let mut world = weightless();
                world.spawn(target.clone()).unwrap();
                world
                    .spawn(shot.clone().moved([head_start, 0.0]).mass(2.0).velocity([2.0, 0.0]))
                    .unwrap();
                assert_near(next_beginning(&mut world)[5], 4.0, 0.1);
            }
        }
    }
}
