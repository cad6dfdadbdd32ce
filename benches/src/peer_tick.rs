//! The classic tick as one would build it today: kiddo for neighbours, broccoli for overlaps, and
//! rayon for threads.

use broccoli::Tree;
use broccoli::aabb::pin::AabbPin;
use broccoli::axgeom::Rect;
use broccoli_rayon::prelude::*;
use clawfin_tests::plain::{Fish, PlainOcean, Senses, overlap};
use kiddo::{ImmutableKdTree, SquaredEuclidean};
use rayon::prelude::*;

// A hair over 200² and 120², so that the rules' own tests decide the edges.
const SIGHT_SQUARED: f32 = 40_000.1;
const FLIGHT_SQUARED: f32 = 14_400.1;

/// One tick.
pub fn step(ocean: &mut PlainOcean) {
    let tree = kd_tree(&ocean.fish);
    let radii: Vec<f32> = ocean.fish.iter().map(|fish| fish.radius).collect();
    let lists = || [vec![0_u32; radii.len() + 1], vec![0_u32; radii.len() + 1]];
    let moved = ocean.fish.par_iter().with_min_len(4096).map_init(lists, |[threats, prey], &me| {
        // Sorted into two lists without a branch, which would be mispredicted half the time.
        let (mut threat_count, mut prey_count) = (0, 0);
        in_sight(&tree, &me, |row, squared| {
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
    let tree = kd_tree(&ocean.fish);
    let neighbours = ocean.fish.par_iter().map(|me| {
        let mut sum = 0;
        in_sight(&tree, me, |row, _| sum += row as usize);
        sum
    });
    neighbours.sum::<usize>() + overlapping(&ocean.fish).len()
}

fn kd_tree(fish: &[Fish]) -> ImmutableKdTree<f32, 2> {
    let centres: Vec<[f32; 2]> = fish.iter().map(|fish| fish.at).collect();
    let tree = match rayon::current_num_threads() {
        1 => ImmutableKdTree::new_from_slice(&centres),
        _ => ImmutableKdTree::new_from_slice_parallel(&centres),
    };
    tree.expect("the centres are finite")
}

#[inline]
fn in_sight(tree: &ImmutableKdTree<f32, 2>, me: &Fish, mut visit: impl FnMut(u32, f32)) {
    tree.query(&me.at)
        .within::<SquaredEuclidean<f32>>(SIGHT_SQUARED)
        .unsorted()
        .visit(|hit| visit(hit.item, hit.distance));
}

/// The rows of each overlapping pair, lower first.
fn overlapping(fish: &[Fish]) -> Vec<[usize; 2]> {
    type Boxed = (Rect<f32>, u32);
    let boxed = |(fish, row): (&Fish, u32)| {
        // A little over the radius, so that rounding the box loses no pair that just touches.
        let ([x, y], half) = (fish.at, fish.radius * 1.000_01);
        (broccoli::rect(x - half, x + half, y - half, y + half), row)
    };
    let mut boxes: Vec<Boxed> = fish.iter().zip(0..).map(boxed).collect();
    let test = |pairs: &mut Vec<[usize; 2]>, a: AabbPin<&mut Boxed>, b: AabbPin<&mut Boxed>| {
        let (a, b) = (a.1 as usize, b.1 as usize);
        if overlap(&fish[a], &fish[b]) {
            pairs.push([a.min(b), a.max(b)]);
        }
    };
    if rayon::current_num_threads() > 1 {
        let merge = |pairs: &mut Vec<_>, more: Vec<_>| pairs.extend(more);
        return Tree::par_new(&mut boxes).par_find_colliding_pairs_acc_closure(
            Vec::new(),
            |_| Vec::new(),
            merge,
            test,
        );
    }
    let mut pairs = Vec::new();
    Tree::new(&mut boxes).find_colliding_pairs(|a, b| test(&mut pairs, a, b));
    pairs
}
