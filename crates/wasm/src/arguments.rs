//! Arguments. TypeScript is told their types, and they are checked here, as JavaScript would turn `null`
//! into 0 and 2.5 into 2.

use crate::thrown::{Result, Thrown};
use crate::values::{self, MAX_WHOLE, mistyped};
use clawfin::BadValue;
use clawfin::settings::Value;
use clawfin_host::origin::{Geometry, Point, Precise};
use clawfin_host::table;
use js_sys::{Array, Float32Array, Float64Array, Reflect};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "number")]
    pub type Number;
    #[wasm_bindgen(typescript_type = "Numbers")]
    pub type Numbers;
    #[wasm_bindgen(typescript_type = "Vector")]
    pub type Vector;
}

/// Reads an argument, and names it if `read` refuses.
pub(crate) fn named<T>(
    name: &str,
    given: &JsValue,
    read: impl FnOnce(&Value) -> std::result::Result<T, BadValue>,
) -> Result<T> {
    Ok(read(&values::read(name, given)?).map_err(|refusal| refusal.within(name))?)
}

/// Settings, or none.
pub(crate) fn settings(name: &str, given: Option<&JsValue>) -> Result<Value> {
    match given {
        None => Ok(Value::Table(Vec::new())),
        Some(given) if values::is_table(given) => values::read(name, given),
        Some(given) => Err(mistyped(name, given, "a plain object")),
    }
}

pub(crate) fn number(name: &str, given: &JsValue) -> Result<f32> {
    given.as_f64().map(|number| number as f32).ok_or_else(|| mistyped(name, given, "a number"))
}

pub(crate) fn vector(name: &str, given: &JsValue) -> Result<[f32; 2]> {
    named(name, given, table::vector)
}

/// An id, a key or a tag.
pub(crate) fn id(name: &str, given: &JsValue) -> Result<u64> {
    up_to(name, given, MAX_WHOLE as u64)
}

pub(crate) fn up_to(name: &str, given: &JsValue, most: u64) -> Result<u64> {
    given.as_f64().ok_or_else(|| mistyped(name, given, "a number"))?;
    named(name, given, |value| table::whole(value, most))
}

pub(crate) fn mask(name: &str, given: &JsValue) -> Result<u32> {
    named(name, given, table::mask)
}

fn shape(name: &str, given: &JsValue) -> Result<Precise> {
    Ok(table::shape(&values::read_precise(name, given)?).map_err(|refusal| refusal.within(name))?)
}

pub(crate) fn point(name: &str, given: &JsValue) -> Result<Point> {
    Ok(table::point(&values::read_precise(name, given)?).map_err(|refusal| refusal.within(name))?)
}

/// The points or circles in `xs`, `ys` and `radii`.
pub(crate) fn circles(given: &Options) -> Result<Geometry> {
    let is_single = |name| given.raw(name).is_some_and(JsValue::is_instance_of::<Float32Array>);
    let radii = given.get("radii", floats)?;
    Ok(match is_single("xs") && is_single("ys") {
        true => Geometry::Singles([given.need("xs", floats)?, given.need("ys", floats)?], radii),
        false => Geometry::Doubles([given.need("xs", doubles)?, given.need("ys", doubles)?], radii),
    })
}

pub(crate) fn shapes(name: &str, given: &JsValue) -> Result<Vec<Precise>> {
    let list: &Array =
        given.dyn_ref().ok_or_else(|| mistyped(name, given, "an array of shapes"))?;
    list.iter().enumerate().map(|(nth, one)| shape(&format!("{name}[{nth}]"), &one)).collect()
}

pub(crate) fn floats(name: &str, given: &JsValue) -> Result<Vec<f32>> {
    match given.dyn_ref::<Float32Array>() {
        Some(floats) if floats.length() > 0 => Ok(floats.to_vec()),
        _ => Ok(doubles(name, given)?.into_iter().map(|number| number as f32).collect()),
    }
}

/// Whole numbers from `least` to `most`.
pub(crate) fn wholes(
    name: &str,
    given: &JsValue,
    least: f64,
    most: f64,
) -> Result<impl Iterator<Item = i64> + use<>> {
    let all = doubles(name, given)?;
    match all
        .iter()
        .position(|number| number.trunc() != *number || !(least..=most).contains(number))
    {
        None => Ok(all.into_iter().map(|number| number as i64)),
        Some(nth) => {
            let expected = format!("a whole number from {least} to {most}");
            Err(BadValue::new(&format!("{name}[{nth}]"), all[nth], expected).into())
        }
    }
}

pub(crate) fn keys(name: &str, given: &JsValue) -> Result<Vec<u64>> {
    Ok(wholes(name, given, 0.0, MAX_WHOLE)?.map(|key| key as u64).collect())
}

pub(crate) fn doubles(name: &str, given: &JsValue) -> Result<Vec<f64>> {
    if let Some(list) = given.dyn_ref::<Array>() {
        let read = |(nth, one): (usize, JsValue)| {
            one.as_f64().ok_or_else(|| mistyped(&format!("{name}[{nth}]"), &one, "a number"))
        };
        return list.iter().enumerate().map(read).collect();
    }
    let kind = values::kind_of(given);
    if !values::is_list(given) || !kind.ends_with("Array") || kind.starts_with("Big") {
        return Err(mistyped(name, given, "an array or a typed array of numbers"));
    }
    // One whose buffer was transferred away has no length, and cannot be copied.
    let is_empty = given.unchecked_ref::<Array>().length() == 0;
    Ok(if is_empty { Vec::new() } else { Float64Array::new(given).to_vec() })
}

/// An object of named arguments.
pub(crate) struct Options(Vec<(String, JsValue)>);

impl Options {
    pub(crate) fn new(name: &str, given: Option<&JsValue>, known: &[&str]) -> Result<Self> {
        let Some(given) = given else { return Ok(Self(Vec::new())) };
        let listed = || known.join(", ");
        if !values::is_table(given) {
            return Err(mistyped(name, given, &format!("an object with any of {}", listed())));
        }
        let entries = values::entries(given)?;
        match entries.iter().find(|(key, _)| !known.contains(&key.as_str())) {
            None => Ok(Self(entries)),
            Some((key, _)) => {
                let name = format!("{name}.{}", key.escape_debug());
                Err(BadValue::new(&name, format_args!("unknown"), format!("one of {}", listed()))
                    .into())
            }
        }
    }

    /// The `wanted` properties of any object, such as a game's own columns.
    pub(crate) fn among(name: &str, given: &JsValue, wanted: &[&str]) -> Result<Self> {
        if !given.is_object() {
            return Err(mistyped(
                name,
                given,
                &format!("an object with any of {}", wanted.join(", ")),
            ));
        }
        let read =
            |&key: &&str| Ok((key.to_owned(), Reflect::get(given, &key.into()).map_err(Thrown)?));
        let all: Vec<_> = wanted.iter().map(read).collect::<Result<_>>()?;
        Ok(Self(all.into_iter().filter(|(_, value)| !value.is_undefined()).collect()))
    }

    pub(crate) fn raw(&self, name: &str) -> Option<&JsValue> {
        self.0.iter().find(|(key, _)| key == name).map(|(_, value)| value)
    }

    pub(crate) fn get<T>(
        &self,
        name: &str,
        read: impl FnOnce(&str, &JsValue) -> Result<T>,
    ) -> Result<Option<T>> {
        self.raw(name).map(|given| read(name, given)).transpose()
    }

    pub(crate) fn need<T>(
        &self,
        name: &str,
        read: impl FnOnce(&str, &JsValue) -> Result<T>,
    ) -> Result<T> {
        read(name, self.raw(name).unwrap_or(&JsValue::UNDEFINED))
    }
}
