//! The tables about the physics world.

use crate::table::{Table, figure, speedup};
use crate::{BODIES, medians, milliseconds};
use clawfin::physics::{Blueprint, World};
use clawfin::spatial::Shape;
use clawfin_benches::physics::{Engine, Trial, engines, trials};
use clawfin_tests::levels::Level;
use clawfin_tests::on_threads;
use std::hint::black_box;

/// Engines take turns of this many steps, so that a slow spell of the machine falls on all alike.
const TURN: usize = 10;

/// The mean time of a step over the whole trial in each engine, in ms. `after_turn` gets the number of each.
fn mean_steps(
    trial: &Trial,
    engines: &mut [(&str, Box<dyn Engine>)],
    mut after_turn: impl FnMut(usize, &mut dyn Engine),
) -> Vec<f64> {
    let mut times = vec![0.0; engines.len()];
    engines.iter_mut().for_each(|(_, engine)| (0..trial.settling).for_each(|_| engine.step()));
    for _ in 0..trial.steps / TURN {
        for (nth, ((_, engine), time)) in engines.iter_mut().zip(&mut times).enumerate() {
            *time += milliseconds(|| (0..TURN).for_each(|_| engine.step())) / trial.steps as f64;
            after_turn(nth, engine.as_mut());
        }
    }
    times
}

pub(crate) fn levels() -> Table {
    let mut table = Table::new([
        "scene",
        "engine",
        "a step",
        "worst overlap",
        "at the end",
        "also",
        "Clawfin's speedup",
    ]);
    for trial in trials() {
        let level = &trial.level;
        on_threads(1, || {
            let mut engines = engines(level);
            let mut worst = vec![0.0_f32; engines.len()];
            let times = mean_steps(&trial, &mut engines, |nth, engine| {
                worst[nth] = worst[nth].max(level.worst_overlap(&engine.poses()))
            });
            for (nth, (name, engine)) in engines.iter_mut().enumerate() {
                let poses = engine.poses();
                let (from, to) = (level.things[poses.len() - 1].position, poses[poses.len() - 1]);
                let also = match trial.name {
                    "pyramid" => format!(
                        "top box: {:.2} aside, {:.2} down",
                        (to[0] - from[0]).abs(),
                        from[1] - to[1]
                    ),
                    "joint grid" => format!("worst stretch: {:.2}", level.worst_stretch(&poses)),
                    _ => String::new(),
                };
                let overlaps =
                    [worst[nth], level.worst_overlap(&poses)].map(|depth| format!("{depth:.3}"));
                let [worst, last] =
                    if level.hinges.len() > 1 { Default::default() } else { overlaps };
                let (scene, ratio) = if nth == 0 {
                    (trial.name, String::new())
                } else {
                    ("", speedup(times[nth], times[0]))
                };
                table.row([
                    scene.to_owned(),
                    name.to_string(),
                    figure(times[nth]),
                    worst,
                    last,
                    also,
                    ratio,
                ]);
            }
        });
    }
    table
}

pub(crate) fn cost_of_motion() -> Table {
    on_threads(1, || {
        let mut table = Table::new(["", "Clawfin", "Box2D v3"]);
        let mut row = |name: &str, times: Vec<f64>| {
            table.row([name.to_owned()].into_iter().chain(times.into_iter().map(figure)))
        };
        let ours_and_box2d = |level: &Level| engines(level).into_iter().take(2).collect::<Vec<_>>();
        for (name, level, steps) in [
            ("a step: 100,000 discs, all awake", Level::shelves(BODIES, false), 40),
            ("a step: the same asleep, and one awake", Level::shelves(BODIES, true), 2000),
            ("a step: 100 discs among 100 walls", Level::tiles(100), 2000),
            ("a step: 100 discs among 100,000 walls", Level::tiles(BODIES), 2000),
        ] {
            let trial = Trial { name, level, settling: 60, steps };
            row(name, mean_steps(&trial, &mut ours_and_box2d(&trial.level), |_, _| {}));
        }
        for (name, count) in
            [("removing 10,000 walls, oldest first", BODIES / 10), ("removing 100,000", BODIES)]
        {
            let remove = |(_, mut engine): (&str, Box<dyn Engine>)| {
                engine.step();
                milliseconds(|| engine.remove_walls())
            };
            row(name, ours_and_box2d(&Level::tiles(count)).into_iter().map(remove).collect());
        }
        for (name, count) in [
            ("a spawn, a step, a query and a despawn among 1,000 sleepers", 1000),
            ("among 100,000", BODIES),
        ] {
            let mut world = Level::shelves(count, true).world();
            (0..60).for_each(|_| world.step());
            row(name, vec![medians(1001, &mut [|| visit(&mut world)])[0], f64::NAN]);
        }
        table
    })
}

fn visit(world: &mut World) {
    let disc = world.spawn(Blueprint::disc([-20.0, 0.0], 0.5)).expect("the disc is valid");
    world.step();
    black_box(
        world
            .index()
            .touching(Shape::circle([30.0, 2.0], 2.0))
            .expect("the circle is valid")
            .keys(),
    );
    world.despawn(disc).expect("the disc is there");
}

pub(crate) fn threads() -> Table {
    let mut table = Table::new(["scene", "one thread", "two", "speedup"]);
    let pools = [1, 2].map(|count| {
        rayon::ThreadPoolBuilder::new().num_threads(count).build().expect("threads can be started")
    });
    for Trial { name, level, settling, steps } in trials() {
        let mut worlds = [level.world(), level.world()];
        let mut times = [0.0; 2];
        worlds.iter_mut().for_each(|world| (0..settling).for_each(|_| world.step()));
        for _ in 0..steps / TURN {
            for ((world, pool), time) in worlds.iter_mut().zip(&pools).zip(&mut times) {
                *time += milliseconds(|| pool.install(|| (0..TURN).for_each(|_| world.step())))
                    / steps as f64;
            }
        }
        assert_eq!(worlds[0].hash(), worlds[1].hash());
        table.row([
            name.to_owned(),
            figure(times[0]),
            figure(times[1]),
            speedup(times[0], times[1]),
        ]);
    }
    table
}
