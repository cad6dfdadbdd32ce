//! The classes for Godot, with the docs that its editor shows.

use crate::api::{Api, Call, Class, Field, commented};
use crate::help::{Forms, help};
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
        doc = commented("///", &help(api, call, FORMS)),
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

const FORMS: Forms = &[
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
