//! Results as typed arrays. Unless the caller asks for views they are copies, as a view goes blank when the engine's memory grows.

use crate::arguments::Options;
use crate::keys::set;
use crate::thrown::Result;
use crate::values::{self, mistyped};
use clawfin::BadValue;
use clawfin_host::Error;
use clawfin_host::output;
use js_sys::{
    BigUint64Array, Float32Array, Float64Array, Int32Array, Object, Uint8Array, Uint32Array,
};
use std::borrow::Cow;
use wasm_bindgen::{JsCast, JsValue};

/// The most entries in a result that has no buffer to go to.
pub(crate) const MAX_RESULTS: usize = 1 << 25;

pub(crate) enum Column<'a> {
    Floats(Cow<'a, [f32]>),
    Doubles(Vec<f64>),
    Places(Vec<u32>),
    Signed(Vec<i32>),
    Bytes(Cow<'a, [u8]>),
}

/// Evaluates `$body` with the column's values, and the typed array that holds such.
macro_rules! typed {
    ($column:expr, $values:ident, $array:ident => $body:expr) => {
        match $column {
            Column::Floats($values) => {
                type $array = Float32Array;
                $body
            }
            Column::Doubles($values) => {
                type $array = Float64Array;
                $body
            }
            Column::Places($values) => {
                type $array = Uint32Array;
                $body
            }
            Column::Signed($values) => {
                type $array = Int32Array;
                $body
            }
            Column::Bytes($values) => {
                type $array = Uint8Array;
                $body
            }
        }
    };
}

impl<'a> Column<'a> {
    pub(crate) fn floats(values: &'a [f32]) -> Self {
        Self::Floats(values.into())
    }

    pub(crate) fn keys(keys: &[u64]) -> Self {
        Self::Doubles(keys.iter().map(|&key| key.cast_signed() as f64).collect())
    }

    pub(crate) fn copy(&self) -> JsValue {
        typed!(self, values, Array => Array::from(&values[..]).into())
    }

    /// A new array, or the filled start of `into`.
    pub(crate) fn deliver(&self, name: &str, into: Option<&JsValue>) -> Result<JsValue> {
        self.check(name, into)?;
        Ok(typed!(self, values, Array => match into {
            Some(into) if into.unchecked_ref::<Array>().length() > 0 => {
                let start = into.unchecked_ref::<Array>().subarray(0, values.len() as u32);
                start.copy_from(values);
                start.into()
            }
            _ => self.copy(),
        }))
    }

    fn check(&self, name: &str, into: Option<&JsValue>) -> Result {
        let Some(into) = into else { return Ok(()) };
        typed!(self, values, Array => {
            let wanted = || format!("a {}", values::kind_of(&Array::new_with_length(0)));
            let room = into.dyn_ref::<Array>().ok_or_else(|| mistyped(name, into, &wanted()))?.length() as usize;
            if room < values.len() { Err(Error::no_room(name, room, values.len() as u64).into()) } else { Ok(()) }
        })
    }
}

impl<'a> From<output::Array<'a>> for Column<'a> {
    fn from(array: output::Array<'a>) -> Self {
        use output::Array;
        match array {
            Array::Floats(values) => Self::Floats(values),
            Array::Vectors(Cow::Borrowed(vectors)) => Self::floats(vectors.as_flattened()),
            Array::Vectors(Cow::Owned(vectors)) => Self::Floats(vectors.into_flattened().into()),
            Array::Ids(ids) => Self::keys(&ids),
            Array::Pairs(pairs) => Self::keys(pairs.as_flattened()),
            Array::Cells(cells) => Self::Signed(cells.into_flattened()),
            Array::Words(words) => Self::Places(words.into_owned()),
            Array::Bytes(bytes) => Self::Bytes(bytes),
            Array::Flags(flags) => Self::Bytes(flags.into_iter().map(u8::from).collect()),
        }
    }
}

/// The columns of a `T`: each one's name, whether it is the engine's own memory, and how to get it.
pub(crate) type Catalogue<T> =
    &'static [(&'static str, bool, for<'a> fn(&'a T) -> output::Array<'a>)];

/// Delivers the one of `columns` that has this name.
pub(crate) fn copy<T>(
    owner: &T,
    columns: Catalogue<T>,
    name: &JsValue,
    into: Option<&JsValue>,
) -> Result<JsValue> {
    let name = name.as_string().unwrap_or_default();
    let Some((.., read)) = columns.iter().find(|(own, ..)| *own == name) else {
        let known: Vec<_> = columns.iter().map(|(name, ..)| *name).collect();
        return Err(BadValue::new("name", name, format!("one of {}", known.join(", "))).into());
    };
    Column::from(read(owner)).deliver("into", into)
}

/// All at once, as a later call could make the memory grow, which would blank the views before it.
#[expect(unsafe_code, reason = "a view is only as good as the caller's promise to drop it in time")]
pub(crate) fn views<T>(owner: &T, columns: Catalogue<T>) -> JsValue {
    use output::Array;
    let all = Object::new();
    for (name, _, read) in columns.iter().filter(|(_, is_lent, _)| *is_lent) {
        // SAFETY: nothing here allocates, and JavaScript itself checks a view against the bounds of the memory.
        let view: JsValue = unsafe {
            match read(owner) {
                Array::Floats(Cow::Borrowed(values)) => Float32Array::view(values).into(),
                Array::Vectors(Cow::Borrowed(vectors)) => {
                    Float32Array::view(vectors.as_flattened()).into()
                }
                Array::Ids(Cow::Borrowed(ids)) => BigUint64Array::view(ids).into(),
                Array::Bytes(Cow::Borrowed(bytes)) => Uint8Array::view(bytes).into(),
                _ => continue,
            }
        };
        set(&all, name, &view);
    }
    all.into()
}

/// The typed arrays that a caller offers for a result's columns.
pub(crate) struct Buffers(Options);

impl Buffers {
    pub(crate) fn new(into: Option<&JsValue>, names: &[&str]) -> Result<Self> {
        Options::new("into", into, names).map(Self)
    }

    pub(crate) fn raw(&self, name: &str) -> Option<&JsValue> {
        self.0.raw(name)
    }

    /// How many entries the column of this name may have.
    pub(crate) fn room(&self, name: &str) -> Result<usize> {
        room(name, self.0.raw(name))
    }

    /// An object of the columns. If one does not fit, none is written.
    pub(crate) fn deliver<T: JsCast>(&self, columns: &[(&str, Column<'_>)]) -> Result<T> {
        columns.iter().try_for_each(|(name, column)| column.check(name, self.0.raw(name)))?;
        let given: Vec<_> =
            columns.iter().filter_map(|(name, _)| Some((*name, self.0.raw(name)?))).collect();
        check_apart(&given)?;
        let entries = columns
            .iter()
            .map(|(name, column)| Ok((name, column.deliver(name, self.0.raw(name))?)));
        Ok(values::object(entries.collect::<Result<Vec<_>>>()?))
    }
}

/// How many keys a buffer holds.
pub(crate) fn room(name: &str, into: Option<&JsValue>) -> Result<usize> {
    Column::keys(&[]).check(name, into)?;
    Ok(into.map_or(MAX_RESULTS, |into| into.unchecked_ref::<Float64Array>().length() as usize))
}

/// Refuses typed arrays that share any bytes.
pub(crate) fn check_apart(arrays: &[(&str, &JsValue)]) -> Result {
    let extent = |array: &JsValue| {
        let array = array.unchecked_ref::<Uint8Array>();
        (
            array.buffer(),
            array.byte_offset(),
            array.byte_offset().saturating_add(array.byte_length()),
        )
    };
    for (nth, (name, array)) in arrays.iter().enumerate() {
        for (earlier, other) in &arrays[..nth] {
            let (own, other) = (extent(array), extent(other));
            if own.0 == other.0 && own.1.max(other.1) < own.2.min(other.2) {
                return Err(BadValue::new(
                    name,
                    format_args!("within `{earlier}`"),
                    "an array of its own",
                )
                .into());
            }
        }
    }
    Ok(())
}
