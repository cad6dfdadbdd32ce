//! Settings by name, as files and other languages give them.

use clawfin::BadValue;
use clawfin::claw;
use clawfin::fish::{MAX_FISH, Ocean, Rules, Settings};
use clawfin::settings::{Field, Setting, Value, set_fields};
use clawfin::spatial::Index;
use std::ops::RangeInclusive;

/// The keys at the top.
const OCEAN_KEYS: &[&str] = &["preset", "count", "crowding", "bounds", "seed", "rules"];
/// What `crowding` may be.
pub const CROWDING: RangeInclusive<f32> = 1e-6..=1e9;

/// `settings`, changed as a table says. Unless that has `bounds`, the ocean is sized by its crowding, or
/// else by the one given here.
pub fn ocean(
    mut settings: Settings,
    mut crowding: f32,
    table: &Value,
) -> Result<Settings, BadValue> {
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
        return Err(BadValue::new(
            "bounds",
            format_args!("given"),
            "left out if there is a `crowding`",
        ));
    }
    crowding
        .set(&Value::Number(crowding), &CROWDING)
        .map_err(|refusal| refusal.within("crowding"))?;
    let mut settings = settings.with_crowding(crowding);
    settings.set(&Value::Table(changes), &()).map(|()| settings)
}

/// A full ocean on this index.
pub fn filled(settings: Settings, index: Index) -> crate::Result<Ocean> {
    let mut ocean = Ocean::empty(settings)?;
    ocean.set_index(index);
    ocean.refill();
    Ok(ocean)
}

/// A machine's settings from a table. What it leaves out follows from its `dolls` and `claws`.
pub fn machine(table: &Value) -> Result<claw::Settings, BadValue> {
    let usual_preset = Field::new("preset", Value::Text("default".into()));
    let table =
        Value::Table(table.clone().into_fields().filter(|field| *field != usual_preset).collect());
    let changed = |mut settings: claw::Settings| settings.set(&table, &()).map(|()| settings);
    let claws = changed(claw::Settings::default())?.claws;
    let dolls = changed(claw::Settings::new(usual_dolls(claws), claws))?.dolls;
    changed(claw::Settings::new(dolls, claws))
}

/// The dolls of a machine that is told only its claws.
pub fn usual_dolls(claws: usize) -> usize {
    claw::Settings::default().dolls * claws
}

/// Takes `backend` out of a table, and makes an index on that backend, or else on the grid.
pub fn take_backend(table: &mut Value) -> Result<Index, BadValue> {
    let Value::Table(fields) = table else { return Ok(Index::default()) };
    let named = fields.extract_if(.., |field| field.name == "backend").last();
    named.map_or(Ok(Index::default()), |field| index_on(&field.value))
}

/// An empty index on the backend that has this name.
pub fn index_on(name: &Value) -> Result<Index, BadValue> {
    let backend = if let Value::Text(name) = name { name.parse().ok() } else { None };
    let refusal = || name.refuse("\"grid\", \"rtree\" or \"brute\"").within("backend");
    backend.map(Index::new).ok_or_else(refusal)
}
