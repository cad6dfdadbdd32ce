//! The engine's results as JavaScript's values.

use crate::columns::Column;
use crate::keys::camel_case;
use crate::values::{MAX_WHOLE, object};
use clawfin_host::output::Output;
use js_sys::{Array, Uint8Array};
use wasm_bindgen::{JsCast, JsValue};

pub(crate) fn deliver<'a>(output: impl Into<Output<'a>>) -> JsValue {
    made(output.into())
}

/// The same, as a type that TypeScript is told of.
pub(crate) fn write<'a, T: JsCast>(output: impl Into<Output<'a>>) -> T {
    deliver(output).unchecked_into()
}

fn made(output: Output<'_>) -> JsValue {
    let pair = |[x, y]: [f64; 2]| JsValue::from(Array::of2(&x.into(), &y.into()));
    match output {
        Output::Nothing => JsValue::UNDEFINED,
        Output::Flag(flag) => flag.into(),
        Output::Whole(whole) if whole as f64 > MAX_WHOLE => whole.into(),
        Output::Whole(whole) => (whole as f64).into(),
        Output::Hash(hash) => hash.into(),
        Output::Number(number) => number.into(),
        Output::Vector(vector) => pair(vector.map(f64::from)),
        Output::Cell(cell) => pair(cell.map(f64::from)),
        Output::Rect(rect) => object([("min", deliver(rect.min)), ("max", deliver(rect.max))]),
        Output::Text(text) => text.as_ref().into(),
        Output::Bytes(bytes) => Uint8Array::from(&bytes[..]).into(),
        Output::Array(array) => Column::from(array).copy(),
        Output::List(list) => list.into_iter().map(made).collect::<Array>().into(),
        Output::Record(fields) => {
            object(fields.into_iter().map(|(name, value)| (camel_case(&name), made(value))))
        }
    }
}
