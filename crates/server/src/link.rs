//! One client's socket. It holds the client to the limits, so that a game sees only well-formed messages.

use crate::limits::{
    FIRST_MESSAGE_TIME, MESSAGE_RATE, MOST_LAG, PING_EVERY, QUEUE, QUEUE_FOR_FRAMES, SEND_TIME,
};
use axum::extract::ws::{CloseFrame, Message, WebSocket, close_code};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use std::error::Error;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};
use tokio::sync::mpsc::{self, error::TryRecvError};
use tokio::sync::watch;
use tokio::time::timeout;

/// Rises only with a change that an older client could not follow, and is then a new path beside the old.
pub(crate) const PROTOCOL: u32 = 1;
/// What every path takes, though not every server of this protocol does.
pub(crate) const MORE_REQUESTS: [&str; 1] = ["watch"];
const BURST: f64 = 2.0 * MESSAGE_RATE;
/// For a client to take its last message.
const GOODBYE_TIME: Duration = Duration::from_millis(500);

/// A game's end of a link. Dropping it disconnects the client.
pub(crate) struct Seat<M> {
    inbox: mpsc::Receiver<M>,
    outbox: mpsc::Sender<Message>,
    is_gone: bool,
    said_goodbye: Arc<AtomicBool>,
}

/// The network's end.
pub(crate) struct Link<M> {
    inbox: mpsc::Sender<M>,
    outbox: mpsc::Receiver<Message>,
    said_goodbye: Arc<AtomicBool>,
}

pub(crate) fn pair<M>() -> (Seat<M>, Link<M>) {
    let ((to_game, inbox), (outbox, from_game)) =
        (mpsc::channel(BURST as usize), mpsc::channel(QUEUE));
    let said_goodbye = Arc::<AtomicBool>::default();
    let link = Link { inbox: to_game, outbox: from_game, said_goodbye: said_goodbye.clone() };
    (Seat { inbox, outbox, is_gone: false, said_goodbye }, link)
}

impl<M> Seat<M> {
    pub(crate) fn next(&mut self) -> Option<M> {
        let message = self.inbox.try_recv();
        self.is_gone |= matches!(message, Err(TryRecvError::Disconnected));
        message.ok()
    }

    /// Whether it has left, or has fallen too far behind to stay.
    pub(crate) fn is_gone(&self) -> bool {
        self.is_gone
    }

    /// Whether it closed the link because it is done, and not because the link failed.
    pub(crate) fn said_goodbye(&self) -> bool {
        self.said_goodbye.load(Ordering::Acquire)
    }

    /// Whether it has taken enough of what it was sent to be sent a frame.
    pub(crate) fn keeps_up(&self) -> bool {
        QUEUE - self.outbox.capacity() < QUEUE_FOR_FRAMES
    }

    pub(crate) fn send(&mut self, message: impl Into<Message>) {
        self.is_gone |= self.outbox.try_send(message.into()).is_err();
    }

    pub(crate) fn say(&mut self, message: &Value) {
        self.send(message.to_string());
    }

    /// Turns down a request that was well formed. In a burst, not every refusal is told.
    pub(crate) fn refuse(&mut self, why: &str) {
        if self.outbox.capacity() > QUEUE / 2 {
            self.say(&json!({ "type": "refused", "message": why }));
        }
    }
}

/// Why a link ends: a WebSocket close code, and a reason for people.
pub(crate) struct End(pub(crate) u16, pub(crate) String);

impl End {
    fn policy(reason: &str) -> Self {
        Self(close_code::POLICY, reason.into())
    }

    pub(crate) async fn tell(mut self, mut socket: WebSocket) {
        // A close frame has room for 123 bytes.
        while self.1.len() > 123 {
            self.1.pop();
        }
        let goodbye = async {
            // This fails if the client closed first. Reading on then sends the reply that it is owed.
            let close = CloseFrame { code: self.0, reason: self.1.into() };
            let _ = socket.send(Message::Close(Some(close))).await;
            // Closing with input unread would reset the connection, and lose the reason.
            while socket.recv().await.transpose()?.is_some() {}
            Ok::<(), axum::Error>(())
        };
        let _ = timeout(GOODBYE_TIME, goodbye).await;
    }
}

impl<M: DeserializeOwned> Link<M> {
    /// Carries messages both ways, until either side has had enough.
    pub(crate) async fn run(mut self, mut socket: WebSocket, mut stopped: watch::Receiver<()>) {
        let end = tokio::select! {
            _ = stopped.changed() => None,
            Err(end) = self.carry(&mut socket) => stopped.has_changed().is_ok().then_some(end),
        };
        let end =
            end.unwrap_or_else(|| End(close_code::AWAY, "the server is shutting down".into()));
        drop(self);
        end.tell(socket).await;
    }

    /// With no socket: hands a message to the game, if it is well formed, and drops what the game has sent.
    pub(crate) fn rehearse(&mut self, text: &str) -> bool {
        while self.outbox.try_recv().is_ok() {}
        parse(text).is_ok_and(|message| self.inbox.try_send(message).is_ok())
    }

    async fn carry(&mut self, socket: &mut WebSocket) -> Result<(), End> {
        let too_slow = || End::policy("you read too slowly");
        let (mut heard, mut allowance) = (Instant::now(), BURST);
        let (opened, mut pings) = (Instant::now(), tokio::time::interval(PING_EVERY));
        // A ping holds the time, so its pong shows how far the client has read, whatever else it sends.
        let (now, mut read_up_to) = (|| opened.elapsed().as_millis() as u64, 0);
        let mut has_spoken = false;
        loop {
            let outgoing = tokio::select! {
                message = self.outbox.recv() => message.ok_or_else(too_slow)?,
                _ = pings.tick() => {
                    if Duration::from_millis(now() - read_up_to) > MOST_LAG {
                        return Err(End::policy("you read too slowly, or answer no pings"));
                    }
                    if !has_spoken && opened.elapsed() >= FIRST_MESSAGE_TIME {
                        return Err(End::policy("you have sent no message"));
                    }
                    Message::Ping(now().to_le_bytes().to_vec().into())
                }
                message = socket.recv() => {
                    let quiet = std::mem::replace(&mut heard, Instant::now()).elapsed().as_secs_f64();
                    allowance = BURST.min(allowance + quiet * MESSAGE_RATE) - 1.0;
                    if allowance < 0.0 {
                        return Err(End::policy("you send too many messages"));
                    }
                    if let Some(Ok(Message::Pong(echo))) = &message {
                        let sent = echo.first_chunk().map(|&time| u64::from_le_bytes(time));
                        read_up_to = sent.filter(|&sent| sent <= now()).unwrap_or(read_up_to);
                    }
                    has_spoken |= matches!(message, Some(Ok(Message::Text(_))));
                    self.take(message).await?;
                    continue;
                }
            };
            timeout(SEND_TIME, socket.send(outgoing))
                .await
                .ok()
                .and_then(Result::ok)
                .ok_or_else(too_slow)?;
        }
    }

    async fn take(&self, message: Option<Result<Message, axum::Error>>) -> Result<(), End> {
        match message {
            Some(Ok(Message::Text(text))) => {
                let _ = self.inbox.send(parse(&text)?).await;
                Ok(())
            }
            Some(Ok(Message::Ping(_) | Message::Pong(_))) => Ok(()),
            Some(Ok(Message::Binary(_))) => {
                Err(End(close_code::UNSUPPORTED, "messages are JSON text".into()))
            }
            Some(Ok(Message::Close(close))) => {
                let is_done = |close: CloseFrame| {
                    [close_code::NORMAL, close_code::AWAY].contains(&close.code)
                };
                self.said_goodbye.store(close.is_none_or(is_done), Ordering::Release);
                Err(End(close_code::NORMAL, String::new()))
            }
            None => Err(End(close_code::NORMAL, String::new())),
            Some(Err(error)) => {
                let is_large = matches!(
                    error.source().and_then(|cause| cause.downcast_ref()),
                    Some(tungstenite::Error::Capacity(_))
                );
                Err(End(
                    if is_large { close_code::SIZE } else { close_code::PROTOCOL },
                    error.to_string(),
                ))
            }
        }
    }
}

fn parse<M: DeserializeOwned>(text: &str) -> Result<M, End> {
    if !text.trim_start().starts_with('{') {
        return Err(End(close_code::INVALID, "a message is a JSON object".into()));
    }
    serde_json::from_str(text).map_err(|error| End(close_code::INVALID, error.to_string()))
}
