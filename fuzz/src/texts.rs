//! Text that people and programs write.

use crate::games::{play_on, swim_on};
use crate::reopen::Origin;
use clawfin::claw::{Machine, Policy};
use clawfin::crowd::{Agent, Crowd, Order};
use clawfin::fish::{Ocean, Settings};
use clawfin::settings::Value;
use clawfin_cli::crowd::files::{parse_map, parse_trips};
use clawfin_cli::scene::Scene;
use clawfin_host::toml::Document;

/// Reads a scene file, and plays it.
pub fn scene(bytes: &[u8]) -> bool {
    let scene = match Scene::from_bytes(bytes) {
        Ok(scene) => scene,
        Err(error) => return refused(error),
    };
    let mut settings = Settings::new(scene.circles().len());
    settings.bounds = scene.bounds().unwrap_or(settings.bounds);
    swim_on(
        || Some(Ocean::with_fish(settings.clone(), scene.circles()).unwrap()),
        &settings,
        Origin::Built,
    )
}

/// Reads a map, and after a `~` a scenario for it. Then it walks the first few trips.
pub fn map(bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes);
    let (map, trips) = text.split_once('~').unwrap_or((&text, ""));
    let (trips, map) = match parse_map(map).and_then(|map| Ok((parse_trips(trips, &map)?, map))) {
        Ok(both) => both,
        Err(error) => return refused(error),
    };
    let mut crowd = Crowd::new(map, Default::default()).unwrap();
    for trip in trips.iter().take(4) {
        let id = crowd.spawn(Agent::new(trip.start)).unwrap();
        crowd.order(&[id], Order::GoTo(trip.goal)).unwrap();
    }
    (0..20).for_each(|_| crate::crowd::step(&mut crowd));
    true
}

/// Reads a settings file for either game, and plays by it.
pub fn settings(bytes: &[u8]) -> bool {
    let table = match String::from_utf8_lossy(bytes).parse() {
        Ok(Document { fields, .. }) => Value::Table(fields),
        Err(error) => return refused(error),
    };
    if let Ok(settings) = clawfin_host::settings::ocean(Settings::new(15), 1.0, &table) {
        return swim_on(|| Ocean::new(settings.clone()).ok(), &settings, Origin::Built);
    }
    let small = clawfin_host::settings::machine(&table).ok().filter(|it| it.dolls + it.bins < 20);
    let Some(mut machine) = small.and_then(|settings| Machine::new(settings).ok()) else {
        return false;
    };
    play_on(&mut machine, &mut Policy::greedy(), 20, Origin::Built);
    true
}

/// Sends each line to the server's games, as a client of each would. It opens no socket.
pub fn messages(bytes: &[u8]) -> bool {
    let mut ocean = Ocean::new(Settings::new(20).with_crowding(5.0)).unwrap();
    let taken =
        clawfin_server::rehearse(&mut ocean, String::from_utf8_lossy(bytes).lines().take(12));
    crate::games::check_ocean(&ocean, Origin::Built);
    taken > 0
}

fn refused(error: impl ToString) -> bool {
    assert_eq!(error.to_string().lines().count(), 1, "a message is one line");
    false
}
