//! The classes for PyO3.

use crate::api::{Api, Call, Class, Field, commented};
use crate::help::{Forms, help};

const FORMS: Forms = &[
    ("Rect", "a dict with `min` and `max`"),
    (
        "Precise",
        "a dict with `centre` and `radius`, with `min` and `max`, or with `from`, `to` and `radius`",
    ),
    ("Vec<Precise>", "a list of dicts with `from`, `to` and `radius`"),
    (
        "Vec<Part>",
        "a list of shapes, as `spawn_wall` takes them, or of dicts with `corners` and `radius`",
    ),
    ("Part", "a dict with `corners` and `radius`"),
    (
        "Goal",
        "a point, a dict with `centre` and `radius` or with `min` and `max`, or a list of those",
    ),
    (
        "Order",
        "\"hold\", \"chase\" or \"flee\", or a dict with a point as `go_to`, or a field as `follow` or `chase_or_follow`",
    ),
    (
        "WorldEvent",
        "a dict with `kind` and `ids`. Kind \"began\" also has `point`, `normal`, `approach_speed` and `impulse`, and \"ended\" does not",
    ),
];

/// Rust source for `clawfin-python`.
pub fn python(api: &Api) -> String {
    api.classes.iter().map(|it| class(api, it)).collect()
}

fn class(api: &Api, class: &Class) -> String {
    let Class { name, doc, calls, .. } = class;
    let methods: String = calls.iter().map(|call| method(api, class, call)).collect();
    let declaration = match class.is_index() {
        true => String::new(),
        false => format!(
            "{}#[pyclass(module = \"clawfin\")]\npub(crate) struct {name}(pub(crate) types::{name});\n",
            commented("///", doc)
        ),
    };
    let pickle = match can_pickle(class) {
        true => {
            "fn __reduce__<'py>(&self, py: Python<'py>) -> Result<Given<'py>> {
            pickled::<Self>(py, \"from_bytes\", (self.to_bytes(py)?,))
        }"
        }
        false => "",
    };
    format!("{declaration}#[pymethods]\nimpl {name} {{\n{methods}{pickle}}}\n")
}

pub(crate) fn can_pickle(class: &Class) -> bool {
    class.calls.iter().any(|call| call.name == "from_bytes")
}

fn method(api: &Api, class: &Class, call: &Call) -> String {
    let column = call.returns.column();
    let signature: Vec<_> = call.given().map(in_signature).collect();
    let signature = format!("#[pyo3(signature = ({}))]", signature.join(", "));
    let (name, attributes) = match &call.name[..] {
        "len" => ("__len__", String::new()),
        "new" => ("new", format!("#[new] {signature}")),
        name if call.is_property() || column.is_some() => (name, "#[getter]".into()),
        name if call.receiver.is_none() => (name, format!("#[staticmethod] {signature}")),
        name => (name, signature),
    };
    let receiver = match (&call.receiver, call.changes_receiver()) {
        (None, _) => "",
        (_, true) => "&mut self, ",
        (_, false) => "&self, ",
    };
    let params: String = call.given().map(param).collect();
    let borrows: String = call.params.iter().filter_map(borrow).collect();
    let result = match (class.is_index(), call.changes_receiver()) {
        (true, false) => format!("self.read(py, |own| Ok({}))?", call.invocation(class, "own")),
        (true, true) => call.invocation(class, "self.editing()?"),
        (false, false) => call.invocation(class, "&self.0"),
        (false, true) => call.invocation(class, "&mut self.0"),
    };
    let (returns, result) = if api.is_class(&call.returns) {
        (&call.returns.0[..], format!("Ok({}({result}))", call.returns.0))
    } else if call.name == "len" {
        ("usize", format!("Ok({result})"))
    } else if column.is_some() {
        ("Given<'py>", format!("column(py, {result})"))
    } else {
        ("Given<'py>", format!("deliver(py, {result})"))
    };
    format!(
        "{doc}{attributes} fn {name}<'py>({receiver}py: Python<'py>, {params}) -> Result<{returns}> {{
            {readings}alone(|| {{ {borrows}{result} }})
        }}\n",
        doc = commented("///", &help(api, call, FORMS)),
        readings = call.readings("keywords"),
    )
}

fn in_signature(Field { name, ty, .. }: &Field) -> String {
    match (ty.optional(), ty.within("Changes")) {
        (Some(_), _) => format!("{name}=None"),
        (_, Some(_)) => format!("**{name}"),
        _ => name.clone(),
    }
}

fn param(Field { name, ty, .. }: &Field) -> String {
    match ty.object() {
        Some((class, true)) => format!("mut {name}: PyRefMut<'py, {class}>, "),
        Some((class, false)) => format!("{name}: PyRef<'py, {class}>, "),
        None if ty.optional().is_some() => format!("{name}: Option<Given<'py>>, "),
        None if ty.within("Changes").is_some() => format!("{name}: Option<&Bound<'py, PyDict>>, "),
        None => format!("{name}: Given<'py>, "),
    }
}

fn borrow(Field { name, ty, .. }: &Field) -> Option<String> {
    match ty.object() {
        Some((_, true)) => Some(format!("let {name} = &mut {name}.0;\n")),
        Some((_, false)) => Some(format!("let {name} = &{name}.0;\n")),
        None => ty.is_pool().then(|| format!("let {name} = &Detached(py);\n")),
    }
}
