//! The engine's results as Godot's values.

use clawfin_host::output::{Array, Output, signed};
use godot::meta::PackedElement;
use godot::prelude::*;

pub(crate) fn variant(output: Output<'_>) -> Variant {
    match output {
        Output::Nothing => Variant::nil(),
        Output::Flag(flag) => flag.to_variant(),
        Output::Whole(whole) => (whole as i64).to_variant(),
        Output::Hash(hash) => hash.cast_signed().to_variant(),
        Output::Number(number) => number.to_variant(),
        Output::Vector(vector) => Vector2::from_array(vector).to_variant(),
        Output::Cell(cell) => Vector2i::from_array(signed(Some(cell))).to_variant(),
        Output::Rect(rect) => {
            Rect2::new(Vector2::from_array(rect.min), Vector2::from_array(rect.size())).to_variant()
        }
        Output::Text(text) => text.as_ref().to_variant(),
        Output::Bytes(bytes) => packed(&bytes, |byte| byte),
        Output::Array(Array::Floats(values)) => packed(&values, |value| value),
        Output::Array(Array::Vectors(vectors)) => packed(&vectors, Vector2::from_array),
        Output::Array(Array::Ids(ids)) => packed(&ids, u64::cast_signed),
        Output::Array(Array::Pairs(pairs)) => packed(pairs.as_flattened(), u64::cast_signed),
        Output::Array(Array::Cells(cells)) => packed(cells.as_flattened(), |part| part),
        Output::Array(Array::Words(words)) => packed(&words, i64::from),
        Output::Array(Array::Bytes(bytes)) => packed(&bytes, |byte| byte),
        Output::Array(Array::Flags(flags)) => packed(&flags, u8::from),
        Output::List(list) => list.into_iter().map(variant).collect::<VarArray>().to_variant(),
        Output::Record(fields) => {
            let mut table = VarDictionary::new();
            fields.into_iter().for_each(|(name, value)| table.set(name.as_ref(), &variant(value)));
            table.to_variant()
        }
    }
}

fn packed<T: Copy, U: PackedElement>(values: &[T], convert: impl Fn(T) -> U) -> Variant {
    let mut array = PackedArray::new();
    array.resize(values.len());
    array.as_mut_slice().iter_mut().zip(values).for_each(|(place, &value)| *place = convert(value));
    array.to_variant()
}
