//! Agents that find their ways over a tile map, keep apart, pick targets and are hit by projectiles.
//!
//! Give orders, call `step` once a tick, and read the columns and the events. Columns have a row for each agent, and any
//! tick may reorder them, so keep ids. Agents, projectiles and fields get ids from one counter, which starts at 1.

use super::options::{Agent, Backend, Blast, CrowdSettings, Projectile};
use super::records::{AgentState, CrowdEvents, Drawing, Status};
use crate::argument::{Bytes, Cell, Changes, Id, Mask, Vector};
use crate::indexed_crowd::IndexedCrowd as Crowd;
use crate::output::{Column, Current, Hash, Lent};
use crate::{Error, Pool, Result};
use clawfin::check;
use clawfin::crowd::{self, FlowField, Goal, Order, Snapshot as CrowdSnapshot, Tile, TileMap};
use clawfin::physics::World;
use clawfin::spatial::{MAX_ITEMS, Rect};

/// An empty crowd, on a copy of `map`.
pub fn new(map: &TileMap, settings: Changes<CrowdSettings>) -> Result<Crowd> {
    Ok(crowd::Crowd::new(map.clone(), settings.apply(CrowdSettings::default())?)?.into())
}

/// The crowd in a file from `to_bytes`, of this release or an earlier one.
pub fn from_bytes(pool: &impl Pool, bytes: Bytes) -> Result<Crowd> {
    Ok(pool.run(0, || crowd::Crowd::from_bytes(&bytes.0))??.into())
}

/// Advances by `step_seconds`.
pub fn step(crowd: &mut Crowd, pool: &impl Pool) -> Result {
    Ok(pool.run(len(crowd), || crowd.step())??)
}

/// Like `step`, among the bodies and walls of a world, which you step next. They block the agents, who push the dynamic ones.
pub fn step_among(crowd: &mut Crowd, pool: &impl Pool, world: &mut World) -> Result {
    Ok(pool.run(len(crowd), || crowd.step_among(world))??)
}

/// The number of ticks so far.
pub fn ticks(crowd: &Crowd) -> u64 {
    crowd.ticks()
}

/// The number of agents.
pub fn len(crowd: &Crowd) -> usize {
    crowd.agents().len()
}

/// What happened in the last tick.
pub fn events(crowd: &Crowd) -> CrowdEvents {
    crowd.events().into()
}

/// Its settings, in full.
pub fn settings(crowd: &Crowd) -> Current<CrowdSettings> {
    Current(*crowd.settings())
}

/// Changes the settings that you name.
pub fn set_settings(crowd: &mut Crowd, settings: Changes<CrowdSettings>) -> Result {
    let settings = settings.apply(*crowd.settings())?;
    Ok(crowd.set_settings(settings)?)
}

/// Has its ticks use another backend. No result changes.
pub fn set_backend(crowd: &mut Crowd, backend: Backend) {
    crowd.set_backend(backend);
}

/// Adds an agent that holds its place, and returns its id. Its centre must be on open ground.
pub fn spawn(crowd: &mut Crowd, position: Vector, agent: Changes<Agent>) -> Result<Id> {
    Ok(crowd.spawn(agent.apply(Agent::new(position))?)?)
}

/// Adds such an agent at each position, and returns their ids.
pub fn spawn_many(
    crowd: &mut Crowd,
    positions: Vec<Vector>,
    agent: Changes<Agent>,
) -> Result<Vec<Id>> {
    let mut agent = agent.apply(Agent::default())?;
    check("the number of agents", len(crowd) + positions.len(), 0..=MAX_ITEMS)?;
    if let Some(nth) = positions.iter().position(|&at| crowd.map().is_wall_at(at)) {
        return Err(Error::from(crowd::Error::InWall(positions[nth])).at("positions", nth));
    }
    // They differ only in place, so if any is refused now, it is the first.
    let spawn = |at| {
        [agent.x, agent.y] = at;
        Ok(crowd.spawn(agent)?)
    };
    positions.into_iter().map(spawn).collect()
}

/// Removes an agent.
pub fn despawn(crowd: &mut Crowd, id: Id) -> Result {
    Ok(crowd.despawn(id).map(drop)?)
}

/// Removes each of these agents. An id may come twice, as it does when two projectiles hit one agent.
pub fn despawn_many(crowd: &mut Crowd, ids: Vec<Id>) -> Result {
    if let Some(nth) = ids.iter().position(|&id| crowd.agents().row_of(id).is_none()) {
        return Err(Error::from(crowd::Error::UnknownAgent(ids[nth])).at("ids", nth));
    }
    ids.into_iter().for_each(|id| _ = crowd.despawn(id));
    Ok(())
}

/// The agent with this id, unless it is gone.
pub fn get(crowd: &Crowd, id: Id) -> Option<AgentState> {
    crowd.get(id).map(|(agent, ())| agent.into())
}

/// Changes an agent. What you leave out of its options stays as it is, in a language that lets you leave things out.
pub fn update(crowd: &mut Crowd, id: Id, agent: Changes<Agent>) -> Result {
    let (old, ()) = crowd.get(id).ok_or(crowd::Error::UnknownAgent(id))?;
    let new = agent.apply(old)?;
    Ok(crowd.update(id, |agent, ()| *agent = new)?)
}

/// Puts an agent on other open ground at once.
pub fn set_position(crowd: &mut Crowd, id: Id, position: Vector) -> Result {
    Ok(crowd.update(id, |agent, ()| [agent.x, agent.y] = position)?)
}

/// Adds `impulse`, over its weight, to an agent's velocity. Its acceleration then brings it back to its walk.
pub fn knock_back(crowd: &mut Crowd, id: Id, impulse: Vector) -> Result {
    Ok(crowd.knock_back(id, impulse)?)
}

/// Gives these agents an order. One that already has it goes on as it was.
pub fn order(crowd: &mut Crowd, ids: Vec<Id>, order: Order) -> Result {
    Ok(crowd.order(&ids, order)?)
}

/// The order that an agent has.
pub fn order_of(crowd: &Crowd, id: Id) -> Result<Order> {
    Ok(crowd.order_of(id).ok_or(crowd::Error::UnknownAgent(id))?)
}

/// Adds a field for agents to follow, and returns its id. The goal is a point, an area, or the nearest of several.
pub fn add_field(crowd: &mut Crowd, goal: Goal) -> Result<Id> {
    Ok(crowd.add_field(goal)?)
}

/// Moves a field's goal. That is cheap enough for every tick.
pub fn set_goal(crowd: &mut Crowd, field: Id, goal: Goal) -> Result {
    Ok(crowd.set_goal(field, goal)?)
}

/// Starts to work out a field for agents of this radius before any follows it, so that the first need not wait.
pub fn prepare_field(crowd: &mut Crowd, field: Id, radius: f32) -> Result {
    Ok(crowd.prepare_field(field, radius)?)
}

/// A copy of a field as agents of this radius now see it. One of them must follow it, or you must have prepared it.
pub fn field(crowd: &Crowd, field: Id, radius: f32) -> Result<FlowField> {
    crowd.goal(field).ok_or(crowd::Error::UnknownField(field))?;
    let refusal = || {
        clawfin::BadValue::new("radius", radius, "one that the field is followed or prepared for")
    };
    Ok(crowd.field(field, radius).ok_or_else(refusal)?.clone())
}

/// Removes a field. Those that followed it hold, or only chase.
pub fn remove_field(crowd: &mut Crowd, field: Id) -> Result {
    Ok(crowd.remove_field(field)?)
}

/// Whether any field has yet to catch up with its goal or the map, or any agent waits for a route.
pub fn is_planning(crowd: &Crowd) -> bool {
    crowd.is_planning()
}

/// Works out every field and route that agents wait for, however long that takes. Call it while a level loads.
pub fn finish_planning(crowd: &mut Crowd, pool: &impl Pool) -> Result {
    pool.run(len(crowd), || crowd.finish_planning())
}

/// A copy of its map, which takes constant time.
pub fn map(crowd: &Crowd) -> TileMap {
    crowd.map().clone()
}

/// Changes one tile of its map: 0 is a wall, and 1 open ground. An agent that a new wall covers leaves it in the next tick.
pub fn set_tile(crowd: &mut Crowd, tile: Cell, cost: u8) -> Result {
    Ok(crowd.set_tile(tile, Tile::with_cost(cost))?)
}

/// Like `set_tile`, from column and row `first` to `last`, both included.
pub fn fill_tiles(crowd: &mut Crowd, first: Cell, last: Cell, cost: u8) -> Result {
    Ok(crowd.fill_tiles(first, last, Tile::with_cost(cost))?)
}

/// Sets the teams that `team` targets and shoots, with the bit `1 << n` for team `n`. At first they are all but itself.
pub fn set_enemies(crowd: &mut Crowd, team: u8, enemies: Mask) -> Result {
    Ok(crowd.set_enemies(team, enemies.0)?)
}

/// Adds a projectile, and returns its id. It first flies in the next tick, and no speed makes it miss.
pub fn fire(
    crowd: &mut Crowd,
    position: Vector,
    velocity: Vector,
    projectile: Changes<Projectile>,
) -> Result<Id> {
    Ok(crowd.fire(projectile.apply(Projectile::new(position, velocity))?)?)
}

/// Removes a projectile without an event, and returns whether it was still in flight.
pub fn remove_projectile(crowd: &mut Crowd, id: Id) -> bool {
    crowd.remove_projectile(id).is_some()
}

/// Sets off a blast at the start of the next tick. It reaches each agent that touches it and that no wall shields.
pub fn blast(crowd: &mut Crowd, centre: Vector, radius: f32, blast: Changes<Blast>) -> Result {
    Ok(crowd.blast(blast.apply(Blast::new(centre, radius))?)?)
}

/// Its walls, agents, headings and projectiles as lines and circles: those that touch `area`, or else all.
pub fn debug_draw(crowd: &Crowd, area: Option<Rect>) -> Result<Drawing> {
    Ok(Drawing::new(&crowd.debug_draw(area.unwrap_or(Rect::ALL))?, |point| point))
}

/// Copies the whole state. It is fast enough to do at every tick.
pub fn snapshot(crowd: &Crowd) -> CrowdSnapshot {
    crowd.snapshot()
}

/// Takes the state of `snapshot`, and goes on from it with the same bits.
pub fn restore(crowd: &mut Crowd, snapshot: &CrowdSnapshot) {
    crowd.restore(snapshot);
}

/// The whole state as a file, which every host reads.
pub fn to_bytes(crowd: &Crowd) -> Bytes {
    Bytes(crowd.to_bytes())
}

/// A hash of the state, which is the same in every host.
pub fn hash(crowd: &Crowd) -> Hash {
    Hash(crowd.hash())
}

/// Each agent's id.
pub fn ids(crowd: &Crowd) -> Lent<'_, Id> {
    Lent(crowd.agents().ids())
}

/// Your number for each.
pub fn tags(crowd: &Crowd) -> Lent<'_, Id> {
    Lent(&crowd.agents().tag)
}

/// Each centre.
pub fn positions(crowd: &Crowd) -> Column<Vector> {
    Column::zipped(&crowd.agents().x, &crowd.agents().y)
}

/// The x of each centre.
pub fn xs(crowd: &Crowd) -> Lent<'_, f32> {
    Lent(&crowd.agents().x)
}

/// The y of each centre.
pub fn ys(crowd: &Crowd) -> Lent<'_, f32> {
    Lent(&crowd.agents().y)
}

/// Each centre before the last tick, to draw between ticks.
pub fn previous_positions(crowd: &Crowd) -> Lent<'_, Vector> {
    Lent(&crowd.agents().previous)
}

/// Each radius.
pub fn radii(crowd: &Crowd) -> Lent<'_, f32> {
    Lent(&crowd.agents().radius)
}

/// The velocity that each walks with.
pub fn velocities(crowd: &Crowd) -> Lent<'_, Vector> {
    Lent(&crowd.agents().velocity)
}

/// The unit direction that each faces.
pub fn headings(crowd: &Crowd) -> Lent<'_, Vector> {
    Lent(&crowd.agents().heading)
}

/// Each team.
pub fn teams(crowd: &Crowd) -> Lent<'_, u8> {
    Lent(&crowd.agents().team)
}

/// The id of the nearest enemy that each saw at the start of the last tick, or else 0.
pub fn targets(crowd: &Crowd) -> Lent<'_, Id> {
    Lent(&crowd.agents().target)
}

/// How each stands to its goal.
pub fn statuses(crowd: &Crowd) -> Column<Status> {
    Column(crowd.agents().status.to_vec())
}

/// The length of all the moves of each, to animate its walk.
pub fn walked(crowd: &Crowd) -> Lent<'_, f32> {
    Lent(&crowd.agents().walked)
}

/// The id of each projectile in flight. The projectiles' columns have rows of their own.
pub fn projectile_ids(crowd: &Crowd) -> Lent<'_, Id> {
    Lent(crowd.projectiles().ids())
}

/// Your number for each projectile.
pub fn projectile_tags(crowd: &Crowd) -> Lent<'_, Id> {
    Lent(&crowd.projectiles().tag)
}

/// Each projectile's centre.
pub fn projectile_positions(crowd: &Crowd) -> Lent<'_, Vector> {
    Lent(&crowd.projectiles().position)
}

/// Each projectile's centre before the last tick.
pub fn projectile_previous_positions(crowd: &Crowd) -> Lent<'_, Vector> {
    Lent(&crowd.projectiles().previous)
}

/// Each projectile's velocity.
pub fn projectile_velocities(crowd: &Crowd) -> Lent<'_, Vector> {
    Lent(&crowd.projectiles().velocity)
}
