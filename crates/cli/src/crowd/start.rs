//! The crowd before its first tick.

use super::args::Args;
use super::files::{self, Trip};
use crate::text::{grouped, progress};
use anyhow::{Context, Result, bail};
use clawfin::Random;
use clawfin::crowd::{Agent, Crowd, Error, FlowField, Order, Settings, Tile, TileMap};

pub(super) fn crowd(args: &Args) -> Result<Crowd> {
    let map = match &args.map {
        Some(path) => files::read_map(path)?,
        None => town(args.count, args.radius, args.seed)?,
    };
    // With this, an agent of any speed stops within a quarter of a tile.
    let acceleration = 2.0 * args.speed * args.speed.max(5.0);
    let agent = |at: [f32; 2]| {
        Agent::new(at).radius(args.radius).speed(args.speed).acceleration(acceleration)
    };
    match &args.trips {
        Some(path) => {
            let trips = files::read_trips(path, &map)?;
            on_trips(map, &trips, agent)
        }
        None => to_one_goal(map, args, agent),
    }
}

fn on_trips(map: TileMap, trips: &[Trip], agent: impl Fn([f32; 2]) -> Agent) -> Result<Crowd> {
    const BATCH: usize = 64;
    let mut settings = Settings::default();
    // No frame is waiting, so no agent should.
    settings.tiles_per_tick = u32::MAX;
    let (mut crowd, bar) = (Crowd::new(map, settings)?, progress(trips.len() as u64, "routes")?);
    for batch in trips.chunks(BATCH) {
        for trip in batch {
            let id = crowd.spawn(agent(trip.start).layers(0))?;
            crowd.order(&[id], Order::GoTo(trip.goal))?;
        }
        crowd.finish_planning();
        bar.inc(batch.len() as u64);
    }
    bar.finish_and_clear();
    Ok(crowd)
}

fn to_one_goal(map: TileMap, args: &Args, agent: impl Fn([f32; 2]) -> Agent) -> Result<Crowd> {
    let goal @ [x, y] = args.goal.map_or_else(|| central_goal(&map, args.radius), Ok)?;
    match (map.tile_at(goal), map.size()) {
        (None, [width, height]) => {
            bail!("the goal {x},{y} is off the map, which has {width} × {height} tiles")
        }
        (Some(tile @ [column, row]), _) if map.get(tile).is_wall() => {
            bail!("the goal {x},{y} is in a wall, on tile ({column}, {row})")
        }
        _ => {}
    }
    let field = FlowField::new(&map, goal, args.radius)?;
    let starts = match map
        .scatter(args.count as usize, args.radius, args.seed, |at| field.reaches_goal(at))
    {
        Err(Error::NoRoom { room, .. }) => bail!(
            "{} agents of radius {} do not fit: the ground from which they can reach the goal {x},{y} has room for {}; give a smaller --count",
            grouped(args.count),
            args.radius,
            grouped(room as u64)
        ),
        starts => starts?,
    };
    drop(field);
    let mut crowd = Crowd::new(map, Settings::default())?;
    crowd.reserve(starts.len());
    let ids: Vec<u64> =
        starts.into_iter().map(|at| crowd.spawn(agent(at))).collect::<Result<_, _>>()?;
    let field = crowd.add_field(goal)?;
    crowd.order(&ids, Order::Follow(field))?;
    crowd.finish_planning();
    Ok(crowd)
}

/// A free tile near the middle that much of the map can reach.
fn central_goal(map: &TileMap, radius: f32) -> Result<[f32; 2]> {
    const TRIES: usize = 8;
    let [width, height] = map.size();
    let tiles = (0..height).flat_map(|y| (0..width).map(move |x| [x, y]));
    let mut left: Vec<[f32; 2]> = tiles
        .filter(|&tile| !map.get(tile).is_wall())
        .map(|tile| map.bounds_of(tile).centre())
        .collect();
    let ([middle_x, middle_y], mut best) = (map.bounds().centre(), None::<(usize, [f32; 2])>);
    for _ in 0..TRIES {
        let off_centre =
            |[x, y]: &&[f32; 2]| ((x - middle_x).abs() + (y - middle_y).abs()).to_bits();
        let Some(&goal) = left
            .iter()
            .min_by_key(off_centre)
            .filter(|_| best.is_none_or(|(most, _)| most < left.len()))
        else {
            break;
        };
        let (field, before) = (FlowField::new(map, goal, radius)?, left.len());
        left.retain(|&at| at != goal && !field.reaches_goal(at));
        best = best
            .filter(|&(most, _)| most >= before - left.len())
            .or(Some((before - left.len(), goal)));
    }
    best.map(|(_, goal)| goal).context("the map has no free tile")
}

/// Streets between buildings, around a square, with about three times the ground that the agents need.
fn town(count: u64, radius: f32, seed: u64) -> Result<TileMap> {
    let scale = (2.0 * radius).ceil() as u32;
    let block = 32 * scale;
    let side = (count as f64 * 2.6).sqrt() * f64::from(radius.max(0.4) / 0.4);
    let blocks = ((side / f64::from(2 * block)).ceil() as u32).max(2) * 2;
    let too_large = || {
        format!("{} agents of radius {radius} need a larger map than the largest", grouped(count))
    };
    let mut map = TileMap::new(blocks * block, blocks * block).ok().with_context(too_large)?;
    let is_central = |nth: u32| nth.abs_diff(blocks / 2) + (nth + 1).abs_diff(blocks / 2) == 1;
    for [x, y] in (0..blocks).flat_map(|y| (0..blocks).map(move |x| [x, y])) {
        let mut random = Random::new(seed, y.into(), x.into());
        let mut inset = || (2 + random.below(10) as u32) * scale;
        let (first, last) = (
            [x, y].map(|at| at * block + inset()),
            [x, y].map(|at| (at + 1) * block - 1 - inset()),
        );
        if !(is_central(x) && is_central(y)) {
            map.fill(first, last, Tile::WALL)?;
        }
    }
    Ok(map)
}
