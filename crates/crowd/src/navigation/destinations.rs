//! All the destinations of a crowd, and the sharing of a tick's planning among them.

use super::destination::{Destination, Place, Tally};
use super::route::{Need, Walker};
use super::router::Router;
use crate::field::{FlowField, Goal, share};
use crate::map::TileMap;
use std::collections::{BTreeMap, BTreeSet};

/// A point gets a field once so many agents of one size go to it.
const GROUP: u32 = 16;
/// The most fields that points get, and the most tiles of them all. Later groups have routes.
const POINT_FIELDS: usize = 32;
const POINT_FIELD_TILES: usize = 1 << 25;
/// In tiles. An order to a point this near the last one takes over its field, as for a goal that moves.
const NEARBY: f32 = 8.0;

#[derive(Clone, Debug, Default)]
pub(crate) struct Navigation {
    /// By the id of a field.
    pub(crate) goals: BTreeMap<u64, Goal>,
    /// By number, less one. An agent's number is 0 if it has none.
    pub(super) destinations: Vec<Option<Destination>>,
    pub(super) numbers: BTreeMap<(Place, u32), u32>,
    pub(super) vacant: BTreeSet<u32>,
    pub(crate) router: Router,
}

impl Navigation {
    #[inline]
    pub(crate) fn get(&self, number: u32) -> Option<&Destination> {
        self.destinations.get(number.wrapping_sub(1) as usize)?.as_ref()
    }

    #[inline]
    pub(crate) fn get_mut(&mut self, number: u32) -> Option<&mut Destination> {
        self.destinations.get_mut(number.wrapping_sub(1) as usize)?.as_mut()
    }

    pub(crate) fn place_of(&self, number: u32) -> Option<Place> {
        Some(self.get(number)?.place)
    }

    pub(crate) fn find(&self, place: Place, size: u32) -> Option<&Destination> {
        self.get(*self.numbers.get(&(place, size))?)
    }

    /// The number of a destination, which is made if need be. `last` is the number that the agent had.
    pub(crate) fn join(&mut self, place: Place, size: u32, last: u32, tile_size: f32) -> u32 {
        if let Some(&number) = self.numbers.get(&(place, size)) {
            return number;
        }
        let field = match (place, place.as_point()) {
            (Place::Field(id), _) => {
                self.goals.get(&id).map(|goal| FlowField::empty(goal.clone(), size))
            }
            (_, point) => self.get(last).zip(point).and_then(|(last, point)| {
                let is_near = last.place.as_point()?.distance(point) <= NEARBY * tile_size;
                let mut field =
                    FlowField::clone(last.field.as_ref().filter(|_| is_near && last.size == size)?);
                field.goal = Goal::point(point);
                Some(field)
            }),
        };
        let number = self.vacant.pop_first().unwrap_or_else(|| {
            self.destinations.push(None);
            self.destinations.len() as u32
        });
        self.destinations[number as usize - 1] = Some(Destination::new(place, size, field));
        self.numbers.insert((place, size), number);
        number
    }

    pub(crate) fn set_goal(&mut self, id: u64, goal: Goal) {
        for number in self.numbers_of(Place::Field(id)).collect::<Vec<_>>() {
            let Some(Destination { field: Some(field), has_moved, .. }) = self.get_mut(number)
            else {
                continue;
            };
            *has_moved |= field.goal != goal;
            field.goal = goal.clone();
        }
        self.goals.insert(id, goal);
    }

    /// Returns the numbers of the destinations that went with it.
    pub(crate) fn remove_field(&mut self, id: u64) -> Vec<u32> {
        let numbers: Vec<u32> = self.numbers_of(Place::Field(id)).collect();
        numbers.iter().for_each(|&number| self.remove(number));
        self.goals.remove(&id);
        numbers
    }

    fn numbers_of(&self, place: Place) -> impl Iterator<Item = u32> {
        self.numbers.range((place, 0)..=(place, u32::MAX)).map(|(_, &number)| number)
    }

    fn remove(&mut self, number: u32) {
        if let Some(gone) = self.destinations[number as usize - 1].take() {
            self.numbers.remove(&(gone.place, gone.size));
            self.vacant.insert(number);
        }
    }

    /// Counts each destination's agents, from the number and the tally of each. Drops the points that
    /// nobody goes to, and gives fields to those that many do. Returns whether any is left without one.
    pub(crate) fn take_tally(
        &mut self,
        agents: impl Iterator<Item = (u32, Tally)>,
        map: &TileMap,
    ) -> bool {
        self.destinations.iter_mut().flatten().for_each(|each| each.tally = Tally::default());
        // Neighbours mostly have one destination, so a run of them is summed in registers.
        let (mut last, mut run) = (0, Tally::default());
        for (number, one) in agents.chain([(0, Tally::default())]) {
            if number != last {
                self.get_mut(last).into_iter().for_each(|each| each.tally = each.tally.plus(run));
                (last, run) = (number, Tally::default());
            }
            run = run.plus(one);
        }
        let is_point = |each: &Destination| each.place.as_point().is_some();
        for number in 1..=self.destinations.len() as u32 {
            if self.get(number).is_some_and(|each| is_point(each) && each.tally.members == 0) {
                self.remove(number);
            }
        }
        let taken = self
            .destinations
            .iter()
            .flatten()
            .filter(|each| is_point(each) && each.field.is_some());
        let most = POINT_FIELDS.min(POINT_FIELD_TILES / (map.size()[0] * map.size()[1]) as usize);
        let (mut left, mut has_routes) = (most.saturating_sub(taken.count()), false);
        for number in 1..=self.destinations.len() as u32 {
            let Some(each) = self.get(number) else { continue };
            let sizes =
                || self.numbers_of(each.place).filter_map(|other| Some(self.get(other)?.tally));
            let tally = if each.field.is_some() {
                sizes().fold(Tally::default(), Tally::plus)
            } else {
                each.tally
            };
            let Some(each) = self.get_mut(number) else { continue };
            if let Some(point) = each
                .place
                .as_point()
                .filter(|_| each.field.is_none() && each.tally.members >= GROUP && left > 0)
            {
                each.field = Some(Box::new(FlowField::empty(Goal::point(point), each.size)));
                left -= 1;
            }
            each.measure(tally, map);
            has_routes |= each.field.is_none();
        }
        has_routes
    }

    /// Works on about so many nodes, for the fields and for the routes of `walkers`. With `u32::MAX`, it finishes all.
    pub(crate) fn plan(&mut self, map: &TileMap, walkers: &mut [Walker], nodes: u32) {
        let mut fields: Vec<&mut FlowField> = self
            .destinations
            .iter_mut()
            .flatten()
            .filter_map(|each| each.field.as_deref_mut())
            .collect();
        if nodes == u32::MAX {
            fields.into_iter().for_each(|field| field.pay(map, nodes));
            return self.router.finish(map, walkers);
        }
        let mut shares: Vec<u32> = fields.iter_mut().map(|field| field.owed(map)).collect();
        shares.push(if walkers.is_empty() { 0 } else { nodes });
        share(nodes, &mut shares);
        fields
            .into_iter()
            .zip(&shares)
            .filter(|(_, nodes)| **nodes > 0)
            .for_each(|(field, &nodes)| field.pay(map, nodes));
        self.router.pay(map, walkers, shares.pop().unwrap_or(0));
    }

    /// Whether any field or route is not yet as the map and the goals now are.
    pub(crate) fn is_planning(&self, map: &TileMap) -> bool {
        let mut fields = self.destinations.iter().flatten().flat_map(|each| &each.field);
        fields.any(|field| !field.is_up_to_date(map))
            || self.router.routes.values().any(|route| route.need != Need::None)
    }

    pub(crate) fn end_tick(&mut self) {
        self.destinations.iter_mut().flatten().for_each(|each| each.has_moved = false);
    }
}
