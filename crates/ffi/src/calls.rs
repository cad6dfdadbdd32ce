//! The functions that `clawfin_host::calls` describes.
#![allow(
    clippy::useless_conversion,
    clippy::unit_arg,
    clippy::double_parens,
    reason = "one template serves every call"
)]
#![allow(
    dead_code,
    unused_parens,
    unused_braces,
    unused_unsafe,
    reason = "the same, and only C uses the constants"
)]

use crate::blueprint::ClawfinBlueprint;
use crate::call::{ClawfinStatus, call};
use crate::convert::ToC;
use crate::order::ClawfinOrder;
use crate::pointers::{
    buffer, column, copy_out, fill, given, initialise, optional, put, put_new, sized,
};
use crate::shape::{ClawfinPart, ClawfinShape, mask};
use crate::threads::Library;
use crate::{
    ClawfinCrowd, ClawfinCrowdSnapshot, ClawfinFlowField, ClawfinIndex, ClawfinTileMap,
    ClawfinWorld, ClawfinWorldSnapshot,
};
use clawfin_host::calls::{self, types};
use clawfin_host::{Error, Kind, Named, Result, Usual};
use std::mem::MaybeUninit;

include!(concat!(env!("OUT_DIR"), "/calls.rs"));

fn unknown_id() -> Error {
    Error::new(
        Kind::UnknownId,
        "nothing of that kind has this id: it was despawned, or never existed",
    )
}

/// Your two buffers for a drawing. The call sets both counts, also if either does not fit.
#[repr(C)]
pub struct ClawfinDrawing {
    pub lines: *mut ClawfinDrawnLine,
    pub line_capacity: usize,
    pub line_count: usize,
    pub circles: *mut ClawfinDrawnCircle,
    pub circle_capacity: usize,
    pub circle_count: usize,
}

impl ClawfinDrawing {
    unsafe fn fill(&mut self, types::Drawing { lines, circles }: types::Drawing) -> Result {
        let line_room = unsafe { buffer("drawing.lines", self.lines, self.line_capacity)? };
        let circle_room = unsafe { buffer("drawing.circles", self.circles, self.circle_capacity)? };
        (self.line_count, self.circle_count) = (lines.0.len(), circles.0.len());
        for (name, room, count) in [
            ("drawing.lines", line_room.len(), self.line_count),
            ("drawing.circles", circle_room.len(), self.circle_count),
        ] {
            if count > room {
                return Err(Error::no_room(name, room, count as u64));
            }
        }
        fill(line_room, lines.0.into_iter().map(ToC::to_c));
        fill(circle_room, circles.0.into_iter().map(ToC::to_c));
        Ok(())
    }
}
