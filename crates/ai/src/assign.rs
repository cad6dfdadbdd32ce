//! Who goes for what.

use crate::Error;
use pathfinding::kuhn_munkres::kuhn_munkres;
use pathfinding::matrix::Matrix;

const MAX_PAIRS: usize = 1 << 24;
/// The largest score, as an integer. The method adds and subtracts, which in floats could cycle.
const FULL_SCALE: f64 = (1_u64 << 60) as f64;
/// Outweighs every sum of scores.
const FORBIDDEN: i128 = -(1 << 105);

/// Gives each agent a target of its own, for the best total of `score(agent, target)`.
///
/// A score that is not finite forbids the pair. As many agents as can be are given a target, and the
/// rest get `None`. Among equal totals, lower numbers are preferred. With `n` the lesser count and `m`
/// the greater, the time is O(n²m).
///
/// ```
/// let scores = [[9.0, 8.0], [7.0, 1.0]];
/// let targets = clawfin_ai::assign(2, 2, |agent, target| scores[agent][target])?;
/// assert_eq!(targets, [Some(1), Some(0)]);
/// # Ok::<(), clawfin_ai::Error>(())
/// ```
pub fn assign(
    agents: usize,
    targets: usize,
    mut score: impl FnMut(usize, usize) -> f32,
) -> Result<Vec<Option<usize>>, Error> {
    if agents.max(1).saturating_mul(targets.max(1)) > MAX_PAIRS {
        return Err(Error::TooMany { agents, targets });
    }
    let mut chosen = vec![None; agents];
    if agents == 0 || targets == 0 {
        return Ok(chosen);
    }
    // The method wants no more rows than columns.
    let pair = |row, column| if agents <= targets { (row, column) } else { (column, row) };
    let scores = Matrix::from_fn(agents.min(targets), agents.max(targets), |(row, column)| {
        let (agent, target) = pair(row, column);
        score(agent, target)
    });
    let finite = scores.values().filter(|score| score.is_finite());
    let largest = finite.fold(f32::MIN_POSITIVE, |largest, score| largest.max(score.abs()));
    // A power of two, so that no score is rounded unless it is tiny beside the largest.
    let scale = FULL_SCALE / f64::from(f32::from_bits(largest.to_bits() & 0x7f80_0000));
    let weights = Matrix::from_fn(scores.rows, scores.columns, |at| match scores[at] {
        score if score.is_finite() => {
            (f64::from(score) * scale) as i128 * MAX_PAIRS as i128 - at.1 as i128
        }
        _ => FORBIDDEN,
    });
    for (row, column) in kuhn_munkres(&weights).1.into_iter().enumerate() {
        let (agent, target) = pair(row, column);
        chosen[agent] = scores[(row, column)].is_finite().then_some(target);
    }
    Ok(chosen)
}
