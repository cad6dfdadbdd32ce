//! The functions and structs for C, of which cbindgen then makes the header.

use crate::api::{Api, Call, Class, Field, Struct, Type, commented};
use heck::{ToShoutySnakeCase, ToSnakeCase};

/// Their layouts are fixed by the programs that were built against them, so `clawfin-ffi` writes them by hand.
const STRUCTS_BY_HAND: [&str; 4] = ["WorldSettings", "Blueprint", "CrowdEvents", "Drawing"];
/// The rows that C gets within one struct for all of a crowd's events.
const EVENT_ROWS: [&str; 5] = ["TargetChanged", "Blasted", "Arrival", "Hit", "Spent"];

/// For a Rust type: C's parameters, the expression that reads them, and a note. `$` is the parameter's name.
const GIVEN: &[(&str, &str, &str, &str)] = &[
    ("Vector", "$_x: f32, $_y: f32", "[$_x, $_y]", ""),
    ("Point", "$_x: f32, $_y: f32", "[$_x.into(), $_y.into()]", ""),
    ("Cell", "$_x: u32, $_y: u32", "[$_x, $_y]", ""),
    ("Mask", "$: u32", "$.into()", ""),
    ("Filter", "$: u32", "mask($).map(Into::into)", "`$` may be CLAWFIN_ALL_LAYERS."),
    (
        "Option<Vector>",
        "$: *const f32",
        "optional(\"$\", $.cast(), 1)?.map(|it| it[0])",
        "`$` is two numbers, or null.",
    ),
    ("Rect", "$: ClawfinShape", "$.read()?.bounds()", "`$` is from `clawfin_rect`."),
    (
        "Option<Rect>",
        "$: Option<&ClawfinShape>",
        "$.map(|it| it.read()).transpose()?.map(|it| it.bounds())",
        "`$` is from `clawfin_rect`, or null.",
    ),
    ("Precise", "$: ClawfinShape", "$.read()?.into()", ""),
    ("Order", "$: ClawfinOrder", "$.read()?", ""),
];

/// For a Rust type that C gives as a pointer and a length: the type of an element, and what makes the whole of a slice `it`.
const ARRAYS: &[(&str, &str, &str)] = &[
    ("Bytes", "u8", "types::Bytes(it.to_vec())"),
    ("Tiles", "u8", "types::Tiles { costs: it.to_vec(), width: None }"),
    ("Vec<Id>", "u64", "it.to_vec()"),
    ("Vec<Vector>", "[f32; 2]", "it.to_vec()"),
    ("Vec<Point>", "[f32; 2]", "it.iter().map(|point| point.map(f64::from)).collect()"),
    (
        "Vec<Precise>",
        "ClawfinShape",
        "ClawfinShape::read_all(it)?.into_iter().map(Into::into).collect()",
    ),
    ("Vec<Part>", "ClawfinPart", "ClawfinPart::read_all(it)?"),
    ("Goal", "ClawfinShape", "types::Goal::nearest_of(ClawfinShape::read_all(it)?)"),
];

/// Rust source for `clawfin-ffi`.
pub fn c(api: &Api) -> String {
    let is_wanted = |it: &&Struct| {
        !STRUCTS_BY_HAND.contains(&&it.name[..]) && !EVENT_ROWS.contains(&&it.name[..])
    };
    let mut text = String::new();
    // The index declares its backends itself.
    for it in api.enums.iter().filter(|it| it.name != "Backend") {
        for (code, variant) in it.variants.iter().enumerate() {
            let name =
                format!("CLAWFIN_{}_{}", it.name.to_shouty_snake_case(), variant.to_uppercase());
            let doc = if code == 0 { &it.doc[..] } else { "" };
            text += &format!("{}pub const {name}: u32 = {code};\n", commented("///", doc));
        }
    }
    text.extend(api.options.iter().filter(is_wanted).map(|it| options(api, it)));
    text.extend(api.records.iter().chain(&api.rows).filter(is_wanted).map(|it| record(api, it)));
    for class in &api.classes {
        let calls = class.calls.iter().filter(|call| call.returns.column().is_none());
        text.extend(calls.map(|call| function(api, class, call)));
        text += &format!(
            "#[unsafe(no_mangle)]\npub extern \"C\" fn clawfin_{0}_free({0}: Option<Box<Clawfin{1}>>) {{ drop({0}); }}\n",
            class.module, class.name
        );
    }
    text
}

/// The type of a field, or of one result.
fn plain(api: &Api, ty: &Type) -> String {
    match &ty.0[..] {
        "bool" | "f32" | "u8" | "u32" | "u64" | "usize" => &ty.0,
        "Id" | "Hash" | "Option<Id>" => "u64",
        "[Id;2]" => "[u64; 2]",
        "Mask" => "u32",
        "Vector" => "[f32; 2]",
        "Cell" => "[u32; 2]",
        "Option<Cell>" => "[i32; 2]",
        "Rect" => "ClawfinShape",
        _ if api.find_enum(ty).is_some() => "u32",
        name => return format!("Clawfin{name}"),
    }
    .into()
}

fn codes(api: &Api, ty: &Type) -> String {
    api.find_enum(ty).map_or(String::new(), |it| {
        format!(" It is a CLAWFIN_{}_ constant.", it.name.to_shouty_snake_case())
    })
}

fn fields(api: &Api, it: &Struct) -> (String, String) {
    let declare = |Field { name, doc, ty }: &Field| {
        format!(
            "{}pub {name}: {},\n",
            commented("///", &(doc.clone() + &codes(api, ty))),
            plain(api, ty)
        )
    };
    let convert = |field: &Field| format!("{0}: self.{0}.to_c(), ", field.name);
    (it.fields.iter().map(declare).collect(), it.fields.iter().map(convert).collect())
}

fn record(api: &Api, it: &Struct) -> String {
    let (name, (declared, converted)) = (&it.name, fields(api, it));
    format!(
        "{}#[repr(C)]\n#[derive(Clone, Copy)]\npub struct Clawfin{name} {{\n{declared}}}
        impl ToC for types::{name} {{ type C = Clawfin{name}; fn to_c(self) -> Self::C {{ Self::C {{ {converted} }} }} }}\n",
        commented("///", &it.doc)
    )
}

fn options(api: &Api, it: &Struct) -> String {
    let (name, snake, (declared, converted)) = (&it.name, it.name.to_snake_case(), fields(api, it));
    let assigned: String =
        it.fields.iter().map(|field| format!("thing.{0} = own.{0};\n", field.name)).collect();
    format!(
        "{doc}/// Start from `clawfin_{snake}_init`.
        #[repr(C)]\n#[derive(Clone, Copy)]\npub struct Clawfin{name} {{\npub size: usize,\n{declared}}}
        impl ToC for types::{name} {{
            type C = Clawfin{name};
            fn to_c(self) -> Self::C {{ Self::C {{ size: size_of::<Self::C>(), {converted} }} }}
        }}
        impl Clawfin{name} {{
            pub(crate) unsafe fn changes(name: &str, given: *const Self) -> Result<types::Changes<types::{name}>> {{
                if given.is_null() {{ return Ok(types::Changes::default()); }}
                let own = unsafe {{ *sized(name, given)? }};
                Ok(types::Changes::new(move |mut thing: types::{name}| {{ {assigned} Ok(thing) }}))
            }}
        }}
        /// Fills in the defaults. Pass `sizeof` the struct.
        #[unsafe(no_mangle)]
        pub unsafe extern \"C\" fn clawfin_{snake}_init({snake}: *mut Clawfin{name}, size: usize) -> ClawfinStatus {{
            call(|| unsafe {{ initialise({snake:?}, {snake}, size, types::{name}::usual().to_c()) }})
        }}\n",
        doc = commented("///", &it.doc),
    )
}

/// One parameter of a call, as C has it.
#[derive(Default)]
struct Given {
    params: String,
    read: String,
    note: String,
}

fn given(api: &Api, Field { name, ty, .. }: &Field) -> Given {
    let own = |params: &str, read: &str, note: &str| {
        let [params, read, note] = [params, read, note].map(|text| text.replace('$', name));
        Given { params, read, note }
    };
    let inner = ty.within("Option");
    let array = ARRAYS.iter().find(|it| it.0 == inner.as_ref().unwrap_or(ty).0);
    if let Some((_, params, read, note)) = GIVEN.iter().find(|it| it.0 == ty.0) {
        own(params, read, note)
    } else if let Some(&(_, element, whole)) = array {
        // In C99, a pointer to an array cannot gain `const`.
        let params = format!("$: *const {}, $_len: usize", element.replace("[f32; 2]", "f32"));
        let read = format!("{{ let it = column(\"$\", $.cast::<{element}>(), $_len)?; {whole} }}");
        match inner {
            Some(_) => own(
                &params,
                &format!("if $.is_null() {{ None }} else {{ Some({read}) }}"),
                "`$` may be null.",
            ),
            None => own(&params, &read, ""),
        }
    } else if let Some(inner) = inner {
        let Given { params, read, note } =
            given(api, &Field { name: name.clone(), doc: String::new(), ty: inner });
        Given { params, read: format!("Some({read})"), note }
    } else if let Some((class, is_mut)) = ty.object() {
        own(
            &format!("$: Option<&{}Clawfin{class}>", if is_mut { "mut " } else { "" }),
            "given(\"$\", $)?",
            "",
        )
    } else if let Some(Type(options)) = ty.within("Changes") {
        let read = format!("Clawfin{options}::changes(\"$\", $)?");
        own(
            &format!("$: *const Clawfin{options}"),
            &read,
            "Every field of `$` counts, unless it is null.",
        )
    } else if api.find_enum(ty).is_some() {
        own("$: u32", "Named::from_code(\"$\", $)?", &codes(api, ty).replace(" It", "`$`"))
    } else {
        match &ty.0[..] {
            "Scene" => own(
                "$: Option<&ClawfinIndex>",
                "types::Scene { index: given(\"$\", $)?, frame: Default::default() }",
                "",
            ),
            "Editing" => own(
                "$: Option<&mut ClawfinIndex>",
                "types::Editing { index: given(\"$\", $)?, frame: None }",
                "",
            ),
            "&implPool" => own("", "&Library", ""),
            _ => own(&format!("$: {}", plain(api, ty)), "$", ""),
        }
    }
}

/// The parameters for a result, and a template that stores the expression `$` in them.
fn returned(api: &Api, ty: &Type) -> (String, String) {
    let one = |name: &str, ty: &Type, value: &str| {
        (
            format!("{name}: Option<&mut MaybeUninit<{}>>", plain(api, ty)),
            format!("put({name:?}, {name}, || Ok({value}.to_c()))"),
        )
    };
    let many = |element: &str, all: &str| {
        let params = format!(
            "result: *mut {}, capacity: usize, result_len: Option<&mut MaybeUninit<usize>>",
            element.replace("[f32; 2]", "f32")
        );
        (
            params,
            format!(
                "copy_out(\"result\", &{all}, result.cast::<{element}>(), capacity, result_len)"
            ),
        )
    };
    if api.is_class(ty) {
        let name = ty.0.to_snake_case();
        (
            format!("{name}: Option<&mut MaybeUninit<*mut Clawfin{}>>", ty.0),
            format!("put_new({name:?}, {name}, || Ok($))"),
        )
    } else if let Some(element) = ty.within("Vec") {
        many(&plain(api, &element), "$")
    } else if let Some(element) = ty.within("List").or_else(|| ty.within("Columns")) {
        many(&plain(api, &element), "Vec::from_iter($.0.into_iter().map(ToC::to_c))")
    } else if let Some(Type(options)) = ty.within("Current") {
        (
            format!("result: *mut Clawfin{options}, size: usize"),
            "initialise(\"result\", result, size, $.0.to_c())".into(),
        )
    } else if let Some(record) =
        ty.within("Option").filter(|inner| api.records.iter().any(|it| it.name == inner.0))
    {
        one("result", &record, "$.ok_or_else(unknown_id)?")
    } else {
        match &ty.0[..] {
            "()" => (String::new(), "Ok($)".into()),
            "Bytes" => many("u8", "$.0"),
            "Drawing" => (
                "drawing: Option<&mut ClawfinDrawing>".into(),
                "given(\"drawing\", drawing)?.fill($)".into(),
            ),
            "Id" => one("id", ty, "$"),
            "Hash" => one("hash", ty, "$"),
            "usize" => one("len", ty, "$"),
            _ => one("result", ty, "$"),
        }
    }
}

fn function(api: &Api, class: &Class, call: &Call) -> String {
    let all: Vec<_> = call
        .receiver
        .iter()
        .chain(&call.params)
        .map(|param| (&param.name, given(api, param)))
        .collect();
    let (results, store) = returned(api, &call.returns);
    let params: Vec<_> = all
        .iter()
        .map(|it| &it.1.params[..])
        .chain([&results[..]])
        .filter(|it| !it.is_empty())
        .collect();
    let notes: Vec<_> =
        all.iter().map(|it| &it.1.note[..]).filter(|note| !note.is_empty()).collect();
    let readings: String = all
        .iter()
        .filter(|(name, it)| **name != it.read)
        .map(|(name, it)| format!("let {name} = {};\n", it.read))
        .collect();
    let result = call.invocation(class, call.receiver.as_ref().map_or("", |own| &own.name));
    format!(
        "{}{}#[unsafe(no_mangle)]
        pub unsafe extern \"C\" fn clawfin_{}_{}({}) -> ClawfinStatus {{
            call(|| unsafe {{ {} }})
        }}\n",
        commented("///", &call.doc),
        commented("///", &notes.join(" ")),
        class.module,
        call.name,
        params.join(", "),
        store.replace('$', &format!("({{ {readings}{result} }})")),
    )
}
