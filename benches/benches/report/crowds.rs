//! The tables about fields and crowds. All are on one thread.

use crate::table::{Table, figure, speedup};
use crate::{BODIES, medians};
use clawfin::crowd::{Agent, Crowd, FlowField, Order, Settings, Status, TileMap};
use clawfin::fish::{self, Ocean};
use clawfin::spatial::Rect;
use clawfin_benches::peers::{dijkstra::Grid, dodgy::Orca};
use clawfin_cli::crowd::files::{read_map, read_trips};
use clawfin_tests::crowds::{self, DOOR, MAPS};
use clawfin_tests::horde::Game;
use clawfin_tests::on_threads;
use std::error::Error;
use std::hint::black_box;
use std::path::PathBuf;

type Outcome<T> = Result<T, Box<dyn Error>>;

/// The files that `CLAWFIN_MAPS` lists, each with its name and its map.
fn listed() -> Outcome<Vec<(String, TileMap, PathBuf)>> {
    // Cargo runs benchmarks in their package's folder, but paths are meant from the shell's.
    let folder = PathBuf::from(std::env::var_os("PWD").unwrap_or_default());
    let list = std::env::var_os("CLAWFIN_MAPS");
    let read = |path: PathBuf| {
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        Ok((name, read_map(&folder.join(&path))?, folder.join(path)))
    };
    list.iter().flat_map(std::env::split_paths).map(read).collect()
}

fn maps() -> Outcome<Vec<(String, TileMap)>> {
    let made = MAPS.map(|kind| (kind.to_owned(), crowds::map(kind, 512)));
    Ok(listed()?.into_iter().map(|(name, map, _)| (name, map)).chain(made).collect())
}

pub(crate) fn trips() -> Outcome<Table> {
    let mut table = Table::new([
        "map",
        "trips",
        "arrived",
        "mean way over the listed",
        "longest over the listed",
    ]);
    for (name, map, path) in listed()? {
        let trips = read_trips(&path.with_extension("map.scen"), &map)?;
        let mut crowd = Crowd::new(map, Settings::default())?;
        for trip in &trips {
            let id = crowd.spawn(Agent::new(trip.start).layers(0))?;
            crowd.order(&[id], Order::GoTo(trip.goal))?;
        }
        crowd.finish_planning();
        let longest = trips.iter().map(|trip| trip.length).fold(0.0, f64::max);
        (0..(15.0 * longest) as u64 + 60).try_for_each(|_| crowd.step())?;
        let ratios: Vec<f64> = crowd
            .agents()
            .by_id()
            .zip(&trips)
            .map(|((_, agent), trip)| f64::from(agent.walked) / trip.length)
            .collect();
        let arrived =
            crowd.agents().status.iter().filter(|&&status| status == Status::Arrived).count();
        let (mean, most) = (
            ratios.iter().sum::<f64>() / ratios.len() as f64,
            ratios.iter().copied().fold(0.0, f64::max),
        );
        table.row([
            name,
            trips.len().to_string(),
            arrived.to_string(),
            format!("**{mean:.3}**"),
            format!("{most:.3}"),
        ]);
    }
    Ok(table)
}

pub(crate) fn fields() -> Outcome<Table> {
    let mut table = Table::new(["map", "a field", "Dijkstra", "speedup"]);
    for (name, map) in maps()? {
        let (goal, grid, [width, height]) = (crowds::goal(&map), Grid::of(&map), map.size());
        let field = || FlowField::new(&map, goal, 0.4).expect("a valid goal");
        let (ours, tile) = (field(), map.tile_at(goal).ok_or("the goal is off the map")?);
        let reached = (0..width * height)
            .filter(|nth| ours.reaches_goal(map.bounds_of([nth % width, nth / width]).centre()))
            .count();
        let mut jobs: [&mut dyn FnMut(); _] = [&mut || _ = black_box(field()), &mut || {
            assert_eq!(grid.field(tile), reached, "the two sides disagree")
        }];
        let times = medians(15, &mut jobs);
        table.row([name, figure(times[0]), figure(times[1]), speedup(times[1], times[0])]);
    }
    Ok(table)
}

/// A crowd sorts its agents only every few ticks, so one turn is this many.
const TURN: u32 = 12;

fn turn(mut step: impl FnMut()) -> impl FnMut() {
    move || (0..TURN).for_each(|_| step())
}

/// The time of a tick, and that over a tick of the default ocean. It takes 60 ticks.
fn beside_ocean(ocean: &mut Ocean, step: impl FnMut() + Send) -> [String; 2] {
    let times = on_threads(1, || {
        medians::<&mut dyn FnMut()>(5, &mut [&mut turn(step), &mut turn(|| ocean.step())])
    });
    [figure(times[0] / f64::from(TURN)), format!("**{:.2}×**", times[0] / times[1])]
}

pub(crate) fn one_goal() -> Outcome<Table> {
    let mut table = Table::new([
        "map",
        "a tick",
        "over the ocean's",
        "median overlap",
        "99th percentile",
        "in a wall",
    ]);
    let mut ocean = Ocean::new(fish::Settings::new(BODIES))?;
    for (name, map) in maps()?.into_iter().filter(|(_, map)| map.size()[0] >= 512) {
        let mut crowd = crowds::to_one_goal(map, BODIES);
        (0..1440).try_for_each(|_| crowd.step())?;
        let times = beside_ocean(&mut ocean, || crowd.step().expect("no columns of its own"));
        let all = crowd.agents();
        let overlaps =
            crowds::overlaps(&all.x, &all.y, &all.radius).map(|share| format!("{share:.2}"));
        table.row(
            [name]
                .into_iter()
                .chain(times)
                .chain(overlaps)
                .chain([crowds::in_walls(&crowd).to_string()]),
        );
    }
    Ok(table)
}

pub(crate) fn horde() -> Outcome<Table> {
    let mut table = Table::new([
        "around tick",
        "a tick",
        "over the ocean's",
        "bullets in the air",
        "kills so far",
    ]);
    let (mut game, mut ocean) = (Game::new(BODIES)?, Ocean::new(fish::Settings::new(BODIES))?);
    for tick in [60, 1200, 3600] {
        (game.crowd.ticks()..tick - 30).try_for_each(|_| game.step())?;
        let times = beside_ocean(&mut ocean, || game.step().expect("valid calls"));
        let counts = [game.crowd.projectiles().len().to_string(), game.kills.to_string()];
        table.row([tick.to_string()].into_iter().chain(times).chain(counts));
    }
    Ok(table)
}

pub(crate) fn avoidance() -> Outcome<Table> {
    const HORIZONS: [f32; 3] = [0.05, 0.2, 1.0];
    let mut table = Table::new([
        "who",
        "a tick",
        "over ours",
        "through the door, a second",
        "median overlap",
        "99th percentile",
    ]);
    let map = crowds::map("open", 512);
    let (field, mut crowd) =
        (FlowField::new(&map, crowds::goal(&map), 0.4)?, crowds::to_one_goal(map, BODIES));
    let mut peers = HORIZONS.map(|horizon| Orca::new(&places(&crowd), &[], horizon));
    for _ in 0..300 {
        crowd.step()?;
        peers.iter_mut().for_each(|peer| peer.step(&field));
    }
    let times = on_threads(1, || {
        let [first, second, third] = &mut peers;
        let mut jobs: [&mut dyn FnMut(); _] = [
            &mut turn(|| crowd.step().expect("no columns of its own")),
            &mut turn(|| first.step(&field)),
            &mut turn(|| second.step(&field)),
            &mut turn(|| third.step(&field)),
        ];
        medians(5, &mut jobs).into_iter().map(|time| time / f64::from(TURN)).collect::<Vec<f64>>()
    });

    let (goal, mut crowd) = ([150.0, 30.0], Crowd::new(crowds::door(4), Settings::default())?);
    let ids = crowds::spawn(&mut crowd, 1000, Agent::default(), |[x, _]| (25.0..58.0).contains(&x));
    crowd.order(&ids, Order::GoTo(goal))?;
    let (field, starts, x) = (FlowField::new(crowd.map(), goal, 0.4)?, places(&crowd), DOOR as f32);
    let walls = [Rect::new([x, -9.0], [x + 1.0, 28.0]), Rect::new([x, 32.0], [x + 1.0, 69.0])];
    let ours = door_flow(|| {
        crowd.step().expect("no columns of its own");
        (crowd.agents().x.to_vec(), crowd.agents().y.to_vec())
    });
    table.row(["Clawfin".to_owned(), figure(times[0]), String::new()].into_iter().chain(ours));
    for (horizon, &time) in HORIZONS.into_iter().zip(&times[1..]) {
        let mut peer = Orca::new(&starts, &walls, horizon);
        let theirs = door_flow(|| {
            peer.step(&field);
            (peer.xs.clone(), peer.ys.clone())
        });
        table.row(
            [format!("dodgy_2d, {horizon} s ahead"), figure(time), speedup(time, times[0])]
                .into_iter()
                .chain(theirs),
        );
    }
    Ok(table)
}

fn places(crowd: &Crowd) -> Vec<[f32; 2]> {
    crowd.agents().by_id().map(|(_, agent)| agent.position()).collect()
}

/// The flow from the 5th second to the 25th, and the overlaps at the 15th. `step` returns the xs and the ys.
fn door_flow(mut step: impl FnMut() -> (Vec<f32>, Vec<f32>)) -> [String; 3] {
    let [early, middle, late] =
        [300, 600, 600].map(|ticks| (0..ticks).map(|_| step()).last().unwrap_or_default());
    let through = |xs: &[f32]| xs.iter().filter(|&&x| x > DOOR as f32 + 1.0).count() as f64;
    let [median, worst] = crowds::overlaps(&middle.0, &middle.1, &vec![0.4; middle.0.len()]);
    [
        figure((through(&late.0) - through(&early.0)) / 20.0),
        format!("{median:.2}"),
        format!("{worst:.2}"),
    ]
}
