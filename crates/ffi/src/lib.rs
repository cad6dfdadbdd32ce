//! The engine for C. `include/clawfin.h` is made from these files, and opens with the rules that every
//! function shares, which are also what makes each `unsafe` one safe to call.
#![allow(unsafe_code, unreachable_pub, clippy::missing_safety_doc, clippy::too_many_arguments)]

mod ai;
mod blueprint;
mod call;
mod calls;
mod convert;
mod crowd;
mod fixed_step;
mod float_mode;
mod index;
mod ocean;
mod order;
mod pointers;
mod push_apart;
mod queries;
mod shape;
mod snapshot;
mod threads;
mod world;

// The opaque types, by the names that `cbindgen.toml` declares.
use clawfin::FixedStep as ClawfinFixedStep;
use clawfin::crowd::{
    FlowField as ClawfinFlowField, Snapshot as ClawfinCrowdSnapshot, TileMap as ClawfinTileMap,
};
use clawfin::fish::{Ocean as ClawfinOcean, Snapshot as ClawfinOceanSnapshot};
use clawfin::physics::{
    PushApart as ClawfinPushApart, Snapshot as ClawfinWorldSnapshot, World as ClawfinWorld,
};
use clawfin::spatial::Index as ClawfinIndex;
use clawfin_host::calls::types::Crowd as ClawfinCrowd;
