//! Shapes, blueprints and joints from tables, for languages that write those more easily than builders.

use crate::origin::{Point, Precise};
use clawfin::BadValue;
use clawfin::fish::PlayerId;
use clawfin::physics::{Blueprint, Joint};
use clawfin::settings::{Field, Setting, Value, set_fields};
use clawfin::spatial::Shape;
use std::time::Duration;

type Result<T> = std::result::Result<T, BadValue>;

/// Any number but NaN. The engine has its own limits.
pub fn number(value: &Value) -> Result<f32> {
    double(value).map(|number| number as f32)
}

fn double(value: &Value) -> Result<f64> {
    match *value {
        Value::Whole(whole) => Ok(whole as f64),
        Value::Number(number) if !number.is_nan() => Ok(number.into()),
        Value::Double(number) if !number.is_nan() => Ok(number),
        _ => Err(value.refuse("a number")),
    }
}

/// A list of two numbers.
pub fn vector(value: &Value) -> Result<[f32; 2]> {
    Ok(point(value)?.map(|part| part as f32))
}

/// The same, with all their digits.
pub fn point(value: &Value) -> Result<Point> {
    match value {
        Value::List(parts) if parts.len() == 2 => Ok([double(&parts[0])?, double(&parts[1])?]),
        _ => Err(value.refuse("two numbers, such as [3, 4]")),
    }
}

/// A whole number from 0 to `most`.
pub fn whole(value: &Value, most: u64) -> Result<u64> {
    let mut whole = 0;
    whole.set(value, &(0..=most)).map(|()| whole)
}

/// Layers, one a bit. A negative number stands for its bits, so that `~2` works.
pub fn mask(value: &Value) -> Result<u32> {
    match *value {
        Value::Whole(bits @ -0x8000_0000..=0xffff_ffff) => Ok(bits as u32),
        _ => Err(value.refuse("a whole number of 32 bits")),
    }
}

/// Undoes [`record::player_id`](crate::record::player_id).
pub fn player_id(value: &Value) -> Result<PlayerId> {
    let number = if let Value::Text(text) = value { text.strip_prefix("player") } else { None };
    let id = number.and_then(|number| number.parse().ok()).map(PlayerId);
    id.ok_or_else(|| value.refuse("the id that joining gave, such as \"player1\""))
}

fn flag(value: &Value) -> Result<bool> {
    let mut flag = false;
    flag.set(value, &()).map(|()| flag)
}

/// The entries of a table whose names are all known.
struct Entries<'a>(&'a [Field]);

impl<'a> Entries<'a> {
    fn new(table: &'a Value, known: &[&str]) -> Result<Self> {
        set_fields(table, known, |_, _| Ok(()))?;
        Ok(Self(if let Value::Table(fields) = table { fields } else { &[] }))
    }

    fn get<T>(&self, name: &str, read: impl Fn(&Value) -> Result<T>) -> Result<Option<T>> {
        let field = self.0.iter().find(|field| field.name == name);
        field.map(|field| read(&field.value).map_err(|refusal| refusal.within(name))).transpose()
    }
}

/// `{centre, radius}`, `{min, max}` or `{from, to, radius}`. Without a radius, a point or a segment.
pub fn shape(table: &Value) -> Result<Precise> {
    const ZERO: [f32; 2] = [0.0; 2];
    let entries = Entries::new(table, &["centre", "min", "max", "from", "to", "radius"])?;
    let [centre, min, max, from, to] =
        ["centre", "min", "max", "from", "to"].map(|name| entries.get(name, point));
    match (centre?, min?, max?, from?, to?, entries.get("radius", number)?) {
        (Some(centre), None, None, None, None, radius) => {
            Ok(Precise::circle(centre, radius.unwrap_or(0.0)))
        }
        (None, Some(min), Some(max), None, None, None) => Ok(Precise::rect(min, max)),
        (None, None, None, Some(from), Some(to), None) => {
            Ok(Precise::new(Shape::segment(ZERO, ZERO), [from, to]))
        }
        (None, None, None, Some(from), Some(to), Some(radius)) => {
            Ok(Precise::new(Shape::capsule(ZERO, ZERO, radius), [from, to]))
        }
        _ => Err(table.refuse("{centre, radius}, {min, max} or {from, to, radius}")),
    }
}

/// `thing`, changed as a table says. Its keys are the names of [`Blueprint`]'s methods.
pub fn blueprint(mut thing: Blueprint, table: &Value) -> Result<Blueprint> {
    type Change = fn(Blueprint, &Value) -> Result<Blueprint>;
    let changes: [(&str, Change); _] = [
        ("tag", |thing, value| Ok(thing.tag(whole(value, u64::MAX)?))),
        ("mass", |thing, value| Ok(thing.mass(number(value)?))),
        ("velocity", |thing, value| Ok(thing.velocity(vector(value)?))),
        ("spin", |thing, value| Ok(thing.spin(number(value)?))),
        ("damping", |thing, value| {
            vector(value).map(|[linear, angular]| thing.damping(linear, angular))
        }),
        ("friction", |thing, value| Ok(thing.friction(number(value)?))),
        ("rolling_resistance", |thing, value| Ok(thing.rolling_resistance(number(value)?))),
        ("restitution", |thing, value| Ok(thing.restitution(number(value)?))),
        ("layers", |thing, value| Ok(thing.layers(mask(value)?))),
        ("meets", |thing, value| Ok(thing.meets(mask(value)?))),
        ("kinematic", |thing, value| Ok(if flag(value)? { thing.kinematic() } else { thing })),
        ("sensor", |thing, value| Ok(if flag(value)? { thing.sensor() } else { thing })),
    ];
    let entries = Entries::new(table, &changes.map(|(name, _)| name))?;
    for (name, change) in changes {
        thing = entries.get(name, |value| change(thing.clone(), value))?.unwrap_or(thing);
    }
    Ok(thing)
}

/// `{at, limits, colliding}`, of which the first is needed.
pub fn hinge(table: &Value) -> Result<Joint> {
    let entries = Entries::new(table, &["at", "limits", "colliding"])?;
    let at = needed("at", entries.get("at", vector)?)?;
    let hinge = match entries.get("limits", vector)? {
        Some([lower, upper]) => Joint::limited_hinge(at, lower, upper),
        None => Joint::hinge(at),
    };
    colliding(hinge, &entries)
}

/// `{from, to, length, colliding}`, of which the last may be left out.
pub fn cable(table: &Value) -> Result<Joint> {
    let entries = Entries::new(table, &["from", "to", "length", "colliding"])?;
    let [from, to] = ["from", "to"].map(|name| needed(name, entries.get(name, vector)?));
    colliding(Joint::cable(from?, to?, needed("length", entries.get("length", number)?)?), &entries)
}

fn colliding(joint: Joint, entries: &Entries<'_>) -> Result<Joint> {
    Ok(entries.get("colliding", flag)?.map_or(joint, |collides| joint.colliding(collides)))
}

fn needed<T>(name: &str, found: Option<T>) -> Result<T> {
    found.ok_or_else(|| BadValue::new(name, format_args!("missing"), "given"))
}

/// The length of a frame. One below zero takes no time: a browser stamps its first frame with a moment that can
/// be before the script ran, and a clock can be set back.
pub fn elapsed(seconds: f64) -> Result<Duration> {
    Duration::try_from_secs_f64(seconds.clamp(0.0, f64::INFINITY))
        .map_err(|_| BadValue::new("seconds", seconds, "a number up to 1e19"))
}
