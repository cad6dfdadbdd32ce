//! Greedy choice and assignment.

use crate::call::{ClawfinStatus, call};
use crate::pointers::{buffer, column, fill};
use clawfin_host::batch;

/// In place of a key or a target, when there is none.
pub const CLAWFIN_NONE: u64 = 0xffff_ffff_ffff_ffff;

/// An option, and its score.
#[repr(C)]
pub struct ClawfinChoice {
    pub key: u64,
    pub score: f32,
}

/// Picks the best of each of `len` lists of keys, by a weighted sum of up to 16 measures of yours. Among
/// equals it is the lowest key, and it is never one that scores NaN. An agent with no choice gets
/// CLAWFIN_NONE and a score of NaN.
///
/// `starts` and `keys` are lists as the queries write them. `measures` has `width` for each key in turn.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clawfin_choose(
    weights: *const f32,
    width: usize,
    starts: *const usize,
    keys: *const u64,
    measures: *const f32,
    len: usize,
    choices: *mut ClawfinChoice,
) -> ClawfinStatus {
    call(|| unsafe {
        let (choices, weights) =
            (buffer("choices", choices, len)?, column("weights", weights, width)?);
        let starts = column("starts", starts, len + 1)?;
        let keys = column("keys", keys, starts[len])?;
        let measures = column("measures", measures, keys.len().saturating_mul(width))?;
        let best = batch::choose(weights, starts, keys, measures)?.into_iter();
        let best = best.map(|best| best.unwrap_or((CLAWFIN_NONE, f32::NAN)));
        fill(choices, best.map(|(key, score)| ClawfinChoice { key, score }));
        Ok(())
    })
}

/// Gives each agent a target of its own, or CLAWFIN_NONE, for the best total of
/// `scores[agent * targets + target]`. A score that is not finite forbids the pair.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clawfin_assign(
    scores: *const f32,
    agents: usize,
    targets: usize,
    chosen: *mut u64,
) -> ClawfinStatus {
    call(|| unsafe {
        let scores = column("scores", scores, agents.saturating_mul(targets))?;
        let chosen = buffer("chosen", chosen, agents)?;
        let best =
            clawfin::ai::assign(agents, targets, |agent, target| scores[agent * targets + target])?;
        fill(chosen, best.into_iter().map(|target| target.map_or(CLAWFIN_NONE, |nth| nth as u64)));
        Ok(())
    })
}
