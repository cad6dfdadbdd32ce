//! The classes for Godot, with the docs that its editor shows.

use crate::api::{Api, Call, Class, Field, Struct, Type, commented};
use crate::spelling::Language::Godot;

/// Rust source for `clawfin-godot`.
pub fn godot(api: &Api) -> String {
    api.classes.iter().map(|it| class(api, it)).collect()
}

fn class(api: &Api, class: &Class) -> String {
    let Class { name, doc, calls, .. } = class;
    let methods: String = calls.iter().map(|call| method(api, class, call)).collect();
    match class.is_index() {
        true => format!("#[godot_api(secondary)]\nimpl ClawfinIndex {{\n{methods}}}\n"),
        false => format!(
            "{}#[derive(GodotClass)]
            #[class(no_init, base = RefCounted)]
            pub(crate) struct Clawfin{name} {{ pub(crate) inner: types::{name} }}
            #[godot_api]\nimpl Clawfin{name} {{\n{methods}}}\n",
            commented("///", doc)
        ),
    }
}

/// Every Godot object has a `new`, a `get` and a `set` already.
fn name_in_godot<'a>(class: &Class, call: &'a Call) -> &'a str {
    match (&class.module[..], &call.name[..]) {
        (_, "new") => "create",
        ("world", "get") => "get_body",
        ("crowd", "get") => "get_agent",
        ("tile_map", "get") => "get_tile",
        ("tile_map", "set") => "set_tile",
        (_, name) => name,
    }
}

fn method(api: &Api, class: &Class, call: &Call) -> String {
    let name = name_in_godot(class, call);
    let (receiver, result) = match (&call.receiver, class.is_index(), call.changes_receiver()) {
        (None, ..) => ("", call.invocation(class, "")),
        (_, true, false) => {
            ("&self, ", format!("self.read(|own| Ok({}))?", call.invocation(class, "own")))
        }
        (_, true, true) => ("&mut self, ", call.invocation(class, "self.editing()?")),
        (_, false, false) => ("&self, ", call.invocation(class, "&self.inner")),
        (_, false, true) => ("&mut self, ", call.invocation(class, "&mut self.inner")),
    };
    let (report, result) = if api.is_class(&call.returns) {
        ("object", format!("Clawfin{} {{ inner: {result} }}", call.returns.0))
    } else if call.returns.0 == "()" {
        ("status", result)
    } else if call.returns.column().is_some() {
        ("value", format!("Output::Array({result}.into())"))
    } else {
        ("value", format!("{result}.into()"))
    };
    format!(
        "{doc}#[func]
        pub(crate) fn {name}({receiver}{params}) -> {returns} {{
            report::{report}(\"Clawfin{class}.{name}\", || {{ {readings}{borrows}Ok({result}) }})
        }}\n",
        doc = commented("///", &doc(api, call)),
        params = call.given().map(|it| param(api, it)).collect::<String>(),
        returns = Godot.returned(api, &call.returns),
        class = class.name,
        readings = call.readings("read"),
        borrows = call.params.iter().filter_map(borrow).collect::<String>(),
    )
}

fn param(api: &Api, Field { name, ty, .. }: &Field) -> String {
    let spelt = if ty.optional().is_some() { "Optional".into() } else { Godot.given(api, ty) };
    match ty.object() {
        Some((_, true)) => format!("mut {name}: {spelt}, "),
        _ if spelt.starts_with("Option") => {
            format!("#[opt(default = {spelt}::default())] {name}: {spelt}, ")
        }
        _ => format!("{name}: {spelt}, "),
    }
}

fn borrow(Field { name, ty, .. }: &Field) -> Option<String> {
    match ty.object() {
        Some((_, true)) => Some(format!("let {name} = &mut {name}.bind_mut().inner;\n")),
        Some((_, false)) => Some(format!("let {name} = &{name}.bind().inner;\n")),
        None => ty.is_pool().then(|| format!("let {name} = &Shared;\n")),
    }
}

/// A dictionary's type says nothing of its keys, so the doc lists them.
fn doc(api: &Api, call: &Call) -> String {
    let mut doc = call
        .returns
        .column()
        .map_or(call.doc.clone(), |element| api.with_codes(&call.doc, &element));
    for Field { name, ty, .. } in call.given() {
        if let Some(options) = ty.within("Changes").and_then(|ty| find(&api.options, &ty)) {
            doc += &format!("\n\n`{name}` may have these keys:{}", keys(api, options, false));
        } else if let Some(it) = api.find_enum(ty) {
            doc += &format!("\n\n`{name}` is one of {:?}.", it.variants);
        } else if let Some((_, forms)) = FORMS.iter().find(|(rust, _)| *rust == ty.0) {
            doc += &format!("\n\n`{name}` is {forms}.");
        }
    }
    let ty = &call.returns;
    let one = ty.within("Option").or(ty.within("List")).unwrap_or(ty.clone());
    if let Some(record) = find(&api.records, &one) {
        doc += &format!("\n\nA result has these keys:{}", keys(api, record, false));
    } else if let Some(row) = ty.within("Columns").and_then(|ty| find(&api.rows, &ty)) {
        doc += &format!(
            "\n\nThe result has a packed array under each of these keys:{}",
            keys(api, row, true)
        );
    } else if let Some((_, forms)) = FORMS.iter().find(|(rust, _)| *rust == one.0) {
        doc += &format!("\n\nA result is {forms}.");
    }
    doc
}

const FORMS: &[(&str, &str)] = &[
    ("Precise", "a `Rect2`, a `Vector2`, `{centre, radius}` or `{from, to, radius}`"),
    ("Vec<Precise>", "an array of `{from, to, radius}`"),
    (
        "Vec<Part>",
        "an array of `Rect2`, `{centre, radius}`, `{from, to, radius}` or `{corners, radius}`",
    ),
    ("Part", "`{corners, radius}`"),
    (
        "Goal",
        "a `Vector2`, a `Rect2`, `{centre, radius}` or `{from, to, radius}`, or an array of those",
    ),
    (
        "Order",
        "\"hold\", \"chase\", \"flee\", `{go_to = point}`, `{follow = field}` or `{chase_or_follow = field}`",
    ),
    (
        "WorldEvent",
        "`{kind = \"began\", ids, point, normal, approach_speed, impulse}` or `{kind = \"ended\", ids}`",
    ),
    (
        "NearestLists",
        "`{starts, keys, distances}`, in which list n runs from the nth start up to the next",
    ),
];

fn find<'a>(all: &'a [Struct], ty: &Type) -> Option<&'a Struct> {
    all.iter().find(|it| it.name == ty.0)
}

fn keys(api: &Api, it: &Struct, are_arrays: bool) -> String {
    let key = |Field { name, doc, ty }: &Field| match ty
        .within("Columns")
        .and_then(|ty| find(&api.rows, &ty))
    {
        Some(row) => {
            let names: Vec<_> =
                row.fields.iter().map(|field| format!("`{}`", field.name)).collect();
            format!("\n\n`{name}`: {doc} It has packed arrays under {}.", names.join(", "))
        }
        None if are_arrays => format!("\n\n`{name}`: {}", api.with_codes(doc, ty)),
        None => format!("\n\n`{name}`: {doc}"),
    };
    it.fields.iter().map(key).collect()
}
