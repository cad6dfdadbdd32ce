//! Worlds that are large enough to be cut into strips.

use crate::{is_asleep, run, top_speed};
use clawfin::physics::{Event, Snapshot, World};
use clawfin_tests::levels::{Level, poses};
use clawfin_tests::on_threads;
use clawfin_tests::yard::{depth, yard};
use std::collections::BTreeSet;

#[test]
fn nothing_is_lost_at_the_cuts_or_depends_on_threads_or_rows() {
    let play = |threads, reopens: bool| {
        on_threads(threads, || {
            let mut world = yard(1700, 250);
            let mut touching = BTreeSet::new();
            for step in 0..180 {
                world.despawn(1 + 7 * step).unwrap();
                if reopens && step % 20 == 0 {
                    world =
                        World::from(Snapshot::from_bytes(&world.snapshot().to_bytes()).unwrap());
                }
                world.step();
                for event in world.events() {
                    let is_new = matches!(event, Event::Began { .. });
                    assert!(if is_new {
                        touching.insert(event.ids())
                    } else {
                        touching.remove(&event.ids())
                    });
                }
            }
            for ids in world.index().pairs().keys().into_iter().filter(|ids| ids[0] <= 1700) {
                let depth = depth(&world, ids);
                assert!(
                    depth < 0.05 && (depth < 0.02 || touching.contains(&ids)),
                    "{ids:?}: {depth}"
                );
            }
            world.snapshot().to_bytes()
        })
    };
    assert!(play(1, false) == play(3, true));
}

#[test]
fn a_pyramid_across_strips_comes_to_rest_and_sleeps() {
    let level = Level { sleep: true, ..Level::pyramid(58) };
    let mut world = level.world();
    run(&mut world, 420);
    assert!(is_asleep(&world, 1), "{}", top_speed(&world));
    let poses = poses(&world);
    assert!(level.worst_overlap(&poses) < 0.01);
    assert!(
        poses
            .iter()
            .zip(&level.things)
            .all(|(pose, thing)| (pose[0] - thing.position[0]).abs() < 0.15)
    );
}

#[test]
fn a_ram_through_a_sleeping_block_keeps_momentum_and_nothing_passes_through_it() {
    let level = Level::smash(50, 40);
    let mut world = level.world();
    for _ in 0..130 {
        world.step();
        let poses = poses(&world);
        let inside = |&[x, y, _]: &[f32; 3]| (x - poses[0][0]).hypot(y - poses[0][1]) < 3.6;
        assert!(!poses[1..].iter().any(inside));
    }
    let masses = world.bodies().ids().iter().map(|&id| world.properties(id).unwrap().mass);
    let momentum: f32 =
        masses.zip(world.velocities()).map(|(mass, velocity)| mass * velocity[0]).sum();
    clawfin_tests::assert_near(momentum / (512.0 * 40.0), 1.0, 1e-3);
    assert!(world.velocities()[0][0] < 35.0);
}
