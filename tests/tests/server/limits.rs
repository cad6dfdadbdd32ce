//! Clients that do not keep to the protocol are dropped, and the others play on.

use clawfin::fish::{Ocean, Settings};
use clawfin_tests::served::{Client, Served, serve};
use serde_json::json;
use std::io::{Read, Write};
use std::net::TcpStream;
use tungstenite::Message;
use tungstenite::protocol::CloseFrame;

/// Runs `misbehave` while another client plays, and then waits until that one is alone again.
fn beside_a_player(fish: usize, misbehave: impl FnOnce(&Served) + Send) {
    serve(&mut Ocean::new(Settings::new(fish)).unwrap(), |server| {
        let mut player = Client::player(server.address, "Good");
        let (done, is_done) = std::sync::mpsc::channel::<()>();
        std::thread::scope(|threads| {
            threads.spawn(move || {
                while is_done.try_recv() == Err(std::sync::mpsc::TryRecvError::Empty) {
                    player.frame();
                }
                assert!((0..40).any(|_| player.news("leaders")["alive"].as_u64() <= Some(1)));
            });
            let _done = done;
            misbehave(server);
        });
    });
}

#[test]
fn a_client_that_closes_gets_its_reply() {
    beside_a_player(0, |server| {
        let mut client = Client::player(server.address, "Leaving");
        let close = CloseFrame { code: 1000.into(), reason: "bye".into() };
        client.0.close(Some(close)).unwrap();
        assert_eq!(client.ending().0, 1000);
    });
}

#[test]
fn a_malformed_or_oversized_message_ends_the_link_with_a_reason() {
    beside_a_player(0, |server| {
        let (nested, large) = (
            r#"{"x":"#.to_owned() + &"[".repeat(1000),
            json!({ "type": "join", "name": "x".repeat(2000) }).to_string(),
        );
        let cases: [(Message, u16, &str); _] = [
            ("{hello".into(), 1007, "key must be a string"),
            (r#"["join","Bad"]"#.into(), 1007, "a JSON object"),
            (r#"{"type":"teleport"}"#.into(), 1007, "unknown variant `teleport`"),
            (r#"{"type":"steer","x":null,"y":0}"#.into(), 1007, "invalid type"),
            (r#"{"type":"steer","x":1e999,"y":0}"#.into(), 1007, "out of range"),
            (format!(r#"{{"type":"{}"}}"#, "é".repeat(300)).into(), 1007, "unknown variant"),
            (nested.into(), 1007, "recursion"),
            (vec![0; 8].into(), 1003, "JSON text"),
            (large.into(), 1009, "1024"),
        ];
        for (message, code, reason) in cases {
            let mut client = Client::player(server.address, "Bad");
            client.0.send(message).unwrap();
            let ending = client.ending();
            assert!(ending.0 == code && ending.1.contains(reason), "{ending:?}");
        }
        // The header of a frame of a terabyte.
        let mut client = Client::player(server.address, "Bad");
        client.0.get_mut().write_all(&[0x81, 0xff, 0, 0, 1, 0, 0, 0, 0, 0, 1, 2, 3, 4]).unwrap();
        assert_eq!(client.ending().0, 1009);
    });
}

#[test]
fn a_flood_ends_the_link() {
    beside_a_player(0, |server| {
        for message in [r#"{"type":"steer","x":1,"y":0}"#.into(), Message::Ping(Default::default())]
        {
            let mut client = Client::player(server.address, "Flood");
            (0..2000).for_each(|_| client.0.write(message.clone()).unwrap());
            client.0.flush().unwrap();
            assert_eq!(client.ending(), (1008, "you send too many messages".into()));
        }
    });
}

#[test]
fn a_player_that_has_stopped_reading_is_dropped_even_if_it_steers() {
    serve(&mut Ocean::new(Settings::new(0)).unwrap(), |server| {
        let [_silent, mut deaf] =
            ["Silent", "Deaf"].map(|name| Client::player(server.address, name));
        let mut watcher = Client::new(server.address, "ocean");
        watcher.send(json!({ "type": "watch" }));
        assert_eq!(watcher.news("leaders")["alive"], 2);
        assert!((0..40).any(|_| {
            let _ = deaf.0.send(r#"{"type":"steer","x":0,"y":0}"#.into());
            watcher.news("leaders")["alive"] == 0
        }));
    });
}

#[test]
fn an_observer_that_never_reads_is_dropped() {
    beside_a_player(20_000, |server| {
        let mut client = Client::new(server.address, "observatory");
        let view = json!({ "type": "view", "area": [0, 0, 1e9, 1e9] }).to_string();
        let is_dropped = (0..600).any(|_| {
            std::thread::sleep(std::time::Duration::from_millis(100));
            client.0.send(view.as_str().into()).is_err()
        });
        assert!(is_dropped);
    });
}

#[test]
fn a_client_that_only_answers_pings_loses_its_seat_and_a_watcher_keeps_its_own() {
    beside_a_player(0, |server| {
        let mut watcher = Client::new(server.address, "ocean");
        watcher.send(json!({ "type": "watch" }));
        let rooms = ["claw"; 16].into_iter().chain(["observatory", "ocean"]);
        std::thread::scope(|threads| {
            let address = server.address;
            let silent = |room| threads.spawn(move || Client::new(address, room).ending());
            let silent: Vec<_> = rooms.map(silent).collect();
            while !silent.iter().all(|client| client.is_finished()) {
                watcher.frame();
            }
            for client in silent {
                assert_eq!(client.join().unwrap(), (1008, "you have sent no message".into()));
            }
        });
        (0..3).for_each(|_| _ = watcher.news("leaders"));
        assert_eq!(Client::new(server.address, "claw").news("hello")["protocol"], 1);
    });
}

#[test]
fn every_path_takes_watch_and_does_not_refuse_it() {
    beside_a_player(0, |server| {
        for (room, request, why) in [
            ("ocean", json!({ "type": "respawn" }), "join first"),
            ("observatory", json!({ "type": "backend", "name": "grid", "token": "" }), "token"),
            ("claw", json!({ "type": "start", "policy": "greedy", "claws": 9 }), "claws"),
        ] {
            let mut client = Client::new(server.address, room);
            assert_eq!(client.news("hello")["more_requests"], json!(["watch"]));
            client.send(json!({ "type": "watch" }));
            client.send(request);
            let refusal = client.news("refused");
            assert!(refusal["message"].as_str().unwrap().contains(why), "{refusal}");
        }
    });
}

#[test]
fn a_request_that_never_ends_is_dropped() {
    beside_a_player(0, |server| {
        let mut stream = TcpStream::connect(server.address).unwrap();
        stream.write_all(b"GET / HTTP/1.1\r\nHost: local").unwrap();
        stream.set_read_timeout(Some(std::time::Duration::from_secs(60))).unwrap();
        assert_eq!(stream.read(&mut [0]).unwrap(), 0);
    });
}

#[test]
fn a_full_room_says_so_and_a_freed_place_is_given_again() {
    beside_a_player(0, |server| {
        for (room, most, why) in [
            ("claw", 16, "every machine is taken"),
            ("observatory", 8, "the observatory is full"),
            ("ocean", 399, "the ocean is full"),
        ] {
            let mut inside: Vec<Client> =
                (0..most).map(|_| Client::new(server.address, room)).collect();
            assert!(inside.iter_mut().all(|client| client.news("hello")["protocol"] == 1));
            assert_eq!(Client::new(server.address, room).ending(), (1013, why.into()));
            inside.pop();
            assert!(
                (0..1000).any(|_| !Client::new(server.address, room).0.read().unwrap().is_close())
            );
        }
    });
}

#[test]
fn only_our_own_page_and_those_named_may_connect() {
    serve(&mut Ocean::new(Settings::new(0)).unwrap(), |server| {
        let answer = |path: &str, headers: String| {
            let mut stream = TcpStream::connect(server.address).unwrap();
            let upgrade = "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==";
            write!(stream, "GET {path} HTTP/1.1\r\n{upgrade}\r\n{headers}\r\n\r\n").unwrap();
            let mut status = [0; 12];
            stream.read_exact(&mut status).unwrap();
            String::from_utf8_lossy(&status[9..]).parse::<u16>().unwrap()
        };
        for (host, origin, status) in [
            ("127.0.0.1:80", "http://127.0.0.1:80", 101),
            ("localhost:9", "http://localhost:9", 101),
            ("[::1]:9", "http://[::1]:9", 101),
            ("127.0.0.1:80", "https://fish.example", 101),
            ("127.0.0.1:80", "http://127.0.0.1", 101),
            ("LocalHost:443", "https://localhost", 101),
            ("127.0.0.1:80", "http://fish.example", 403),
            ("127.0.0.1:80", "https://fish.example:444", 403),
            ("127.0.0.1:80", "http://127.0.0.1:81", 403),
            ("127.0.0.1:80", "https://other.example", 403),
            ("127.0.0.1:80", "null", 403),
            ("other.example:80", "http://other.example:80", 403),
        ] {
            assert_eq!(
                answer("/v1/claw", format!("Host: {host}\r\nOrigin: {origin}")),
                status,
                "{origin}"
            );
        }
        assert_eq!(
            ["/v1/ocean", "/v2/ocean", "/../Cargo.toml", "/"]
                .map(|path| answer(path, "Host: x".into())),
            [101, 404, 404, 200]
        );
    });
}
