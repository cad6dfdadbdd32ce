//! JavaScript's values as the arguments of the calls that every host shares.

use crate::arguments::{doubles, wholes};
use crate::thrown::{Result, Thrown};
use crate::values::{self, MAX_WHOLE, mistyped};
use clawfin::BadValue;
use clawfin::settings::Value;
use clawfin_host::argument::{Argument, Given};
use clawfin_host::origin::Point;
use js_sys::{Array, BigUint64Array, Uint8Array};
use wasm_bindgen::{JsCast, JsValue};

struct Js<'a>(&'a JsValue);

impl Given for Js<'_> {
    type Error = Thrown;

    fn value(&self, name: &str) -> Result<Value> {
        let value = values::read_precise(name, self.0)?;
        Ok(check_wholes(&value).map(|()| value).map_err(|refusal| refusal.within(name))?)
    }

    fn points(&self, name: &str) -> Result<Vec<Point>> {
        if let Some(list) = self.0.dyn_ref::<Array>().filter(|list| values::is_list(&list.get(0))) {
            let point = |(nth, one)| read(&format!("{name}[{nth}]"), &one);
            return list.iter().enumerate().map(point).collect();
        }
        let numbers = doubles(name, self.0)?;
        match numbers.as_chunks() {
            (points, []) => Ok(points.to_vec()),
            _ => Err(BadValue::new(
                name,
                format_args!("{} long", numbers.len()),
                "two numbers for each point",
            )
            .into()),
        }
    }

    fn wholes(&self, name: &str) -> Result<Vec<i64>> {
        // It may be a view, so JavaScript copies it before anything can make the memory grow.
        if let Some(ids) = self.0.dyn_ref::<BigUint64Array>() {
            return Ok(ids
                .slice(0, ids.length())
                .to_vec()
                .into_iter()
                .map(u64::cast_signed)
                .collect());
        }
        Ok(wholes(name, self.0, -MAX_WHOLE, MAX_WHOLE)?.collect())
    }

    fn bytes(&self, name: &str) -> Result<Vec<u8>> {
        let bytes: &Uint8Array =
            self.0.dyn_ref().ok_or_else(|| mistyped(name, self.0, "a Uint8Array"))?;
        // One whose buffer was transferred away has no length, and cannot be copied.
        Ok(if bytes.length() > 0 { bytes.to_vec() } else { Vec::new() })
    }
}

/// A larger `bigint` would come back rounded in a column.
fn check_wholes(value: &Value) -> std::result::Result<(), BadValue> {
    match value {
        Value::Whole(whole) if *whole > MAX_WHOLE as i128 => Err(value.refuse("at most 2⁵³ − 1")),
        Value::Table(fields) => fields
            .iter()
            .try_for_each(|it| check_wholes(&it.value).map_err(|bad| bad.within(&it.name))),
        _ => Ok(()),
    }
}

pub(crate) fn read<T: Argument>(name: &str, given: &JsValue) -> Result<T> {
    T::read(name, &Js(given))
}

pub(crate) fn optional<T: Argument>(name: &str, given: &JsValue) -> Result<Option<T>> {
    (!given.is_undefined() && !given.is_null()).then(|| read(name, given)).transpose()
}

pub(crate) fn changes<T: Argument + Default>(name: &str, given: &JsValue) -> Result<T> {
    Ok(optional(name, given)?.unwrap_or_default())
}
