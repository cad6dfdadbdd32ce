//! ggrs rewinds and replays on every tick, and compares the hashes.

use clawfin::fish::{Ocean, PlayerId, Settings, Snapshot};
use ggrs::{Config, GgrsError, GgrsRequest, PredictRepeatLast, SessionBuilder};

struct Game;

impl Config for Game {
    type Input = [i8; 2];
    type InputPredictor = PredictRepeatLast;
    type State = Snapshot;
    type Address = ();
}

/// Returns the ocean, and how often it was rewound. `leak` is state that a rewind misses.
fn sync_test(mut leak: impl FnMut(&mut Ocean)) -> Result<(Ocean, u32), GgrsError> {
    let mut session = SessionBuilder::<Game>::new()
        .with_num_players(2)?
        .with_check_distance(4)
        .start_synctest_session()?;
    let (mut ocean, mut rewinds) = (Ocean::new(Settings::new(300).with_crowding(10.0)).unwrap(), 0);
    let players: [PlayerId; 2] = [0, 1].map(|tag| ocean.join(tag).unwrap());
    for frame in 0..900 {
        for handle in 0..2 {
            session.add_local_input(
                handle,
                [(frame / 40 + handle) % 5, frame / 70 % 5].map(|part| part as i8 - 2),
            )?;
        }
        for request in session.advance_frame()? {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => {
                    cell.save(frame, Some(ocean.snapshot()), Some(ocean.hash().into()))
                }
                GgrsRequest::LoadGameState { cell, .. } => {
                    ocean.restore(&cell.load().unwrap());
                    rewinds += 1;
                }
                GgrsRequest::AdvanceFrame { inputs } => {
                    for (player, (input, _)) in players.into_iter().zip(inputs) {
                        if !ocean.player(player).unwrap().alive {
                            ocean.respawn(player).unwrap();
                        }
                        ocean.steer(player, input.map(f32::from), 1.0).unwrap();
                    }
                    leak(&mut ocean);
                    ocean.step();
                }
            }
        }
    }
    Ok((ocean, rewinds))
}

#[test]
fn two_players_pass_the_sync_test() {
    let (ocean, rewinds) = sync_test(|_| {}).unwrap();
    assert_eq!((ocean.ticks(), rewinds), (900, 895));
    assert!(
        ocean.players().iter().all(|player| player.fish.id > 302),
        "each has died and respawned"
    );
}

#[test]
fn the_sync_test_catches_state_that_is_not_rewound() {
    let mut calls = 0;
    let outcome = sync_test(|ocean| {
        calls += 1;
        ocean.spawn([9.0; 2], 3.0, calls).unwrap();
    });
    assert!(matches!(outcome, Err(GgrsError::MismatchedChecksum { .. })));
}
