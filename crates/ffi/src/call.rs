//! The boundary that every call crosses.

use crate::float_mode::StandardFloats;
use clawfin::threads::alone;
use clawfin_host::{Kind, Result};
use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

/// How a call went. Later releases may add more kinds of failure.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(clippy::enum_variant_names)]
pub enum ClawfinStatus {
    /// It worked.
    ClawfinOk = 0,
    /// A pointer is null, or an argument or a setting is impossible.
    ClawfinBadArgument = 1,
    /// An id or a key names nothing: it is dead, or never existed.
    ClawfinUnknownId = 2,
    /// The results do not fit your buffer. The call has reported how many there are.
    ClawfinNoRoom = 3,
    /// The bytes are not a snapshot that this release reads.
    ClawfinBadFile = 4,
    /// This thread flushes denormals or rounds unusually, on a processor where the engine cannot undo that.
    ClawfinBadFloatMode = 5,
    /// A bug in the engine. Free or restore the handles that the call could change.
    ClawfinBug = 6,
}

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

/// Why this thread's last failed call failed, in UTF-8. It is never null, and lasts until the next failure.
#[unsafe(no_mangle)]
pub extern "C" fn clawfin_last_error() -> *const c_char {
    LAST_ERROR.try_with(|text| text.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

/// The library's version, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn clawfin_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// Runs `job` with standard floats, on this thread unless it asks for [more](crate::threads::spread).
pub(crate) fn call(job: impl FnOnce() -> Result) -> ClawfinStatus {
    let Some(_floats) = StandardFloats::enter() else {
        let message = "this thread must keep denormals, and round to the nearest";
        return fail(ClawfinStatus::ClawfinBadFloatMode, message);
    };
    match caught(job) {
        Ok(Ok(())) => ClawfinStatus::ClawfinOk,
        Ok(Err(error)) => fail(error.kind.into(), &error.message),
        Err(panic) => {
            let text = panic.downcast_ref::<String>().map(String::as_str);
            let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("a panic");
            fail(ClawfinStatus::ClawfinBug, &format!("a bug in Clawfin: {text}"))
        }
    }
}

/// Out of line, so that none of the job's arithmetic can move to where the host's float mode holds.
#[inline(never)]
fn caught(job: impl FnOnce() -> Result) -> std::thread::Result<Result> {
    alone(|| catch_unwind(AssertUnwindSafe(job)))
}

fn fail(status: ClawfinStatus, message: &str) -> ClawfinStatus {
    let text = CString::new(message.replace('\0', " ")).unwrap_or_default();
    // A host may call from a destructor, after this thread's locals are gone.
    let _ = LAST_ERROR.try_with(|last| last.replace(text));
    status
}

impl From<Kind> for ClawfinStatus {
    fn from(kind: Kind) -> Self {
        match kind {
            Kind::BadArgument => Self::ClawfinBadArgument,
            Kind::UnknownId => Self::ClawfinUnknownId,
            Kind::NoRoom => Self::ClawfinNoRoom,
            Kind::BadFile => Self::ClawfinBadFile,
        }
    }
}

#[test]
fn a_panic_becomes_a_status() {
    assert_eq!(call(|| panic!("row {} is lost", 7)), ClawfinStatus::ClawfinBug);
    let text = unsafe { std::ffi::CStr::from_ptr(clawfin_last_error()) };
    assert_eq!(text, c"a bug in Clawfin: row 7 is lost");
}
