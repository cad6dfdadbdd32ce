//! Seeded scenes of circles, in random order.

use clawfin::fish::{Ocean, Settings};
use clawfin::spatial::{Items, Rect};
use clawfin::{Dice, Random};

/// The usual scenes.
pub const USUAL: [&str; 6] = ["open", "dense", "schools", "giants", "strays", "packed"];
/// Scenes that defeat a plain grid.
pub const AWKWARD: [&str; 4] = ["clusters", "line", "diagonal", "spread"];

/// Circles as columns.
#[derive(Clone, Debug, Default)]
#[allow(missing_docs)]
pub struct Scene {
    pub name: String,
    pub xs: Vec<f32>,
    pub ys: Vec<f32>,
    pub radii: Vec<f32>,
    /// The radius to search for neighbours within.
    pub sight: f32,
}

impl Scene {
    /// A scene of these circles, with a sight of 200.
    pub fn of(name: &str, circles: impl IntoIterator<Item = ([f32; 2], f32)>) -> Self {
        let mut scene = Self { name: name.to_owned(), sight: 200.0, ..Self::default() };
        for ([x, y], radius) in circles {
            scene.xs.push(x);
            scene.ys.push(y);
            scene.radii.push(radius);
        }
        scene
    }

    /// One of [`USUAL`] or [`AWKWARD`], with `count` circles.
    pub fn named(name: &str, count: usize) -> Self {
        let sea = |crowding| Settings::classic(count).with_crowding(crowding).bounds.max;
        let (open, dense) = (sea(1.0), sea(10.0));
        let mut random = Random::seeded(1);
        let schools: Vec<_> =
            (0..(count / 1000).max(1)).map(|_| anywhere(&mut random, open)).collect();
        let clusters: Vec<_> = (0..8).map(|_| anywhere(&mut random, [4e6; 2])).collect();
        let side = (count as f64).sqrt().ceil() as usize;
        let mut circles: Vec<_> = (0..count)
            .map(|nth| {
                let (radius, random) = (classic_radius(&mut random), &mut random);
                match name {
                    "open" => (anywhere(random, open), radius),
                    "dense" => (anywhere(random, dense), radius),
                    "schools" => {
                        (gaussian(schools[random.below(schools.len())], 400.0, random), radius)
                    }
                    "giants" if nth % 1000 == 0 => {
                        (anywhere(random, open), 30.0 * log_uniform(100.0, random))
                    }
                    "giants" => (anywhere(random, open), radius),
                    "strays" if nth < 10 => ([(); 2].map(|()| random.between(-1e8, 1e8)), 5.0),
                    "strays" => (anywhere(random, dense), radius),
                    "packed" => {
                        let (column, row) = (
                            (nth % side) as f32 + (nth / side % 2) as f32 / 2.0,
                            (nth / side) as f32,
                        );
                        ([column * 9.8, row * 8.49].map(|at| at + random.between(-0.3, 0.3)), 5.0)
                    }
                    "clusters" => {
                        let ([x, y], [dx, dy]) = (clusters[nth % 8], anywhere(random, sea(80.0)));
                        ([x + dx, y + dy], radius)
                    }
                    "line" => ([random.unit() * 20.0 * count as f32, 7.0], radius),
                    "diagonal" => ([random.unit() * 14.0 * count as f32; 2], radius),
                    "spread" => (anywhere(random, open), 0.05 * log_uniform(1e4, random)),
                    _ => panic!("there is no scene called {name}"),
                }
            })
            .collect();
        for nth in (1..count).rev() {
            circles.swap(nth, random.below(nth + 1));
        }
        Self { sight: if name == "packed" { 20.0 } else { 200.0 }, ..Self::of(name, circles) }
    }

    /// Each centre and radius.
    pub fn circles(&self) -> impl ExactSizeIterator<Item = ([f32; 2], f32)> + Clone {
        (0..self.xs.len()).map(|row| ([self.xs[row], self.ys[row]], self.radii[row]))
    }

    /// The circles, for an index.
    pub fn items(&self) -> Items<'_> {
        Items::circles(&self.xs, &self.ys, &self.radii)
    }

    /// The classic rules, with walls around the scene.
    pub fn settings(&self) -> Settings {
        let mut settings = Settings::classic(self.xs.len());
        let boxes = self.circles().map(|(centre, radius)| Rect::around(centre, [radius; 2]));
        settings.bounds = boxes.reduce(|a, b| a.union(&b)).unwrap_or(settings.bounds);
        settings
    }

    /// An ocean of these circles.
    pub fn ocean(&self, settings: Settings) -> Ocean {
        Ocean::with_fish(settings, self.circles()).expect("the scene is valid")
    }
}

fn anywhere(random: &mut Random, size: [f32; 2]) -> [f32; 2] {
    size.map(|side| random.unit() * side)
}

fn gaussian([x, y]: [f32; 2], deviation: f32, random: &mut Random) -> [f32; 2] {
    let distance = deviation * (-2.0 * (1.0 - random.unit()).ln()).sqrt();
    let [dx, dy] = Dice::new(0, 0).direction(random.below(u32::MAX as usize) as u64);
    [x + distance * dx, y + distance * dy]
}

fn log_uniform(most: f32, random: &mut Random) -> f32 {
    most.powf(random.unit())
}

fn classic_radius(random: &mut Random) -> f32 {
    match random.unit() {
        ..0.5 => random.between(2.0, 6.0).max(3.0),
        ..0.8 => random.between(8.0, 12.0),
        _ => random.between(13.0, 23.0),
    }
}
