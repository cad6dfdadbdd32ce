//! The classic tick as one would build it today: kiddo for neighbours, broccoli for overlaps, and
//! rayon for threads.

use super::{Disc, broccoli, kiddo};
use crate::tick::TICKS;
use clawfin_tests::plain::{Fish, PlainOcean, Senses};
use clawfin_tests::scenes::Scene;
use rayon::prelude::*;

// A hair over 200² and 120², so that the rules' own tests decide the edges.
const SIGHT_SQUARED: f32 = 40_000.1;
const FLIGHT_SQUARED: f32 = 14_400.1;

/// The fish after a whole run.
pub fn run(scene: &Scene) -> Vec<Fish> {
    let mut ocean = PlainOcean::new(scene, scene.settings());
    (0..TICKS).for_each(|_| step(&mut ocean));
    ocean.fish
}

/// The ocean before each tick of a run, for [`bare_queries`].
pub fn states(scene: &Scene) -> Vec<PlainOcean> {
    let mut ocean = PlainOcean::new(scene, scene.settings());
    (0..TICKS).map(|_| (ocean.clone(), step(&mut ocean)).0).collect()
}

fn step(ocean: &mut PlainOcean) {
    let tree = kiddo::build(ocean.fish.iter().map(|fish| fish.at));
    let radii: Vec<f32> = ocean.fish.iter().map(|fish| fish.radius).collect();
    let lists = || [vec![0_u32; radii.len() + 1], vec![0_u32; radii.len() + 1]];
    let moved = ocean.fish.par_iter().with_min_len(4096).map_init(lists, |[threats, prey], &me| {
        // Sorted into two lists without a branch, which would be mispredicted half the time.
        let (mut threat_count, mut prey_count) = (0, 0);
        kiddo::within(&tree, me.at, SIGHT_SQUARED, |row, squared| {
            (threats[threat_count], prey[prey_count]) = (row, row);
            let radius = radii[row as usize];
            threat_count += usize::from((radius > 1.05 * me.radius) & (squared < FLIGHT_SQUARED));
            prey_count += usize::from(radius < 0.95 * me.radius);
        });
        let mut senses = Senses::new(me);
        threats[..threat_count].iter().for_each(|&row| senses.see(&ocean.fish[row as usize]));
        if !senses.flees() {
            prey[..prey_count].iter().for_each(|&row| senses.see(&ocean.fish[row as usize]));
        }
        ocean.swim(&senses)
    });
    ocean.fish = moved.collect();
    let mut pairs = overlapping(&ocean.fish);
    pairs.par_sort_unstable();
    ocean.eat_and_refill(&pairs);
}

/// The searches of one tick, with none of its rules. Returns a checksum of the hits.
pub fn bare_queries(ocean: &PlainOcean) -> usize {
    let tree = kiddo::build(ocean.fish.iter().map(|fish| fish.at));
    let neighbours = ocean.fish.par_iter().map(|me| {
        let mut sum = 0;
        kiddo::within(&tree, me.at, SIGHT_SQUARED, |row, _| sum += row as usize);
        sum
    });
    neighbours.sum::<usize>() + overlapping(&ocean.fish).len()
}

/// The rows of each overlapping pair, lower first.
fn overlapping(fish: &[Fish]) -> Vec<[usize; 2]> {
    let discs =
        fish.iter().zip(0..).map(|(fish, row)| Disc { at: fish.at, radius: fish.radius, row });
    let test = |pairs: &mut Vec<[usize; 2]>, a: &Disc, b: &Disc| {
        if a.touches(b) {
            pairs.push([a.row.min(b.row) as usize, a.row.max(b.row) as usize]);
        }
    };
    broccoli::fold_pairs(discs, &mut Vec::new(), test, Vec::extend)
}
