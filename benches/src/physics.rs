//! The pile of discs, and the packed crowd.

use clawfin::physics::{PushApart, World};
use clawfin::spatial::{Index, Rect, Shape};
use clawfin_tests::piles::Pile;
use clawfin_tests::scenes::Scene;

/// Steps before a pile is timed.
pub const SETTLING_STEPS: usize = 600;

/// A pile in some engine: a gravity of 10, a friction of 0.6, 60 steps a second, and no sleep.
pub trait Engine {
    /// One step.
    fn step(&mut self);
    /// The x and the y of each disc.
    fn centres(&mut self) -> (Vec<f32>, Vec<f32>);
}

impl Engine for World {
    fn step(&mut self) {
        World::step(self);
    }

    fn centres(&mut self) -> (Vec<f32>, Vec<f32>) {
        (self.bodies().xs().to_vec(), self.bodies().ys().to_vec())
    }
}

/// 10,000 discs, which settle about 40 deep, in each engine that was built.
pub fn piles() -> Vec<(&'static str, Box<dyn Engine>)> {
    let pile = Pile::new(10_000, 250.0);
    let engines: [(_, Box<dyn Engine>); _] = [
        ("Clawfin", Box::new(pile.world(false))),
        #[cfg(feature = "peers")]
        ("Box2D v3", Box::new(crate::peers::piles::Box2d::new(&pile))),
        #[cfg(feature = "peers")]
        ("rapier2d", Box::new(crate::peers::piles::Rapier::new(&pile))),
    ];
    engines.into()
}

/// Pushes a scene apart between four walls, with a weight for each circle. Every run builds the index
/// from the unsorted scene.
pub fn push_apart(scene: &Scene) -> impl FnMut() + Send {
    let (Rect { min, max }, mut walls) = (scene.settings().bounds, Index::default());
    let corners = [min, [max[0], min[1]], max, [min[0], max[1]], min];
    for (key, side) in (0..).zip(corners.windows(2)) {
        walls.insert(key, Shape::segment(side[0], side[1])).expect("the scene is valid");
    }
    let weights: Vec<f32> = (0..scene.xs.len()).map(|row| (1 + row % 3) as f32).collect();
    let (mut crowd, mut pass) = (Index::default(), PushApart::default());
    let (mut xs, mut ys) = (scene.xs.clone(), scene.ys.clone());
    move || {
        xs.copy_from_slice(&scene.xs);
        ys.copy_from_slice(&scene.ys);
        crowd.rebuild(scene.items()).expect("the scene is valid");
        pass.run(&crowd, &walls, Some(&weights), &mut xs, &mut ys).expect("the scene is valid");
    }
}
