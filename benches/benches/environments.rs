//! Steps a second of batched environments. `crates/python/bench.py` plays the same episodes in turns with this.

use clawfin_learn::{Batch, ClawEnv, Environment, Error, FishEnv};
use std::time::Instant;

fn main() -> Result<(), Error> {
    println!("game environments steps steps/s earned");
    play::<ClawEnv>("claw", 64, 10)?;
    play::<FishEnv>("fish", 8, 1000)?;
    play::<FishEnv>("fish", 64, 200)
}

fn play<E: Environment>(game: &str, count: u32, steps: u32) -> Result<(), Error> {
    let mut batch = Batch::<E>::new(&(0..count.into()).collect::<Vec<_>>())?;
    let (mut earned, start) = (0.0, Instant::now());
    for step in 0..steps {
        batch.step(&(0..count).map(|row| (row * 7 + step / 8) % E::ACTIONS).collect::<Vec<_>>())?;
        earned += batch.outcomes().iter().map(|outcome| f64::from(outcome.reward)).sum::<f64>();
    }
    let rate = f64::from(count * steps) / start.elapsed().as_secs_f64();
    println!("{game} {count} {steps} {rate:.0} {earned:.4}");
    Ok(())
}
