//! The checks that every backend passes. Run them on your own.
//!
//! ```
//! use clawfin_spatial::{Backend, Index, conformance};
//!
//! conformance::check(|| Index::new(Backend::RTree))?;
//! # Ok::<(), conformance::Failure>(())
//! ```
//!
//! They fill an index with seeded scenes, easy and awkward, and compare every kind of query with a
//! test of each item in turn: after a build, after a nudge, after edits, and when it is empty again.

use crate::{Error, Index, Items, Ray, Shape};
use clawfin_core::Random;
use std::collections::BTreeMap;
use std::fmt::Debug;

/// The first answer that was wrong.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct Failure(String);

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self(format!("a valid call was refused: {error}"))
    }
}

/// Checks the indexes that `new_index` makes, such as `|| Index::with_broadphase(Mine::new())`.
pub fn check(new_index: impl Fn() -> Index) -> Result<(), Failure> {
    // One index serves every scene, to show that a build forgets the last.
    let mut trial = Trial {
        index: new_index(),
        model: BTreeMap::new(),
        random: Random::seeded(1),
        scene: SCENES[0].1,
    };
    trial.compare().map_err(|Failure(what)| Failure(format!("in a new index, {what}")))?;
    for (name, scene) in SCENES {
        for count in [1, 9, 600] {
            trial.scene = scene;
            let stages: [(&str, Stage); _] = [
                ("a build", Trial::build),
                ("a nudge", Trial::nudge),
                ("edits", Trial::edit),
                ("removals", Trial::empty),
            ];
            for (stage, change) in stages {
                let place = |Failure(what)| {
                    Failure(format!("with {count} items {name}, after {stage}, {what}"))
                };
                change(&mut trial, count).and_then(|()| trial.compare()).map_err(place)?;
            }
        }
    }
    Ok(())
}

type Scene = fn(&mut Random) -> Shape;
type Stage = fn(&mut Trial, usize) -> Result<(), Failure>;

const SCENES: [(&str, Scene); 8] = [
    ("spread evenly", |random| Shape::circle(within(random, 200.0), random.between(0.0, 8.0))),
    ("on a lattice", |random| Shape::circle(within(random, 12.0).map(|at| at.floor() * 5.0), 2.5)),
    ("on one spot", |_| Shape::point([3.0, 4.0])),
    ("on one line", |random| Shape::circle([-7.0, random.between(0.0, 900.0)], 1.0)),
    ("of all sizes", |random| {
        Shape::circle(within(random, 3e3), 0.01 * (1 << random.below(20)) as f32)
    }),
    ("in far clusters", |random| {
        Shape::circle(within(random, 40.0).map(|at| at + random.below(2) as f32 * 1e6), 1.0)
    }),
    ("with strays", |random| {
        let reach = if random.below(50) == 0 { 1e14 } else { 100.0 };
        Shape::circle(within(random, reach), 3.0)
    }),
    ("of all shapes", |random| {
        let ([x, y], [dx, dy]) = (within(random, 200.0), within(random, 30.0));
        let shapes = [
            Shape::segment([x, y], [x + dx, y + dy]),
            Shape::rect([x, y], [x + dx.abs(), y + dy.abs()]),
        ];
        shapes.get(random.below(3)).copied().unwrap_or(Shape::circle([x, y], dx.abs()))
    }),
];

fn within(random: &mut Random, reach: f32) -> [f32; 2] {
    [random.between(-reach, reach), random.between(-reach, reach)]
}

struct Trial {
    index: Index,
    model: BTreeMap<u64, Shape>,
    random: Random,
    scene: Scene,
}

impl Trial {
    fn build(&mut self, count: usize) -> Result<(), Failure> {
        let shapes: Vec<Shape> = (0..count).map(|_| (self.scene)(&mut self.random)).collect();
        self.index.rebuild(Items::shapes(&shapes))?;
        self.model = (0..).zip(shapes).collect();
        if self.index.known < count {
            return Err(Failure("`order` was not left as a permutation".to_owned()));
        }
        Ok(())
    }

    fn nudge(&mut self, _: usize) -> Result<(), Failure> {
        if self.model.values().all(|shape| matches!(shape, Shape::Circle { .. })) {
            let mut shifted = |column: &[f32]| {
                column.iter().map(|at| at + self.random.below(3) as f32).collect::<Vec<f32>>()
            };
            let (xs, ys) = (shifted(self.index.xs()), shifted(self.index.ys()));
            self.index.nudge_slots(&xs, &ys)?;
            self.model = self.index.iter().map(|item| (item.key(), item.shape())).collect();
        }
        Ok(())
    }

    fn edit(&mut self, count: usize) -> Result<(), Failure> {
        for _ in 0..count / 3 + 2 {
            let (key, shape) =
                (self.random.below(count * 3 / 2 + 1) as u64, (self.scene)(&mut self.random));
            if self.model.insert(key, shape).is_none() {
                self.index.insert(key, shape)?;
            } else if key % 3 == 0 {
                self.model.remove(&key);
                self.index.remove(key)?;
            } else {
                self.index.update(key, shape)?;
            }
        }
        Ok(())
    }

    fn empty(&mut self, _: usize) -> Result<(), Failure> {
        Ok(std::mem::take(&mut self.model)
            .into_keys()
            .try_for_each(|key| self.index.remove(key).map(drop))?)
    }

    fn compare(&mut self) -> Result<(), Failure> {
        let touching = |(&a, shape): (&u64, &Shape)| {
            let later = self.model.range(a + 1..).filter(|(_, other)| shape.touches(other));
            later.map(|(&b, _)| [a, b]).collect::<Vec<_>>()
        };
        same(
            "the pairs",
            &format_args!("the whole index"),
            self.index.pairs().keys(),
            self.model.iter().flat_map(touching).collect(),
        )?;
        self.compare_neighbours(10.0)?;
        for reach in [0.0, 5.0, 5.0, 40.0, 40.0, 1e15] {
            let [from, to] = [(); 2].map(|()| (self.scene)(&mut self.random).centre());
            for probe in [
                Shape::circle(from, reach),
                Shape::segment(from, to),
                Shape::segment(from, to).bounds().into(),
            ] {
                same(
                    "a search",
                    &probe,
                    self.index.touching(probe)?.keys(),
                    self.keys_where(|shape| probe.touches(shape)),
                )?;
            }
            self.compare_nearest(from)?;
            self.compare_cast(Ray::between(from, to).radius(reach.min(7.0)))?;
            let direction = within(&mut self.random, 1.5).map(f32::round);
            self.compare_cast(Ray::new([from[0] - 0.5, from[1]], direction))?;
        }
        Ok(())
    }

    fn compare_neighbours(&self, radius: f32) -> Result<(), Failure> {
        let mut found = vec![0; self.model.keys().last().map_or(0, |&key| key as usize + 1)];
        let mut expected = found.clone();
        self.index
            .neighbours(radius)?
            .map(&mut found, |_, near| near.map(|other| other.key() + 1).sum::<u64>())?;
        for (&key, shape) in &self.model {
            let sight = Shape::circle(shape.centre(), radius);
            let near = self.keys_where(|other| sight.touches(&Shape::point(other.centre())));
            expected[key as usize] =
                near.iter().filter(|&&other| other != key).map(|other| other + 1).sum();
        }
        same("the sums of neighbours' keys", &radius, found, expected)
    }

    fn compare_nearest(&self, point: [f32; 2]) -> Result<(), Failure> {
        let mut expected: Vec<(f32, u64)> =
            self.model.iter().map(|(&key, shape)| (shape.distance_to(point), key)).collect();
        expected.sort_by_key(|&(distance, key)| (distance.to_bits(), key));
        expected.truncate(7);
        let found = self.index.nearest(point, f32::INFINITY)?.take(7);
        same(
            "the nearest",
            &point,
            found.iter().map(|near| (near.distance, near.key)).collect(),
            expected,
        )
    }

    fn compare_cast(&self, ray: Ray) -> Result<(), Failure> {
        let mut expected = Vec::new();
        for (&key, shape) in &self.model {
            expected.extend(ray.hit(shape)?.map(|hit| (hit.distance, key)));
        }
        expected.sort_by_key(|&(distance, key)| (distance.to_bits(), key));
        let first = self.index.cast(ray)?.first().map(|hit| (hit.distance, hit.key));
        same(
            "the first hit",
            &ray,
            Vec::from_iter(first),
            Vec::from_iter(expected.first().copied()),
        )?;
        same(
            "the hits",
            &ray,
            self.index.cast(ray)?.all().iter().map(|hit| (hit.distance, hit.key)).collect(),
            expected,
        )
    }

    fn keys_where(&self, test: impl Fn(&Shape) -> bool) -> Vec<u64> {
        self.model.iter().filter(|(_, shape)| test(shape)).map(|(&key, _)| key).collect()
    }
}

fn same<T: PartialEq + Debug>(
    what: &str,
    query: &dyn Debug,
    found: Vec<T>,
    expected: Vec<T>,
) -> Result<(), Failure> {
    let Some(at) =
        (0..found.len().max(expected.len())).find(|&at| found.get(at) != expected.get(at))
    else {
        return Ok(());
    };
    let (found, expected) = (found.get(at), expected.get(at));
    Err(Failure(format!(
        "{what} for {query:?} went wrong at result {at}: expected {expected:?}, but found {found:?}"
    )))
}
