//! Greedy choice and assignment.

use crate::arguments::{self, Number, Numbers, Options, floats, up_to};
use crate::columns::{Buffers, Column};
use crate::queries::KeyLists;
use crate::thrown::Result;
use clawfin::check;
use clawfin_host::batch;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "Choices")]
    pub type Choices;
    #[wasm_bindgen(typescript_type = "Partial<Choices>")]
    pub type ChoiceBuffers;
}

/// Picks the best of each list, by a weighted sum of up to 16 measures of yours. Among equals it is the
/// lowest key, and it is never one that scores NaN. `measures` has one for each weight, for each key in turn.
#[wasm_bindgen]
pub fn choose(
    weights: &Numbers,
    lists: &KeyLists,
    measures: &Numbers,
    into: Option<ChoiceBuffers>,
) -> Result<Choices> {
    let lists = Options::among("lists", lists, &["starts", "keys"])?;
    let starts =
        lists.need("starts", |name, given| arguments::wholes(name, given, 0.0, u32::MAX.into()))?;
    let (starts, keys): (Vec<_>, _) =
        (starts.map(|start| start as usize).collect(), lists.need("keys", arguments::keys)?);
    let into = Buffers::new(into.as_deref(), &["keys", "scores"])?;
    let best = batch::choose(
        &floats("weights", weights)?,
        &starts,
        &keys,
        &floats("measures", measures)?,
    )?;
    let best = best
        .into_iter()
        .map(|best| best.map_or((-1.0, f32::NAN), |(key, score)| (key as f64, score)));
    let (keys, scores): (_, Vec<_>) = best.unzip();
    into.deliver(&[("keys", Column::Doubles(keys)), ("scores", Column::floats(&scores))])
}

/// Gives each agent a target of its own, or -1, for the best total of `scores[agent * targets + target]`.
/// A score that is not finite forbids the pair.
#[wasm_bindgen]
pub fn assign(scores: &Numbers, agents: &Number, targets: &Number) -> Result<Vec<i32>> {
    let most = i32::MAX as u64;
    let (agents, targets) = (up_to("agents", agents, most)?, up_to("targets", targets, most)?);
    let scores = floats("scores", scores)?;
    check("scores.length", scores.len() as u64, agents * targets..=agents * targets)?;
    let (agents, targets) = (agents as usize, targets as usize);
    let best =
        clawfin::ai::assign(agents, targets, |agent, target| scores[agent * targets + target])?;
    Ok(best.into_iter().map(|target| target.map_or(-1, |nth| nth as i32)).collect())
}
