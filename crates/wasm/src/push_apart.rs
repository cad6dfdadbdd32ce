use crate::arguments::{Numbers, floats};
use crate::columns::{Column, check_apart};
use crate::index::Index;
use crate::thrown::Result;
use crate::values::mistyped;
use clawfin::{physics, spatial};
use js_sys::Float32Array;
use wasm_bindgen::prelude::*;

/// A pass that keeps a crowd of circles from overlapping. Keep it between ticks, for its memory.
#[wasm_bindgen]
#[derive(Default)]
pub struct PushApart(physics::PushApart);

#[wasm_bindgen]
impl PushApart {
    /// Makes one.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Moves each circle of `crowd` from where that index has it to `xs[key]` and `ys[key]`, plus the pushes
    /// of those that it overlaps, and writes back where it ends. It slides along `walls`, and never passes one.
    /// Of two, the lighter gives way more. `walls` may be an empty index.
    pub fn run(
        &mut self,
        crowd: &Index,
        walls: &Index,
        xs: &Float32Array,
        ys: &Float32Array,
        weights: Option<Numbers>,
    ) -> Result {
        let read = |name, given: &Float32Array| match given.is_instance_of::<Float32Array>() {
            true => floats(name, given),
            false => Err(mistyped(name, given, "a Float32Array")),
        };
        let (mut end_xs, mut end_ys) = (read("xs", xs)?, read("ys", ys)?);
        check_apart(&[("xs", xs), ("ys", ys)])?;
        let weights = weights.map(|weights| floats("weights", &weights)).transpose()?;
        let mut run = |crowd: &spatial::Index, walls: &spatial::Index| {
            self.0.run(crowd, walls, weights.as_deref(), &mut end_xs, &mut end_ys)
        };
        crowd.read(|crowd| {
            walls.read(|walls| crowd.at_zero(|crowd| walls.at_zero(|walls| run(crowd, walls))))
        })???;
        Column::floats(&end_xs).deliver("xs", Some(xs))?;
        Column::floats(&end_ys).deliver("ys", Some(ys)).map(drop)
    }
}
