//! The boundary that every call crosses. A refusal goes to Godot's log, and the call returns an empty value.

use crate::outputs::variant;
use clawfin::threads::alone;
use clawfin_host::output::Output;
use clawfin_host::{Kind, Result};
use godot::global::{Error, push_error};
use godot::obj::Bounds;
use godot::obj::bounds::DeclUser;
use godot::prelude::*;

/// Runs `job`, on this thread unless it asks for [more](crate::threads::Shared).
pub(crate) fn attempt<T>(call: &str, job: impl FnOnce() -> Result<T>) -> Result<T, Kind> {
    alone(job).map_err(|error| {
        // This names the line of the script, where `godot_error!` would name this one.
        push_error(&[format!("{call}: {}", error.message).to_variant()]);
        error.kind
    })
}

pub(crate) fn status(call: &str, job: impl FnOnce() -> Result) -> Error {
    match attempt(call, job) {
        Ok(()) => Error::OK,
        Err(Kind::BadArgument) => Error::ERR_INVALID_PARAMETER,
        Err(Kind::UnknownId) => Error::ERR_DOES_NOT_EXIST,
        Err(Kind::NoRoom) => Error::ERR_OUT_OF_MEMORY,
        Err(Kind::BadFile) => Error::ERR_FILE_CORRUPT,
    }
}

pub(crate) fn value<'a, T: FromGodot + Default>(
    call: &str,
    job: impl FnOnce() -> Result<Output<'a>>,
) -> T {
    attempt(call, job).map_or_else(|_| T::default(), |output| variant(output).to())
}

pub(crate) fn object<T: GodotClass + Bounds<Declarer = DeclUser>>(
    call: &str,
    job: impl FnOnce() -> Result<T>,
) -> Option<Gd<T>> {
    attempt(call, job).ok().map(Gd::from_object)
}
