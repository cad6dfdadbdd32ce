//! What a run tells people and programs.

use super::stats::max_radius;
use super::timing::Timing;
use crate::text::{counted, grouped, rounded};
use crate::timing::to_nanoseconds;
use clawfin::fish::Ocean;
use clawfin_simd::Level;
use serde_json::{Map, Value, json};
use std::io::{self, Write};

pub(super) fn trace(ocean: &Ocean) -> String {
    let player = match ocean.players().first() {
        Some(player) if player.alive => format!("player radius {:.2}, ", player.fish.radius),
        Some(_) => "player eaten, ".to_owned(),
        None => String::new(),
    };
    format!("tick {}: {player}population {}", ocean.ticks(), ocean.fish().len())
}

pub(super) fn summary(ocean: &Ocean, timing: &Timing, out: &mut dyn Write) -> io::Result<()> {
    let [width, height] = ocean.settings().bounds.size().map(|side| rounded(side.into()));
    let (fish, ticks) = (grouped(ocean.fish().len() as u64), counted(ocean.ticks(), "tick"));
    writeln!(out, "{fish} fish in {width} × {height}, {ticks}")?;
    let threads = counted(rayon::current_num_threads() as u64, "thread");
    writeln!(
        out,
        "engine   {}, {threads}, {}",
        ocean.index().backend_name(),
        Level::current().name()
    )?;
    if !timing.is_empty() {
        writeln!(out, "tick     {}", timing.ticks())?;
        let phases: Vec<String> = timing
            .phases()
            .map(|(phase, ms)| format!("{} {}", phase.name(), rounded(ms)))
            .collect();
        writeln!(out, "phases   {} (mean ms)", phases.join(", "))?;
    }
    writeln!(out, "meals    {}", grouped(ocean.meals()))?;
    writeln!(out, "largest  radius {}", rounded(max_radius(ocean).into()))?;
    if let Some(player) = ocean.players().first() {
        let fate = if player.alive {
            format!("radius {}", rounded(player.fish.radius.into()))
        } else {
            "eaten".into()
        };
        writeln!(out, "player   {fate}, score {}", rounded(player.score))?;
    }
    writeln!(out, "hash     {:016x}", ocean.hash())
}

pub(super) fn json(ocean: &Ocean, timing: &Timing) -> Value {
    let phases: Map<String, Value> = timing
        .phases()
        .map(|(phase, ms)| (phase.name().to_owned(), to_nanoseconds(ms).into()))
        .collect();
    let player = ocean.players().first();
    json!({
        "fish": ocean.fish().len(),
        "ticks": ocean.ticks(),
        "meals": ocean.meals(),
        "max_radius": shortest(max_radius(ocean)),
        "player_radius": player.filter(|player| player.alive).map(|player| shortest(player.fish.radius)),
        "player_score": player.map(|player| player.score),
        // As text: many JSON readers round a 64-bit number.
        "hash": format!("{:016x}", ocean.hash()),
        "tick_ms": timing.ticks().json(),
        "phase_ms": phases,
        "backend": ocean.index().backend_name(),
        "threads": rayon::current_num_threads(),
        "vectors": Level::current().name(),
    })
}

/// The `f64` that prints as `number` does, without the noise of a plain conversion.
fn shortest(number: f32) -> f64 {
    number.to_string().parse().unwrap_or(number.into())
}
