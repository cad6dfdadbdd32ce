//! From the source of the calls to an [`Api`].

use crate::api::{Api, Call, Class, Enum, Field, Struct, Type};
use heck::ToUpperCamelCase;
use quote::ToTokens;
use std::fs;
use std::path::Path;
use syn::{Attribute, Expr, ExprLit, FnArg, Item, ItemFn, Lit, ReturnType, Visibility};

const CLASSES: [&str; 7] =
    ["index", "world", "world_snapshot", "tile_map", "flow_field", "crowd", "crowd_snapshot"];

/// Reads the folder of `clawfin_host::calls`.
pub fn read(folder: &Path) -> Api {
    let file = |module: &str| {
        let text = fs::read_to_string(folder.join(module).with_extension("rs")).expect(module);
        syn::parse_file(&text).expect(module)
    };
    let mut api = Api::default();
    for module in CLASSES {
        let syn::File { attrs, items, .. } = file(module);
        let (name, doc) = (module.to_upper_camel_case(), doc(&attrs));
        let public = |item| match item {
            Item::Fn(function) if matches!(function.vis, Visibility::Public(_)) => {
                Some(call(&function, &name))
            }
            _ => None,
        };
        let calls = items.into_iter().filter_map(public).collect();
        api.classes.push(Class { name, module: module.into(), doc, calls });
    }
    for item in ["options", "records"].into_iter().flat_map(|module| file(module).items) {
        if let Item::Macro(block) = item {
            let declared: syn::File = block.mac.parse_body().expect("it holds structs or enums");
            declared.items.iter().for_each(|item| declare(&mut api, &text(&block.mac.path), item));
        }
    }
    api
}

fn declare(api: &mut Api, by_macro: &str, item: &Item) {
    match item {
        Item::Enum(it) => {
            let variants =
                it.variants.iter().map(|variant| text(&variant.ident).to_lowercase()).collect();
            api.enums.push(Enum { name: text(&it.ident), doc: doc(&it.attrs), variants });
        }
        Item::Struct(it) => {
            let field = |it: &syn::Field| Field {
                name: text(&it.ident),
                doc: doc(&it.attrs),
                ty: Type(text(&it.ty)),
            };
            let list = match by_macro {
                "options" => &mut api.options,
                "records" => &mut api.records,
                _ => &mut api.rows,
            };
            list.push(Struct {
                name: text(&it.ident),
                doc: doc(&it.attrs),
                fields: it.fields.iter().map(field).collect(),
            });
        }
        _ => panic!("`{by_macro}!` declares only structs or enums"),
    }
}

fn call(function: &ItemFn, class: &str) -> Call {
    let param = |input: &FnArg| match input {
        FnArg::Typed(it) => {
            Field { name: text(&it.pat), doc: String::new(), ty: Type(text(&it.ty)) }
        }
        FnArg::Receiver(_) => panic!("a call is a free function"),
    };
    let mut params: Vec<_> = function.sig.inputs.iter().map(param).collect();
    let is_own = |ty: &Type| {
        ["Scene", "Editing"].contains(&&ty.0[..]) || ty.object().is_some_and(|it| it.0 == class)
    };
    let receiver = params.first().is_some_and(|first| is_own(&first.ty)).then(|| params.remove(0));
    let whole = match &function.sig.output {
        ReturnType::Default => Type("()".into()),
        ReturnType::Type(_, ty) => Type(text(ty)),
    };
    let success =
        if whole.0 == "Result" { Some(Type("()".into())) } else { whole.within("Result") };
    Call {
        name: text(&function.sig.ident),
        doc: doc(&function.attrs),
        receiver,
        params,
        can_fail: success.is_some(),
        returns: success.unwrap_or(whole),
    }
}

fn text(tokens: &impl ToTokens) -> String {
    tokens.to_token_stream().to_string().replace(' ', "").replace("<'_>", "").replace("'_,", "")
}

fn doc(attributes: &[Attribute]) -> String {
    let line = |attribute: &Attribute| match &attribute.meta.require_name_value().ok()?.value {
        Expr::Lit(ExprLit { lit: Lit::Str(line), .. }) => Some(line.value().trim().to_owned()),
        _ => None,
    };
    attributes.iter().filter_map(line).collect::<Vec<_>>().join("\n")
}
