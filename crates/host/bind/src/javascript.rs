//! The classes for wasm-bindgen, and their types for TypeScript.

use crate::api::{Api, Call, Class, Field, Struct, Type, commented};
use crate::spelling::Language::TypeScript;
use heck::ToLowerCamelCase;

/// Rust source for `clawfin-wasm`.
pub fn javascript(api: &Api) -> String {
    let classes: String = api.classes.iter().map(|it| class(api, it)).collect();
    format!(
        "{classes}#[wasm_bindgen(typescript_custom_section)]\nconst TYPES: &str = {:?};\n",
        types(api)
    )
}

fn class(api: &Api, class: &Class) -> String {
    let Class { name, doc, calls, .. } = class;
    let (columns, calls): (Vec<_>, Vec<_>) =
        calls.iter().partition(|call| call.returns.column().is_some());
    let mut methods: String = calls.iter().map(|call| method(api, class, call)).collect();
    let mut catalogue = String::new();
    if !columns.is_empty() {
        let entry = |call: &&Call| {
            let read = format!("|own| {}.into()", call.invocation(class, "own"));
            format!(
                "({:?}, {}, {read}),\n",
                call.name.to_lower_camel_case(),
                call.returns.within("Lent").is_some()
            )
        };
        let entries: String = columns.iter().map(entry).collect();
        catalogue =
            format!("impl {name} {{ const COLUMNS: Catalogue<types::{name}> = &[{entries}]; }}\n");
        methods += "/// Its types are declared apart.
            #[wasm_bindgen(skip_typescript)]
            pub fn column(&self, name: &JsValue, into: Option<js_sys::Object>) -> Result<JsValue> {
                columns::copy(&*self.0.borrow(), Self::COLUMNS, name, into.as_deref())
            }
            /// Its types are declared apart.
            #[wasm_bindgen(skip_typescript)]
            pub fn views(&self) -> JsValue { columns::views(&*self.0.borrow(), Self::COLUMNS) }\n";
    }
    let declaration = match class.is_index() {
        true => String::new(),
        false => format!(
            "{}#[wasm_bindgen]\npub struct {name}(pub(crate) Rc<RefCell<types::{name}>>);\n",
            commented("///", &in_camel_case(doc))
        ),
    };
    format!("{declaration}{catalogue}#[wasm_bindgen]\nimpl {name} {{\n{methods}}}\n")
}

fn method(api: &Api, class: &Class, call: &Call) -> String {
    let (name, js_name) = (&call.name, call.name.to_lower_camel_case());
    let mut attribute = match &name[..] {
        "new" => "constructor".into(),
        "len" => "getter, js_name = length".into(),
        _ if call.is_property() => "getter".into(),
        _ => format!("js_name = {js_name}"),
    };
    let (receiver, result) = match (&call.receiver, class.is_index(), call.changes_receiver()) {
        (None, ..) => ("", call.invocation(class, "")),
        (_, true, false) => {
            ("&self, ", format!("self.read(|own| Result::Ok({}))?", call.invocation(class, "own")))
        }
        (_, true, true) => ("&mut self, ", call.invocation(class, "self.editing()?")),
        (_, false, false) => ("&self, ", call.invocation(class, "&self.0.borrow()")),
        (_, false, true) => ("&self, ", call.invocation(class, "&mut self.0.borrow_mut()")),
    };
    let (returns, result) = if api.is_class(&call.returns) {
        (&call.returns.0[..], format!("{}(Rc::new(RefCell::new({result})))", call.returns.0))
    } else if call.returns.0 == "()" {
        ("()", result)
    } else {
        attribute +=
            &format!(", unchecked_return_type = {:?}", TypeScript.returned(api, &call.returns));
        ("JsValue", format!("deliver({result})"))
    };
    format!(
        "{doc}#[wasm_bindgen({attribute})]
        pub fn {name}({receiver}{params}) -> Result<{returns}> {{
            {readings}{borrows}Ok({result})
        }}\n",
        doc = commented("///", &in_camel_case(&call.doc)),
        params = call.given().map(|it| param(api, it)).collect::<String>(),
        readings = call.readings("changes"),
        borrows = call.params.iter().filter_map(borrow).collect::<String>(),
    )
}

fn param(api: &Api, Field { name, ty, .. }: &Field) -> String {
    if let Some((class, _)) = ty.object() {
        return format!("{name}: &{class}, ");
    }
    let optional = if ty.optional().or(ty.within("Changes")).is_some() { "optional_" } else { "" };
    let (js_name, spelt) = (name.to_lower_camel_case(), TypeScript.given(api, ty));
    format!(
        "#[wasm_bindgen(js_name = {js_name}, unchecked_{optional}param_type = {spelt:?})] {name}: JsValue, "
    )
}

fn borrow(Field { name, ty, .. }: &Field) -> Option<String> {
    match ty.object() {
        Some((_, true)) => Some(format!("let {name} = &mut *{name}.0.borrow_mut();\n")),
        Some((_, false)) => Some(format!("let {name} = &*{name}.0.borrow();\n")),
        None => ty.is_pool().then(|| format!("let {name} = &Alone;\n")),
    }
}

fn types(api: &Api) -> String {
    let mut text = String::new();
    for it in &api.enums {
        let names: Vec<_> = it.variants.iter().map(|name| format!("{name:?}")).collect();
        text += &format!("/** {} */\nexport type {} = {};\n", it.doc, it.name, names.join(" | "));
    }
    let fields = |it: &Struct, suffix: &str, line: &dyn Fn(&Field) -> String| {
        interface(&format!("{}{suffix}", it.name), &it.doc, it.fields.iter().map(line))
    };
    for it in &api.options {
        text +=
            &fields(it, "", &|it| member(&it.name, &it.doc, "?", &TypeScript.given(api, &it.ty)));
    }
    for it in &api.records {
        text +=
            &fields(it, "", &|it| member(&it.name, &it.doc, "", &TypeScript.returned(api, &it.ty)));
    }
    for it in &api.rows {
        text += &fields(it, "Columns", &|it| array(api, &it.name, &it.doc, &it.ty));
    }
    text + &api.classes.iter().map(|class| column_types(api, class)).collect::<String>()
}

fn column_types(api: &Api, Class { name, calls, .. }: &Class) -> String {
    let copy = |call: &Call| Some(array(api, &call.name, &call.doc, &call.returns.column()?));
    let view = |call: &Call| {
        let spelt =
            TypeScript.array(api, &call.returns.within("Lent")?).replace("Float64", "BigUint64");
        Some(member(&call.name, &call.doc, "", &format!("Readonly<{spelt}>")))
    };
    if !calls.iter().any(|call| call.returns.column().is_some()) {
        return String::new();
    }
    let columns = interface(
        &format!("{name}Columns"),
        "Copies, which stay valid.",
        calls.iter().filter_map(copy),
    );
    let views = interface(
        &format!("{name}Views"),
        "The engine's own memory.",
        calls.iter().filter_map(view),
    );
    format!(
        "{columns}{views}export interface {name} {{
  /** A copy of one column, in `into` if you give that. */
  column<Name extends keyof {name}Columns>(name: Name, into?: {name}Columns[Name]): {name}Columns[Name];
  /** The columns without a copy. Only read them, and only until your next call into the engine. */
  views(): {name}Views;\n}}\n"
    )
}

fn interface(name: &str, doc: &str, members: impl Iterator<Item = String>) -> String {
    format!(
        "/** {} */\nexport interface {name} {{\n{}}}\n",
        in_camel_case(doc),
        members.collect::<String>()
    )
}

fn array(api: &Api, name: &str, doc: &str, element: &Type) -> String {
    let width = if ["Vector", "Option<Cell>"].contains(&&element.0[..]) {
        " Two numbers to a row."
    } else {
        ""
    };
    member(name, &(api.with_codes(doc, element) + width), "", &TypeScript.array(api, element))
}

fn member(name: &str, doc: &str, mark: &str, spelt: &str) -> String {
    format!("  /** {} */\n  {}{mark}: {spelt};\n", in_camel_case(doc), name.to_lower_camel_case())
}

/// The names in a doc comment are between backticks.
fn in_camel_case(doc: &str) -> String {
    let spell = |(nth, part): (usize, &str)| match nth % 2 == 1 && part.contains('_') {
        true => part.to_lower_camel_case(),
        false => part.into(),
    };
    doc.split('`').enumerate().map(spell).collect::<Vec<_>>().join("`")
}
