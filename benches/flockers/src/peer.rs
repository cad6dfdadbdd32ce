//! The model on krABMaga: each bird is an agent on its schedule, and finds the others in a `Field2D`.

use crate::model::*;
use krabmaga::engine::agent::Agent;
use krabmaga::engine::fields::field::Field;
use krabmaga::engine::fields::field_2d::{
    Field2D, Location2D, toroidal_distance, toroidal_transform,
};
use krabmaga::engine::location::Real2D;
use krabmaga::engine::schedule::Schedule;
use krabmaga::engine::state::State;
use krabmaga::rand::{self, Rng};
use std::any::Any;
use std::fmt;
use std::hash::{Hash, Hasher};

/// How a bird finds its neighbours.
#[derive(Clone, Copy)]
pub enum Search {
    /// Every bird in nine cells of two thirds of its sight. That is no circle, but it is the crate's fastest way.
    Relaxed,
    /// Those within its sight, of nine cells that are as wide as that.
    Exact,
}

#[derive(Clone, Copy)]
struct Bird {
    id: u32,
    place: Real2D,
    stride: [f32; 2],
}

struct Sky {
    field: Field2D<Bird>,
    search: Search,
    wander: f32,
}

pub struct Flock {
    sky: Sky,
    schedule: Schedule,
}

impl Flock {
    pub fn new(search: Search, wander: f32) -> Self {
        let cell = match search {
            Search::Relaxed => SIGHT / 1.5,
            Search::Exact => SIGHT,
        };
        let (mut sky, mut schedule) =
            (Sky { field: Field2D::new(SIDE, SIDE, cell, true), search, wander }, Schedule::new());
        sky.init(&mut schedule);
        Self { sky, schedule }
    }

    pub fn step(&mut self) {
        self.schedule.step(&mut self.sky);
    }

    /// Each bird's place, by id.
    pub fn places(&self) -> Vec<[f32; 2]> {
        let mut places = vec![[f32::NAN; 2]; BIRDS];
        for bird in
            self.schedule.get_all_events().iter().filter_map(|agent| agent.downcast_ref::<Bird>())
        {
            places[bird.id as usize] = [bird.place.x, bird.place.y];
        }
        places
    }
}

impl Agent for Bird {
    fn step(&mut self, state: &mut dyn State) {
        let sky: &Sky = state.as_any().downcast_ref().expect("birds fly in the sky");
        let near = sky.field.get_neighbors_within_relax_distance(self.place, SIGHT);
        let range = match sky.search {
            Search::Relaxed => f32::INFINITY,
            Search::Exact => SIGHT,
        };
        let (mut pull, mut others, mut count) = ([0.0; 2], [0.0; 2], 0.0_f32);
        for other in near.iter().filter(|other| other.id != self.id) {
            let dx = toroidal_distance(other.place.x, self.place.x, SIDE);
            let dy = toroidal_distance(other.place.y, self.place.y, SIDE);
            let square = dx * dx + dy * dy;
            if square > range * range {
                continue;
            }
            let weight = COHESION - AVOIDANCE / (square * square + 1.0);
            pull = [pull[0] + dx * weight, pull[1] + dy * weight];
            others = [others[0] + other.stride[0], others[1] + other.stride[1]];
            count += 1.0;
        }
        let (share, mut random) = (1.0 / count.max(1.0), rand::rng());
        let whim = scaled([(); 2].map(|()| random.random::<f32>() - 0.5), sky.wander);
        let urge = [0, 1].map(|axis| {
            (pull[axis] + others[axis] * share * ALIGNMENT) * share + whim[axis] + self.stride[axis]
        });
        self.stride = scaled(urge, STRIDE);
        self.place.x = toroidal_transform(self.place.x + self.stride[0], SIDE);
        self.place.y = toroidal_transform(self.place.y + self.stride[1], SIDE);
        sky.field.set_object_location(*self, self.place);
    }
}

fn scaled([x, y]: [f32; 2], length: f32) -> [f32; 2] {
    let own = (x * x + y * y).sqrt();
    if own > 0.0 { [x * length / own, y * length / own] } else { [0.0; 2] }
}

impl State for Sky {
    fn init(&mut self, schedule: &mut Schedule) {
        for (id, [x, y]) in (0..).zip(places()) {
            let bird = Bird { id, place: Real2D { x, y }, stride: [0.0; 2] };
            self.field.set_object_location(bird, bird.place);
            schedule.schedule_repeating(Box::new(bird), 0.0, 0);
        }
    }

    fn update(&mut self, _: u64) {
        self.field.lazy_update();
    }

    fn reset(&mut self) {}

    fn as_any(&self) -> &dyn Any {
        self
    }

    fn as_any_mut(&mut self) -> &mut dyn Any {
        self
    }

    fn as_state(&self) -> &dyn State {
        self
    }

    fn as_state_mut(&mut self) -> &mut dyn State {
        self
    }
}

impl Location2D<Real2D> for Bird {
    fn get_location(self) -> Real2D {
        self.place
    }

    fn set_location(&mut self, place: Real2D) {
        self.place = place;
    }
}

impl PartialEq for Bird {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Eq for Bird {}

impl Hash for Bird {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.id.hash(hasher);
    }
}

impl fmt::Display for Bird {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "bird {}", self.id)
    }
}
