//! What a client sees of its horde, in four bytes an agent. `docs/protocol.md` has the layout.

use super::game::{AGENT_RADIUS, Game};
use super::town::SIZE;
use crate::frame::facing;

/// Places are whole numbers of steps.
pub(super) const STEPS_A_TILE: u32 = 64;
/// The flow field is sampled this many tiles apart.
pub(super) const FLOW_SPACING: u32 = 4;

/// What only some frames have.
#[derive(Clone, Copy)]
pub(super) struct Extras {
    pub(super) map: bool,
    pub(super) flow: bool,
}

pub(super) fn encode(game: &Game, tick_ms: f32, extras: Extras) -> Vec<u8> {
    let (crowd, agents) = (&game.crowd, game.crowd.agents());
    let (bullets, field) = (crowd.projectiles(), crowd.field(game.field, AGENT_RADIUS));
    let field = field.filter(|_| extras.flow);
    let flags = u32::from(extras.map) | u32::from(field.is_some()) << 1;
    let counts =
        [flags, crowd.ticks() as u32, agents.len() as u32, bullets.len() as u32, game.kills];
    let mut bytes = counts.map(u32::to_le_bytes).as_flattened().to_vec();
    bytes.extend([tick_ms, game.goal[0], game.goal[1]].map(f32::to_le_bytes).as_flattened());

    let start = bytes.len();
    bytes.resize(start + 4 * agents.len(), 0);
    let (places, _) = bytes[start..].as_chunks_mut();
    for ((&x, &y), &tag) in agents.x.iter().zip(agents.y.iter()).zip(agents.tag.iter()) {
        places[tag as usize] = place([x, y]);
    }
    for (&at, &before) in bullets.position.iter().zip(bullets.previous.iter()) {
        bytes.extend([before, at].map(place).as_flattened());
    }
    if extras.map {
        let is_wall = |nth: u32| crowd.map().get([nth % SIZE[0], nth / SIZE[0]]).is_wall();
        let eight = |first| (0..8).map(|bit| u8::from(is_wall(first + bit)) << bit).sum::<u8>();
        bytes.extend((0..SIZE[0] * SIZE[1]).step_by(8).map(eight));
    }
    if let Some(field) = field {
        let along = |side: u32| {
            (0..side / FLOW_SPACING).map(|nth| (nth as f32 + 0.5) * FLOW_SPACING as f32)
        };
        let samples = along(SIZE[1]).flat_map(|y| along(SIZE[0]).map(move |x| [x, y]));
        bytes.extend(samples.map(|at| facing(field.direction(at))));
    }
    bytes
}

fn place(at: [f32; 2]) -> [u8; 4] {
    let [[a, b], [c, d]] = at.map(|part| ((part * STEPS_A_TILE as f32) as u16).to_le_bytes());
    [a, b, c, d]
}
