//! Replays that are written as the game goes.

use crate::games;
use clawfin::fish::{Ocean, Replay};

/// The file of a game with an origin and a rollback, and for each checkpoint the file's length, the ticks
/// played and the hash.
fn streamed() -> (Vec<u8>, Vec<(usize, u64, u64)>) {
    let mut ocean = games::ocean();
    let mut file = ocean.start_streaming().unwrap();
    let mut checkpoints = vec![(file.len(), 0, ocean.hash())];
    ocean.set_origin([-8_238_000.25, 4_970_000.0]).unwrap();
    let player = ocean.join(8).unwrap();
    ocean.restore(&ocean.snapshot());
    for played in 1..=150 {
        ocean.steer(player, [(played / 40) as f32 - 2.0, 1.0], 1.0).unwrap();
        ocean.step();
        let bytes = ocean.take_streamed();
        assert_eq!(bytes.is_empty(), !ocean.ticks().is_multiple_of(60));
        if !bytes.is_empty() {
            file.extend(bytes);
            checkpoints.push((file.len(), played, ocean.hash()));
        }
    }
    assert!(ocean.stop_recording().is_none());
    file.extend(ocean.stop_streaming());
    checkpoints.push((file.len(), 150, ocean.hash()));
    (file, checkpoints)
}

fn played(replay: &Replay) -> Ocean {
    let (mut ocean, mut playback) = (Ocean::from(replay.start().clone()), replay.playback());
    while playback.step(&mut ocean).unwrap() {}
    ocean
}

#[test]
fn a_stream_that_is_cut_anywhere_plays_to_its_last_checkpoint() {
    let (file, checkpoints) = streamed();
    assert!(checkpoints.iter().map(|checkpoint| checkpoint.1).eq([0, 10, 70, 130, 150]));
    for at in checkpoints[0].0..=file.len() {
        let &(_, ticks, hash) = checkpoints.iter().rfind(|checkpoint| checkpoint.0 <= at).unwrap();
        let replay = Replay::from_bytes(&file[..at]).unwrap();
        assert_eq!((replay.ticks(), replay.is_complete()), (ticks, at == file.len()), "{at}");
        if at % 50 == 0 || at == file.len() {
            assert_eq!(played(&replay).hash(), hash);
        }
    }
    let message = Replay::from_bytes(&file[..checkpoints[0].0 - 1]).unwrap_err().to_string();
    assert!(message.contains("truncated"), "{message}");
}

#[test]
fn zeros_that_a_power_cut_left_are_no_damage() {
    let (file, checkpoints) = streamed();
    for written in [0, 5, 40] {
        let mut torn = file[..checkpoints[2].0 + written].to_vec();
        torn.resize(file.len(), 0);
        assert_eq!(Replay::from_bytes(&torn).unwrap().ticks(), 70);
    }
}

#[test]
fn damage_to_a_stream_does_not_pass_for_a_cut() {
    let (file, checkpoints) = streamed();
    for at in checkpoints[0].0..file.len() {
        let mut changed = file.clone();
        changed[at] ^= 1 << (at % 8);
        let message = Replay::from_bytes(&changed).unwrap_err().to_string();
        assert!(message.contains("damaged: its checksum"), "{at}: {message}");
    }
    let message = Replay::from_bytes(&[&file[..], b"\n"].concat()).unwrap_err().to_string();
    assert!(message.contains("bytes after its end"), "{message}");
}

#[test]
fn behaviour_that_comes_midway_is_noted() {
    let mut ocean = games::ocean();
    let mut file = ocean.start_streaming().unwrap();
    ocean.set_eating_rule(|_, _| false);
    (0..100).for_each(|_| ocean.step());
    file.extend(ocean.stop_streaming());
    let replay = Replay::from_bytes(&file).unwrap();
    assert!(replay.has_own_behaviour() && !replay.start().has_own_behaviour());
}

#[test]
fn the_kept_stream_has_its_origin_and_every_part() {
    let replay = Replay::from_bytes(include_bytes!("../../data/replay-2.clawfin")).unwrap();
    assert_eq!((replay.ticks(), replay.is_complete()), (150, true));
    assert_eq!(played(&replay).origin(), [-8_238_000.25, 4_970_000.0]);
}
