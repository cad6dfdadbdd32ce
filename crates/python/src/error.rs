use clawfin::BadValue;
use clawfin::{claw, fish, spatial};
use clawfin_host::{Error, Kind};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::pycell::PyBorrowError;

pyo3::import_exception!(clawfin._types, ClawfinError);

pub(crate) type Result<T = ()> = std::result::Result<T, Raised>;

/// What a refused call raises: a `ClawfinError`, or whatever Python raised within it.
pub(crate) struct Raised(PyErr);

impl From<Error> for Raised {
    fn from(Error { kind, message, needed }: Error) -> Self {
        let kind = match kind {
            Kind::BadArgument => "bad_argument",
            Kind::UnknownId => "unknown_id",
            Kind::NoRoom => "no_room",
            Kind::BadFile => "bad_file",
        };
        Self(ClawfinError::new_err((message, kind, needed)))
    }
}

macro_rules! raises {
    ($($source:ty => |$error:pat_param| $raised:expr,)*) => {$(
        impl From<$source> for Raised {
            fn from($error: $source) -> Self {
                $raised
            }
        }
    )*};
}

raises! {
    PyErr => |error| Self(error),
    PyBorrowError => |_| Self(PyRuntimeError::new_err("another thread is changing the owner of this index")),
    BadValue => |error| Error::from(error).into(),
    spatial::Error => |error| Error::from(error).into(),
    fish::Error => |error| Error::from(error).into(),
    claw::Error => |error| Error::from(error).into(),
    clawfin_learn::Error => |error| match error {
        clawfin_learn::Error::BadFile { .. } => Error::new(Kind::BadFile, error).into(),
        _ => Error::new(Kind::BadArgument, error).into(),
    },
}

impl From<Raised> for PyErr {
    fn from(raised: Raised) -> Self {
        raised.0
    }
}
