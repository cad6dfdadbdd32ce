//! People in the ocean, as scripts that react late.

use clawfin::fish::{Ocean, PlayerId};
use clawfin::spatial::Shape;
use glam::Vec2;
use std::collections::VecDeque;

/// How someone plays.
#[derive(Clone, Copy, Debug)]
pub struct Style {
    /// They act on what they saw this many ticks ago.
    pub reaction: usize,
    /// They flee the threats whose rims are nearer than this, and otherwise chase the nearest food.
    pub caution: f32,
}

impl Style {
    /// Reacts in 250 ms.
    pub const SIMPLE: Self = Self { reaction: 15, caution: 80.0 };
    /// Never flees.
    pub const CARELESS: Self = Self { caution: f32::NEG_INFINITY, ..Self::SIMPLE };

    fn direction(self, ocean: &Ocean, player: PlayerId) -> Vec2 {
        let own = ocean.player(player).expect("they have joined").fish;
        let (mut away, mut nearest) = (Vec2::ZERO, (f32::INFINITY, Vec2::ZERO));
        let view = ocean.index().touching(Shape::circle(own.position, 350.0));
        view.expect("fish are within limits").for_each(|other| {
            let offset = Vec2::from(other.centre()) - Vec2::from(own.position);
            let gap = offset.length() - other.radius() - own.radius;
            if other.radius() > 1.1 * own.radius && gap < self.caution {
                away -= offset.normalize_or_zero() * (self.caution - gap);
            } else if own.radius > 1.1 * other.radius() && gap < nearest.0 {
                nearest = (gap, offset);
            }
        });
        if away == Vec2::ZERO { nearest.1 } else { away }
    }
}

/// One life.
#[derive(Clone, Debug)]
pub struct Life {
    /// The radius after each second that it survived.
    pub radii: Vec<f32>,
    /// Whether it ended by being eaten.
    pub was_eaten: bool,
}

impl Life {
    /// The seconds that it took to reach a radius.
    pub fn seconds_to(&self, radius: f32) -> Option<usize> {
        self.radii.iter().position(|&reached| reached >= radius).map(|nth| nth + 1)
    }
}

/// Someone joins, and plays until they are eaten or the seconds are up. Then they leave.
pub fn live(ocean: &mut Ocean, style: Style, seconds: usize) -> Life {
    let player = ocean.join(0).expect("there is room");
    let mut intentions = VecDeque::from(vec![Vec2::ZERO; style.reaction]);
    let mut life = Life { radii: Vec::new(), was_eaten: false };
    for tick in 1..=60 * seconds {
        intentions.push_back(style.direction(ocean, player));
        let direction = intentions.pop_front().unwrap_or_default();
        ocean.steer(player, direction, 1.0).expect("the direction is finite");
        ocean.step();
        let now = ocean.player(player).expect("they have joined");
        life.was_eaten = !now.alive;
        if life.was_eaten {
            break;
        }
        life.radii.extend(tick.is_multiple_of(60).then_some(now.fish.radius));
    }
    ocean.leave(player).expect("they have joined");
    life
}
