//! The narrowphase, the dynamics world and the push-apart pass. Here y points up.

mod bounces;
mod characters;
mod contacts;
mod crowds;
mod crushes;
mod driving;
mod fast;
mod hard_cases;
mod joints;
mod polygons;
mod properties;
mod reshaping;
mod seams;
mod shelf;
mod sleep;
mod strips;
mod teleports;
mod theory;

use clawfin::physics::{Blueprint, Event, World};
use clawfin::spatial::{Backend, Index, Shape};
use clawfin_tests::piles::upright_world;

/// A world with a gravity of 10, and a floor at y = 0 whose id is 1.
fn with_floor() -> World {
    let mut world = upright_world(|_| {});
    world.spawn(Blueprint::wall(Shape::rect([-500.0, -1.0], [500.0, 0.0]))).unwrap();
    world
}

/// A box of side 1 and mass 1.
fn crate_at([x, y]: [f32; 2]) -> Blueprint {
    Blueprint::rect([x - 0.5, y - 0.5], [x + 0.5, y + 0.5])
}

fn angle(world: &World, id: u64) -> f32 {
    world.motion(id).unwrap().angle
}

fn is_asleep(world: &World, id: u64) -> bool {
    world.motion(id).unwrap().asleep
}

fn weightless() -> World {
    upright_world(|settings| settings.gravity = [0.0; 2])
}

fn on_each_backend(world: impl Fn() -> World) -> impl Iterator<Item = World> {
    Backend::ALL.iter().map(move |&backend| {
        let mut world = world();
        world.set_index(Index::new(backend));
        world
    })
}

fn run(world: &mut World, steps: usize) {
    (0..steps).for_each(|_| world.step());
}

fn place(world: &World, id: u64) -> [f32; 2] {
    world.bodies().get(id).unwrap().position
}

fn velocity(world: &World, id: u64) -> [f32; 2] {
    world.motion(id).unwrap().velocity
}

fn top_speed(world: &World) -> f32 {
    world.velocities().iter().fold(0.0, |top, [x, y]| top.max(x.hypot(*y)))
}

fn speed(world: &World, id: u64) -> f32 {
    let [x, y] = velocity(world, id);
    x.hypot(y)
}

/// Whether each event of the next steps is a beginning, and between which ids.
fn events(world: &mut World, steps: usize) -> Vec<(bool, [u64; 2])> {
    let mut all = Vec::new();
    for _ in 0..steps {
        world.step();
        all.extend(
            world.events().iter().map(|event| (matches!(event, Event::Began { .. }), event.ids())),
        );
    }
    all
}
