//! A horde game with no window: 100,000 enemies, 1,000 guards and 10,000 bullets. `game.rs` has its rules.
//!
//!     cargo run --release --example horde
//!
//! It plays 3,600 ticks, which is a minute of the game, or as many as its argument says.

#[allow(unreachable_pub)]
mod game;

use game::Game;
use std::time::Instant;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let ticks: u32 = match std::env::args().nth(1) {
        Some(text) => text.parse().map_err(|_| format!("`{text}` is not a number of ticks"))?,
        None => 3_600,
    };
    let mut game = Game::new(100_000)?;
    for first in (0..ticks).step_by(600) {
        let (start, count) = (Instant::now(), (ticks - first).min(600));
        (0..count).try_for_each(|_| game.step())?;
        let (bullets, time) = (game.crowd.projectiles().len(), start.elapsed() / count);
        println!(
            "tick {}: {} kills, {bullets} bullets in the air, {time:.1?} a tick",
            first + count,
            game.kills
        );
    }
    println!("hash {:016x}", game.crowd.hash());
    Ok(())
}

#[test]
fn one_hash_on_every_backend_and_thread_count() {
    for (&backend, threads) in clawfin::spatial::Backend::ALL.iter().zip([3, 2, 1]) {
        let mut game = Game::new(4_000).unwrap();
        game.crowd.set_backend(backend);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| (0..120).try_for_each(|_| game.step())).unwrap();
        assert!(game.kills > 10, "{}", game.kills);
        assert_eq!(format!("{:016x}", game.crowd.hash()), "58d710297aca0115", "{backend}");
    }
}
