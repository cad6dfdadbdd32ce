//! What the engine reports, as tables that a language turns into its own objects.

use crate::Result;
use clawfin::fish::{self, Fish, Player, Settings};
use clawfin::physics::{self, Body, Motion, World};
use clawfin_internal::setting::{Field, Setting, Value};

fn table<const N: usize>(entries: [(&str, Value); N]) -> Value {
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

/// A player, but for the score, which a table would round.
pub fn player(player: &Player) -> Value {
    table([
        ("id", player.id.0.value()),
        ("alive", player.alive.value()),
        ("fish", fish(&player.fish)),
    ])
}

/// An ocean's events.
pub fn ocean_events(events: &[fish::Event]) -> Value {
    let one = |event: &fish::Event| match event {
        fish::Event::Ate { eater, prey, .. } => {
            Some(table([kind("ate"), ("eater", eater.value()), ("prey", fish(prey))]))
        }
        fish::Event::Died { player, eater, .. } => {
            Some(table([kind("died"), ("player", player.0.value()), ("eater", eater.value())]))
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
    let edges =
        |rect: clawfin::spatial::Rect| [rect.min[0], rect.min[1], rect.max[0], rect.max[1]].value();
    let zone = |zone: &fish::Zone| {
        let area = edges(zone.within(settings.bounds));
        table([("name", zone.name.value()), ("area", area), ("cap", zone.cap.value())])
    };
    let zones = Value::List(settings.rules.zones.iter().map(zone).collect());
    table([("bounds", edges(settings.bounds)), ("zones", zones)])
}

/// One disc or arm of a world.
pub fn body(world: &World, id: u64) -> Result<Value> {
    let Motion { velocity, angle, spin, asleep, .. } = world.motion(id)?;
    let Body { tag, position, radius, .. } =
        world.bodies().get(id).ok_or(physics::Error::UnknownId(id))?;
    Ok(table([
        ("tag", tag.value()),
        ("position", position.value()),
        ("velocity", velocity.value()),
        ("radius", radius.value()),
        ("angle", angle.value()),
        ("spin", spin.value()),
        ("asleep", asleep.value()),
    ]))
}

/// A world's events.
pub fn world_events(events: &[physics::Event]) -> Value {
    let one = |event: &physics::Event| match event {
        physics::Event::Began { ids, impulse, .. } => {
            Some(table([kind("began"), ("ids", ids.value()), ("impulse", impulse.value())]))
        }
        physics::Event::Ended { ids, .. } => Some(table([kind("ended"), ("ids", ids.value())])),
        _ => None,
    };
    Value::List(events.iter().filter_map(one).collect())
}
