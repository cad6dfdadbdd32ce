//! Changes between ticks. Each is checked before anything is done.

use super::agent::{Agent, Leg, Stance, Status};
use super::all::State;
use super::order::Order;
use super::weapons::{Blast, Projectile};
use crate::Error;
use crate::field::{Goal, size_of_agent};
use crate::limits::HUGE;
use crate::navigation::Place;
use clawfin_core::{check, check_vector};
use clawfin_spatial::MAX_ITEMS;

impl State {
    pub(crate) fn row_of(&self, id: u64) -> Result<usize, Error> {
        self.agents.row_of(id).ok_or(Error::UnknownAgent(id))
    }

    pub(crate) fn spawn(&mut self, agent: Agent) -> Result<u64, Error> {
        check("the number of agents", self.agents.len() + 1, 0..=MAX_ITEMS)?;
        agent.check(&self.map)?;
        self.check_place(agent.position())?;
        Ok(self.agents.spawn(agent.over(Agent::new(agent.position()))))
    }

    fn check_place(&self, position: [f32; 2]) -> Result<(), Error> {
        if self.map.is_wall_at(position) { Err(Error::InWall(position)) } else { Ok(()) }
    }

    pub(crate) fn despawn_row(&mut self, row: usize) -> Option<Agent> {
        let id = *self.agents.ids().get(row)?;
        self.navigation.router.routes.remove(&id);
        self.agents.despawn_row(row)
    }

    /// Takes the fields that a game may set from `agent`.
    pub(crate) fn replace(&mut self, id: u64, old: Agent, agent: Agent) -> Result<(), Error> {
        agent.check(&self.map)?;
        let (mut agent, is_moved) = (agent.over(old), agent.position() != old.position());
        if is_moved {
            self.check_place(agent.position())?;
        }
        if is_moved || agent.radius != old.radius {
            let place = self.navigation.place_of(old.destination);
            self.navigation.router.routes.remove(&id);
            agent.leg = Leg::Undecided;
            self.send(id, &mut agent, place);
        }
        self.agents.update(id, |stored| *stored = agent);
        Ok(())
    }

    pub(crate) fn order(&mut self, ids: &[u64], order: Order) -> Result<(), Error> {
        let field = |id: u64| self.goal(id).map(|_| Some(Place::Field(id)));
        let (stance, place) = match order {
            Order::Hold => (Stance::Ignore, None),
            Order::Follow(id) => (Stance::Ignore, field(id)?),
            Order::GoTo(point) => {
                (Stance::Ignore, Some(Place::point(check_vector("point", point, HUGE)?)))
            }
            Order::Chase => (Stance::Chase, None),
            Order::ChaseOrFollow(id) => (Stance::Chase, field(id)?),
            Order::Flee => (Stance::Flee, None),
        };
        let with_row = |&id: &u64| self.row_of(id).map(|row| (id, row));
        let mut rows: Vec<(u64, usize)> = ids.iter().map(with_row).collect::<Result<_, _>>()?;
        // The first agent to join a destination makes it, and the result must not depend on how the ids are listed.
        rows.sort_unstable();
        rows.into_iter().for_each(|(_, row)| self.order_row(row, stance, place));
        Ok(())
    }

    fn order_row(&mut self, row: usize, stance: Stance, place: Option<Place>) {
        let now = self.navigation.place_of(self.agents.destination[row]);
        if (self.agents.stance[row], now) != (stance, place) {
            self.send_row(row, stance, place);
        }
    }

    fn send_row(&mut self, row: usize, stance: Stance, place: Option<Place>) {
        let Some(agent) = self.agents.at(row) else { return };
        let (id, mut agent) = (self.agents.ids()[row], Agent { stance, ..agent });
        self.send(id, &mut agent, place);
        clawfin_table::Row::store(agent, self.agents.columns_mut(), row);
    }

    /// Gives an agent the destination for this place and its size.
    fn send(&mut self, id: u64, agent: &mut Agent, place: Option<Place>) {
        let size = size_of_agent(self.map.frame.length_in_tiles(agent.radius));
        let join =
            |place| self.navigation.join(place, size, agent.destination, self.map.tile_size());
        let destination = place.map_or(0, join);
        if destination == agent.destination {
            return;
        }
        // A route may still serve for a point nearby.
        let keeps_route = agent.leg == Leg::Routed && place.and_then(Place::as_point).is_some();
        if !keeps_route {
            self.navigation.router.routes.remove(&id);
            agent.leg = Leg::Undecided;
        }
        let status = if place.is_some() { Status::Walking } else { Status::Idle };
        *agent = Agent {
            destination,
            status,
            is_settled: false,
            meets_settled: false,
            memory: 0.0,
            ..*agent
        };
    }

    pub(crate) fn order_of(&self, agent: &Agent) -> Order {
        let place = self.navigation.place_of(agent.destination);
        match (agent.stance, place) {
            (Stance::Flee, _) => Order::Flee,
            (Stance::Chase, Some(Place::Field(id))) => Order::ChaseOrFollow(id),
            (Stance::Chase, _) => Order::Chase,
            (_, Some(Place::Field(id))) => Order::Follow(id),
            _ => place
                .and_then(Place::as_point)
                .map_or(Order::Hold, |point| Order::GoTo(point.into())),
        }
    }

    pub(crate) fn goal(&self, field: u64) -> Result<&Goal, Error> {
        self.navigation.goals.get(&field).ok_or(Error::UnknownField(field))
    }

    pub(crate) fn remove_field(&mut self, field: u64) -> Result<(), Error> {
        self.goal(field)?;
        let numbers = self.navigation.remove_field(field);
        for row in 0..self.agents.len() {
            if numbers.contains(&self.agents.destination[row]) {
                self.send_row(row, self.agents.stance[row], None);
            }
        }
        Ok(())
    }

    pub(crate) fn fire(&mut self, projectile: Projectile) -> Result<u64, Error> {
        projectile.check(&self.map)?;
        let id = self.agents.next_id();
        self.projectiles.insert(
            id,
            Projectile { previous: projectile.position, has_flown: false, ..projectile },
        )?;
        Ok(self.agents.take_id())
    }

    pub(crate) fn blast(&mut self, blast: Blast) -> Result<(), Error> {
        blast.check().map(|()| self.blasts.push(blast))
    }
}
