//! Clients that keep to the protocol.

use clawfin::fish::{Ocean, Settings};
use clawfin_tests::assert_near;
use clawfin_tests::served::{Client, serve};
use serde_json::json;

#[test]
fn a_view_is_what_the_recorded_game_holds_near_the_player() {
    for crowding in [2.0, 12.0] {
        let mut ocean = Ocean::new(Settings::new(1500).with_crowding(crowding)).unwrap();
        ocean.start_recording().unwrap();
        let mut frames = serve(&mut ocean, |server| {
            let [mut ann, mut bob] =
                ["Ann", "Bob"].map(|name| Client::player(server.address, name));
            let play = |nth: i32| {
                ann.send(json!({ "type": "steer", "x": nth % 5 - 2, "y": 1 }));
                bob.send(json!({ "type": "respawn" }));
                bob.frame();
                ann.frame()
            };
            (0..20).map(play).filter(|frame| frame.has_subject).collect::<Vec<_>>()
        });
        assert!(!frames.is_empty());

        let replay = ocean.stop_recording().unwrap();
        let (mut again, mut playback) = (Ocean::from(replay.start().clone()), replay.playback());
        while playback.step(&mut again).unwrap() {
            for frame in frames.extract_if(.., |frame| u64::from(frame.tick) == again.ticks()) {
                let own = again.players()[0].fish;
                let gap = |fish: &clawfin::fish::Fish| {
                    (fish.position[0] - own.position[0]).hypot(fish.position[1] - own.position[1])
                        - fish.radius
                };
                for seen in &frame.fish {
                    let fish = again.fish().get(seen.id.into()).unwrap();
                    (0..2).for_each(|axis| {
                        assert_near(seen.position[axis], fish.position[axis], 0.02)
                    });
                    assert_near(seen.radius / fish.radius, 1.0, 0.02);
                    // No player is food while either is in grace.
                    let grace = again.player_of(fish.id).map(|player| player.grace);
                    let is_spared = grace.is_some_and(|grace| grace + again.players()[0].grace > 0);
                    assert_eq!(
                        [seen.kind == 1, seen.kind == 2],
                        [
                            own.radius > 1.1 * fish.radius && !is_spared,
                            fish.radius > 1.1 * own.radius
                        ]
                    );
                    assert_eq!(u32::from(seen.grace), grace.unwrap_or(0));
                    assert!(gap(&fish) <= frame.reach + 0.01);
                    assert_eq!(
                        seen.name.as_deref(),
                        again.player_of(fish.id).filter(|_| fish != own).map(|_| "Bob")
                    );
                }
                assert!(
                    again.fish().iter().filter(|fish| gap(fish) < frame.reach - 0.01).count()
                        <= frame.fish.len()
                );
                assert_eq!(
                    (frame.fish[0].id, frame.in_view as usize > frame.fish.len()),
                    (own.id as u16, crowding > 10.0)
                );
                assert!(frame.bytes <= 1360);
            }
        }
        assert_eq!((frames.len(), again.hash(), ocean.players()), (0, ocean.hash(), &[][..]));
    }
}

#[test]
fn a_client_steers_only_its_own_fish_and_no_faster_than_full_speed() {
    let mut settings = Settings::new(0);
    settings.bounds.max = [9000.0; 2];
    serve(&mut Ocean::new(settings).unwrap(), |server| {
        let [mut idle, mut cheat] =
            ["Idle", "Cheat"].map(|name| Client::player(server.address, name));
        let home = idle.frame().fish[0].position;
        cheat.send(json!({ "type": "steer", "x": 3e300, "y": -4e300, "player": 1, "speed": 99 }));
        for request in [json!({ "type": "join", "name": "Twin" }), json!({ "type": "respawn" })] {
            cheat.send(request);
            cheat.news("refused");
        }
        let (from, to) = (cheat.frame(), cheat.frame());
        let speed = |axis: usize| {
            (to.fish[0].position[axis] - from.fish[0].position[axis]) / (to.tick - from.tick) as f32
        };
        assert_near(speed(0), 1.5, 0.01);
        assert_near(speed(1), -2.0, 0.01);
        let later =
            std::iter::repeat_with(|| idle.frame()).find(|frame| frame.tick >= to.tick).unwrap();
        assert_eq!(later.fish[0].position, home);
    });
}

#[test]
fn a_ticket_gets_a_fish_back_after_a_dropped_link_but_not_after_a_goodbye() {
    serve(&mut Ocean::new(Settings::new(0)).unwrap(), |server| {
        let join = |ticket: &str| {
            let mut client = Client::new(server.address, "ocean");
            client.send(json!({ "type": "join", "name": "Ann", "ticket": ticket.repeat(16) }));
            let alive = client.news("alive");
            (client, (alive["player"].as_u64().unwrap(), alive["resumed"] == true))
        };
        let (mut stranger, first) = (join("a").0, join("b").1);
        assert_eq!(first, (2, false));
        (0..5).for_each(|_| _ = stranger.frame());
        let (mut old, again) = join("b");
        // Before the old link is known to be dead.
        let (mut new, taken_over) = join("b");
        assert_eq!([again, taken_over], [(2, true); 2]);
        old.send(json!({ "type": "respawn" }));
        assert_eq!(old.news("refused")["message"], "join first");

        new.0.close(None).unwrap();
        assert!((0..20).any(|_| stranger.news("leaders")["alive"] == 1));
        assert_eq!(join("b").1, (3, false));

        old.send(json!({ "type": "join", "name": "", "ticket": "short" }));
        assert_eq!(old.news("refused")["message"], "a ticket has 16 to 64 bytes");
    });
}

#[test]
fn names_are_short_plain_text() {
    serve(&mut Ocean::new(Settings::new(0)).unwrap(), |server| {
        let long = "é".repeat(200);
        for (given, shown) in [
            (" <b>A\u{202e}nn\n</b> ", "<b>Ann</b>"),
            (&long, &long[..48]),
            ("\u{200b} ", "Fish 3"),
            ("\u{200d}\u{fe0f}\u{ad}\u{e0041} \u{200c}", "Fish 4"),
            ("\u{1f3f4}\u{200d}\u{2620}\u{fe0f}", "\u{1f3f4}\u{200d}\u{2620}\u{fe0f}"),
        ] {
            let mut client = Client::new(server.address, "ocean");
            client.send(json!({ "type": "join", "name": given }));
            assert_eq!(client.news("alive")["name"], shown);
        }
    });
}

#[test]
fn only_the_operator_switches_the_backend() {
    let mut ocean = Ocean::new(Settings::new(6000)).unwrap();
    serve(&mut ocean, |server| {
        let mut client = Client::new(server.address, "observatory");
        for (name, token, why) in [
            ("rtree", "", "operator"),
            ("rtree", &"0".repeat(32), "operator"),
            ("brute", &server.token, "5000 fish"),
        ] {
            client.send(json!({ "type": "backend", "name": name, "token": token }));
            assert!(client.news("refused")["message"].as_str().unwrap().contains(why));
        }
        assert_eq!(client.news("report")["backend"], "grid");
        client.send(json!({ "type": "backend", "name": "rtree", "token": server.token }));
        assert!((0..200).any(|_| client.news("report")["backend"] == "rtree"));
    });
}

#[test]
fn an_observer_may_ask_for_any_view_and_pick_any_fish() {
    serve(&mut Ocean::new(Settings::new(300)).unwrap(), |server| {
        let mut client = Client::new(server.address, "observatory");
        client
            .send(json!({ "type": "view", "area": [1e300, 1e300, -1e300, -1e300], "index": true }));
        let frame = client.frame();
        assert_eq!((frame.fish.len(), client.news("index")["whole"].as_bool()), (300, Some(true)));
        client.send(json!({ "type": "pick", "x": 1500, "y": 1500, "max_distance": 1e300 }));
        let why = client.news("picked")["fish"].clone();
        assert!(why["sight"] == 200.0 && why["id"] == client.frame().fish[0].id, "{why}");
        client.send(json!({ "type": "pick", "x": 0, "y": 0, "max_distance": -1 }));
        assert!((0..200).any(|_| client.news("picked")["fish"].is_null()));
    });
}

#[test]
fn a_machine_refuses_what_it_cannot_do() {
    serve(&mut Ocean::new(Settings::new(0)).unwrap(), |server| {
        let mut client = Client::new(server.address, "claw");
        let refusal = |client: &mut Client, request| {
            client.send(request);
            client.news("refused")["message"].to_string()
        };
        assert!(refusal(&mut client, json!({ "type": "close" })).contains("start a game"));
        assert!(
            refusal(&mut client, json!({ "type": "start", "policy": "greedy", "claws": 64 }))
                .contains("1 to 3")
        );
        client.send(json!({ "type": "start", "policy": "hand", "claws": 1 }));
        assert_eq!(client.news("frame")["dolls"].as_array().unwrap().len(), 36);
        assert!(
            refusal(&mut client, json!({ "type": "drop", "opening": 9 }))
                .contains("`opening` is 9")
        );
        assert!(refusal(&mut client, json!({ "type": "aim", "x": 1e300 })).contains("`x` is inf"));
    });
}

#[test]
fn a_flood_of_dropped_players_does_not_push_out_one_who_waits() {
    serve(&mut Ocean::new(Settings::new(0)).unwrap(), |server| {
        let join_and_drop = |nth: u32| {
            let mut client = Client::new(server.address, "ocean");
            client.send(json!({ "type": "join", "name": "", "ticket": format!("{nth:016}") }));
            client.news("alive")["resumed"] == true
        };
        assert!(!(0..70).any(join_and_drop));
        let mut watcher = Client::new(server.address, "ocean");
        assert!((0..20).any(|_| watcher.news("leaders")["alive"] == 64));
        assert!(join_and_drop(0));
    });
}
