//! What a game does to an ocean between ticks.

use super::ClawfinPlayerId;
use crate::ClawfinOcean;
use crate::call::{ClawfinStatus, call};
use crate::pointers::{given, put};
use clawfin::fish::PlayerId;
use std::mem::MaybeUninit;

/// Adds a fish of the first species. The `tag` is yours.
#[unsafe(no_mangle)]
pub extern "C" fn clawfin_ocean_spawn(
    ocean: Option<&mut ClawfinOcean>,
    x: f32,
    y: f32,
    radius: f32,
    tag: u64,
    id: Option<&mut MaybeUninit<u64>>,
) -> ClawfinStatus {
    call(|| put("id", id, || Ok(given("ocean", ocean)?.spawn([x, y], radius, tag)?)))
}

#[unsafe(no_mangle)]
pub extern "C" fn clawfin_ocean_despawn(
    ocean: Option<&mut ClawfinOcean>,
    id: u64,
) -> ClawfinStatus {
    call(|| Ok(given("ocean", ocean)?.despawn(id).map(drop)?))
}

#[unsafe(no_mangle)]
pub extern "C" fn clawfin_ocean_set_position(
    ocean: Option<&mut ClawfinOcean>,
    id: u64,
    x: f32,
    y: f32,
) -> ClawfinStatus {
    call(|| Ok(given("ocean", ocean)?.set_position(id, [x, y])?))
}

#[unsafe(no_mangle)]
pub extern "C" fn clawfin_ocean_set_radius(
    ocean: Option<&mut ClawfinOcean>,
    id: u64,
    radius: f32,
) -> ClawfinStatus {
    call(|| Ok(given("ocean", ocean)?.set_radius(id, radius)?))
}

/// Species are numbered from 0, as `rules.species` lists them.
#[unsafe(no_mangle)]
pub extern "C" fn clawfin_ocean_set_species(
    ocean: Option<&mut ClawfinOcean>,
    id: u64,
    species: u8,
) -> ClawfinStatus {
    call(|| Ok(given("ocean", ocean)?.set_species(id, species)?))
}

/// Adds a player, away from larger fish. Their id stays the same through all their fish.
#[unsafe(no_mangle)]
pub extern "C" fn clawfin_ocean_join(
    ocean: Option<&mut ClawfinOcean>,
    tag: u64,
    player: Option<&mut MaybeUninit<ClawfinPlayerId>>,
) -> ClawfinStatus {
    call(|| put("player", player, || Ok(given("ocean", ocean)?.join(tag)?.into())))
}

/// Like `clawfin_ocean_join`, at a place and a size of your choice.
#[unsafe(no_mangle)]
pub extern "C" fn clawfin_ocean_join_at(
    ocean: Option<&mut ClawfinOcean>,
    x: f32,
    y: f32,
    radius: f32,
    tag: u64,
    player: Option<&mut MaybeUninit<ClawfinPlayerId>>,
) -> ClawfinStatus {
    call(|| {
        put("player", player, || Ok(given("ocean", ocean)?.join_at([x, y], radius, tag)?.into()))
    })
}

/// Sets a player's input until the next: a direction of any length, and a share of full speed up to 1.
#[unsafe(no_mangle)]
pub extern "C" fn clawfin_ocean_steer(
    ocean: Option<&mut ClawfinOcean>,
    player: ClawfinPlayerId,
    x: f32,
    y: f32,
    share: f32,
) -> ClawfinStatus {
    call(|| Ok(given("ocean", ocean)?.steer(PlayerId(player.number), [x, y], share)?))
}

/// Gives a dead player a new fish.
#[unsafe(no_mangle)]
pub extern "C" fn clawfin_ocean_respawn(
    ocean: Option<&mut ClawfinOcean>,
    player: ClawfinPlayerId,
) -> ClawfinStatus {
    call(|| Ok(given("ocean", ocean)?.respawn(PlayerId(player.number)).map(drop)?))
}

/// Removes a player, and their fish.
#[unsafe(no_mangle)]
pub extern "C" fn clawfin_ocean_leave(
    ocean: Option<&mut ClawfinOcean>,
    player: ClawfinPlayerId,
) -> ClawfinStatus {
    call(|| Ok(given("ocean", ocean)?.leave(PlayerId(player.number))?))
}
