//! Joining, dying, respawning and leaving.

use crate::sea;
use clawfin::fish::{Error, Event, Ocean, PlayerId, Rules, Settings};
use std::f64::consts::PI;

#[test]
fn a_player_scores_dies_respawns_and_leaves() {
    let mut settings = sea([800.0, 600.0]);
    settings.rules = Rules::default();
    settings.rules.grace_ticks = 0;
    let mut ocean =
        Ocean::with_fish(settings, [([400.0, 300.0], 4.0), ([402.0, 300.0], 4.0)]).unwrap();
    let player = ocean.join_at([400.0, 300.0], 15.0, 77).unwrap();
    ocean.step();
    let fed = *ocean.player(player).unwrap();
    assert_eq!(
        (fed.score, Some(fed.fish), ocean.player_of(3)),
        (32.0 * PI, ocean.fish().get(3), Some(&fed))
    );

    let shark = ocean.spawn([400.0, 300.0], 50.0, 0).unwrap();
    ocean.step();
    assert!(
        matches!(ocean.events()[1], Event::Died { player: dead, eater, .. } if (dead, eater) == (player, shark))
    );
    assert_eq!(ocean.player(player).map(|dead| (dead.alive, dead.score)), Some((false, fed.score)));
    assert_eq!(ocean.player_of(3), None);

    let id = ocean.respawn(player).unwrap();
    let again = *ocean.player(player).unwrap();
    assert_eq!(
        (id, again.alive, again.score, again.fish.radius, again.fish.tag),
        (5, true, 0.0, 10.0, 77)
    );
    assert!((again.fish.position[0] - 400.0).hypot(again.fish.position[1] - 300.0) > 240.0);

    ocean.leave(player).unwrap();
    assert_eq!((ocean.players(), ocean.fish().ids()), (&[][..], &[shark][..]));
    assert_eq!(ocean.steer(player, [1.0, 0.0], 1.0), Err(Error::UnknownPlayer(player)));
    assert_eq!(ocean.join(0), Ok(PlayerId(2)));
}

#[test]
fn hundreds_of_players_come_and_go_and_their_scores_add_up() {
    let mut settings = Settings::new(3000).with_crowding(5.0);
    (settings.rules.grace_ticks, settings.rules.head_start.enabled) = (5, false);
    let mut ocean = Ocean::new(settings).unwrap();
    let (mut scores, mut deaths) = (std::collections::BTreeMap::new(), 0);
    for tick in 0..400_u64 {
        scores.insert(ocean.join(tick).unwrap(), 0.0);
        for player in ocean.players().to_vec() {
            let turn = (player.id.0 + tick / 30) as f32;
            ocean.steer(player.id, [turn.cos(), turn.sin()], 1.0).unwrap();
            if player.id.0 * 7 == tick {
                ocean.leave(player.id).unwrap();
                scores.remove(&player.id);
            } else if !player.alive {
                ocean.respawn(player.id).unwrap();
                (deaths, _) = (deaths + 1, scores.insert(player.id, 0.0));
            }
        }
        let before = ocean.players().to_vec();
        ocean.step();
        for event in ocean.events() {
            if let Event::Ate { eater, prey, .. } = event
                && let Some(player) = before.iter().find(|player| player.fish.id == *eater)
            {
                *scores.get_mut(&player.id).unwrap() +=
                    PI * f64::from(prey.radius) * f64::from(prey.radius);
            }
        }
        assert!(ocean.players().iter().map(|player| (&player.id, &player.score)).eq(&scores));
        assert!(
            ocean
                .players()
                .iter()
                .all(|player| ocean.fish().get(player.fish.id)
                    == player.alive.then_some(player.fish))
        );
    }
    assert!(
        deaths > 100 && scores.len() > 300 && scores.values().any(|&score| score > 0.0),
        "{deaths}"
    );
}
