//! A bot that eats what it can, runs from what it must, and respawns. `docs/protocol.md` explains the bytes.
//!
//!     cargo run --release --example bot -- 127.0.0.1:8642 Nibbler

use serde_json::{Value, json};
use tungstenite::Message;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut args = std::env::args().skip(1);
    let address = args.next().unwrap_or("127.0.0.1:8642".into());
    let name = args.next().unwrap_or("Bot".into());
    let (mut socket, _) = tungstenite::connect(format!("ws://{address}/v1/ocean"))?;
    socket.send(json!({ "type": "join", "name": name }).to_string().into())?;
    loop {
        let reply = match socket.read()? {
            Message::Binary(frame) if frame[0] == 1 => {
                let [x, y] = heading(&frame);
                json!({ "type": "steer", "x": x, "y": y })
            }
            Message::Text(text) => match serde_json::from_str::<Value>(&text)? {
                news if news["type"] == "died" => {
                    println!("eaten, with a score of {}", news["score"]);
                    json!({ "type": "respawn" })
                }
                _ => continue,
            },
            Message::Close(why) => {
                println!("closed: {}", why.map(|why| why.reason).unwrap_or_default());
                return Ok(());
            }
            _ => continue,
        };
        socket.send(reply.to_string().into())?;
    }
}

/// Food pulls and threats push, the nearer the harder. The server cuts the sum to full speed.
fn heading(frame: &[u8]) -> [f32; 2] {
    let count = usize::from(u16::from_le_bytes([frame[2], frame[3]]));
    let unit = f32::from_le_bytes([frame[20], frame[21], frame[22], frame[23]]);
    let mut sum = [0.0; 2];
    // The first fish is our own, and the places of the others are from there.
    for fish in frame[32..].chunks(8).take(count).skip(1) {
        let [x, y] =
            [2, 4].map(|at| f32::from(i16::from_le_bytes([fish[at], fish[at + 1]])) * unit);
        let liking = match fish[7] & 3 {
            0 => 0.0,
            2 => -2.0,
            _ => 1.0,
        };
        let pull = 1e9 * liking / x.hypot(y).max(1.0).powi(4);
        sum = [sum[0] + pull * x, sum[1] + pull * y];
    }
    sum
}
