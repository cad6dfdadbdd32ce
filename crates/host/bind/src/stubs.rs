//! Python's type stubs, laid out as Ruff formats them.

use crate::api::{Api, Call, Class, Field, Struct};
use crate::python::can_pickle;
use crate::spelling::Language::Python;

const LINE: usize = 120;

/// The end of `_native.pyi`. It starts within the class `Index`. `extra` gives the lines of a class's methods that are
/// written by hand.
pub fn stubs(api: &Api, extra: impl Fn(&str) -> &str) -> String {
    let mut text: String = api.classes.iter().map(|it| class(api, it, extra(&it.name))).collect();
    text += "\n";
    for it in &api.enums {
        let names: Vec<_> = it.variants.iter().map(|name| format!("{name:?}")).collect();
        text += &wrapped("", &format!("_{}: TypeAlias = Literal[", it.name), &names, "]");
    }
    for it in &api.options {
        text += &typed_dict(it, "", ", total=False", |field| Python.given(api, &field.ty));
    }
    for it in &api.rows {
        text += &typed_dict(it, "Columns", "", |field| Python.array(api, &field.ty));
    }
    for it in &api.records {
        text += &typed_dict(it, "", "", |field| Python.returned(api, &field.ty));
    }
    text
}

fn class(api: &Api, class: &Class, extra: &str) -> String {
    let mut body: String = class.calls.iter().map(|call| method(api, call)).collect();
    if can_pickle(class) {
        body += "    def __reduce__(self) -> tuple[Any, ...]: ...\n";
    }
    match (class.is_index(), body.is_empty()) {
        (true, _) => body,
        (false, true) => format!("\n@final\nclass {}: ...\n", class.name),
        (false, false) => format!("\n@final\nclass {}:\n{body}{extra}", class.name),
    }
}

fn method(api: &Api, call: &Call) -> String {
    let (decorator, name, first) = match &call.name[..] {
        "len" => ("", "__len__", Some("self")),
        "new" => ("", "__new__", Some("cls")),
        name if call.is_property() || call.returns.column().is_some() => {
            ("    @property\n", name, Some("self"))
        }
        name if call.receiver.is_none() => ("    @staticmethod\n", name, None),
        name => ("", name, Some("self")),
    };
    let param = |Field { name, ty, .. }: &Field| match (ty.optional(), ty.within("Changes")) {
        (Some(_), _) => format!("{name}: {} | None = None", Python.given(api, ty)),
        (_, Some(_)) => format!("**{name}: Unpack[{}]", Python.given(api, ty)),
        _ => format!("{name}: {}", Python.given(api, ty)),
    };
    let params: Vec<_> =
        first.map(String::from).into_iter().chain(call.given().map(param)).collect();
    let end = format!(") -> {}: ...", Python.returned(api, &call.returns));
    decorator.to_owned() + &wrapped("    ", &format!("def {name}("), &params, &end)
}

fn typed_dict(it: &Struct, suffix: &str, flags: &str, spell: impl Fn(&Field) -> String) -> String {
    let name = format!("_{}{suffix}", it.name);
    // A class cannot have a field whose name is a keyword.
    if it.fields.iter().any(|field| field.name == "from") {
        let entries: String = it
            .fields
            .iter()
            .map(|field| format!("        {:?}: {},\n", field.name, spell(field)))
            .collect();
        return format!("\n{name} = TypedDict(\n    {name:?},\n    {{\n{entries}    }},\n)\n");
    }
    let fields: String =
        it.fields.iter().map(|field| format!("    {}: {}\n", field.name, spell(field))).collect();
    format!("\nclass {name}(TypedDict{flags}):\n{fields}")
}

/// On one line if it fits, and otherwise with a line for each item.
fn wrapped(indent: &str, start: &str, items: &[String], end: &str) -> String {
    let line = format!("{indent}{start}{}{end}\n", items.join(", "));
    let lines: String = items.iter().map(|item| format!("{indent}    {item},\n")).collect();
    if line.trim_end().len() <= LINE {
        line
    } else {
        format!("{indent}{start}\n{lines}{indent}{end}\n")
    }
}
