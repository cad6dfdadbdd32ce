//! Many contacts in one place. Only those inside a crush may be dropped.

use crate::{events, on_each_backend, place, run, weightless, with_floor};
use clawfin::Random;
use clawfin::physics::{Blueprint, World};
use clawfin::spatial::Shape;

fn crush(world: &mut World, at: [f32; 2], count: usize) {
    (0..count).for_each(|_| _ = world.spawn(Blueprint::disc(at, 0.5)).unwrap());
}

fn touching(world: &World, id: u64) -> usize {
    world.touching_pairs().filter(|ids| ids.contains(&id)).count()
}

#[test]
fn thousands_on_one_spot_keep_few_contacts() {
    let arm = || Blueprint::arm([-1.0, 1.0].map(|x| Shape::capsule([0.0; 2], [x, 1.0], 0.2)));
    for (thing, count) in
        [(Blueprint::disc([0.0; 2], 0.5), 1500), (arm(), 500), (arm().kinematic(), 500)]
    {
        let hashes = on_each_backend(weightless).map(|mut world| {
            (0..count).for_each(|_| _ = world.spawn(thing.clone()).unwrap());
            run(&mut world, 3);
            assert!((count..=count * 24).contains(&world.touching_pairs().count()));
            world.hash()
        });
        assert!(hashes.collect::<Vec<_>>().windows(2).all(|two| two[0] == two[1]));
    }
}

#[test]
fn every_bullet_of_a_volley_hits() {
    for (from, speed, enemy_is_first) in
        [(-0.9, 0.0, true), (-3.0, 20.0, false), (-3.0, 900.0, true)]
    {
        let mut world = weightless();
        let target = Blueprint::disc([0.0; 2], 1.0).mass(1e4).layers(4).meets(2);
        let first = enemy_is_first.then(|| world.spawn(target.clone()).unwrap());
        for _ in 0..200 {
            world
                .spawn(Blueprint::disc([from, 0.0], 0.1).velocity([speed, 0.0]).layers(2).meets(4))
                .unwrap();
        }
        let enemy = first.unwrap_or_else(|| world.spawn(target).unwrap());
        let mut hits: Vec<_> = events(&mut world, 10).into_iter().filter(|event| event.0).collect();
        hits.sort();
        hits.dedup();
        assert_eq!(hits.len(), 200, "at {speed}");
        assert!(hits.iter().all(|(_, ids)| ids.contains(&enemy)));
    }
}

#[test]
fn a_crush_far_away_changes_nothing_here() {
    let scene = || {
        let mut world = weightless();
        let sensor = world.spawn(Blueprint::disc([0.0; 2], 12.0).sensor()).unwrap();
        let boulder = world.spawn(Blueprint::disc([100.0, 0.0], 20.0).mass(50.0)).unwrap();
        for nth in 0..100_u8 {
            world
                .spawn(Blueprint::disc(
                    [nth % 10, nth / 10].map(|at| 1.2 * f32::from(at) - 5.0),
                    0.5,
                ))
                .unwrap();
            let (sin, cos) = (f32::from(nth) * 0.0628).sin_cos();
            world.spawn(Blueprint::disc([100.0 + 20.4 * cos, 20.4 * sin], 0.5)).unwrap();
        }
        crush(&mut world, [0.0, 100.0], 40);
        world.step();
        assert_eq!([touching(&world, sensor), touching(&world, boulder)], [100; 2]);
        world
    };
    let (mut calm, mut crushed) = (scene(), scene());
    crush(&mut crushed, [900.0; 2], 1500);
    for _ in 0..10 {
        let here = |world: &mut World| {
            events(world, 1).into_iter().filter(|(_, ids)| ids[0] <= 242).collect::<Vec<_>>()
        };
        assert_eq!(here(&mut crushed), here(&mut calm));
        assert_eq!(crushed.bodies().xs()[..242], *calm.bodies().xs());
    }
    assert_eq!(touching(&crushed, 1), 100);
}

#[test]
fn a_sensor_sees_all_of_a_crush_and_a_kinematic_floor_bears_it() {
    let mut world = with_floor();
    crush(&mut world, [0.0, 5.55], 300);
    let sensor =
        world.spawn(Blueprint::disc([0.0, 5.0], 4000.0).kinematic().sensor().meets(1)).unwrap();
    let floor = Blueprint::arm([Shape::capsule([-30.0, 5.0], [30.0, 5.0], 0.1)]).kinematic();
    let floor = world.spawn(floor).unwrap();
    run(&mut world, 60);
    assert_eq!(touching(&world, sensor), 302);
    assert!((2..302).all(|disc| place(&world, disc)[1] > place(&world, floor)[1]));
}

#[test]
fn sight_sensors_see_what_a_plain_search_does() {
    for mut world in on_each_backend(weightless) {
        let mut random = Random::seeded(3);
        for _ in 0..1000 {
            let (at, velocity) =
                ([(); 2].map(|()| random.between(0.0, 100.0)), [random.between(-9.0, 9.0), 0.0]);
            world.spawn(Blueprint::disc(at, 0.5).velocity(velocity).layers(1).meets(3)).unwrap();
            world.spawn(Blueprint::disc(at, 8.0).sensor().layers(2).meets(1)).unwrap();
        }
        run(&mut world, 3);
        let mut pairs: Vec<_> = world.touching_pairs().collect();
        pairs.sort_unstable();
        let mut seen = 0;
        for unit in world.bodies().iter().step_by(2) {
            for sensor in world.bodies().iter().skip(1).step_by(2) {
                let gap = Shape::point(unit.position).distance_to(sensor.position) - 8.5;
                let is_listed =
                    pairs.binary_search(&[unit.id.min(sensor.id), unit.id.max(sensor.id)]).is_ok();
                assert!(if is_listed { gap < 0.01 } else { gap > -1e-4 }, "{gap}");
                seen += usize::from(is_listed);
            }
        }
        assert!(seen > 20_000);
    }
}

#[test]
fn long_planks_that_only_lie_near_each_other_are_no_crush() {
    let mut world = weightless();
    for y in (0..60_u16).map(|nth| 0.199 * f32::from(nth * 7 % 60)).take(36) {
        world.spawn(Blueprint::arm([Shape::capsule([-20.0, y], [20.0, y], 0.1)])).unwrap();
    }
    let ys = world.bodies().ys().to_vec();
    let neighbours =
        ys.iter().flat_map(|a| ys.iter().filter(move |&b| (0.1..0.3).contains(&(b - a)))).count();
    world.step();
    assert!(neighbours > 10 && world.touching_pairs().count() == neighbours);
}
