//! Writes settings as TOML, each under its description.

use crate::scene::Origin;
use clawfin::settings::{Field, Value};
use clawfin::spatial::Rect;
use std::io::{self, Write};

const WIDTH: usize = 100;

/// Prints `fields` to standard output.
pub(crate) fn print(command: &str, fields: &[Field]) -> io::Result<()> {
    let out = &mut io::stdout().lock();
    comment(
        out,
        &format!(
            "Settings for `clawfin {command} --config FILE`. Leave out any that you do not change. A list replaces the preset's whole list."
        ),
    )?;
    table(out, "", fields, true)
}

/// `field`, to be printed as a comment if it only `follows` from others.
pub(crate) fn optional(follows: bool, field: Field) -> Field {
    if follows { Field { name: format!("# {}", field.name), ..field } } else { field }
}

/// `field`, which holds `rect`, as it lies on the user's map.
pub(crate) fn in_user_coordinates(field: Field, rect: Rect, origin: Origin) -> Field {
    if origin.is_zero() {
        return field;
    }
    let corner =
        |name, place| Field::new(name, Value::List(origin.user(place).map(Value::Double).into()));
    Field { value: Value::Table(vec![corner("min", rect.min), corner("max", rect.max)]), ..field }
}

/// Puts `new` at a path of keys within `value`.
pub(crate) fn replace(value: &mut Value, path: &[&str], new: &Value) {
    match (path, value) {
        ([], value) => *value = new.clone(),
        ([key, rest @ ..], Value::Table(fields)) => {
            let named = fields.iter_mut().filter(|field| field.name == *key);
            named.for_each(|field| replace(&mut field.value, rest, new));
        }
        _ => {}
    }
}

fn table(out: &mut dyn Write, prefix: &str, fields: &[Field], explains: bool) -> io::Result<()> {
    // TOML wants a table's own keys before the tables within it.
    let (sections, keys): (Vec<_>, Vec<_>) =
        fields.iter().partition(|field| has_sections(&field.value));
    for Field { name, help, value } in keys.into_iter().chain(sections) {
        if explains || has_sections(value) {
            writeln!(out)?;
            comment(out, help)?;
        }
        let inner = format!("{prefix}{name}.");
        match value {
            Value::Table(fields) if has_sections(value) => {
                writeln!(out, "[{prefix}{name}]")?;
                table(out, &inner, fields, explains)?;
            }
            Value::List(list) if has_sections(value) => {
                for (nth, entry) in list.iter().enumerate() {
                    let Value::Table(fields) = entry else { continue };
                    writeln!(out, "{}[[{prefix}{name}]]", if nth == 0 { "" } else { "\n" })?;
                    table(out, &inner, fields, explains && nth == 0)?;
                }
            }
            Value::List(list) if matches!(list.first(), Some(Value::Table(_))) => {
                writeln!(out, "{name} = [")?;
                list.iter().try_for_each(|entry| writeln!(out, "  {entry},"))?;
                writeln!(out, "]")?;
            }
            _ => writeln!(out, "{name} = {value}")?,
        }
    }
    Ok(())
}

/// Whether it is, or lists, tables too large for one line.
fn has_sections(value: &Value) -> bool {
    match value {
        Value::Table(fields) => fields.len() > 3,
        Value::List(list) => list.iter().any(has_sections),
        _ => false,
    }
}

fn comment(out: &mut dyn Write, text: &str) -> io::Result<()> {
    let mut line = String::from("#");
    for word in text.split_whitespace() {
        if line.len() + word.len() >= WIDTH {
            writeln!(out, "{}", std::mem::replace(&mut line, "#".into()))?;
        }
        line = format!("{line} {word}");
    }
    writeln!(out, "{line}")
}
