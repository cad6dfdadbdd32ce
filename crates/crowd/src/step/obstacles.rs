//! Keeps agents out of the bodies and walls of a physics world, and has them push the bodies.
//!
//! An agent is always stopped, so a body that cannot move blocks it. The body gets the impulse of an inelastic impact
//! with a mass of the agent's weight. An agent that keeps walking into it so pushes with its weight times its acceleration.

use crate::Error;
use crate::map::TileMap;
use crate::state::{Agents, State};
use clawfin_core::math;
use clawfin_physics::{BodyType, Contact, Properties, World};
use clawfin_spatial::{Index, Rect, Shape};
use glam::Vec2;

/// An agent that begins a tick inside a body, as when it is caught against a wall, pushes it off by this share of that.
const STIFFNESS: f32 = 0.2;
/// In radii: a shallower overlap than this is only rounding.
const SLOP: f32 = 0.02;
/// Far beyond any push, and within what a world takes.
const MAX_IMPULSE: f32 = 1e17;

/// A body or a wall, and how it moves in this tick if nothing pushes it.
#[derive(Clone, Copy)]
struct Obstacle {
    properties: Properties,
    centre: Vec2,
    velocity: Vec2,
    spin: f32,
}

/// `index` has the agents where they began the tick.
pub(super) fn run(state: &mut State, index: &Index, world: &mut World) -> Result<(), Error> {
    let seconds = state.settings.step_seconds;
    let (bounds, stride) = survey(&state.agents);
    if state.agents.is_empty() {
        return Ok(());
    }
    let (ids, all) = state.agents.ids_and_columns_mut();
    let mut rows = Vec::new();
    for id in world.index().touching(Shape::from(bounds).widened(2.0 * stride))?.keys() {
        let Some(obstacle) = Obstacle::of(world, id)? else { continue };
        let mut pushed = obstacle;
        for part in world.parts(id).collect::<Vec<_>>() {
            let bounds = part.bounds();
            let speeds =
                [bounds.min, bounds.max].map(|corner| obstacle.velocity_at(corner.into()).length());
            let area = Shape::from(bounds).widened(stride + (speeds[0] + speeds[1]) * seconds);
            rows.clear();
            index.touching(area)?.for_each(|agent| rows.push(agent.row()));
            rows.retain(|&row| all.layers[row] & obstacle.properties.meets != 0);
            rows.sort_unstable_by_key(|&row| ids[row]);
            let contacts: Vec<Contact> = part
                .contacts(rows.iter().map(|&row| (all.previous[row], all.radius[row])))
                .collect();
            for (&row, contact) in rows.iter().zip(contacts) {
                if let Some((point, impulse)) = stop(all, row, contact, &obstacle, &pushed, seconds)
                {
                    world.apply_impulse_at(id, impulse, point)?;
                    pushed = Obstacle::of(world, id)?.unwrap_or(pushed);
                }
            }
        }
    }
    Ok(())
}

/// The box around the agents as they began the tick, and the longest of their moves.
fn survey(all: &Agents) -> (Rect, f32) {
    let (mut low, mut high) = (Vec2::MAX, Vec2::MIN);
    let mut longest = 0.0;
    for (((&from, &radius), &x), &y) in all.previous.iter().zip(&all.radius).zip(&all.x).zip(&all.y)
    {
        let from = Vec2::from(from);
        (low, high) = (low.min(from - radius), high.max(from + radius));
        longest = math::max(longest, from.distance_squared(Vec2::new(x, y)));
    }
    (Rect::new(low, high), longest.sqrt())
}

/// Keeps one agent on its side of the plane that it faced as the tick began, so that no speed takes it through. Returns
/// the point and the impulse with which it pushes. `pushed` has what the agents before it have done to the obstacle.
fn stop(
    all: &mut Agents,
    row: usize,
    contact: Contact,
    obstacle: &Obstacle,
    pushed: &Obstacle,
    seconds: f32,
) -> Option<(Vec2, Vec2)> {
    let (normal, from) = (Vec2::from(contact.normal), Vec2::from(all.previous[row]));
    let point = from - normal * (all.radius[row] - contact.depth);
    let mut travel = Vec2::new(all.x[row], all.y[row]) - from;
    let depth = contact.depth + (obstacle.velocity_at(point) * seconds - travel).dot(normal);
    if depth <= 0.0 {
        return None;
    }
    let approach = math::min(
        pushed.velocity_at(point).dot(normal) - travel.dot(normal) / seconds,
        depth / seconds,
    );
    let squeeze = STIFFNESS * math::max(contact.depth - SLOP * all.radius[row], 0.0) / seconds;
    let inverse_weight = all.weight[row].recip();
    let inverse_mass = pushed.inverse_mass_at(point, normal);
    let impulse = match inverse_mass {
        0.0 => 0.0,
        _ => math::clamp((approach + squeeze) / (inverse_mass + inverse_weight), 0.0, MAX_IMPULSE),
    };

    // No body can push one of infinite weight, which only gives up its own stride.
    let is_immovable = inverse_weight == 0.0 && inverse_mass > 0.0;
    travel +=
        normal * if is_immovable { math::clamp(-travel.dot(normal), 0.0, depth) } else { depth };
    [all.x[row], all.y[row]] = (from + travel).into();
    let velocity = Vec2::from(all.velocity[row]);
    let surface_speed = pushed.velocity_at(point).dot(normal) - impulse * inverse_mass;
    let lag = math::min(surface_speed, 0.0) - velocity.dot(normal);
    all.velocity[row] = (velocity + normal * math::max(lag, 0.0)).into();
    (impulse > 0.0).then_some((point, -normal * impulse))
}

impl Obstacle {
    /// `None` for a sensor, and for a wall that the crowd's own map stands for.
    fn of(world: &World, id: u64) -> Result<Option<Self>, Error> {
        let properties = world.properties(id)?;
        let still = Self { properties, centre: Vec2::ZERO, velocity: Vec2::ZERO, spin: 0.0 };
        Ok(match (world.wall(id), properties.sensor) {
            (_, true) => None,
            (Some(wall), _) => (wall.tag != TileMap::WALL_TAG).then_some(still),
            (None, _) => {
                let motion = world.motion(id)?;
                let centre = world.bodies().get(id).map_or(Vec2::ZERO, |body| body.position.into());
                Some(Self { centre, velocity: motion.velocity.into(), spin: motion.spin, ..still })
            }
        })
    }

    fn velocity_at(&self, point: Vec2) -> Vec2 {
        self.velocity + (point - self.centre).perp() * self.spin
    }

    fn inverse_mass_at(&self, point: Vec2, normal: Vec2) -> f32 {
        let Properties { body_type, mass, inertia, fixed_rotation, .. } = self.properties;
        let arm = if fixed_rotation { 0.0 } else { (point - self.centre).perp_dot(normal) };
        if body_type == BodyType::Dynamic { 1.0 / mass + arm * arm / inertia } else { 0.0 }
    }
}
