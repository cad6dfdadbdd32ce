//! A call's doc for a language whose options and results are dictionaries. Their type says nothing of their keys, so it lists them.

use crate::api::{Api, Call, Field, Struct, Type};

/// For some Rust types, how the language writes their values.
pub(crate) type Forms = &'static [(&'static str, &'static str)];

pub(crate) fn help(api: &Api, call: &Call, forms: Forms) -> String {
    let mut doc = call
        .returns
        .column()
        .map_or(call.doc.clone(), |element| api.with_codes(&call.doc, &element));
    for Field { name, ty, .. } in call.given() {
        if let Some(options) = ty.within("Changes").and_then(|ty| find(&api.options, &ty)) {
            doc += &format!("\n\n`{name}` has these options:{}", keys(api, options, false));
        } else if let Some(it) = api.find_enum(ty) {
            doc += &format!("\n\n`{name}` is one of {:?}.", it.variants);
        } else if let Some((_, forms)) = forms.iter().find(|(rust, _)| *rust == ty.0) {
            doc += &format!("\n\n`{name}` is {forms}.");
        }
    }
    let ty = &call.returns;
    let one = ty.within("Option").or(ty.within("List")).unwrap_or(ty.clone());
    if let Some(record) = find(&api.records, &one) {
        doc += &format!("\n\nA result has these keys:{}", keys(api, record, false));
    } else if let Some(row) = ty.within("Columns").and_then(|ty| find(&api.rows, &ty)) {
        doc += &format!(
            "\n\nThe result has an array under each of these keys:{}",
            keys(api, row, true)
        );
    } else if let Some((_, forms)) = forms.iter().find(|(rust, _)| *rust == one.0) {
        doc += &format!("\n\nA result is {forms}.");
    }
    doc
}

fn find<'a>(all: &'a [Struct], ty: &Type) -> Option<&'a Struct> {
    all.iter().find(|it| it.name == ty.0)
}

fn keys(api: &Api, it: &Struct, are_arrays: bool) -> String {
    let key = |Field { name, doc, ty }: &Field| match ty
        .within("Columns")
        .and_then(|ty| find(&api.rows, &ty))
    {
        Some(row) => {
            format!(
                "\n\n`{name}`: {doc} It has an array under each of these:{}",
                keys(api, row, true).replace("\n\n", " ")
            )
        }
        None if are_arrays => format!("\n\n`{name}`: {}", api.with_codes(doc, ty)),
        None => format!("\n\n`{name}`: {doc}"),
    };
    it.fields.iter().map(key).collect()
}
