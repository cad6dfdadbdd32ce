//! The game of `docs/tutorial.md` after step 4, in which a late input is rolled back.

#![allow(unreachable_pub)]

mod game;
mod rollback;

use game::{Game, Input};
use rollback::Rollback;

fn main() -> Result<(), clawfin::crowd::Error> {
    let mut inputs = [Input::Wait; 10];
    inputs[2] = Input::MoveGoal([200.0, 264.0]);
    inputs[4] = Input::Grenade([104.0, 104.0]);

    let (mut on_time, mut late) = (Game::new()?, Rollback::new()?);
    for (tick, input) in inputs.into_iter().enumerate() {
        on_time.step(input)?;
        // The input for tick 4 has not reached the second game, which predicts it.
        late.advance(if tick == 4 { Input::Wait } else { input })?;
    }
    on_time.report("On time");
    late.game.report("Predicted");
    assert_ne!(late.game.crowd.hash(), on_time.crowd.hash());

    late.correct(4, inputs[4])?;
    late.game.report("Rolled back");
    assert_eq!(late.game.crowd.hash(), on_time.crowd.hash());
    Ok(())
}

#[test]
fn a_late_input_is_rolled_back() {
    main().unwrap();
}
