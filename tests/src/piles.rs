//! Discs in a bin.

use clawfin::Random;
use clawfin::physics::{Blueprint, Settings, World};
use clawfin::spatial::{Index, Items, Shape};

/// Of every disc.
pub const RADIUS: f32 = 0.5;

/// Discs in loose rows over a floor at y = 0, with y up.
#[derive(Clone, Debug)]
pub struct Pile {
    /// Of each disc.
    pub centres: Vec<[f32; 2]>,
    /// The floor and the two sides, each from one end to the other.
    pub walls: [[[f32; 2]; 2]; 3],
}

impl Pile {
    /// So many discs, in a bin of this width.
    pub fn new(count: usize, width: f32) -> Self {
        let (columns, mut random) = (((width - 0.6) / 1.2) as usize, Random::seeded(1));
        let centre = |nth: usize| {
            // Unevenly, so that they fall into disorder and not into a crystal.
            let (column, row) = ((nth % columns) as f32, (nth / columns) as f32);
            let shift = 0.6 * Random::seeded(row as u64).unit() + random.between(-0.1, 0.1);
            [0.6 + 1.2 * column + shift - width / 2.0, RADIUS + row]
        };
        let ([left, right], top) =
            ([-width / 2.0, width / 2.0], 10.0 + 2.0 * (count / columns) as f32);
        let walls =
            [[[left, 0.0], [right, 0.0]], [[left, 0.0], [left, top]], [[right, 0.0], [right, top]]];
        Self { centres: (0..count).map(centre).collect(), walls }
    }

    /// A world of this pile, with a gravity of 10 and a friction of 0.6.
    pub fn world(&self, sleep: bool) -> World {
        let mut world = upright_world(|settings| settings.sleep = sleep);
        let discs = self.centres.iter().map(|&centre| Blueprint::disc(centre, RADIUS));
        let walls = self.walls.map(|[from, to]| Blueprint::wall(Shape::segment(from, to)));
        discs.chain(walls).for_each(|thing| _ = world.spawn(thing).expect("the pile is valid"));
        world
    }
}

/// An empty world in which y points up.
pub fn upright_world(change: impl FnOnce(&mut Settings)) -> World {
    let mut settings = Settings::default();
    settings.gravity = [0.0, -10.0];
    change(&mut settings);
    World::new(settings).expect("the settings are valid")
}

/// The deepest overlap between two discs, or of one with the floor.
pub fn worst_overlap(xs: &[f32], ys: &[f32]) -> f32 {
    let mut index = Index::default();
    index.rebuild(Items::circles(xs, ys, &vec![RADIUS; xs.len()])).expect("the centres are finite");
    let mut worst = ys.iter().fold(0.0_f32, |worst, y| worst.max(RADIUS - y));
    index.pairs().for_each(|a, b| {
        worst = worst.max(2.0 * RADIUS - Shape::point(a.centre()).distance_to(b.centre()))
    });
    worst
}
