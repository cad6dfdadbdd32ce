//! Times krABMaga's flocking model on that crate and on Clawfin, each on one thread.

mod model;
mod ours;
mod peer;

use clawfin::spatial::Error;
use model::{BIRDS, SIDE, SIGHT, WANDER};
use peer::Search;
use std::time::Instant;

const ROUNDS: usize = 10;
const STEPS_A_ROUND: usize = 10;

fn main() -> Result<(), Error> {
    check_same_rule()?;
    let mut flock = ours::Flock::new(WANDER)?;
    let [mut relaxed, mut exact] =
        [Search::Relaxed, Search::Exact].map(|search| peer::Flock::new(search, WANDER));
    let mut steps: [&mut dyn FnMut(); 3] = [
        &mut || flock.step().expect("the birds are in range"),
        &mut || relaxed.step(),
        &mut || exact.step(),
    ];
    // They take turns, so that a slow spell of the machine falls on all alike.
    let mut times = [0.0; 3];
    for _ in 0..ROUNDS {
        for (step, time) in steps.iter_mut().zip(&mut times) {
            let start = Instant::now();
            (0..STEPS_A_ROUND).for_each(|_| step());
            *time += start.elapsed().as_secs_f64() * 1e3 / (ROUNDS * STEPS_A_ROUND) as f64;
        }
    }
    println!(
        "| engine | a step | Clawfin's speedup |\n| --- | ---: | ---: |\n| Clawfin | {:.1} | |",
        times[0]
    );
    for (name, time) in [("relaxed", times[1]), ("exact", times[2])] {
        println!("| krABMaga, {name} search | {time:.0} | **{:.0}×** |", time / times[0]);
    }
    Ok(())
}

/// With no wandering, two steps must take the birds to the same places. krABMaga's field does not look across the
/// seam, so those near it are left out. A few more may differ, by a neighbour at the very edge of their sight.
fn check_same_rule() -> Result<(), Error> {
    let (mut flock, mut other) = (ours::Flock::new(0.0)?, peer::Flock::new(Search::Exact, 0.0));
    for _ in 0..2 {
        flock.step()?;
        other.step();
    }
    let is_inner =
        |place: &[f32; 2]| place.iter().all(|at| (3.0 * SIGHT..SIDE - 3.0 * SIGHT).contains(at));
    let inner = flock.places().into_iter().zip(other.places()).filter(|(own, _)| is_inner(own));
    let gaps: Vec<f32> =
        inner.map(|(own, other)| (own[0] - other[0]).hypot(own[1] - other[1])).collect();
    let same = gaps.iter().filter(|&&gap| gap < 0.01).count();
    assert!(
        gaps.len() > BIRDS / 2 && same * 1000 >= gaps.len() * 999,
        "only {same} of {} birds agree",
        gaps.len()
    );
    println!("{same} of {} birds agree after two steps\n", gaps.len());
    Ok(())
}
