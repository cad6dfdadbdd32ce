//! Settings and times, as other languages give them.

use clawfin::claw;
use clawfin::fish::{MAX_FISH, Rules, Settings};
use clawfin::spatial::Index;
use clawfin_internal::setting::{Field, Setting, Value, set_fields};
use clawfin_internal::value::{Refusal, refuse};
use std::ops::RangeInclusive;
use std::time::Duration;

/// The keys at the top.
pub const OCEAN_KEYS: &[&str] = &["preset", "count", "crowding", "bounds", "seed", "rules"];
/// What `crowding` may be.
pub const CROWDING: RangeInclusive<f32> = 1e-6..=1e9;

/// `settings`, changed as a table says. Unless that has `bounds`, the ocean is sized by its crowding, or
/// else by the one given here.
pub fn ocean(
    mut settings: Settings,
    mut crowding: f32,
    table: &Value,
) -> Result<Settings, Refusal> {
    let (mut changes, mut has_crowding) = (Vec::new(), false);
    set_fields(table, OCEAN_KEYS, |name, value| {
        match (name, value) {
            ("preset", Value::Text(name)) if name == "default" => settings.rules = Rules::default(),
            ("preset", Value::Text(name)) if name == "classic" => settings.rules = Rules::classic(),
            ("preset", _) => return Err(value.refuse("\"default\" or \"classic\"")),
            ("count", _) => settings.count.set(value, &(0..=MAX_FISH))?,
            ("crowding", _) => has_crowding = crowding.set(value, &CROWDING).map(|()| true)?,
            _ => changes.push(Field::new(name, value.clone())),
        }
        Ok(())
    })?;
    if has_crowding && changes.iter().any(|field| field.name == "bounds") {
        return Err(refuse("bounds", format_args!("given"), "left out if there is a `crowding`"));
    }
    crowding
        .set(&Value::Number(crowding), &CROWDING)
        .map_err(|refusal| refusal.within("crowding"))?;
    let mut settings = settings.with_crowding(crowding);
    settings.set(&Value::Table(changes), &()).map(|()| settings)
}

/// A machine's settings from a table. What it leaves out follows from its `dolls` and `claws`.
pub fn machine(table: &Value) -> Result<claw::Settings, Refusal> {
    let mut given = claw::Settings::default();
    given.set(table, &())?;
    let mut settings =
        claw::Settings::new(claw::Settings::default().dolls * given.claws, given.claws);
    settings.set(table, &())?;
    settings = claw::Settings::new(settings.dolls, settings.claws);
    settings.set(table, &()).map(|()| settings)
}

/// The length of a frame.
pub fn elapsed(seconds: f64) -> Result<Duration, Refusal> {
    Duration::try_from_secs_f64(seconds).map_err(|_| refuse("seconds", seconds, "from 0 to 1e19"))
}

/// Takes `backend` out of a table, and makes an index on that backend, or else on the grid.
pub fn take_backend(table: &mut Value) -> Result<Index, Refusal> {
    let Value::Table(fields) = table else { return Ok(Index::default()) };
    let named = fields.extract_if(.., |field| field.name == "backend").last();
    named.map_or(Ok(Index::default()), |field| index_on(&field.value))
}

/// An empty index on the backend that has this name.
pub fn index_on(name: &Value) -> Result<Index, Refusal> {
    let backend = if let Value::Text(name) = name { name.parse().ok() } else { None };
    let refusal = || name.refuse("\"grid\", \"rtree\" or \"brute\"").within("backend");
    backend.map(Index::new).ok_or_else(refusal)
}
