//! Flies the projectiles, after the agents have moved.
//!
//! Each is swept against the agents as both move through the tick. A hit is the moment that the two begin to touch, so one
//! that pierces hits an agent once, however many ticks it takes to pass.

use crate::Error;
use crate::state::{Agents, Event, Projectile, State};
use clawfin_core::threads::Threads;
use clawfin_spatial::{Index, Item, Ray, Shape};
use clawfin_table::Row;
use glam::{DVec2, Vec2};

/// One tick of one projectile, if no agent is in its way.
#[derive(Clone, Copy, Default)]
struct Flight {
    from: Vec2,
    to: Vec2,
    radius: f32,
    /// The share of the tick that it lasts.
    share: f32,
    enemies: u32,
    owner: u64,
    is_new: bool,
    is_last: bool,
    wall: Option<[u32; 2]>,
}

#[derive(Default)]
pub(super) struct Flights {
    flights: Vec<Flight>,
    rays: Vec<Ray>,
    hit_any: Vec<bool>,
}

impl Flights {
    /// `index` has the agents where they started, and none has moved by more than `longest_move`.
    pub(super) fn fly(
        &mut self,
        state: &mut State,
        index: &Index,
        longest_move: f32,
        events: &mut Vec<Event>,
    ) -> Result<(), Error> {
        let count = state.projectiles.len();
        if count == 0 {
            return Ok(());
        }
        self.flights.resize(count, Flight::default());
        Threads::for_rows(4 * count).for_each(
            (0..count, &mut self.flights[..]),
            512,
            |(rows, flights)| {
                rows.zip(flights).for_each(|(row, flight)| *flight = Flight::of(state, row));
            },
        );
        let margin = 1.001 * longest_move + state.map.frame.skin * state.map.tile_size();
        self.rays.clear();
        self.rays.extend(
            self.flights
                .iter()
                .map(|flight| Ray::between(flight.from, flight.to).radius(flight.radius + margin)),
        );
        self.hit_any.resize(count, false);
        let (flights, agents) = (&self.flights, &*state.agents);
        index
            .casts(&self.rays)
            .filter(|nth, agent| flights[nth].time_of_hit(agents, agent).is_some())
            .any(&mut self.hit_any)?;

        let eventful = (0..count).filter(|&row| self.hit_any[row] || flights[row].is_last);
        let mut eventful: Vec<(u64, usize)> =
            eventful.map(|row| (state.projectiles.ids()[row], row)).collect();
        eventful.sort_unstable();
        let (mut spent, mut hits) = (Vec::new(), Vec::new());
        for (id, row) in eventful {
            let flight = flights[row];
            if self.hit_any[row] {
                let near = index.touching(Shape::capsule(
                    flight.from,
                    flight.to,
                    flight.radius + margin,
                ))?;
                near.for_each(|agent| {
                    hits.extend(flight.time_of_hit(&state.agents, agent).map(|time| (time, agent)))
                });
                hits.sort_unstable_by_key(|&(time, agent)| (time.to_bits(), agent.key()));
            }
            spent.extend(strike(state, (id, row), &flight, hits.drain(..), events).then_some(row));
        }
        let (all, seconds) = (state.projectiles.columns_mut(), state.settings.step_seconds);
        for (row, flight) in flights.iter().enumerate() {
            (all.previous[row], all.position[row]) = (flight.from.into(), flight.to.into());
            (all.lifetime[row], all.has_flown[row]) = (all.lifetime[row] - seconds, true);
        }
        spent.sort_unstable();
        spent.into_iter().rev().for_each(|row| _ = state.projectiles.despawn_row(row));
        Ok(())
    }
}

/// Deals the hits of one projectile, which are in order of time. Returns whether it is spent.
fn strike<'a>(
    state: &mut State,
    (id, row): (u64, usize),
    flight: &Flight,
    hits: impl Iterator<Item = (f32, Item<'a>)>,
    events: &mut Vec<Event>,
) -> bool {
    let Projectile { tag, velocity, knock_back, .. } = Projectile::load(&state.projectiles, row);
    for (time, agent) in hits {
        let position = flight.from.lerp(flight.to, time).into();
        events.push(Event::Hit { agent: agent.key(), projectile: id, tag, position });
        state.knock(agent.row(), Vec2::from(velocity).normalize_or_zero() * knock_back);
        let Some(left) = state.projectiles.piercing[row].checked_sub(1) else {
            events.push(Event::Spent { projectile: id, tag, position, wall: None });
            return true;
        };
        state.projectiles.piercing[row] = left;
    }
    if flight.is_last {
        events.push(Event::Spent {
            projectile: id,
            tag,
            position: flight.to.into(),
            wall: flight.wall,
        });
    }
    flight.is_last
}

impl Flight {
    fn of(state: &State, row: usize) -> Self {
        let (all, map, frame) = (&*state.projectiles, &state.map, state.map.frame);
        let (from, radius, seconds) =
            (Vec2::from(all.position[row]), all.radius[row], state.settings.step_seconds);
        // Subtracting tick after tick must not leave a sliver of a lifetime.
        let (share, is_last) =
            ((all.lifetime[row] / seconds).min(1.0), all.lifetime[row] <= 1.001 * seconds);
        let to = from + Vec2::from(all.velocity[row]) * (seconds * share);
        let (enemies, owner) = (state.enemies[usize::from(all.team[row])], all.owner[row]);
        let flight = Self {
            from,
            to,
            radius,
            share,
            enemies,
            owner,
            is_new: !all.has_flown[row],
            is_last,
            wall: None,
        };
        if map.is_plainly_free(from, to, radius) {
            return flight;
        }
        let (start, size) = (frame.to_tiles(from), frame.length_in_tiles(radius));
        let motion = frame.to_tiles(to) - start;
        if map.is_inside_wall(start, 0.0) {
            return Self { to: from, share: 0.0, is_last: true, wall: map.tile_at(from), ..flight };
        }
        let Some(contact) = map.sweep(start, motion, size) else { return flight };
        let to =
            frame.to_point(start + motion * contact.time + contact.normal * f64::from(frame.skin));
        Self {
            to,
            share: share * contact.time as f32,
            is_last: true,
            wall: frame.on_map(contact.tile),
            ..flight
        }
    }

    /// The share of the flight after which it hits an agent.
    #[inline]
    fn time_of_hit(&self, all: &Agents, agent: Item<'_>) -> Option<f32> {
        if agent.layers() & self.enemies == 0 || agent.key() == self.owner {
            return None;
        }
        let (was, is) =
            (Vec2::from(agent.centre()), Vec2::new(all.x[agent.row()], all.y[agent.row()]));
        let is = if self.share < 1.0 { was.lerp(is, self.share) } else { is };
        let (start, end): (DVec2, DVec2) =
            (self.from.as_dvec2() - was.as_dvec2(), self.to.as_dvec2() - is.as_dvec2());
        let reach = f64::from(self.radius) + f64::from(agent.radius());
        let (outside, motion) = (start.length_squared() - reach * reach, end - start);
        if outside <= 0.0 {
            return self.is_new.then_some(0.0);
        }
        let (ahead, aside, length_squared) =
            (-start.dot(motion), start.perp_dot(motion), motion.length_squared());
        let chord_squared = reach * reach * length_squared - aside * aside;
        // This is the next tick's test for a start inside, so no hit is lost between two ticks or counted in both.
        let ends_inside = end.length_squared() - reach * reach <= 0.0;
        let passes = ahead > 0.0 && ahead < length_squared && chord_squared >= 0.0;
        let time = (ahead - chord_squared.max(0.0).sqrt()) / length_squared;
        (ends_inside || passes).then(|| time.clamp(0.0, 1.0) as f32 + 0.0)
    }
}
