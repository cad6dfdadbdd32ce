//! The network's thread: accepts connections, serves the page, and seats those who ask for a socket.

use crate::gate::{Gate, Pass};
use crate::link::{self, End, Seat};
use crate::{arcade, horde, limits, observatory, origin, page, players};
use axum::extract::ws::{WebSocketUpgrade, close_code};
use axum::http::header::{HOST, ORIGIN};
use axum::http::{HeaderMap, StatusCode};
use axum::response::IntoResponse;
use axum::routing::{MethodRouter, get};
use axum::{Extension, Router};
use hyper::server::conn::http1;
use hyper_util::rt::TokioIo;
use hyper_util::service::TowerToHyperService;
use serde::de::DeserializeOwned;
use std::io;
use std::net::IpAddr;
use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::time::Duration;
use tokio::net::TcpListener;
use tokio::sync::watch;
use tokio::time::{sleep, timeout};

/// The most bytes of a request's headers, cookies of other local servers included.
const REQUEST_SIZE: usize = 32 << 10;

/// The way to each game.
pub(crate) struct Rooms {
    pub(crate) ocean: Sender<Seat<players::Request>>,
    pub(crate) observatory: Sender<Seat<observatory::Request>>,
    pub(crate) arcade: Sender<Seat<arcade::Request>>,
    pub(crate) hordes: Sender<Seat<horde::Request>>,
}

/// What every route needs.
struct Door {
    origins: Vec<String>,
    is_local: bool,
    stopped: watch::Receiver<()>,
}

/// Prepares all that can fail, and returns the thread's job. That ends soon after `stopped`'s sender is dropped.
pub(crate) fn start(
    listener: std::net::TcpListener,
    origins: Vec<String>,
    rooms: Rooms,
    mut stopped: watch::Receiver<()>,
) -> io::Result<impl FnOnce() + Send> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let door = Arc::new(Door {
        origins,
        is_local: listener.local_addr()?.ip().is_loopback(),
        stopped: stopped.clone(),
    });
    listener.set_nonblocking(true)?;
    let listener = runtime.block_on(async { TcpListener::from_std(listener) })?;
    let router = Router::new()
        .route("/v1/ocean", room(&door, rooms.ocean, limits::PLAYERS, "the ocean is full"))
        .route(
            "/v1/observatory",
            room(&door, rooms.observatory, limits::OBSERVERS, "the observatory is full"),
        )
        .route("/v1/claw", room(&door, rooms.arcade, limits::MACHINES, "every machine is taken"))
        .route("/v1/horde", room(&door, rooms.hordes, limits::HORDES, "every horde is taken"))
        .fallback(get(page::serve));
    let connections = Gate::new(limits::CONNECTIONS);
    Ok(move || {
        runtime.block_on(async {
            tokio::select! {
                () = accept(listener, router, &connections) => {}
                _ = stopped.changed() => {}
            }
            let goodbyes = async {
                while !connections.is_empty() {
                    sleep(Duration::from_millis(10)).await;
                }
            };
            let _ = timeout(Duration::from_secs(1), goodbyes).await;
        });
    })
}

async fn accept(listener: TcpListener, router: Router, connections: &Gate) {
    loop {
        let Ok((stream, peer)) = listener.accept().await else {
            // Out of descriptors, most likely. Some will come free.
            sleep(Duration::from_millis(50)).await;
            continue;
        };
        let Some(pass) = connections.admit(peer.ip()) else { continue };
        let _ = stream.set_nodelay(true);
        let service = TowerToHyperService::new(router.clone().layer(Extension(Arc::new(pass))));
        let connection = http1::Builder::new()
            .max_buf_size(REQUEST_SIZE)
            .serve_connection(TokioIo::new(stream), service);
        tokio::spawn(timeout(limits::REQUEST_TIME, connection.with_upgrades()));
    }
}

fn room<M: DeserializeOwned + Send + 'static>(
    door: &Arc<Door>,
    game: Sender<Seat<M>>,
    most: [usize; 2],
    when_full: &'static str,
) -> MethodRouter {
    let (door, gate) = (door.clone(), Gate::new(most));
    get(
        move |Extension(connection): Extension<Arc<Pass>>,
              headers: HeaderMap,
              upgrade: WebSocketUpgrade| async move {
            if !door.trusts(&headers) {
                return (
                    StatusCode::FORBIDDEN,
                    "A page from there may not connect; see `clawfin serve --origin`.\n",
                )
                    .into_response();
            }
            let upgrade = upgrade
                .max_message_size(limits::MESSAGE_SIZE)
                .max_frame_size(limits::MESSAGE_SIZE)
                .read_buffer_size(4 * limits::MESSAGE_SIZE);
            upgrade.on_upgrade(async move |socket| {
                let ((seat, link), place) = (link::pair(), gate.admit(connection.address));
                if place.is_some() && game.send(seat).is_ok() {
                    link.run(socket, door.stopped.clone()).await;
                } else {
                    End(close_code::AGAIN, when_full.into()).tell(socket).await;
                }
                drop(connection);
            })
        },
    )
}

impl Door {
    /// Whether a request is from our own page, from one that the operator named, or from no page at all.
    fn trusts(&self, headers: &HeaderMap) -> bool {
        let text = |name| headers.get(name).map(|value| value.to_str().unwrap_or_default());
        let (Some(from), host) = (text(ORIGIN), text(HOST).unwrap_or_default()) else {
            return true;
        };
        let Ok(from) = origin(from) else { return false };
        let is_own = ["http", "https"]
            .iter()
            .any(|scheme| origin(&format!("{scheme}://{host}")).is_ok_and(|own| own == from));
        // Anyone can point a name of their own at this machine, and then pass for our page.
        let name = host
            .trim_end_matches(|letter: char| letter.is_ascii_digit())
            .strip_suffix(':')
            .unwrap_or(host);
        let is_our_name = !self.is_local
            || name.eq_ignore_ascii_case("localhost")
            || name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok();
        (is_own && is_our_name) || self.origins.contains(&from)
    }
}
