//! Clawfin for JavaScript. `cargo run -p clawfin-wasm-pack` makes the package, and `docs/web.md` is its manual.
//!
//! Every call reads all of its arguments before it touches the engine, as reading can run a caller's getters.

mod ai;
mod arguments;
mod calls;
mod columns;
mod fixed_step;
mod given;
mod index;
mod keys;
mod ocean;
mod outputs;
mod push_apart;
mod queries;
mod snapshot;
mod thrown;
mod values;
mod world;

pub use ai::{assign, choose};
pub use calls::{Crowd, CrowdSnapshot, FlowField, TileMap, World, WorldSnapshot};
pub use fixed_step::FixedStep;
pub use index::Index;
pub use ocean::Ocean;
pub use push_apart::PushApart;
pub use snapshot::OceanSnapshot;

#[wasm_bindgen::prelude::wasm_bindgen(typescript_custom_section)]
const TYPES: &str = include_str!("types.d.ts");
