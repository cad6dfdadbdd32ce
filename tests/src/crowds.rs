//! Maps and crowds, and what is measured of them.

use clawfin::Random;
use clawfin::crowd::{Agent, Crowd, FlowField, Order, Settings, Tile, TileMap};
use clawfin::spatial::{Index, Items, Ray};

/// The kinds of [`map`]. The number of a maze is the width of its corridors.
pub const MAPS: [&str; 7] = ["rooms", "open", "rubble", "mud", "maze 16", "maze 4", "maze 1"];

/// A square map of one of the kinds in [`MAPS`].
pub fn map(kind: &str, side: u32) -> TileMap {
    let mut random = Random::seeded(1);
    let wall_if = |is_wall: bool| if is_wall { Tile::WALL } else { Tile::OPEN };
    // Each wall of a room has one door, a tile wide.
    let is_room_wall = |across: u32, along: u32, axis: u64| {
        let door = 1 + Random::new(axis, across.into(), (along / 16).into()).below(15) as u32;
        across.is_multiple_of(16) && along % 16 != door
    };
    let map = match kind {
        "open" => TileMap::new(side, side),
        "rooms" => TileMap::from_fn(side, side, |[x, y]| {
            wall_if(is_room_wall(x, y, 0) || is_room_wall(y, x, 1))
        }),
        "rubble" => TileMap::from_fn(side, side, |_| wall_if(random.unit() < 0.2)),
        "mud" => TileMap::from_fn(side, side, |[x, y]| {
            Tile::with_cost(1 + Random::new(2, (x / 8).into(), (y / 8).into()).below(4) as u8)
        }),
        _ => {
            return maze(
                side,
                kind.strip_prefix("maze ")
                    .and_then(|width| width.parse().ok())
                    .expect("a kind of map"),
                1,
            );
        }
    };
    map.expect("a valid size")
}

/// A maze with one way between any two cells. It is dug by a depth-first walk that now and then goes on from an earlier cell.
pub fn maze(side: u32, width: u32, seed: u64) -> TileMap {
    let (cells, mut random) = ((side - 1) / (width + 1), Random::seeded(seed));
    let mut map = TileMap::from_fn(side, side, |_| Tile::WALL).expect("a valid size");
    let (first, mut stack) = (|cell: u32| cell * (width + 1) + 1, vec![[0_u32; 2]]);
    while let Some(&[x, y]) = stack.last() {
        let around = [[x + 1, y], [x.wrapping_sub(1), y], [x, y + 1], [x, y.wrapping_sub(1)]];
        let is_new = |cell: &[u32; 2]| {
            cell.iter().all(|&at| at < cells) && map.get(cell.map(first)).is_wall()
        };
        let choices: Vec<[u32; 2]> = around.into_iter().filter(is_new).collect();
        let Some(&[to_x, to_y]) = choices.get(random.below(choices.len())) else {
            stack.pop();
            continue;
        };
        let last = [x.max(to_x), y.max(to_y)].map(|cell| first(cell) + width - 1);
        map.fill([x.min(to_x), y.min(to_y)].map(first), last, Tile::OPEN).expect("on the map");
        stack.push([to_x, to_y]);
        if random.unit() < 0.01 {
            let (earlier, top) = (random.below(stack.len()), stack.len() - 1);
            stack.swap(earlier, top);
        }
    }
    map
}

/// The middle of a tile near the middle of a map, which most of it can reach.
pub fn goal(map: &TileMap) -> [f32; 2] {
    let [width, height] = map.size();
    let places =
        (0..width / 2).map(|nth| map.bounds_of([width / 2 + nth, height / 2 + 7]).centre());
    let samples = map.scatter(100, 0.4, 1, |_| true).expect("room for a few");
    let is_reached = |goal: &[f32; 2]| {
        let field = FlowField::new(map, *goal, 0.4).expect("a valid goal");
        samples.iter().filter(|&&at| field.reaches_goal(at)).count() > 50
    };
    places.skip(7).filter(|&at| !map.is_wall_at(at)).find(is_reached).expect("open ground")
}

/// Adds copies of `agent` at random among the places that `is_allowed`, and returns their ids.
pub fn spawn(
    crowd: &mut Crowd,
    count: usize,
    agent: Agent,
    is_allowed: impl Fn([f32; 2]) -> bool,
) -> Vec<u64> {
    let places = crowd.map().scatter(count, agent.radius, 1 + u64::from(agent.team), is_allowed);
    crowd.reserve(count);
    let spawn = |[x, y]: [f32; 2]| {
        let mut agent = agent;
        (agent.x, agent.y) = (x, y);
        crowd.spawn(agent).expect("a free place")
    };
    places.expect("room for all").into_iter().map(spawn).collect()
}

/// So many default agents from all over a map, on their way to its [`goal`].
pub fn to_one_goal(map: TileMap, count: usize) -> Crowd {
    let goal = goal(&map);
    let field = FlowField::new(&map, goal, 0.4).expect("a valid goal");
    let mut crowd = Crowd::new(map, Settings::default()).expect("valid settings");
    let ids = spawn(&mut crowd, count, Agent::default(), |at| field.reaches_goal(at));
    crowd.order(&ids, Order::GoTo(goal)).expect("a valid order");
    crowd.finish_planning();
    crowd
}

/// The x of the wall of a [`door`].
pub const DOOR: u32 = 60;

/// A map of 200 × 60, with a door of this width in the middle of a wall across it.
pub fn door(width: u32) -> TileMap {
    let is_wall = |[x, y]: [u32; 2]| x == DOOR && !(28..28 + width).contains(&y);
    TileMap::from_fn(200, 60, |tile| if is_wall(tile) { Tile::WALL } else { Tile::OPEN })
        .expect("a valid size")
}

/// The median and the 99th percentile of each circle's deepest overlap, as a share of the two radii.
pub fn overlaps(xs: &[f32], ys: &[f32], radii: &[f32]) -> [f32; 2] {
    let (mut index, mut deepest) = (Index::default(), vec![0.0; xs.len()]);
    index.rebuild(Items::circles(xs, ys, radii)).expect("valid circles");
    let pass = index.neighbours_touching().map(&mut deepest, |me, near| {
        near.map(|other| 1.0 - me.distance_to(other) / (me.radius() + other.radius()))
            .fold(0.0, f32::max)
    });
    pass.expect("a row for each");
    deepest.sort_by(f32::total_cmp);
    [50, 99].map(|percent| deepest[deepest.len() * percent / 100])
}

/// How many agents reach into a wall by more than a hundredth of their radius.
pub fn in_walls(crowd: &Crowd) -> usize {
    let is_in_wall = |(_, agent): &(u64, Agent)| {
        let body = Ray::between(agent.position(), agent.position()).radius(0.99 * agent.radius);
        crowd.map().cast(body).expect("a valid ray").is_some()
    };
    crowd.agents().iter().filter(is_in_wall).count()
}
