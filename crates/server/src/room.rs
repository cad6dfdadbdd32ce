//! A room that gives each client a game of its own, and has a thread to itself.

use crate::clock::Clock;
use crate::link::Seat;
use std::sync::mpsc::Receiver;

pub(crate) trait Room: Default {
    type Request;

    fn admit(&mut self, seat: Seat<Self::Request>);

    fn is_empty(&self) -> bool;

    /// Steps every game, and drops those whose clients are gone.
    fn tick(&mut self);

    /// Runs until the network's thread has ended, and sleeps while the room is empty.
    fn run(arrivals: Receiver<Seat<Self::Request>>) {
        let (mut room, mut clock) = (Self::default(), Clock::new());
        loop {
            if room.is_empty() {
                let Ok(first) = arrivals.recv() else { return };
                room.admit(first);
            }
            arrivals.try_iter().for_each(|seat| room.admit(seat));
            clock.wait();
            room.tick();
        }
    }
}
