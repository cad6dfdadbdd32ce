//! The clients of the shared ocean.

use crate::frame::{FISH_BYTES, Frame, HEADER_BYTES, hello, name_bytes};
use crate::json::short;
use crate::limits::NAME_LENGTH;
use crate::link::Seat;
use clawfin::fish::{Event, Ocean, Player, PlayerId};
use clawfin::spatial::{Rect, Shape};
use serde::Deserialize;
use serde_json::{Value, json};
use std::collections::HashMap;
use std::sync::mpsc::Receiver;

const TICKS_A_FRAME: u64 = 3;
/// Twenty of these a second and the leaderboard stay under 30 kB.
const FRAME_BYTES: usize = 1360;
const NAMES_A_FRAME: usize = 6;
const LEADERS: usize = 10;
/// Players start near the middle, so that they meet, in a square with this much room for each.
const HARBOUR_SIDE: f32 = 400.0;

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub(crate) enum Request {
    Join { name: String },
    Steer { x: f64, y: f64 },
    Respawn,
    Watch,
}

pub(crate) struct Players {
    arrivals: Receiver<Seat<Request>>,
    clients: Vec<Client>,
    names: HashMap<PlayerId, String>,
    /// Scratch: the gap to the rim of each fish in a view, and its row.
    seen: Vec<(f32, u32)>,
    rows: Vec<u32>,
}

struct Client {
    seat: Seat<Request>,
    player: Option<PlayerId>,
    /// Spreads the clients' frames over the ticks.
    phase: u64,
}

impl Players {
    pub(crate) fn new(ocean: &mut Ocean, arrivals: Receiver<Seat<Request>>) -> Self {
        Self::dismiss_all(ocean);
        Self {
            arrivals,
            clients: Vec::new(),
            names: HashMap::new(),
            seen: Vec::new(),
            rows: Vec::new(),
        }
    }

    /// A player with no client would idle for ever.
    pub(crate) fn dismiss_all(ocean: &mut Ocean) {
        while ocean
            .players()
            .last()
            .map(|player| player.id)
            .is_some_and(|id| ocean.leave(id).is_ok())
        {}
    }

    /// Does what the clients have asked since the last tick.
    pub(crate) fn listen(&mut self, ocean: &mut Ocean) {
        for mut seat in self.arrivals.try_iter() {
            seat.say(&hello(ocean));
            self.clients.push(Client { seat, player: None, phase: self.clients.len() as u64 });
        }
        for client in &mut self.clients {
            while let Some(request) = client.seat.next() {
                if let Err(why) = client.grant(request, ocean, &mut self.names) {
                    client.seat.refuse(&why.to_string());
                }
            }
        }
        for player in self
            .clients
            .extract_if(.., |client| client.seat.is_gone())
            .filter_map(|client| client.player)
        {
            self.names.remove(&player);
            let _ = ocean.leave(player);
        }
    }

    /// Tells the clients of the tick that has just ended.
    pub(crate) fn tell(&mut self, ocean: &Ocean) {
        for event in ocean.events() {
            if let Event::Died { player, eater, .. } = *event
                && let Some(client) =
                    self.clients.iter_mut().find(|client| client.player == Some(player))
            {
                let (score, by) =
                    (ocean.player(player).map(|dead| dead.score.round()), ocean.player_of(eater));
                client.seat.say(&json!({ "type": "died", "score": score, "by": by.and_then(|by| self.names.get(&by.id)) }));
            }
        }
        for nth in 0..self.clients.len() {
            let Client { seat, player, phase } = &self.clients[nth];
            if (ocean.ticks() + phase).is_multiple_of(TICKS_A_FRAME) && seat.keeps_up() {
                let frame = self.frame(ocean, player.and_then(|id| ocean.player(id)));
                self.clients[nth].seat.send(frame);
            }
        }
        if ocean.ticks().is_multiple_of(60) {
            self.post_leaders(ocean);
        }
    }

    /// What a player sees, from where they are or where they died. Someone who has not joined sees the middle.
    fn frame(&mut self, ocean: &Ocean, player: Option<&Player>) -> Vec<u8> {
        let subject = player.filter(|player| player.alive).map(|player| player.fish);
        let (centre, radius) = match player {
            Some(player) => (player.fish.position, player.fish.radius),
            None => (ocean.settings().bounds.centre(), ocean.settings().rules.reference_radius),
        };
        let mut reach = 480.0 + 9.0 * radius;
        self.seen.clear();
        // Just after a step, the index's slots are the fish's rows.
        if let Ok(view) = ocean.index().touching(Shape::circle(centre, reach)) {
            view.for_each(|fish| {
                let [dx, dy] = [0, 1].map(|axis| fish.centre()[axis] - centre[axis]);
                if subject.is_none_or(|own| own.id != fish.key()) {
                    self.seen
                        .push(((dx * dx + dy * dy).sqrt() - fish.radius(), fish.slot() as u32));
                }
            });
        }
        let (in_view, nearer) =
            (self.seen.len(), |a: &(f32, u32), b: &(f32, u32)| a.0.total_cmp(&b.0));
        let room = |bytes: usize| (FRAME_BYTES - HEADER_BYTES - bytes) / FISH_BYTES - 1;
        if in_view > room(0) {
            self.seen.select_nth_unstable_by(room(0), nearer);
            self.seen.truncate(room(0) + 1);
        }
        self.seen.sort_unstable_by(nearer);

        let name_of = |&(_, row): &(f32, u32)| {
            self.names.get(&ocean.player_of(ocean.fish().ids()[row as usize])?.id)
        };
        let places = (u8::from(subject.is_some())..).zip(&self.seen);
        let mut names: Vec<(u8, &str)> = places
            .filter_map(|(place, seen)| Some((place, name_of(seen)?.as_str())))
            .take(NAMES_A_FRAME)
            .collect();
        let room = room(name_bytes(&names));
        if let Some(&(first_left_out, _)) = self.seen.get(room) {
            reach = first_left_out.max(radius);
            names.retain(|&(place, _)| usize::from(place) < room);
        }
        self.rows.clear();
        self.rows.extend(self.seen.iter().take(room).map(|&(_, row)| row));
        let score = player.map_or(0.0, |player| player.score as f32);
        Frame { centre, reach, subject, rows: &self.rows, in_view, score, names: &names }
            .encode(ocean)
    }

    fn post_leaders(&mut self, ocean: &Ocean) {
        let mut ranked: Vec<&Player> =
            ocean.players().iter().filter(|player| player.alive).collect();
        ranked.sort_by(|a, b| b.score.total_cmp(&a.score));
        let entry = |player: &&Player| json!({ "player": player.id.0, "name": self.names.get(&player.id), "score": player.score.round(), "position": player.fish.position.map(|part| short(part.round())) });
        let leaders = Value::from_iter(ranked.iter().take(LEADERS).map(entry));
        for client in self.clients.iter_mut().filter(|client| client.seat.keeps_up()) {
            let rank = json!(
                ranked
                    .iter()
                    .position(|player| Some(player.id) == client.player)
                    .map(|nth| nth + 1)
            );
            client.seat.send(format!(
                r#"{{"type":"leaders","alive":{},"rank":{rank},"leaders":{leaders}}}"#,
                ranked.len()
            ));
        }
    }
}

impl Client {
    fn grant(
        &mut self,
        request: Request,
        ocean: &mut Ocean,
        names: &mut HashMap<PlayerId, String>,
    ) -> Result<(), Box<dyn std::error::Error>> {
        let player = match (request, self.player) {
            (Request::Join { name }, None) => {
                let player = ocean.join(0)?;
                names.insert(player, plain_name(&name).unwrap_or_else(|| format!("Fish {player}")));
                *self.player.insert(player)
            }
            (Request::Respawn, Some(player)) => ocean.respawn(player).map(|_| player)?,
            (Request::Steer { x, y }, Some(player)) => {
                let scale = x.abs().max(y.abs()).max(1.0);
                return Ok(ocean.steer(
                    player,
                    [(x / scale) as f32, (y / scale) as f32],
                    x.hypot(y) as f32,
                )?);
            }
            (Request::Watch, _) => return Ok(()),
            (Request::Join { .. }, Some(_)) => return Err("you have already joined".into()),
            (_, None) => return Err("join first".into()),
        };
        let half = HARBOUR_SIDE * (ocean.players().len() as f32).sqrt() / 2.0;
        let place = ocean.safe_place(Rect::around(ocean.settings().bounds.centre(), [half; 2]))?;
        ocean.set_position(ocean.player(player).map_or(0, |player| player.fish.id), place)?;
        self.seat.say(&json!({ "type": "alive", "player": player.0, "name": names.get(&player) }));
        Ok(())
    }
}

/// Without whatever could hide it, or turn the text around it. `None` if nothing is left.
fn plain_name(name: &str) -> Option<String> {
    let is_unseen = |letter: &char| {
        letter.is_control()
            || matches!(letter, '\u{61c}' | '\u{115f}' | '\u{1160}' | '\u{2800}' | '\u{3164}' | '\u{ffa0}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{feff}')
    };
    let name: String =
        name.trim().chars().filter(|letter| !is_unseen(letter)).take(NAME_LENGTH).collect();
    Some(name.trim().to_owned()).filter(|name| !name.is_empty())
}
