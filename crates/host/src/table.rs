//! Numbers, shapes, goals and orders from the plain values that a language writes them as.

use crate::origin::{Point, Precise};
use clawfin::BadValue;
use clawfin::crowd::{Goal, Order};
use clawfin::fish::PlayerId;
use clawfin::physics::Part;
use clawfin::settings::{Field, Setting, Value, set_fields};
use clawfin::spatial::{Rect, Shape};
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

pub(crate) fn flag(value: &Value) -> Result<bool> {
    let mut flag = false;
    flag.set(value, &()).map(|()| flag)
}

/// The entries of a table whose names are all known.
pub(crate) struct Entries<'a>(&'a [Field]);

impl<'a> Entries<'a> {
    pub(crate) fn new(table: &'a Value, known: &[&str]) -> Result<Self> {
        set_fields(table, known, |_, _| Ok(()))?;
        Ok(Self(if let Value::Table(fields) = table { fields } else { &[] }))
    }

    pub(crate) fn raw(&self, name: &str) -> Option<&'a Value> {
        self.0.iter().find(|field| field.name == name).map(|field| &field.value)
    }

    fn get<T>(&self, name: &str, read: impl Fn(&Value) -> Result<T>) -> Result<Option<T>> {
        self.raw(name).map(|value| read(value).map_err(|refusal| refusal.within(name))).transpose()
    }

    fn need<T>(&self, name: &str, read: impl Fn(&Value) -> Result<T>) -> Result<T> {
        self.get(name, read)?.ok_or_else(|| BadValue::new(name, format_args!("missing"), "given"))
    }
}

/// `{centre, radius}`, `{min, max}` or `{from, to, radius}`. Without a radius, a point or a segment. Two numbers are a point too.
pub fn shape(table: &Value) -> Result<Precise> {
    const ZERO: [f32; 2] = [0.0; 2];
    if let Value::List(_) = table {
        return Ok(Precise::circle(point(table)?, 0.0));
    }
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

/// `{min, max}`.
pub(crate) fn rect(table: &Value) -> Result<Rect> {
    let entries = Entries::new(table, &["min", "max"])?;
    Ok(Rect::new(entries.need("min", vector)?, entries.need("max", vector)?))
}

/// A shape, or `{corners, radius}`.
pub(crate) fn part(table: &Value) -> crate::Result<Part> {
    let has_corners =
        matches!(table, Value::Table(all) if all.iter().any(|it| it.name == "corners"));
    if !has_corners {
        return Ok(shape(table)?.rounded()?.into());
    }
    let entries = Entries::new(table, &["corners", "radius"])?;
    let corners = entries.need("corners", |value| match value {
        Value::List(list) => list.iter().map(point).collect::<Result<Vec<_>>>(),
        _ => Err(value.refuse("a list of points")),
    })?;
    Ok(hull(&Precise::corners(&corners)?, entries.get("radius", number)?.unwrap_or(0.0)))
}

/// All that is within `radius` of a point, a segment or a polygon.
pub fn hull(corners: &[[f32; 2]], radius: f32) -> Part {
    match *corners {
        [centre] => Shape::circle(centre, radius).into(),
        [from, to] => Shape::capsule(from, to, radius).into(),
        _ => Part::polygon(corners).rounded(radius),
    }
}

/// A point, a shape, or a list of those.
pub(crate) fn goal(value: &Value) -> crate::Result<Goal> {
    let place = |value: &Value| match value {
        Value::Table(_) | Value::List(_) => shape(value)?.rounded(),
        _ => Err(value.refuse("a point, a shape, or a list of those").into()),
    };
    match value {
        Value::List(all)
            if matches!(all.first(), None | Some(Value::List(_) | Value::Table(_))) =>
        {
            Ok(Goal::nearest_of(all.iter().map(place).collect::<crate::Result<Vec<_>>>()?))
        }
        _ => place(value).map(Goal::area),
    }
}

/// A word, or a table whose one entry has the order's point or field.
pub(crate) fn order(value: &Value) -> Result<Order> {
    let id = |value: &Value| whole(value, u64::MAX);
    let order = match value {
        Value::Table(fields) if fields.len() == 1 => {
            let entries = Entries::new(value, &["go_to", "follow", "chase_or_follow"])?;
            let point = entries.get("go_to", vector)?.map(Order::GoTo);
            let field = entries.get("follow", id)?.map(Order::Follow);
            point.or(field).or(entries.get("chase_or_follow", id)?.map(Order::ChaseOrFollow))
        }
        _ => named(value, &[("hold", Order::Hold), ("chase", Order::Chase), ("flee", Order::Flee)])
            .ok(),
    };
    let expected = "\"hold\", \"chase\" or \"flee\", or just one of the entries `go_to`, `follow` and `chase_or_follow`";
    order.ok_or_else(|| value.refuse(expected))
}

/// The variant whose name this is, in lower case.
pub(crate) fn named<T: Copy>(value: &Value, all: &[(&str, T)]) -> Result<T> {
    let found = all.iter().find(|(name, _)| *value == Value::Text(name.to_lowercase()));
    found.map(|&(_, variant)| variant).ok_or_else(|| {
        let names: Vec<_> =
            all.iter().map(|(name, _)| format!("{:?}", name.to_lowercase())).collect();
        value.refuse(format!("one of {}", names.join(", ")))
    })
}

/// The length of a frame. One below zero takes no time: a browser stamps its first frame with a moment that can
/// be before the script ran, and a clock can be set back.
pub fn elapsed(seconds: f64) -> Result<Duration> {
    Duration::try_from_secs_f64(seconds.clamp(0.0, f64::INFINITY))
        .map_err(|_| BadValue::new("seconds", seconds, "a number up to 1e19"))
}
