//! What the two games report, as tables that a language turns into its own objects.

use clawfin::claw::{self, Doll, Machine};
use clawfin::fish::{self, Fish, Player, PlayerId, Settings};
use clawfin::settings::{Field, Setting, Value};

/// A record with these fields.
pub fn table<const N: usize>(entries: [(&str, Value); N]) -> Value {
    Value::Table(entries.into_iter().map(|(name, value)| Field::new(name, value)).collect())
}

fn kind(name: &str) -> (&str, Value) {
    ("kind", Value::Text(name.into()))
}

/// One fish.
pub fn fish(fish: &Fish) -> Value {
    table([
        ("id", fish.id.value()),
        ("tag", fish.tag.value()),
        ("position", fish.position.value()),
        ("heading", fish.heading.value()),
        ("radius", fish.radius.value()),
        ("stamina", fish.stamina.value()),
        ("species", u32::from(fish.species).value()),
    ])
}

/// Such as `player1`. As text, it cannot be taken for the id of a fish.
pub fn player_id(id: PlayerId) -> Value {
    Value::Text(format!("player{}", id.0))
}

/// One player.
pub fn player(player: &Player) -> Value {
    table([
        ("id", player_id(player.id)),
        ("alive", player.alive.value()),
        ("fish", fish(&player.fish)),
        ("score", Value::Double(player.score)),
        ("grace", player.grace.value()),
    ])
}

/// An ocean's events.
pub fn ocean_events(events: &[fish::Event]) -> Value {
    let one = |event: &fish::Event| match event {
        fish::Event::Ate { eater, prey, .. } => {
            Some(table([kind("ate"), ("eater", eater.value()), ("prey", fish(prey))]))
        }
        fish::Event::Died { player, eater, .. } => {
            Some(table([kind("died"), ("player", player_id(*player)), ("eater", eater.value())]))
        }
        fish::Event::Appeared { fish: new, .. } => {
            Some(table([kind("appeared"), ("fish", fish(new))]))
        }
        _ => None,
    };
    Value::List(events.iter().filter_map(one).collect())
}

/// An ocean's bounds and zones, in world units.
pub fn waters(settings: &Settings) -> Value {
    let zone = |zone: &fish::Zone| {
        let area = zone.within(settings.bounds).value();
        table([("name", zone.name.value()), ("area", area), ("cap", zone.cap.value())])
    };
    let zones = Value::List(settings.rules.zones.iter().map(zone).collect());
    table([("bounds", settings.bounds.value()), ("zones", zones)])
}

/// A machine's claws. A cable is its two ends.
pub fn claws(machine: &Machine) -> Value {
    let one = |claw: &claw::Claw| {
        let phase = Value::Text(claw.phase().name().into());
        table([
            ("phase", phase),
            ("cable", claw.cable().value()),
            ("carriage_speed", claw.carriage_speed().value()),
            ("head_speed", claw.head_speed().value()),
        ])
    };
    Value::List(machine.claws().iter().map(one).collect())
}

fn doll(doll: &Doll) -> (&'static str, Value) {
    let Doll { id, position, radius, weight, is_box, .. } = doll;
    let fields = [
        ("id", id.value()),
        ("position", position.value()),
        ("radius", radius.value()),
        ("weight", weight.value()),
        ("is_box", is_box.value()),
    ];
    ("doll", table(fields))
}

/// A machine's events. A prize that no claw won has no `claw`.
pub fn machine_events(events: &[claw::Event]) -> Value {
    let one = |event: &claw::Event| match event {
        claw::Event::Prize { doll: prize, claw: Some(claw), .. } => {
            Some(table([kind("prize"), doll(prize), ("claw", claw.value())]))
        }
        claw::Event::Prize { doll: prize, .. } => Some(table([kind("prize"), doll(prize)])),
        claw::Event::Finished { claw, prizes, .. } => {
            Some(table([kind("finished"), ("claw", claw.value()), ("prizes", prizes.value())]))
        }
        claw::Event::Restocked { doll: new, .. } => Some(table([kind("restocked"), doll(new)])),
        _ => None,
    };
    Value::List(events.iter().filter_map(one).collect())
}
