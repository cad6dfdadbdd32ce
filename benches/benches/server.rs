//! The server under load, on loopback: 200 bots in an ocean of 100,000 fish. It takes about a minute, and prints
//! the table in `docs/performance.md`.

use clawfin::fish::{Ocean, Settings};
use clawfin_tests::served::{Client, Served, read_frame, serve};
use serde_json::json;
use std::time::{Duration, Instant};
use tungstenite::Message;

const FISH: usize = 100_000;
const BOTS: usize = 200;
/// Spells with and without the bots take turns, so that a slow spell of the machine falls on both.
const ROUNDS: usize = 3;
const SPELL: Duration = Duration::from_secs(5);

fn main() {
    println!(
        "| crowding | tick, no clients | tick, {BOTS} bots | ratio | p99, {BOTS} bots | frames a second | kB a second: mean | most |"
    );
    println!("| --- | ---: | ---: | ---: | ---: | ---: | ---: | ---: |");
    for crowding in [1.0, 10.0] {
        let mut ocean =
            Ocean::new(Settings::new(FISH).with_crowding(crowding)).expect("valid settings");
        serve(&mut ocean, |server| {
            let (mut idle, mut busy, mut traffic) = (Vec::new(), Vec::new(), Vec::new());
            for _ in 0..ROUNDS {
                idle.extend(ticks_during(server, || std::thread::sleep(SPELL)));
                let mut bots: Vec<Bot> = (0..BOTS).map(|nth| Bot::new(server, nth)).collect();
                play(&mut bots, SPELL / 5);
                bots.iter_mut().for_each(|bot| bot.traffic = [0; 2]);
                busy.extend(ticks_during(server, || play(&mut bots, SPELL)));
                traffic.extend(
                    bots.into_iter()
                        .map(|bot| bot.traffic.map(|count| count as f64 / SPELL.as_secs_f64())),
                );
                std::thread::sleep(SPELL / 10);
            }
            let mean = |values: &mut dyn ExactSizeIterator<Item = f64>| {
                1.0 / values.len() as f64 * values.sum::<f64>()
            };
            let [quiet, loaded] = [&idle, &busy].map(|ticks| mean(&mut ticks.iter().copied()));
            let [frames, bytes] =
                [0, 1].map(|nth| mean(&mut traffic.iter().map(|rates| rates[nth])));
            let most = traffic.iter().map(|rates| rates[1]).fold(0.0, f64::max);
            busy.sort_by(f64::total_cmp);
            let (ratio, p99, [bytes, most]) =
                (loaded / quiet, busy[busy.len() * 99 / 100], [bytes, most].map(|rate| rate / 1e3));
            println!(
                "| {crowding} | {quiet:.1} | {loaded:.1} | **{ratio:.2}×** | {p99:.1} | {frames:.1} | {bytes:.1} | **{most:.1}** |"
            );
        });
    }
}

/// In ms.
fn ticks_during(server: &Served, job: impl FnOnce()) -> Vec<f64> {
    server.ticks.try_iter().for_each(drop);
    job();
    server.ticks.try_iter().map(|time| time.as_secs_f64() * 1e3).collect()
}

fn play(bots: &mut [Bot], time: Duration) {
    let start = Instant::now();
    while start.elapsed() < time {
        bots.iter_mut().for_each(Bot::turn);
        std::thread::sleep(Duration::from_millis(30));
    }
}

/// It answers every frame: it swims at the nearest food, or respawns.
struct Bot {
    client: Client,
    /// The frames, and the bytes with their WebSocket headers.
    traffic: [usize; 2],
}

impl Bot {
    fn new(server: &Served, nth: usize) -> Self {
        let mut client = Client::new(server.address, "ocean");
        client.send(json!({ "type": "join", "name": format!("Bot {nth}") }));
        client.0.get_ref().set_nonblocking(true).expect("it is a socket");
        Self { client, traffic: [0; 2] }
    }

    fn turn(&mut self) {
        loop {
            let message = match self.client.0.read() {
                Err(tungstenite::Error::Io(error))
                    if error.kind() == std::io::ErrorKind::WouldBlock =>
                {
                    return;
                }
                message => message.expect("no bot is dropped"),
            };
            self.traffic = [
                self.traffic[0] + usize::from(message.is_binary()),
                self.traffic[1] + message.len() + 4,
            ];
            match message {
                Message::Binary(bytes) => {
                    let frame = read_frame(&bytes);
                    if let Some(food) =
                        frame.fish.iter().find(|fish| frame.has_subject && fish.kind == 1)
                    {
                        let [x, y] =
                            [0, 1].map(|axis| food.position[axis] - frame.fish[0].position[axis]);
                        self.client.send(json!({ "type": "steer", "x": x, "y": y }));
                    }
                }
                Message::Text(text) if text.contains(r#""type":"died""#) => {
                    self.client.send(json!({ "type": "respawn" }))
                }
                _ => {}
            }
        }
    }
}
