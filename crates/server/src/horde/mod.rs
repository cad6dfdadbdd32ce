//! The hordes: a crowd for each client, on a thread of their own.
//!
//! They stay off the thread pool, so that they cannot slow the ocean.

mod frame;
mod game;
mod town;
mod traffic;

use crate::link::{MORE_REQUESTS, PROTOCOL, Seat};
use crate::room::Room;
use clawfin::crowd::Error;
use clawfin::threads;
use frame::{Extras, FLOW_SPACING, STEPS_A_TILE};
use game::Game;
use serde::Deserialize;
use serde_json::json;
use std::time::Instant;

const TICKS_A_FRAME: u64 = 4;
/// Frames are large, and a socket would hold seconds of them for a slow client. So a client asks for each past these.
const FRAMES_AHEAD: u32 = 3;
/// The rest wait, so that one client cannot hold up the other hordes.
const REQUESTS_A_TICK: usize = 4;
const TICKS_BETWEEN_FLOWS: u64 = 12;
/// A horde in the fuzzer is this small, to be quick.
const REHEARSAL_AGENTS: usize = 200;
const AGENTS: usize = 100_000;

#[derive(Clone, Copy, Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub(crate) enum Request {
    Goal { at: [f32; 2] },
    Wall { from: [f32; 2], to: [f32; 2] },
    Erase { from: [f32; 2], to: [f32; 2] },
    Fire { at: [f32; 2] },
    Bomb { at: [f32; 2] },
    Flow { shown: bool },
    Next,
    Watch,
}

pub(crate) struct Hordes {
    visits: Vec<Visit>,
    agents: usize,
}

struct Visit {
    seat: Seat<Request>,
    game: Game,
    /// The tick from which it is owed the flow field, if it wants that.
    flow_due: Option<u64>,
    /// The frames that it may be sent before it asks again.
    credit: u32,
    /// A running mean.
    tick_ms: f32,
}

impl Default for Hordes {
    fn default() -> Self {
        Self { visits: Vec::new(), agents: AGENTS }
    }
}

impl Hordes {
    pub(crate) fn for_rehearsal() -> Self {
        Self { visits: Vec::new(), agents: REHEARSAL_AGENTS }
    }
}

// The shared ocean has the pool's threads, and a visitor here must not slow it.
impl Room for Hordes {
    type Request = Request;

    fn admit(&mut self, mut seat: Seat<Request>) {
        let game = threads::alone(|| Game::new(self.agents)).expect("the town has room");
        seat.say(&json!({
            "type": "hello",
            "protocol": PROTOCOL,
            "more_requests": MORE_REQUESTS,
            "size": town::SIZE,
            "steps_a_tile": STEPS_A_TILE,
            "flow_spacing": FLOW_SPACING,
        }));
        self.visits.push(Visit { seat, game, flow_due: None, credit: FRAMES_AHEAD, tick_ms: 0.0 });
    }

    fn is_empty(&self) -> bool {
        self.visits.is_empty()
    }

    fn tick(&mut self) {
        threads::alone(|| self.visits.iter_mut().for_each(Visit::tick));
        self.visits.retain(|visit| !visit.seat.is_gone());
    }
}

impl Visit {
    fn tick(&mut self) {
        for _ in 0..REQUESTS_A_TICK {
            let Some(request) = self.seat.next() else { break };
            self.grant(request).unwrap_or_else(|why| self.seat.refuse(&why.to_string()));
        }
        let start = Instant::now();
        self.game.step().expect("everything in the crowd is on the map");
        let ticks = self.game.crowd.ticks();
        let took = start.elapsed().as_secs_f32() * 1e3;
        self.tick_ms += (took - self.tick_ms) / ticks.min(30) as f32;

        if ticks.is_multiple_of(TICKS_A_FRAME) && self.credit > 0 && self.seat.keeps_up() {
            self.credit -= 1;
            let flow = self.flow_due.is_some_and(|due| due <= ticks);
            if flow {
                self.flow_due = Some(ticks + TICKS_BETWEEN_FLOWS);
            }
            let extras = Extras { map: std::mem::take(&mut self.game.walls_changed), flow };
            self.seat.send(frame::encode(&self.game, self.tick_ms, extras));
        }
    }

    fn grant(&mut self, request: Request) -> Result<(), Error> {
        match request {
            Request::Goal { at } => self.game.move_goal(at)?,
            Request::Wall { from, to } => self.game.build(from, to)?,
            Request::Erase { from, to } => self.game.erase(from, to)?,
            Request::Fire { at } => self.game.fire(at)?,
            Request::Bomb { at } => self.game.bomb(at)?,
            Request::Flow { shown } => self.flow_due = shown.then_some(0),
            Request::Next => self.credit = FRAMES_AHEAD.min(self.credit + 1),
            Request::Watch => {}
        }
        Ok(())
    }
}
