use clawfin_host::{Error, Kind};
use js_sys::Reflect;
use wasm_bindgen::JsValue;

pub(crate) type Result<T = ()> = std::result::Result<T, Thrown>;

/// What a refused call throws: a `ClawfinError`, or whatever a caller's getter threw.
pub struct Thrown(pub(crate) JsValue);

impl<E: Into<Error>> From<E> for Thrown {
    fn from(error: E) -> Self {
        let Error { kind, message } = error.into();
        let kind = match kind {
            Kind::BadArgument => "badArgument",
            Kind::UnknownId => "unknownId",
            Kind::NoRoom => "noRoom",
            Kind::BadFile => "badFile",
        };
        let error = js_sys::Error::new(&message);
        error.set_name("ClawfinError");
        Reflect::set(&error, &"kind".into(), &kind.into()).map_or_else(Self, |_| Self(error.into()))
    }
}

impl From<Thrown> for JsValue {
    fn from(thrown: Thrown) -> Self {
        thrown.0
    }
}
