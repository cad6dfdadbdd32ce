//! Any calls on a crowd.

use crate::draw::Draw;
use crate::reopen::{Origin, assert_reopens};
use clawfin::crowd::{
    Agent, Blast, Crowd, Error, Goal, Order, Projectile, Settings, Tile, TileMap,
};
use clawfin::spatial::Ray;

/// Makes the same calls on two crowds. One keeps changing its backend and passing through a file.
pub fn crowd(bytes: &[u8]) -> bool {
    let mut draw = Draw(bytes);
    let (mut settings, size) = (Settings::default(), [(); 2].map(|()| 1 + draw.below(64) as u32));
    settings.tiles_per_tick = 256 << draw.below(6);
    let Ok(map) = TileMap::new(size[0], size[1]) else { return false };
    let map = if draw.flag() {
        map.clone().placed(draw.point(), draw.number()).unwrap_or(map)
    } else {
        map
    };
    let mut crowd = Crowd::new(map, settings).unwrap();
    let mut twin = crowd.clone();
    for _ in 0..96 {
        let Some(call) = draw.call() else { break };
        if call % 24 == 23 {
            twin = Crowd::from_bytes(&twin.to_bytes()).unwrap();
            twin.set_backend(draw.backend());
        }
        let (before, mut same) = (crowd.hash(), Draw(draw.0));
        let outcome = make(call % 24, &mut draw, &mut crowd);
        assert_eq!(outcome.is_ok(), make(call % 24, &mut same, &mut twin).is_ok());
        assert_eq!(crowd.hash(), twin.hash());
        assert!(outcome.is_ok() || crowd.hash() == before, "{outcome:?} changed the crowd");
    }
    check(&crowd, Origin::Built);
    crowd.ticks() > 0 && !crowd.agents().is_empty()
}

/// Panics unless the crowd can be saved and opened, which also checks each agent.
pub(crate) fn check(crowd: &Crowd, origin: Origin) {
    assert_reopens(
        <Crowd>::from_bytes(&crowd.to_bytes()).map(|opened| opened.hash()),
        crowd.hash(),
        origin,
    );
}

/// Panics if an agent walks into a wall.
pub(crate) fn step(crowd: &mut Crowd) {
    crowd.step().unwrap();
    for (id, agent) in crowd.agents().iter() {
        let map = crowd.map();
        assert!(
            !map.is_wall_at(agent.position()) || map.is_wall_at(agent.previous),
            "{id}: {agent:?}"
        );
    }
}

fn make(call: u8, draw: &mut Draw<'_>, crowd: &mut Crowd) -> Result<(), Error> {
    let id = draw.below(16) as u64;
    let mut tile = || crowd.map().size().map(|side| draw.below(side as usize + 1) as u32);
    match call {
        0 | 1 => {
            let [first, last] = [tile(), tile()];
            let last = [0, 1].map(|axis| {
                last[axis]
                    .clamp(first[axis], first[axis] + 1 + 30 * (axis as u32 ^ u32::from(call)))
            });
            crowd.fill_tiles(first, last, Tile::with_cost([0, 0, 1, draw.byte()][draw.below(4)]))
        }
        2..=5 => {
            let middle = crowd.map().bounds_of(tile()).centre();
            let agent =
                Agent::new(if call == 5 { draw.point() } else { middle }).team(draw.below(3) as u8);
            (0..[1, 1, 1, 20][draw.below(4)])
                .try_for_each(|_| crowd.spawn(agent.range(5.0)).map(drop))
        }
        6 | 7 => crowd.update(id, |agent, ()| change(draw, agent)),
        8 => crowd.despawn(id).map(drop),
        9 => crowd.add_field(goal(draw)).map(drop),
        10 => crowd.set_goal(id, goal(draw)),
        11 => crowd.remove_field(id),
        12 => crowd.order(&[id], order(draw)),
        13 | 14 => {
            let all = crowd.agents().ids().to_vec();
            crowd.order(&all, order(draw))
        }
        15 => {
            let shot = Projectile::new(draw.point(), draw.point())
                .radius(draw.number())
                .lifetime(draw.number());
            crowd.fire(shot.piercing(draw.below(3) as u32).knock_back(draw.number())).map(drop)
        }
        16 => crowd.blast(Blast::new(draw.point(), draw.number()).knock_back(draw.number())),
        17 => crowd.set_enemies(draw.below(3) as u8, draw.below(8) as u32),
        18 => {
            let ray = Ray::new(draw.point(), draw.point()).radius(draw.number());
            let _ = crowd.map().sees(draw.point(), draw.point());
            crowd
                .map()
                .cast(if draw.flag() { ray.sweep_box(draw.point(), draw.number()) } else { ray })
                .map(drop)
        }
        19 => {
            crowd.finish_planning();
            Ok(())
        }
        _ => {
            (0..=id).for_each(|_| step(crowd));
            Ok(())
        }
    }
}

fn change(draw: &mut Draw<'_>, agent: &mut Agent) {
    match draw.below(9) {
        0 => [agent.x, agent.y] = draw.point(),
        1 => agent.radius = draw.number(),
        2 => agent.speed = draw.number(),
        3 => agent.acceleration = draw.number(),
        4 => agent.weight = draw.number(),
        5 => (agent.range, agent.cone) = (draw.number(), draw.number()),
        6 => agent.velocity = draw.point(),
        7 => agent.heading = draw.point(),
        _ => agent.layers = draw.below(4) as u32,
    }
}

fn goal(draw: &mut Draw<'_>) -> Goal {
    Goal::nearest_of((0..[1, 1, 3, 0][draw.below(4)]).map(|_| draw.shape()))
}

fn order(draw: &mut Draw<'_>) -> Order {
    match (draw.below(8), draw.below(16) as u64) {
        (0, _) => Order::Hold,
        (1, _) => Order::Chase,
        (2, _) => Order::Flee,
        (3, field) => Order::ChaseOrFollow(field),
        (4, field) => Order::Follow(field),
        _ => Order::GoTo(draw.point()),
    }
}
