//! Godot's values as the arguments of calls.

use clawfin::BadValue;
use clawfin::settings::{Field, Value};
use clawfin_host::argument::{Argument, Given};
use clawfin_host::origin::Point;
use clawfin_host::{Error, Result};
use godot::meta::GodotImmutable;
use godot::meta::conv::ByValue;
use godot::meta::shape::GodotShape;
use godot::prelude::*;

/// Nothing that is read as a `Value` is deeper or longer. It also ends a cycle.
const MAX_DEPTH: usize = 8;
const MAX_VALUES: usize = 1 << 20;

/// An argument that is null if it is left out.
#[derive(Clone, Debug, Default)]
pub(crate) struct Optional(pub(crate) Variant);

/// Options by name, which are none if they are left out.
#[derive(Clone, Debug)]
pub(crate) struct Options(VarDictionary);

impl Default for Options {
    fn default() -> Self {
        Self(VarDictionary::new().into_read_only())
    }
}

macro_rules! can_be_left_out {
    ($($type:ident($via:ty)),*) => {$(
        impl GodotConvert for $type {
            type Via = $via;

            fn godot_shape() -> GodotShape {
                <$via>::godot_shape()
            }
        }

        impl ToGodot for $type {
            type Pass = ByValue;

            fn to_godot(&self) -> $via {
                self.0.clone()
            }
        }

        impl FromGodot for $type {
            fn try_from_godot(via: $via) -> Result<Self, ConvertError> {
                Ok(Self(via))
            }
        }

        // SAFETY: only the default is ever shared, and that is null or read-only.
        unsafe impl GodotImmutable for $type {}
    )*};
}

can_be_left_out!(Optional(Variant), Options(VarDictionary));

pub(crate) fn read<T: Argument>(name: &str, given: &impl ToGodot) -> Result<T> {
    T::read(name, &Any(given.to_variant()))
}

pub(crate) fn optional<T: Argument>(name: &str, given: &Optional) -> Result<Option<T>> {
    (!given.0.is_nil()).then(|| read(name, given)).transpose()
}

/// One number for each of `len` rows, or one for all, or else `usual`.
pub(crate) fn floats(name: &str, given: &Optional, len: usize, usual: f32) -> Result<Vec<f32>> {
    let all = match given.0.get_type() {
        VariantType::NIL | VariantType::INT | VariantType::FLOAT => {
            vec![optional(name, given)?.unwrap_or(usual); len]
        }
        VariantType::PACKED_FLOAT32_ARRAY => given.0.to::<PackedFloat32Array>().to_vec(),
        _ => each(name, &given.0, "a number, or an array of numbers")?,
    };
    clawfin_host::argument::check_len(name, all.len(), len).map(|()| all)
}

pub(crate) fn mistyped(name: &str, given: &Variant, expected: &str) -> Error {
    let kind = godot::global::type_string(given.get_type().ord().into());
    BadValue::new(name, format_args!("of type {kind}"), expected).into()
}

struct Any(Variant);

impl Given for Any {
    type Error = Error;

    fn value(&self, name: &str) -> Result<Value> {
        value(name, &self.0, MAX_DEPTH, &mut { MAX_VALUES })
    }

    fn points(&self, name: &str) -> Result<Vec<Point>> {
        match self.0.try_to::<PackedVector2Array>() {
            Ok(all) => Ok(all.as_slice().iter().map(|at| [at.x, at.y].map(f64::from)).collect()),
            Err(_) => each(name, &self.0, "a PackedVector2Array"),
        }
    }

    fn wholes(&self, name: &str) -> Result<Vec<i64>> {
        Ok(match self.0.get_type() {
            VariantType::PACKED_INT64_ARRAY => self.0.to::<PackedInt64Array>().to_vec(),
            VariantType::PACKED_BYTE_ARRAY => {
                self.bytes(name)?.into_iter().map(i64::from).collect()
            }
            _ => {
                let all = entries(&self.0)
                    .ok_or_else(|| mistyped(name, &self.0, "an array of integers"))?;
                let whole = |(nth, one): (usize, Variant)| {
                    one.try_to()
                        .map_err(|_| mistyped(&format!("{name}[{nth}]"), &one, "an integer"))
                };
                all.into_iter().enumerate().map(whole).collect::<Result<_>>()?
            }
        })
    }

    fn bytes(&self, name: &str) -> Result<Vec<u8>> {
        let bytes = self.0.try_to::<PackedByteArray>();
        Ok(bytes.map_err(|_| mistyped(name, &self.0, "a PackedByteArray"))?.to_vec())
    }
}

fn each<T: Argument>(name: &str, given: &Variant, expected: &str) -> Result<Vec<T>> {
    let all = entries(given).ok_or_else(|| mistyped(name, given, expected))?;
    all.iter().enumerate().map(|(nth, one)| read(&format!("{name}[{nth}]"), one)).collect()
}

/// Those of any array of numbers or points, or of a plain one.
fn entries(given: &Variant) -> Option<Vec<Variant>> {
    fn unpacked<T: godot::meta::PackedElement>(given: &Variant) -> Vec<Variant> {
        given.to::<PackedArray<T>>().as_slice().iter().map(T::to_variant).collect()
    }
    Some(match given.get_type() {
        VariantType::ARRAY => given.to::<AnyArray>().iter_shared().collect(),
        VariantType::PACKED_INT32_ARRAY => unpacked::<i32>(given),
        VariantType::PACKED_INT64_ARRAY => unpacked::<i64>(given),
        VariantType::PACKED_FLOAT32_ARRAY => unpacked::<f32>(given),
        VariantType::PACKED_FLOAT64_ARRAY => unpacked::<f64>(given),
        VariantType::PACKED_VECTOR2_ARRAY => unpacked::<Vector2>(given),
        _ => return None,
    })
}

fn value(name: &str, given: &Variant, depth: usize, room: &mut usize) -> Result<Value> {
    if depth == 0 || *room == 0 {
        return Err(
            BadValue::new(name, format_args!("too deep or too long"), "plain settings").into()
        );
    }
    *room -= 1;
    let vector = |at: Vector2| Value::List(vec![Value::Number(at.x), Value::Number(at.y)]);
    Ok(match given.get_type() {
        VariantType::BOOL => Value::Flag(given.to()),
        VariantType::INT => Value::Whole(given.to::<i64>().into()),
        VariantType::FLOAT => Value::Double(given.to()),
        VariantType::STRING | VariantType::STRING_NAME => Value::Text(given.to_string()),
        VariantType::VECTOR2 => vector(given.to()),
        VariantType::VECTOR2I => Value::List(
            given.to::<Vector2i>().to_array().map(|part| Value::Whole(part.into())).into(),
        ),
        VariantType::RECT2 => {
            let rect: Rect2 = given.to();
            Value::Table(vec![
                Field::new("min", vector(rect.position)),
                Field::new("max", vector(rect.end())),
            ])
        }
        VariantType::DICTIONARY => {
            let field = |(key, entry): (Variant, Variant)| {
                Ok(Field::new(
                    key.to_string(),
                    value(&format!("{name}.{key}"), &entry, depth - 1, room)?,
                ))
            };
            Value::Table(
                given.to::<AnyDictionary>().iter_shared().map(field).collect::<Result<_>>()?,
            )
        }
        _ => {
            let expected = "a number, a string, a vector, a Rect2, an array or a dictionary";
            let all = entries(given).ok_or_else(|| mistyped(name, given, expected))?;
            let entry = |(nth, entry)| value(&format!("{name}[{nth}]"), entry, depth - 1, room);
            Value::List(all.iter().enumerate().map(entry).collect::<Result<_>>()?)
        }
    })
}
