//! Clawfin for Godot 4. `clawfin-godot-pack` makes the addon, and `docs/godot.md` is its manual. Doc comments on classes
//! and their members are what Godot's editor shows.
#![allow(
    unsafe_code,
    reason = "the `godot` crate's entry point and default arguments are unsafe traits"
)]

mod calls;
mod crowd_node;
mod given;
mod index;
mod instances;
mod outlines;
mod outputs;
mod report;
mod threads;
mod tiles;

use godot::init::InitStage;
use godot::prelude::*;

struct Extension;

#[gdextension]
unsafe impl ExtensionLibrary for Extension {
    fn on_stage_deinit(stage: InitStage) {
        if stage == InitStage::Scene {
            threads::stop();
        }
    }
}
