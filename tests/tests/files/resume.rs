//! A game that is saved and loaded goes on as if it had not been.

use crate::games;
use clawfin::claw::{self, Machine};
use clawfin::fish::{Ocean, Replay, Settings, Snapshot};
use clawfin::physics::{self, World};
use clawfin::spatial::{Backend, Index};
use clawfin_tests::{on_threads, tries};

#[test]
fn an_ocean_goes_on_from_a_file_on_another_backend_and_thread_count() {
    for settings in [Settings::new(2500), Settings::classic(2500)] {
        let play = |ocean: &mut Ocean, threads| {
            on_threads(threads, || (0..300).for_each(|_| ocean.step()))
        };
        let mut straight = Ocean::new(settings.with_crowding(4.0)).unwrap();
        let player = straight.join_at([2000.0; 2], 40.0, 9).unwrap();
        straight.steer(player, [1.0, 0.1], 1.0).unwrap();
        play(&mut straight, 2);
        let mut loaded =
            Ocean::from(Snapshot::from_bytes(&straight.snapshot().to_bytes()).unwrap());
        loaded.set_index(Index::new(Backend::RTree));
        play(&mut straight, 2);
        play(&mut loaded, 3);
        assert_eq!(loaded.hash(), straight.hash());
        assert!(loaded.snapshot().to_bytes() == straight.snapshot().to_bytes());
    }
}

#[test]
fn restoring_brings_the_settings_and_keeps_the_backend() {
    let (mut source, mut other) = (games::ocean(), Ocean::new(Settings::classic(500)).unwrap());
    other.set_index(Index::new(Backend::RTree));
    other.step();
    other.restore(&source.snapshot());
    assert_eq!(
        (other.index().len(), other.index().backend_name(), other.events()),
        (source.fish().len(), "rtree", &[][..])
    );
    (0..100).for_each(|_| [&mut source, &mut other].into_iter().for_each(Ocean::step));
    assert_eq!((other.hash(), other.settings()), (source.hash(), source.settings()));
}

#[test]
fn a_world_goes_on_from_a_file_saved_at_any_step() {
    let mut straight = games::world();
    for _ in 0..600 {
        let mut loaded =
            World::from(physics::Snapshot::from_bytes(&straight.snapshot().to_bytes()).unwrap());
        loaded.set_index(Index::new(Backend::RTree));
        straight.step();
        loaded.step();
        assert_eq!((loaded.hash(), loaded.events()), (straight.hash(), straight.events()));
        assert!(loaded.snapshot().to_bytes() == straight.snapshot().to_bytes());
    }
}

#[test]
fn a_machine_and_its_policy_go_on_from_a_file_saved_at_any_tick() {
    for policy in [claw::Policy::greedy(), claw::Policy::random()] {
        let (mut straight, mut policy) =
            (Machine::new(claw::Settings::new(40, 2)).unwrap(), policy);
        let (mut loaded, mut file) =
            (games::machine().0, straight.snapshot().with_policy(&policy).to_bytes());
        while straight.tries() < 6 {
            let snapshot = claw::Snapshot::from_bytes(&file).unwrap();
            let mut its_policy = snapshot.policy().unwrap().clone();
            loaded.restore(&snapshot);
            tries::tick(&mut loaded, &mut its_policy);
            file = loaded.snapshot().with_policy(&its_policy).to_bytes();
            tries::tick(&mut straight, &mut policy);
            assert_eq!(loaded.hash(), straight.hash());
        }
    }
}

#[test]
fn a_replay_of_every_kind_of_call_plays_on_every_backend() {
    let (replay, ended) = games::replay();
    let replay = Replay::from_bytes(&replay.to_bytes()).unwrap();
    for &backend in Backend::ALL {
        let (mut ocean, mut playback) = (Ocean::from(replay.start().clone()), replay.playback());
        ocean.set_index(Index::new(backend));
        let ticks = std::iter::repeat_with(|| playback.step(&mut ocean).unwrap())
            .take_while(|&more| more)
            .count();
        assert_eq!((ticks, replay.ticks(), ocean.hash()), (215, 215, ended.hash()));
    }
}

#[test]
fn a_replay_of_a_game_with_its_own_behaviour_needs_that_again() {
    let veto = |ocean: &mut Ocean| ocean.set_eating_rule(|eater, _| eater.id % 2 == 0);
    let mut ocean = games::ocean();
    ocean.start_recording().unwrap();
    veto(&mut ocean);
    (0..100).for_each(|_| ocean.step());
    let replay = ocean.stop_recording().unwrap();
    let plays = |prepare: &dyn Fn(&mut Ocean)| {
        let (mut ocean, mut playback) = (Ocean::from(replay.start().clone()), replay.playback());
        prepare(&mut ocean);
        (0..=100).all(|_| playback.step(&mut ocean).is_ok())
    };
    assert!(replay.has_own_behaviour() && plays(&veto) && !plays(&|_| {}));
}

#[test]
fn a_snapshot_notes_its_own_behaviour_and_the_game_that_has_that_goes_on() {
    let gifts: [fn(&mut Ocean); 2] = [
        |ocean| ocean.set_eating_rule(|eater, _| eater.id % 2 == 0),
        |ocean| ocean.set_heading_rule(0, |_, _, _| [0.5, 0.0]).unwrap(),
    ];
    let reread = |snapshot: Snapshot| Snapshot::from_bytes(&snapshot.to_bytes()).unwrap();
    for give in gifts {
        let mut ocean = games::ocean();
        give(&mut ocean);
        let saved = reread(ocean.snapshot());
        assert!(saved.has_own_behaviour());
        let mut again = Ocean::from(saved);
        give(&mut again);
        (0..100).for_each(|_| [&mut ocean, &mut again].into_iter().for_each(Ocean::step));
        assert_eq!(again.hash(), ocean.hash());
        assert!(reread(again.into()).has_own_behaviour());
        ocean.clear_behaviour();
        assert!(!reread(ocean.snapshot()).has_own_behaviour());
    }
}

#[test]
fn an_origin_is_kept_and_changes_no_hash() {
    let mut ocean = games::ocean();
    assert!(ocean.set_origin([0.0, f64::NAN]).is_err() && ocean.origin() == [0.0; 2]);
    ocean.set_origin([-8_238_000.01, 3.0]).unwrap();
    let loaded = Ocean::from(Snapshot::from_bytes(&ocean.snapshot().to_bytes()).unwrap());
    assert_eq!((loaded.origin(), loaded.hash()), ([-8_238_000.01, 3.0], games::ocean().hash()));
}
