//! The clients of the shared ocean.

mod absentees;
mod view;

use crate::frame::hello;
use crate::json::short;
use crate::limits::TICKET_LENGTH;
use crate::link::Seat;
use crate::names::plain_name;
use absentees::Absentees;
use clawfin::fish::{Event, Ocean, Player, PlayerId};
use clawfin::spatial::Rect;
use serde::Deserialize;
use serde_json::{Value, json};
use std::collections::HashMap;
use std::sync::mpsc::Receiver;
use view::Viewer;

const TICKS_A_FRAME: u64 = 3;
const LEADERS: usize = 10;
/// Players start near the middle, so that they meet, in a square with this much room for each.
const HARBOUR_SIDE: f32 = 400.0;

type Outcome = Result<(), Box<dyn std::error::Error>>;

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub(crate) enum Request {
    Join { name: String, ticket: Option<String> },
    Steer { x: f64, y: f64 },
    Respawn,
    Watch,
}

pub(crate) struct Players {
    arrivals: Receiver<Seat<Request>>,
    clients: Vec<Client>,
    absentees: Absentees,
    names: HashMap<PlayerId, String>,
    viewer: Viewer,
}

struct Client {
    seat: Seat<Request>,
    player: Option<PlayerId>,
    /// The secret with which it can get its player back on another link.
    ticket: Option<String>,
    /// Spreads the clients' frames over the ticks.
    phase: u64,
}

impl Players {
    pub(crate) fn new(ocean: &mut Ocean, arrivals: Receiver<Seat<Request>>) -> Self {
        Self::dismiss_all(ocean);
        Self {
            arrivals,
            clients: Vec::new(),
            absentees: Absentees::default(),
            names: HashMap::new(),
            viewer: Viewer::default(),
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
            let phase = self.clients.len() as u64;
            self.clients.push(Client { seat, player: None, ticket: None, phase });
        }
        for nth in 0..self.clients.len() {
            while let Some(request) = self.clients[nth].seat.next() {
                if let Err(why) = self.grant(nth, request, ocean) {
                    self.clients[nth].seat.refuse(&why.to_string());
                }
            }
        }
        self.see_off(ocean);
    }

    fn grant(&mut self, nth: usize, request: Request, ocean: &mut Ocean) -> Outcome {
        match (request, self.clients[nth].player) {
            (Request::Join { name, ticket }, None) => self.join(nth, &name, ticket, ocean),
            (Request::Respawn, Some(player)) => {
                ocean.respawn(player)?;
                self.launch(nth, player, ocean)
            }
            (Request::Steer { x, y }, Some(player)) => {
                let scale = x.abs().max(y.abs()).max(1.0);
                let direction = [x, y].map(|part| (part / scale) as f32);
                Ok(ocean.steer(player, direction, x.hypot(y) as f32)?)
            }
            (Request::Watch, _) => Ok(()),
            (Request::Join { .. }, Some(_)) => Err("you have already joined".into()),
            (_, None) => Err("join first".into()),
        }
    }

    fn join(
        &mut self,
        nth: usize,
        name: &str,
        ticket: Option<String>,
        ocean: &mut Ocean,
    ) -> Outcome {
        if ticket.as_ref().is_some_and(|ticket| !TICKET_LENGTH.contains(&ticket.len())) {
            let (least, most) = TICKET_LENGTH.into_inner();
            return Err(format!("a ticket has {least} to {most} bytes").into());
        }
        let former = ticket.as_ref().and_then(|ticket| self.claim(ticket));
        let player = former.map_or_else(|| ocean.join(0), Ok)?;
        let client = &mut self.clients[nth];
        (client.player, client.ticket) = (Some(player), ticket);
        match former.and_then(|player| ocean.player(player)) {
            Some(dead) if !dead.alive => client.seat.say(&died(dead, None)),
            Some(_) => client.seat.say(&alive(player, &self.names, true)),
            None => {
                let name = plain_name(name).unwrap_or_else(|| format!("Fish {player}"));
                self.names.insert(player, name);
                self.launch(nth, player, ocean)?;
            }
        }
        Ok(())
    }

    /// Takes a player from whoever has this ticket. A client may be back before its old link is known to be dead.
    fn claim(&mut self, ticket: &str) -> Option<PlayerId> {
        match self.clients.iter_mut().find(|client| client.ticket.as_deref() == Some(ticket)) {
            Some(holder) => holder.ticket.take().and(holder.player.take()),
            None => self.absentees.claim(ticket),
        }
    }

    /// Puts a player's new fish among the others, and tells their client.
    fn launch(&mut self, nth: usize, player: PlayerId, ocean: &mut Ocean) -> Outcome {
        let half = HARBOUR_SIDE * (ocean.players().len() as f32).sqrt() / 2.0;
        let place = ocean.safe_place(Rect::around(ocean.settings().bounds.centre(), [half; 2]))?;
        ocean.set_position(ocean.player(player).map_or(0, |player| player.fish.id), place)?;
        self.clients[nth].seat.say(&alive(player, &self.names, false));
        Ok(())
    }

    /// Removes the clients that are gone, and their players unless those may come back.
    fn see_off(&mut self, ocean: &mut Ocean) {
        let mut leave = |ocean: &mut Ocean, player| {
            self.names.remove(&player);
            let _ = ocean.leave(player);
        };
        for client in self.clients.extract_if(.., |client| client.seat.is_gone()) {
            let Some(player) = client.player else { continue };
            match client.ticket.filter(|_| !client.seat.said_goodbye()) {
                Some(ticket) => {
                    let _ = ocean.steer(player, [0.0; 2], 0.0);
                    self.absentees.add(ticket, player, ocean.ticks());
                }
                None => leave(ocean, player),
            }
        }
        while let Some(player) = self.absentees.pop_overdue(ocean) {
            leave(ocean, player);
        }
    }

    /// Tells the clients of the tick that has just ended.
    pub(crate) fn tell(&mut self, ocean: &Ocean) {
        for event in ocean.events() {
            if let Event::Died { player, eater, .. } = *event
                && let Some(dead) = ocean.player(player)
                && let Some(client) =
                    self.clients.iter_mut().find(|client| client.player == Some(player))
            {
                let by = ocean.player_of(eater).and_then(|by| self.names.get(&by.id));
                client.seat.say(&died(dead, by));
            }
        }
        for Client { seat, player, phase, .. } in &mut self.clients {
            if (ocean.ticks() + *phase).is_multiple_of(TICKS_A_FRAME) && seat.keeps_up() {
                let player = player.and_then(|id| ocean.player(id));
                seat.send(self.viewer.frame(ocean, player, &self.names));
            }
        }
        if ocean.ticks().is_multiple_of(60) {
            self.post_leaders(ocean);
        }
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

fn alive(player: PlayerId, names: &HashMap<PlayerId, String>, resumed: bool) -> Value {
    json!({ "type": "alive", "player": player.0, "name": names.get(&player), "resumed": resumed })
}

fn died(player: &Player, by: Option<&String>) -> Value {
    json!({ "type": "died", "score": player.score.round(), "by": by })
}
