//! One hash on every backend, thread count and vector level.
//!
//! The vector level belongs to the whole process, so this binary has a single test.

use clawfin::claw::{self, Machine, Policy};
use clawfin::fish::{Ocean, Settings, Species};
use clawfin::hash;
use clawfin::lanes::Level;
use clawfin::physics::{Blueprint, Joint, PushApart};
use clawfin::spatial::{Backend, Index, Items, Shape};
use clawfin_tests::piles::Pile;
use clawfin_tests::scenes::Scene;
use clawfin_tests::{on_threads, tries};

type Play = fn(Backend) -> u64;

/// An optimisation must not change these.
const PINNED: [(&str, Play, u64); 6] = [
    ("classic ocean", classic, 0xd842_c297_899d_c417),
    ("default ocean", default, 0x6fad_5547_eafe_e602),
    ("pile", pile, 0x9b01_47c7_87e3_b67a),
    ("yard", yard, 0x14a7_288e_bd93_73cd),
    ("crowd", crowd, 0xd018_bd28_8f25_45dd),
    ("machine", machine, 0x54f9_e65f_5cea_1e13),
];

fn classic(backend: Backend) -> u64 {
    ocean(Settings::classic(2500), 45.0, backend)
}

fn default(backend: Backend) -> u64 {
    let mut settings = Settings::new(2200);
    settings.rules.species.push(Species::food(300, 2.0));
    // The player has both a head start and a level, and their grace ends.
    settings.rules.grace_ticks = 150;
    ocean(settings, 28.0, backend)
}

/// Enough fish that the work is shared between threads.
fn ocean(settings: Settings, radius: f32, backend: Backend) -> u64 {
    let mut ocean = Ocean::new(settings.with_crowding(10.0)).unwrap();
    ocean.set_index(Index::new(backend));
    let player = ocean.join_at([1000.0; 2], radius, 7).unwrap();
    for tick in 0..200 {
        ocean.steer(player, [1.0, tick as f32 / 50.0 - 2.0], 0.8).unwrap();
        ocean.step();
    }
    assert!(ocean.meals() > 1000);
    ocean.hash()
}

/// A paddle stirs falling discs, some of which bounce or drag.
fn pile(backend: Backend) -> u64 {
    let mut world = Pile::new(2100, 120.0).world(true);
    world.set_index(Index::new(backend));
    let axle = world.spawn(Blueprint::wall(Shape::circle([0.0, 26.0], 0.2))).unwrap();
    let paddle =
        world.spawn(Blueprint::arm([Shape::capsule([-9.0, 26.0], [9.0, 26.0], 0.3)])).unwrap();
    let hinge = world.spawn_joint(axle, paddle, Joint::hinge([0.0, 26.0])).unwrap();
    world.set_motor(hinge, 3.0, 1e4).unwrap();
    for id in 1..=90 {
        let ball = Blueprint::disc([id as f32 - 45.0, 30.0], 0.3).velocity([9.0, -90.0]);
        world.spawn(ball.restitution(0.7).rolling_resistance(0.1)).unwrap();
        world.despawn(7 * id).unwrap();
        world.step();
    }
    world.hash()
}

/// Every kind of shape and joint, and enough of them for two strips.
fn yard(backend: Backend) -> u64 {
    let mut world = clawfin_tests::yard::yard(1600, 250);
    world.set_index(Index::new(backend));
    (0..60).for_each(|_| world.step());
    world.hash()
}

fn crowd(backend: Backend) -> u64 {
    let (Scene { mut xs, mut ys, radii, .. }, mut pass) =
        (Scene::named("packed", 4200), PushApart::default());
    let (mut crowd, mut walls) = (Index::new(backend), Index::new(backend));
    walls.insert(0, Shape::segment([0.0, -20.0], [700.0, 90.0])).unwrap();
    let weights: Vec<f32> = (1..8_u8).cycle().take(4200).map(f32::from).collect();
    for _ in 0..20 {
        crowd.rebuild(Items::circles(&xs, &ys, &radii)).unwrap();
        ys.iter_mut().for_each(|y| *y -= 2.0);
        pass.run(&crowd, &walls, Some(&weights), &mut xs, &mut ys).unwrap();
    }
    hash::of_words(xs.into_iter().zip(ys).map(|place| hash::pack(place.into())))
}

fn machine(backend: Backend) -> u64 {
    let (mut machine, mut policy) =
        (Machine::new(claw::Settings::new(72, 2)).unwrap(), Policy::greedy());
    machine.set_index(Index::new(backend));
    policy.set_index(Index::new(backend));
    while machine.prizes() == 0 {
        tries::tick(&mut machine, &mut policy);
    }
    machine.hash()
}

#[test]
fn every_way_of_running_gives_the_pinned_hashes() {
    assert!(Level::available().len() > 1, "this processor has no vector level to compare");
    for (rank, level) in Level::available().enumerate() {
        level.select();
        assert_eq!(Level::current().name(), level.name());
        for &backend in Backend::ALL {
            // Brute force has no vector code or threads of its own, and takes minutes on the slower levels.
            let thread_counts: &[usize] = match (rank, backend) {
                (0, Backend::Brute) => &[2],
                (_, Backend::Brute) => &[],
                (0, _) => &[1, 2, 7],
                _ => &[2],
            };
            for &threads in thread_counts {
                // Each game has a pool of its own, and several run at once.
                let found = std::thread::scope(|scope| {
                    let games = PINNED.map(|(name, play, _)| {
                        scope.spawn(move || (name, on_threads(threads, || play(backend))))
                    });
                    games.map(|game| game.join().unwrap())
                });
                let expected = PINNED.map(|(name, _, hash)| (name, hash));
                assert!(
                    found == expected,
                    "{found:x?} on {backend}, {threads} threads, {}",
                    level.name()
                );
            }
        }
    }
}
