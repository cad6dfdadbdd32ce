use crate::keys::{camel_case, set};
use clawfin_host::{Error, Kind};
use wasm_bindgen::JsValue;

pub(crate) type Result<T = ()> = std::result::Result<T, Thrown>;

/// What a refused call throws: a `ClawfinError`, or whatever a caller's getter threw.
pub struct Thrown(pub(crate) JsValue);

impl<E: Into<Error>> From<E> for Thrown {
    fn from(error: E) -> Self {
        let Error { kind, message, needed } = error.into();
        let kind = match kind {
            Kind::BadArgument => "badArgument",
            Kind::UnknownId => "unknownId",
            Kind::NoRoom => "noRoom",
            Kind::BadFile => "badFile",
        };
        // The names in it are between backticks.
        let spelt =
            |(nth, part): (usize, &str)| if nth % 2 == 1 { camel_case(part) } else { part.into() };
        let error = js_sys::Error::new(
            &message.split('`').enumerate().map(spelt).collect::<Vec<_>>().join("`"),
        );
        error.set_name("ClawfinError");
        set(&error, "kind", &kind.into());
        needed.into_iter().for_each(|needed| set(&error, "needed", &(needed as f64).into()));
        Self(error.into())
    }
}

impl From<Thrown> for JsValue {
    fn from(thrown: Thrown) -> Self {
        thrown.0
    }
}
