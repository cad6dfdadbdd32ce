//! What one client may ask of the server. `docs/protocol.md` states each of these.

use std::ops::RangeInclusive;
use std::time::Duration;

/// Of a message from a client, in bytes.
pub(crate) const MESSAGE_SIZE: usize = 1024;
/// Messages a second. A client may be two seconds' worth ahead.
pub(crate) const MESSAGE_RATE: f64 = 120.0;
/// In characters.
pub(crate) const NAME_LENGTH: usize = 24;

/// How many may be open at once: in all, and from one address other than this machine's.
pub(crate) const CONNECTIONS: [usize; 2] = [640, 64];
pub(crate) const PLAYERS: [usize; 2] = [400, 32];
pub(crate) const OBSERVERS: [usize; 2] = [8, 2];
pub(crate) const MACHINES: [usize; 2] = [16, 4];
pub(crate) const HORDES: [usize; 2] = [4, 2];
/// Players whose links have dropped, and whose fish wait for them. Past this, the lowest score is let go.
pub(crate) const ABSENTEES: usize = 64;
/// How long each waits.
pub(crate) const ABSENCE_TICKS: u64 = 30 * 60;
/// In bytes. A shorter one could be guessed.
pub(crate) const TICKET_LENGTH: RangeInclusive<usize> = 16..=64;

/// For a whole HTTP request and its answer.
pub(crate) const REQUEST_TIME: Duration = Duration::from_secs(10);
/// For a client to send its first message. A WebSocket library answers pings by itself.
pub(crate) const FIRST_MESSAGE_TIME: Duration = Duration::from_secs(20);
/// For one message to go out.
pub(crate) const SEND_TIME: Duration = Duration::from_secs(5);
pub(crate) const PING_EVERY: Duration = Duration::from_secs(2);
/// How old the last ping that a client has answered may be.
pub(crate) const MOST_LAG: Duration = Duration::from_secs(10);
/// Messages on their way to a client.
pub(crate) const QUEUE: usize = 32;
/// A client with this many waiting misses the next frame.
pub(crate) const QUEUE_FOR_FRAMES: usize = 3;
