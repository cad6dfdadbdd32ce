//! Recordings of a game's own inputs.

use crate::{Order, Unit, army};
use clawfin::table::Diverged;
use clawfin::{Recording, Table, plain};

plain! {
    #[derive(Clone, Copy, Debug)]
    struct Command { unit: u64, order: Order }
}

fn step(army: &mut Table<Unit>, commands: &[Command]) {
    for command in commands {
        army.update(command.unit, |unit| unit.order = command.order);
    }
    let units = army.columns_mut();
    for (x, order) in units.x.iter_mut().zip(&units.order) {
        if let Order::Move { to: [goal, _] } = order {
            *x += (goal - *x).clamp(-0.5, 0.5);
        }
    }
}

/// Forty ticks, with a checkpoint at each multiple of `interval`.
fn recorded(interval: u64) -> Recording<Command> {
    let mut army = army();
    let mut recording = Recording::new(army.to_bytes());
    for tick in 1..=40_u64 {
        let command = Command { unit: tick, order: Order::Move { to: [-30.0, 0.0] } };
        let commands = vec![command; tick as usize % 3];
        step(&mut army, &commands);
        recording.record(&commands, tick.is_multiple_of(interval).then(|| army.hash()));
    }
    recording
}

/// Plays it in a game that goes wrong at one tick.
fn play(recording: &Recording<Command>, wrong_at: u64) -> Result<u64, Diverged> {
    let mut army = Table::<Unit>::from_bytes(recording.start()).unwrap();
    for tick in recording.playback() {
        step(&mut army, tick.inputs());
        army.health[0] -= i16::from(tick.number() == wrong_at);
        tick.check(|| army.hash())?;
    }
    Ok(army.hash())
}

#[test]
fn a_replay_names_the_first_checkpoint_that_differs() {
    for (interval, wrong_at, expected) in
        [(1, 17, (17, Some(16))), (10, 17, (20, Some(10))), (10, 1, (10, None))]
    {
        let recording = Recording::from_bytes(&recorded(interval).to_bytes()).unwrap();
        assert_eq!(play(&recording, 0), play(&recorded(1), 0));
        let diverged = play(&recording, wrong_at).unwrap_err();
        assert_eq!((diverged.tick, diverged.agreed), expected);
        assert!(
            diverged.to_string().starts_with(&format!("the replay differs at tick {}", expected.0))
        );
    }
}

#[test]
fn a_rollback_takes_ticks_back() {
    let (whole, mut cut) = (recorded(1), recorded(1));
    cut.truncate(11);
    assert_eq!(cut.ticks(), 11);
    whole.playback().skip(11).for_each(|tick| cut.record(tick.inputs(), tick.hash()));
    cut.truncate(u64::MAX);
    assert!(cut.to_bytes() == whole.to_bytes());
}

/// Never regenerate the file: every later release must play it.
#[test]
fn the_kept_recording_plays() {
    let kept = Recording::from_bytes(include_bytes!("../../data/recording-1.clawfin")).unwrap();
    assert_eq!((kept.ticks(), play(&kept, 0)), (40, Ok(play(&recorded(1), 0).unwrap())));
}

#[test]
fn other_inputs_and_damage_are_refused() {
    let bytes = recorded(5).to_bytes();
    let refusal = Recording::<u32>::from_bytes(&bytes).unwrap_err();
    assert_eq!(
        refusal.to_string(),
        "the file is for another game: its inputs have another type than u32"
    );
    assert!((0..bytes.len()).all(|len| Recording::<Command>::from_bytes(&bytes[..len]).is_err()));
}
