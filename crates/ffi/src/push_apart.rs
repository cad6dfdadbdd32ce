//! The pass that keeps a crowd apart.

use crate::call::{ClawfinStatus, call};
use crate::pointers::{column_mut, given, optional, put_new};
use crate::threads::spread;
use crate::{ClawfinIndex, ClawfinPushApart};
use clawfin::BadValue;
use std::mem::MaybeUninit;

#[unsafe(no_mangle)]
pub extern "C" fn clawfin_push_apart_new(
    pass: Option<&mut MaybeUninit<*mut ClawfinPushApart>>,
) -> ClawfinStatus {
    call(|| put_new("pass", pass, || Ok(ClawfinPushApart::default())))
}

#[unsafe(no_mangle)]
pub extern "C" fn clawfin_push_apart_free(pass: Option<Box<ClawfinPushApart>>) {
    drop(pass);
}

/// Moves each circle of `crowd` from where that index has it to `xs[key]` and `ys[key]`, plus the pushes
/// of the circles that it overlaps. It slides along `walls`, and where it ends is written back.
///
/// So build the index, add your own motion to `xs` and `ys`, and then call this. Things meet if they share
/// a layer. The lighter of two gives way more, and INFINITY is immovable. `walls` and `weights` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clawfin_push_apart_run(
    pass: Option<&mut ClawfinPushApart>,
    crowd: Option<&ClawfinIndex>,
    walls: Option<&ClawfinIndex>,
    weights: *const f32,
    xs: *mut f32,
    ys: *mut f32,
    len: usize,
) -> ClawfinStatus {
    call(|| unsafe {
        let (pass, crowd) = (given("pass", pass)?, given("crowd", crowd)?);
        if !xs.is_null() && xs.addr().abs_diff(ys.addr()) / size_of::<f32>() < len {
            return Err(
                BadValue::new("ys", format_args!("within `xs`"), "a column of its own").into()
            );
        }
        let (xs, ys) = (column_mut("xs", xs, len)?, column_mut("ys", ys, len)?);
        let (weights, no_walls) = (optional("weights", weights, len)?, ClawfinIndex::default());
        Ok(spread(len, || pass.run(crowd, walls.unwrap_or(&no_walls), weights, xs, ys))?)
    })
}
