//! The claw machines: one for each client, on a thread of their own.

use crate::json::{edges, short};
use crate::link::{MORE_REQUESTS, PROTOCOL, Seat};
use crate::room::Room;
use clawfin::claw::{Event, Machine, Policy, Settings};
use clawfin::spatial::Shape;
use clawfin_learn::Dqn;
use serde::Deserialize;
use serde_json::{Value, json};

const TICKS_A_FRAME: u64 = 3;
/// Settling a pile is the one costly thing that a client can ask for.
const TICKS_BETWEEN_STARTS: u64 = 30;
const MOST_CLAWS: usize = 3;

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub(crate) enum Request {
    Start { policy: Player, claws: Option<usize> },
    Aim { x: f32 },
    Drop { opening: f32 },
    Close,
    Watch,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Player {
    Hand,
    Greedy,
    Random,
    Dqn,
}

struct Cabinet {
    seat: Seat<Request>,
    game: Option<Game>,
    /// The last start that it asked for, until it is its turn.
    wanted: Option<(Player, usize)>,
}

struct Game {
    machine: Machine,
    /// `None` for a person.
    policy: Option<clawfin_learn::AnyPolicy>,
    /// Only scores the dolls.
    judge: Policy,
}

#[derive(Default)]
pub(crate) struct Arcade {
    cabinets: Vec<Cabinet>,
    /// Of the last game that started.
    seed: u64,
}

impl Room for Arcade {
    type Request = Request;

    fn admit(&mut self, mut seat: Seat<Request>) {
        seat.say(&json!({ "type": "hello", "protocol": PROTOCOL, "more_requests": MORE_REQUESTS }));
        self.cabinets.push(Cabinet { seat, game: None, wanted: None });
    }

    fn is_empty(&self) -> bool {
        self.cabinets.is_empty()
    }

    fn tick(&mut self) {
        self.cabinets.iter_mut().for_each(Cabinet::listen);
        let may_start = |cabinet: &&mut Cabinet| {
            let is_due = |game: &Game| game.machine.ticks() >= TICKS_BETWEEN_STARTS;
            cabinet.wanted.is_some() && cabinet.game.as_ref().is_none_or(is_due)
        };
        if let Some(cabinet) = self.cabinets.iter_mut().find(may_start) {
            self.seed += 1;
            cabinet.start(self.seed);
        }
        self.cabinets.iter_mut().for_each(Cabinet::step);
        self.cabinets.retain(|cabinet| !cabinet.seat.is_gone());
    }
}

impl Cabinet {
    fn listen(&mut self) {
        while let Some(request) = self.seat.next() {
            let by_hand = self
                .game
                .as_mut()
                .filter(|game| game.policy.is_none())
                .map(|game| &mut game.machine);
            let outcome = match (request, by_hand) {
                (Request::Start { policy: player, claws }, _)
                    if claws.is_none_or(|claws| (1..=MOST_CLAWS).contains(&claws)) =>
                {
                    self.wanted =
                        Some((player, claws.filter(|_| player != Player::Hand).unwrap_or(1)));
                    Ok(())
                }
                (Request::Start { .. }, _) => Err(format!("a machine has 1 to {MOST_CLAWS} claws")),
                (Request::Watch, _) => Ok(()),
                (_, None) => Err("start a game by hand first, and wait for its `machine`".into()),
                (Request::Aim { x }, Some(machine)) => {
                    machine.aim(0, x).map_err(|error| error.to_string())
                }
                (Request::Drop { opening }, Some(machine)) => {
                    machine.drop(0, opening).map_err(|error| error.to_string())
                }
                (Request::Close, Some(machine)) => {
                    machine.close(0).map_err(|error| error.to_string())
                }
            };
            outcome.unwrap_or_else(|why| self.seat.refuse(&why));
        }
    }

    fn start(&mut self, seed: u64) {
        let Some((player, claws)) = self.wanted.take() else { return };
        let mut settings = Settings::new(Settings::default().dolls * claws, claws);
        settings.seed = seed;
        let machine = Machine::new(settings).expect("the usual settings are valid");
        let (settings, world) = (machine.settings(), machine.world());
        self.seat.say(&json!({
            "type": "machine",
            "cabinet": edges(settings.cabinet()),
            "bins": Value::from_iter((0..settings.bins).map(|nth| edges(settings.bin_at(nth)))),
            "walls": Value::from_iter(world.walls().map(|wall| edges(wall.shape.bounds()))),
            "widest_opening": short(settings.rules.widest_opening),
        }));
        let policy = match player {
            Player::Hand => None,
            Player::Greedy => Some(Policy::greedy().into()),
            Player::Random => Some(Policy::random().into()),
            Player::Dqn => Some(Dqn::default().into()),
        };
        self.game = Some(Game { machine, policy, judge: Policy::greedy() });
    }

    fn step(&mut self) {
        let Some(game) = &mut self.game else { return };
        game.policy.iter_mut().for_each(|policy| policy.drive(&mut game.machine));
        game.machine.step();
        for event in game.machine.events() {
            if let Event::Finished { claw, prizes, .. } = event {
                self.seat.say(&json!({ "type": "finished", "claw": claw, "prizes": prizes }));
            }
        }
        if game.machine.ticks().is_multiple_of(TICKS_A_FRAME) && self.seat.keeps_up() {
            self.seat.say(&game.frame());
        }
    }
}

impl Game {
    fn frame(&mut self) -> Value {
        let Self { machine, policy, judge } = self;
        // Each claw has a bin, and its score for a doll there is the best of any claw's.
        let scores: Vec<_> =
            (0..machine.claws().len()).map(|claw| judge.scores(machine, claw)).collect();
        let dolls = machine.dolls().iter().enumerate().map(|(row, doll)| {
            let score = scores.iter().map(|of_claw| of_claw[row].score).fold(f32::MIN, f32::max);
            let [x, y, radius, angle, weight, score] =
                [doll.position[0], doll.position[1], doll.radius, doll.angle, doll.weight, score]
                    .map(short);
            json!([doll.id, x, y, radius, angle, weight, score])
        });
        let capsule = |shape| match shape {
            Shape::Capsule { from: [x, y], to: [to_x, to_y], radius } => {
                Some([x, y, to_x, to_y, radius].map(short))
            }
            _ => None,
        };
        let claws = machine.claws().iter().enumerate().map(|(nth, claw)| {
            json!({
                "phase": claw.phase().name(),
                "target": policy.as_ref().and_then(|policy| policy.target(nth)),
                "cable": claw.cable().as_flattened().iter().copied().map(short).collect::<Value>(),
                "parts": claw.bodies().into_iter().flat_map(|id| machine.world().shapes(id)).filter_map(capsule).collect::<Value>(),
            })
        });
        json!({
            "type": "frame",
            "tick": machine.ticks(),
            "tries": machine.tries(),
            "prizes": machine.prizes(),
            "dolls": Value::from_iter(dolls),
            "claws": Value::from_iter(claws),
        })
    }
}
