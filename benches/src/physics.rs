//! Levels of rigid bodies in each engine, and the packed crowd.

use clawfin::physics::{PushApart, World};
use clawfin::spatial::{Index, Rect, Shape};
use clawfin_tests::levels::{Level, Pose, poses};
use clawfin_tests::scenes::Scene;

/// A level in some engine, at 60 steps a second.
pub trait Engine {
    /// One step.
    fn step(&mut self);
    /// Of each of the level's things.
    fn poses(&mut self) -> Vec<Pose>;
    /// Removes the walls one by one, oldest first.
    fn remove_walls(&mut self);
}

impl Engine for World {
    fn step(&mut self) {
        World::step(self);
    }

    fn poses(&mut self) -> Vec<Pose> {
        poses(self)
    }

    fn remove_walls(&mut self) {
        let walls: Vec<u64> = self.walls().map(|wall| wall.id).collect();
        walls.into_iter().for_each(|wall| self.despawn(wall).expect("the wall is there"));
    }
}

/// A level to time.
pub struct Trial {
    /// For tables.
    pub name: &'static str,
    /// The level.
    pub level: Level,
    /// The steps before the clock starts.
    pub settling: usize,
    /// The steps that are timed.
    pub steps: usize,
}

/// The pile, and the scenes of Box2D's benchmark with its numbers of steps.
pub fn trials() -> [Trial; 5] {
    let trial = |name, level, settling, steps| Trial { name, level, settling, steps };
    [
        trial("pile", Level::pile(10_000, 250.0), 600, 200),
        trial("pyramid", Level::pyramid(100), 1, 500),
        trial("tumbler", Level::tumbler(45), 1, 750),
        trial("smash", Level::smash(120, 80), 1, 300),
        trial("joint grid", Level::joint_grid(100), 1, 500),
    ]
}

/// A level in each engine that was built. Clawfin is first.
pub fn engines(level: &Level) -> Vec<(&'static str, Box<dyn Engine>)> {
    let engines: [(_, Box<dyn Engine>); _] = [
        ("Clawfin", Box::new(level.world())),
        #[cfg(feature = "peers")]
        ("Box2D v3", Box::new(crate::peers::box2d::Box2d::new(level))),
        #[cfg(feature = "peers")]
        ("rapier2d", Box::new(crate::peers::rapier::Rapier::new(level))),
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
