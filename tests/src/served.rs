//! A server on loopback, and clients that read it as `docs/protocol.md` says.

use clawfin::fish::Ocean;
use clawfin_server::Server;
use serde_json::{Value, json};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::ops::ControlFlow;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};
use tungstenite::{Message, WebSocket};

/// Only a broken server takes this long.
const PATIENCE: Duration = Duration::from_secs(60);

/// A server that is running.
pub struct Served {
    /// Where it listens.
    pub address: SocketAddr,
    /// The operator's.
    pub token: String,
    /// The time of each tick.
    pub ticks: Receiver<Duration>,
}

/// Serves `ocean` for as long as `visit` runs. Pages from `https://fish.example` may connect too.
pub fn serve<T: Send>(ocean: &mut Ocean, visit: impl FnOnce(&Served) -> T + Send) -> T {
    let listener = TcpListener::bind("127.0.0.1:0").expect("a port is free");
    let (server, (times, ticks)) = (
        Server::new(listener, vec!["https://Fish.example:443/".into()]).expect("a token"),
        channel(),
    );
    let served = Served {
        address: server.address().expect("it listens"),
        token: server.token().into(),
        ticks,
    };
    std::thread::scope(|threads| {
        let visitor = threads.spawn(move || visit(&served));
        let ticked = |time| {
            if times.send(time).is_ok() {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        };
        server.run(ocean, ticked).expect("the server starts");
        visitor.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

/// One connection.
pub struct Client(pub WebSocket<TcpStream>);

/// One fish of a frame.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct Seen {
    pub id: u16,
    pub position: [f32; 2],
    pub radius: f32,
    pub kind: u8,
    pub name: Option<String>,
    pub grace: u16,
}

/// A binary frame.
#[derive(Debug)]
#[allow(missing_docs)]
pub struct Frame {
    pub bytes: usize,
    pub has_subject: bool,
    pub tick: u32,
    pub in_view: u32,
    pub reach: f32,
    pub fish: Vec<Seen>,
}

impl Client {
    /// Connects to `ocean`, `observatory`, `horde` or `claw`.
    pub fn new(address: SocketAddr, room: &str) -> Self {
        let stream = TcpStream::connect(address).expect("the server listens");
        stream
            .set_read_timeout(Some(PATIENCE))
            .and(stream.set_nodelay(true))
            .expect("it is a socket");
        Self(
            tungstenite::client(format!("ws://{address}/v1/{room}"), stream)
                .expect("the server upgrades")
                .0,
        )
    }

    /// Joins the ocean.
    pub fn player(address: SocketAddr, name: &str) -> Self {
        let mut client = Self::new(address, "ocean");
        client.send(json!({ "type": "join", "name": name }));
        client.news("alive");
        client
    }

    /// Sends one message.
    pub fn send(&mut self, request: Value) {
        self.0.send(request.to_string().into()).expect("the link is open");
    }

    fn next<T>(&mut self, mut wanted: impl FnMut(Message) -> Option<T>) -> T {
        let start = Instant::now();
        let mut messages = std::iter::repeat_with(|| self.0.read().expect("the link is open"));
        messages
            .by_ref()
            .take_while(|_| start.elapsed() < PATIENCE)
            .find_map(&mut wanted)
            .expect("it comes in time")
    }

    /// The next text message of this type.
    pub fn news(&mut self, kind: &str) -> Value {
        self.next(|message| {
            serde_json::from_str(message.to_text().ok()?)
                .ok()
                .filter(|news: &Value| news["type"] == kind)
        })
    }

    /// The next binary message.
    pub fn bytes(&mut self) -> Vec<u8> {
        self.next(|message| message.is_binary().then(|| message.into_data().to_vec()))
    }

    /// The next frame of the ocean.
    pub fn frame(&mut self) -> Frame {
        read_frame(&self.bytes())
    }

    /// Reads on until the server closes the link, and returns its code and its reason.
    pub fn ending(&mut self) -> (u16, String) {
        self.next(|message| match message {
            Message::Close(Some(close)) => Some((close.code.into(), close.reason.to_string())),
            _ => None,
        })
    }
}

/// Decodes a binary frame.
pub fn read_frame(bytes: &[u8]) -> Frame {
    let short = |at: usize| u16::from_le_bytes([bytes[at], bytes[at + 1]]);
    let long = |at: usize| u32::from(short(at)) | u32::from(short(at + 2)) << 16;
    let (float, mut end) = (|at| f32::from_bits(long(at)), 32 + 8 * usize::from(short(2)));
    let seen = |at: usize| Seen {
        id: short(at),
        position: [0, 1].map(|axis| {
            float(12 + 4 * axis) + f32::from(short(at + 2 + 2 * axis) as i16) * float(20)
        }),
        radius: (f32::from(bytes[at + 6]) / 20.0 - 2.0).exp2(),
        kind: bytes[at + 7] & 3,
        name: None,
        grace: 0,
    };
    let mut fish: Vec<Seen> = (32..end).step_by(8).map(seen).collect();
    for _ in 0..bytes[1] {
        let name = &bytes[end + 2..][..bytes[end + 1].into()];
        fish[usize::from(bytes[end])].name = String::from_utf8(name.into()).ok();
        end += 2 + name.len();
    }
    let graces = usize::from(bytes[end]);
    for at in (end + 1..).step_by(3).take(graces) {
        fish[usize::from(bytes[at])].grace = short(at + 1);
    }
    end += 1 + 3 * graces;
    assert_eq!(end, bytes.len());
    Frame {
        bytes: end,
        has_subject: bytes[0] & 1 == 1,
        tick: long(4),
        in_view: long(8),
        reach: float(24),
        fish,
    }
}
