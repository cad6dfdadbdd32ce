//! The index, on every backend.

mod against_brute_force;
mod backends;
mod batches;
mod cones;
mod distances;
mod edits;
mod hard_cases;
mod nearest_pass;
mod overlaps;
mod polygons;
mod rays;
mod ricochets;
mod slants;
mod sorted_tables;
mod wrapping;

use clawfin::spatial::{Backend, Index, Items, Shape};

/// An index of these shapes on each backend, once built whole and once by single inserts.
fn indexes_of(shapes: impl IntoIterator<Item = Shape>) -> Vec<Index> {
    let shapes: Vec<Shape> = shapes.into_iter().collect();
    let both_ways = |&backend| {
        let (mut built, mut inserted) = (Index::new(backend), Index::new(backend));
        built.rebuild(Items::shapes(&shapes)).unwrap();
        (0..).zip(&shapes).for_each(|(key, &shape)| inserted.insert(key, shape).unwrap());
        [built, inserted]
    };
    Backend::ALL.iter().flat_map(both_ways).collect()
}
