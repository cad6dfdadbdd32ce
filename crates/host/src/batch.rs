//! Many queries or choices in one call, on the threads of the current pool.
//!
//! `layers` is a mask, or `None` for every item. `limit` is the room that the caller has for the results.

use crate::{Error, Lists, Result};
use clawfin::ai::Greedy;
use clawfin::spatial::{self, Index, NearestHit, Ray, RayHit, Shape};
use clawfin::threads::Threads;
use clawfin::{BadValue, check};
use std::ops::Range;

/// The most measures in a greedy choice.
const MEASURES: usize = 16;

/// For each shape, the keys of the items that touch it, or whose centres are in it, rising.
pub fn search(
    index: &Index,
    shapes: &[Shape],
    by_centres: bool,
    layers: Option<u32>,
    limit: usize,
) -> Result<Lists<u64>> {
    each("shapes", shapes.len(), limit, |nth, keys| {
        let shape = shapes[nth];
        let all = if by_centres { index.centred_in(shape) } else { index.touching(shape) }?;
        layers.map_or(all, |layers| all.layers(layers)).for_each(|item| keys.push(item.key()));
        keys.sort_unstable();
        Ok(())
    })
}

/// For each point, the `count` items nearest to it.
pub fn nearest(
    index: &Index,
    [xs, ys]: [&[f32]; 2],
    max_distance: f32,
    count: usize,
    layers: Option<u32>,
    limit: usize,
) -> Result<Lists<NearestHit>> {
    check("ys.length", ys.len(), xs.len()..=xs.len())?;
    each("points", xs.len(), limit, |nth, found| {
        let all = index.nearest([xs[nth], ys[nth]], max_distance)?;
        layers.map_or(all, |layers| all.layers(layers)).take_into(count, found);
        Ok(())
    })
}

/// For each ray, its first `count` hits.
pub fn cast(
    index: &Index,
    rays: &[Ray],
    count: usize,
    layers: Option<u32>,
    limit: usize,
) -> Result<Lists<RayHit>> {
    if count == 1 {
        let (all, mut hits, mut lists) =
            (index.casts(rays), vec![None; rays.len()], Lists::new(limit));
        let found =
            if let Some(layers) = layers { all.layers(layers) } else { all }.first(&mut hits);
        found.map_err(|error| match error {
            spatial::Error::BadRay { nth, flaw, .. } => {
                Error::from(spatial::Error::BadQuery(flaw)).at("rays", nth)
            }
            other => other.into(),
        })?;
        hits.into_iter().enumerate().for_each(|(nth, hit)| lists.push(nth, hit.into_iter()));
        return Ok(lists);
    }
    each("rays", rays.len(), limit, |nth, hits| {
        let all = index.cast(rays[nth])?;
        layers.map_or(all, |layers| all.layers(layers)).all_into(hits);
        hits.truncate(count);
        Ok(())
    })
}

/// The size of a pass that costs about as much as so many queries.
pub fn as_bodies(queries: usize) -> usize {
    queries.saturating_mul(4)
}

fn each<T: Send>(
    name: &str,
    queries: usize,
    limit: usize,
    answer: impl Fn(usize, &mut Vec<T>) -> std::result::Result<(), spatial::Error> + Sync,
) -> Result<Lists<T>> {
    let share = |numbers: Range<usize>| {
        let (mut lists, mut list) = (Lists::new(limit), Vec::new());
        for nth in numbers {
            answer(nth, &mut list).map_err(|error| Error::from(error).at(name, nth))?;
            lists.push(nth, list.drain(..));
        }
        Ok(lists)
    };
    let threads = Threads::for_rows(as_bodies(queries));
    threads.reduce(0..queries, 256, &share, &|first: Result<_>, rest| Ok(first?.merge(rest?)))
}

/// For each list of `keys`, the key and the score of the best. `measures` has one for each weight, for
/// each key in turn.
pub fn choose(
    weights: &[f32],
    starts: &[usize],
    keys: &[u64],
    measures: &[f32],
) -> Result<Vec<Option<(u64, f32)>>> {
    let width = check("weights.length", weights.len(), 1..=MEASURES)?;
    if !starts.is_sorted() || starts.last().is_none_or(|&end| end > keys.len()) {
        let expected = format!("rising places among the {} keys", keys.len());
        return Err(BadValue::new("starts", format_args!("something else"), expected).into());
    }
    let options = starts[starts.len() - 1];
    check(
        "measures.length",
        measures.len(),
        options.saturating_mul(width)..=options.saturating_mul(width),
    )?;
    // A term of 0 changes no sum.
    let padded = |some: &[f32]| std::array::from_fn(|nth| some.get(nth).copied().unwrap_or(0.0));
    let greedy = Greedy::<MEASURES>::new(padded(weights))?;
    let option = |at: usize| (keys[at], padded(&measures[at * width..][..width]));
    let best = |list: &[usize]| greedy.choose((list[0]..list[1]).map(option));
    Ok(starts.windows(2).map(|list| best(list).map(|best| (best.key, best.score))).collect())
}
