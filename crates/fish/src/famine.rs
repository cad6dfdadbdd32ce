//! The end of phase 3: fish shrink while they cover too much of the ocean.

use crate::state::State;
use clawfin_core::lanes::{Floats, LANES, Simd, dispatch};
use clawfin_core::math;
use clawfin_core::threads::{STREAM_GRAIN, Threads};
use std::f64::consts::PI;

/// Areas are counted in this many parts of the room that each fish has.
const PARTS: f64 = 1024.0;

pub(crate) fn starve(State { settings, shoal, players, .. }: &mut State, player_rows: &[usize]) {
    let (rules, [width, height]) = (&settings.rules.famine, settings.bounds.size().map(f64::from));
    if !rules.enabled {
        return;
    }
    let all_parts = PARTS * shoal.len() as f64;
    let radii = &mut shoal.table.radius[..];
    player_rows.iter().for_each(|&row| radii[row] = 0.0);
    let (threads, scale) = (Threads::for_rows(radii.len()), PI * all_parts / (width * height));
    let count = |radii: &[f32]| dispatch!(simd => count_parts(simd, radii, scale as f32));
    let parts = threads.reduce(&*radii, 2 * STREAM_GRAIN, &count, &|a, b| a + b);
    let loss = rules.rate * math::clamp((parts as f64 / all_parts) as f32 - rules.cover, 0.0, 1.0);
    if loss > 0.0 {
        let shrink =
            |radius: &mut f32| *radius -= math::max(*radius - rules.lean_radius, 0.0) * loss;
        threads.for_each(&mut *radii, 2 * STREAM_GRAIN, |radii| radii.iter_mut().for_each(shrink));
    }
    player_rows
        .iter()
        .zip(players.living())
        .for_each(|(&row, player)| radii[row] = player.fish.radius);
}

/// The sum of `radius² × scale`, in whole numbers so that their order cannot matter.
#[inline(always)]
fn count_parts<S: Simd>(simd: S, radii: &[f32], scale: f32) -> u64 {
    // Eight of these fit in 32 bits.
    const MAX_PARTS: f32 = (1 << 27) as f32;
    let mut total = 0;
    for eight in radii.chunks(LANES) {
        let radius = Floats::load(simd, eight);
        let parts = radius * radius * scale;
        let parts = parts.lt(MAX_PARTS).select(parts, MAX_PARTS);
        total += parts.to_ints().to_array().iter().sum::<i32>() as u64;
    }
    total
}
