//! The classic ocean as a game of your own, with rollback. `game.rs` has its whole tick.
//!
//!     cargo run --release --example reef

#[allow(unreachable_pub)]
mod game;

use game::Reef;
use std::time::Instant;

#[cfg_attr(test, test)]
fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (count, size) = if cfg!(test) { (3_000, [4e3, 3e3]) } else { (100_000, [65e3, 49e3]) };
    let mut reef = Reef { seed: 1, count, size, ..Reef::default() };
    reef.refill();

    let (tick, saved) = (reef.tick, reef.fish.snapshot());
    let start = Instant::now();
    (0..300).try_for_each(|_| reef.step())?;
    let (hash, meals) = (reef.fish.hash(), reef.fish.next_id() - saved.next_id());
    println!(
        "{count} fish ate {meals} others, at {:.1?} a tick; hash {hash:016x}",
        start.elapsed() / 300
    );

    reef.tick = tick;
    reef.fish.restore(&saved);
    (0..300).try_for_each(|_| reef.step())?;
    assert_eq!(reef.fish.hash(), hash);
    println!("rolled back and played again, they end the same");
    Ok(())
}
