//! The server behind `clawfin serve`. `docs/protocol.md` is its public face; this crate promises nothing.
//!
//! Four threads share no state. The network's turns sockets into seats, which are a pair of
//! short queues. The caller's owns the ocean, one owns the claw machines, and one the hordes.

mod arcade;
mod clock;
mod frame;
mod gate;
mod horde;
mod http;
mod json;
mod limits;
mod link;
mod names;
mod observatory;
mod origin;
mod page;
mod players;
mod room;

pub use origin::origin;

use arcade::Arcade;
use clawfin::fish::Ocean;
use clock::Clock;
use horde::Hordes;
use http::Rooms;
use observatory::Observatory;
use players::Players;
use room::Room;
use std::io;
use std::net::{SocketAddr, TcpListener};
use std::ops::ControlFlow;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

/// A server that is listening, and has yet to answer.
#[derive(Debug)]
pub struct Server {
    listener: TcpListener,
    origins: Vec<String>,
    token: String,
}

impl Server {
    /// Pages from `origins`, such as `https://fish.example`, may connect as well as its own.
    pub fn new(listener: TcpListener, origins: Vec<String>) -> io::Result<Self> {
        let origins = origins.iter().map(|text| origin(text)).collect::<Result<_, _>>();
        let origins = origins.map_err(|why| io::Error::new(io::ErrorKind::InvalidInput, why))?;
        let mut secret = [0; 16];
        getrandom::fill(&mut secret).map_err(|error| io::Error::other(error.to_string()))?;
        Ok(Self { listener, origins, token: format!("{:032x}", u128::from_le_bytes(secret)) })
    }

    /// Where it listens.
    pub fn address(&self) -> io::Result<SocketAddr> {
        self.listener.local_addr()
    }

    /// What the operator must show to change the shared world.
    pub fn token(&self) -> &str {
        &self.token
    }

    /// Plays `ocean` at 60 ticks a second, until `ticked` breaks. That gets the time of each tick, with all that
    /// it did for the clients. Everyone has left the ocean by the end.
    pub fn run(
        self,
        ocean: &mut Ocean,
        mut ticked: impl FnMut(Duration) -> ControlFlow<()>,
    ) -> io::Result<()> {
        self.run_with(ocean, |_, time| ticked(time))
    }

    /// Like [`run`](Self::run), and lends the ocean to `ticked`, which may take what it has recorded.
    pub fn run_with(
        self,
        ocean: &mut Ocean,
        mut ticked: impl FnMut(&mut Ocean, Duration) -> ControlFlow<()>,
    ) -> io::Result<()> {
        let ((to_ocean, at_ocean), (to_observatory, at_observatory)) = (channel(), channel());
        let ((to_arcade, at_arcade), (to_hordes, at_hordes)) = (channel(), channel());
        let (stop, stopped) = tokio::sync::watch::channel(());
        let rooms = Rooms {
            ocean: to_ocean,
            observatory: to_observatory,
            arcade: to_arcade,
            hordes: to_hordes,
        };
        let network = http::start(self.listener, self.origins, rooms, stopped)?;
        std::thread::scope(|threads| {
            threads.spawn(network);
            threads.spawn(|| Arcade::run(at_arcade));
            threads.spawn(|| Hordes::run(at_hordes));
            let (mut players, mut clock) = (Players::new(ocean, at_ocean), Clock::new());
            let mut observatory = Observatory::new(at_observatory, self.token);
            // Dropped before the seats, even in a panic, so that the other threads end and clients learn why.
            let _stop = stop;
            loop {
                clock.wait();
                let start = Instant::now();
                tick(ocean, &mut players, &mut observatory);
                if ticked(ocean, start.elapsed()).is_break() {
                    Players::dismiss_all(ocean);
                    return Ok(());
                }
            }
        })
    }
}

fn tick(ocean: &mut Ocean, players: &mut Players, observatory: &mut Observatory) {
    players.listen(ocean);
    observatory.listen(ocean);
    observatory.time_step(ocean);
    players.tell(ocean);
    observatory.tell(ocean);
}

/// For the fuzzer: a client in each room sends each of `messages`, a few ticks apart, with no network and no
/// waiting. The operator's token is `secret`. Returns how many were well formed.
pub fn rehearse<'a>(ocean: &mut Ocean, messages: impl Iterator<Item = &'a str>) -> usize {
    fn arriving<M>() -> (Receiver<link::Seat<M>>, link::Link<M>) {
        let ((door, arrivals), (seat, link)) = (channel(), link::pair());
        let _ = door.send(seat);
        (arrivals, link)
    }
    let ((at_ocean, mut player), (at_observatory, mut observer)) = (arriving(), arriving());
    let (mut players, mut observatory) =
        (Players::new(ocean, at_ocean), Observatory::new(at_observatory, "secret".into()));
    let (mut arcade, (seat, mut customer)) = (Arcade::default(), link::pair());
    arcade.admit(seat);
    let (mut hordes, (seat, mut visitor)) = (Hordes::for_rehearsal(), link::pair());
    // Making a town is slow, so that waits for a message that it would take.
    let mut seat = Some(seat);
    let is_taken = |text: &&str| {
        let is_for_horde = visitor.rehearse(text);
        if is_for_horde {
            seat.take().into_iter().for_each(|seat| hordes.admit(seat));
            (0..4).for_each(|_| hordes.tick());
        }
        let is_taken = player.rehearse(text) | observer.rehearse(text) | customer.rehearse(text);
        for _ in (0..10).filter(|_| is_taken) {
            tick(ocean, &mut players, &mut observatory);
            arcade.tick();
        }
        is_taken || is_for_horde
    };
    messages.filter(is_taken).count()
}
