//! JavaScript's values as the engine's.

use crate::keys::{set, snake_case};
use crate::thrown::{Result, Thrown};
use clawfin::BadValue;
use clawfin::settings::{Field, Value};
use js_sys::{Array, ArrayBuffer, Object, Reflect};
use wasm_bindgen::{JsCast, JsValue};

/// The greatest whole number below which JavaScript has them all.
pub(crate) const MAX_WHOLE: f64 = 9_007_199_254_740_991.0;
/// Nothing that is read as a `Value` is deeper or longer. It also ends a cycle.
const MAX_DEPTH: usize = 8;
const MAX_VALUES: usize = 1 << 20;

/// An entry that is `undefined` is left out.
pub(crate) fn read(name: &str, given: &JsValue) -> Result<Value> {
    read_within(name, given, |number| Value::Number(number as f32), MAX_DEPTH, &mut { MAX_VALUES })
}

/// Like [`read`], and keeps all the digits of each number.
pub(crate) fn read_precise(name: &str, given: &JsValue) -> Result<Value> {
    read_within(name, given, Value::Double, MAX_DEPTH, &mut { MAX_VALUES })
}

fn read_within(
    name: &str,
    given: &JsValue,
    fraction: fn(f64) -> Value,
    depth: usize,
    room: &mut usize,
) -> Result<Value> {
    if depth == 0 || *room == 0 {
        return Err(
            BadValue::new(name, format_args!("too deep or too long"), "plain settings").into()
        );
    }
    *room -= 1;
    if let Some(number) = given.as_f64() {
        let is_whole = number.trunc() == number && number.abs() <= MAX_WHOLE;
        Ok(if is_whole { Value::Whole(number as i128) } else { fraction(number) })
    } else if let Some(flag) = given.as_bool() {
        Ok(Value::Flag(flag))
    } else if let Some(text) = given.as_string() {
        Ok(Value::Text(text))
    } else if let Some(whole) = given.is_bigint().then(|| given.clone().try_into().ok()).flatten() {
        Ok(Value::Whole(whole))
    } else if is_list(given) {
        let list = given.unchecked_ref::<Array>();
        let entry =
            |nth| read_within(&format!("{name}[{nth}]"), &list.get(nth), fraction, depth - 1, room);
        (0..list.length()).map(entry).collect::<Result<_>>().map(Value::List)
    } else if is_table(given) {
        let field = |(key, value): (String, JsValue)| {
            let value = read_within(&format!("{name}.{key}"), &value, fraction, depth - 1, room)?;
            Ok(Field::new(snake_case(&key), value))
        };
        entries(given)?.into_iter().map(field).collect::<Result<_>>().map(Value::Table)
    } else {
        Err(mistyped(name, given, "a number, a boolean, a string, an array or a plain object"))
    }
}

pub(crate) fn is_list(given: &JsValue) -> bool {
    given.is_array() || ArrayBuffer::is_view(given)
}

pub(crate) fn is_table(given: &JsValue) -> bool {
    given.is_object() && kind_of(given) == "Object"
}

/// The keys of an object whose values are not `undefined`.
pub(crate) fn entries(object: &JsValue) -> Result<Vec<(String, JsValue)>> {
    let mut entries = Vec::new();
    for key in Object::keys(object.unchecked_ref::<Object>()) {
        let value = Reflect::get(object, &key).map_err(Thrown)?;
        entries.extend(key.as_string().filter(|_| !value.is_undefined()).zip(Some(value)));
    }
    Ok(entries)
}

/// Such as `Float32Array`, `Null` or `Object`. Unlike `instanceof`, it holds across frames.
pub(crate) fn kind_of(given: &JsValue) -> String {
    #[wasm_bindgen::prelude::wasm_bindgen]
    extern "C" {
        #[wasm_bindgen(js_namespace = ["Object", "prototype", "toString"])]
        fn call(given: &JsValue) -> String;
    }
    call(given).trim_start_matches("[object ").trim_end_matches(']').into()
}

pub(crate) fn mistyped(name: &str, given: &JsValue, expected: &str) -> Thrown {
    BadValue::new(name, format_args!("of type {}", kind_of(given)), expected).into()
}

pub(crate) fn object<T: JsCast>(
    entries: impl IntoIterator<Item = (impl AsRef<str>, JsValue)>,
) -> T {
    let made = Object::new();
    entries.into_iter().for_each(|(key, value)| set(&made, key.as_ref(), &value));
    made.unchecked_into()
}
