//! Uneven frames, and drawing between steps.

use clawfin::FixedStep;
use clawfin::fish::{Event, Ocean, Settings};
use clawfin::physics::World;
use clawfin_tests::piles::Pile;
use std::collections::HashMap;
use std::time::Duration;

/// The frames of two seconds, at one rate.
fn even(rate: u32) -> Vec<Duration> {
    let at = |frame: u32| Duration::from_secs(frame.into()) / rate;
    (0..2 * rate).map(|frame| at(frame + 1) - at(frame)).collect()
}

#[test]
fn two_seconds_give_one_hash_at_any_frame_rate() {
    let jittering = [1, 47, 0, 16, 33, 90, 2, 11].repeat(10).into_iter().map(Duration::from_millis);
    let ends = [even(30), even(144), jittering.collect()].map(|frames| {
        let (mut ocean, mut clock) = (Ocean::new(Settings::new(500)).unwrap(), FixedStep::new(60));
        for frame in frames {
            (0..clock.advance(frame)).for_each(|_| ocean.step());
            assert!((0.0..=1.0).contains(&clock.blend()));
        }
        (ocean.ticks(), ocean.hash())
    });
    assert_eq!(ends, [(120, ends[0].1); 3]);
}

#[test]
fn catching_up_is_capped_and_the_rest_is_dropped() {
    let mut clock = FixedStep::new(100).max_steps(3);
    assert_eq!((clock.advance(Duration::from_millis(1005)), clock.blend()), (3, 0.5));
    assert_eq!(clock.advance(Duration::from_millis(5)), 1);
    assert_eq!(FixedStep::new(u32::MAX).advance(Duration::MAX), 8);
    assert_eq!(FixedStep::new(0).advance(Duration::MAX), 0);
}

#[test]
fn a_fish_has_its_position_from_before_the_tick() {
    let positions = |ocean: &Ocean| -> HashMap<u64, [f32; 2]> {
        ocean.fish().iter().map(|fish| (fish.id, fish.position)).collect()
    };
    let previous = |ocean: &Ocean| -> HashMap<u64, [f32; 2]> {
        assert_eq!(ocean.fish().previous_positions().len(), ocean.fish().len());
        ocean.fish().ids().iter().copied().zip(ocean.fish().previous_positions().to_vec()).collect()
    };
    let mut ocean = Ocean::new(Settings::new(3_000).with_crowding(10.0)).unwrap();
    assert_eq!(previous(&ocean), positions(&ocean));
    for _ in 0..20 {
        let mut expected = positions(&ocean);
        ocean.step();
        for event in ocean.events() {
            match event {
                Event::Ate { prey, .. } => expected.remove(&prey.id),
                Event::Appeared { fish, .. } => expected.insert(fish.id, fish.position),
                _ => None,
            };
        }
        let [gone, put] = [5, 9].map(|row| ocean.fish().ids()[row]);
        ocean.despawn(gone).unwrap();
        ocean.set_position(put, [70.0, 80.0]).unwrap();
        expected.remove(&gone);
        expected.extend([(put, [70.0, 80.0]), (ocean.spawn([9.0; 2], 1.0, 0).unwrap(), [9.0; 2])]);
        assert_eq!(previous(&ocean), expected);
    }
    assert!(ocean.meals() > 100);
    let copy = Ocean::from(ocean.snapshot());
    ocean.restore(&copy.snapshot());
    assert_eq!([previous(&ocean), previous(&copy)], [positions(&ocean), positions(&ocean)]);
}

#[test]
fn a_body_has_its_position_and_angle_from_before_the_step() {
    type Poses = HashMap<u64, ([f32; 2], f32)>;
    let poses = |world: &World| -> Poses {
        let pose = |(body, &angle): (clawfin::physics::Body, _)| (body.id, (body.position, angle));
        world.bodies().iter().zip(world.angles()).map(pose).collect()
    };
    let previous = |world: &World| -> Poses {
        let poses =
            world.previous_positions().iter().copied().zip(world.previous_angles().to_vec());
        world.bodies().ids().iter().copied().zip(poses).collect()
    };
    let mut world = Pile::new(40, 8.0).world(true);
    for step in 1..=900 {
        let mut expected = poses(&world);
        world.step();
        if step < 10 {
            world.despawn(step).unwrap();
            world.set_position(40, [0.0, 9.0]).unwrap();
            world.set_angle(40, 1.0).unwrap();
            expected.remove(&step);
            expected.insert(40, ([0.0, 9.0], 1.0));
        }
        assert_eq!(previous(&world), expected, "at step {step}");
        if step == 30 {
            assert_ne!(previous(&world), poses(&world));
            let bytes = world.snapshot().to_bytes();
            let loaded = World::from(clawfin::physics::Snapshot::from_bytes(&bytes).unwrap());
            world.restore(&world.snapshot());
            assert_eq!([previous(&world), previous(&loaded)], [poses(&world), poses(&world)]);
        }
    }
    assert!(world.motion(40).unwrap().asleep);
}
