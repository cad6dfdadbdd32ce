//! `clawfin serve`.

use crate::Shell;
use std::net::TcpListener;

#[test]
fn a_busy_port_is_named() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port();
    assert!(
        Shell::new("serve", "")
            .refusal(&format!("--port {port}"))
            .contains(&format!("port {port} is in use"))
    );
}

#[test]
fn an_origin_needs_a_scheme() {
    assert!(
        Shell::new("serve", "").refusal("--origin fish.example").contains("https://fish.example")
    );
}

#[cfg(target_os = "linux")]
#[test]
fn memory_stays_flat_under_bad_clients_and_the_game_replays() {
    use std::io::{BufRead, BufReader};
    use std::process::{Child, Command, Stdio};

    struct Running(Child);
    impl Drop for Running {
        fn drop(&mut self) {
            let _ = self.0.kill();
        }
    }

    let shell = Shell::new("serve", "");
    let mut server = Running(
        shell.command("--port 0 --count 500 --record game").stdout(Stdio::piped()).spawn().unwrap(),
    );
    let mut lines = BufReader::new(server.0.stdout.take().unwrap()).lines().map(Result::unwrap);
    let address = lines.next().unwrap().replace("Play at http", "ws") + "v1/ocean";
    assert!(address.starts_with("ws://127.0.0.1:"));
    let kilobytes = || {
        let status = std::fs::read_to_string(format!("/proc/{}/status", server.0.id())).unwrap();
        status
            .split("RssAnon:")
            .nth(1)
            .unwrap()
            .split_whitespace()
            .next()
            .unwrap()
            .parse::<u32>()
            .unwrap()
    };
    let pester = |rounds: usize| {
        for bad in ["{".into(), "x".repeat(100_000), r#"{"type":"steer","x":1,"y":0}"#.into()]
            .iter()
            .cycle()
            .take(3 * rounds)
        {
            let mut client = tungstenite::connect(&address).unwrap().0;
            let mut messages = [r#"{"type":"join","name":"Pest"}"#]
                .into_iter()
                .chain(std::iter::repeat_n(bad.as_str(), 400));
            let _ = messages.try_for_each(|message| client.send(message.into()));
            while client.read().is_ok() {}
        }
    };
    pester(50);
    let before = kilobytes();
    pester(400);
    assert!(kilobytes() < before + 4000, "{before} kB, and then {}", kilobytes());

    let mut player = tungstenite::connect(&address).unwrap().0;
    player.send(r#"{"type":"join","name":"Ann"}"#.into()).unwrap();
    while !player.read().unwrap().into_text().is_ok_and(|text| text.contains("alive")) {}
    assert!(
        Command::new("sh")
            .args(["-c", &format!("kill -INT {}", server.0.id())])
            .status()
            .unwrap()
            .success()
    );
    let goodbye = std::iter::repeat_with(|| player.read().unwrap())
        .find(tungstenite::Message::is_close)
        .unwrap();
    assert_eq!(goodbye.to_text().unwrap(), "the server is shutting down");
    let last = lines.last().unwrap();
    assert!(server.0.wait().unwrap().success());
    assert!(
        last.ends_with(
            Shell::new("replay", shell.read("game")).json("in.csv")["hash"].as_str().unwrap()
        ),
        "{last}"
    );
}
