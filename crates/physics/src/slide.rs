//! Moves a circle so that it slides along walls, and never passes one.

use crate::Contact;
use clawfin_internal::vector::{Vec2, least, most};
use clawfin_spatial::{Index, Item, Ray, Shape};

/// What is left of a move after this many walls is dropped.
const DEFLECTIONS: usize = 4;
/// A share of the radius that keeps rounding from blocking a move along a wall.
const HAIR: f32 = 1e-4;

/// The walls that one circle meets.
pub(crate) struct Slide<'a, F> {
    pub(crate) walls: &'a Index,
    pub(crate) meets: F,
    pub(crate) radius: f32,
}

impl<'a, F: Fn(Item<'a>) -> bool> Slide<'a, F> {
    /// Where the circle ends. It also leaves any wall that it starts in, by the shortest way.
    pub(crate) fn run(&self, mut at: Vec2, mut motion: Vec2) -> Vec2 {
        for _ in 0..DEFLECTIONS {
            // Walls are convex, so a move that does not approach one that it touches cannot cross it.
            let touched = self.touched(at);
            let hair =
                |length: f32| HAIR * least(length, self.radius) + 4.0 * f32::EPSILON * length;
            for _ in 0..2 {
                for (_, normal, depth) in touched.iter() {
                    let short = most(depth, 0.0) + hair(motion.length()) - motion.dot(normal);
                    motion += normal * most(short, 0.0);
                }
            }
            if touched.overflowed || touched.iter().any(|(_, normal, _)| motion.dot(normal) < 0.0) {
                break;
            }
            let is_new = |wall: Item<'a>| touched.iter().all(|(key, ..)| key != wall.key());
            let Ok(cast) = self.walls.cast(Ray::between(at, at + motion).radius(self.radius))
            else {
                break;
            };
            let Some(hit) = cast.filter(|wall| (self.meets)(wall) && is_new(wall)).first() else {
                return at + motion;
            };
            if hit.distance == 0.0 {
                break;
            }
            let travelled = motion * (hit.distance / motion.length());
            (at, motion) = (at + travelled, motion - travelled);
        }
        at
    }

    fn touched(&self, at: Vec2) -> Touched {
        let mut touched = Touched::default();
        let rounding = (at.x.abs() + at.y.abs()) * (2.0 * f32::EPSILON);
        let reach = Shape::circle(at, self.radius * (1.0 + HAIR) + rounding);
        if let Ok(walls) = self.walls.touching(reach) {
            walls.for_each(|wall| {
                if (self.meets)(wall) {
                    touched.add(wall.key(), Contact::between(&wall.shape(), at, self.radius));
                }
            });
        }
        touched.walls[..touched.len].sort_unstable_by_key(|&(key, ..)| key);
        touched
    }
}

/// The key, normal and depth of each wall that a circle touches.
#[derive(Default)]
struct Touched {
    walls: [(u64, Vec2, f32); 32],
    len: usize,
    /// A circle in more walls than there is room for stays where it is.
    overflowed: bool,
}

impl Touched {
    fn add(&mut self, key: u64, contact: Contact) {
        match self.walls.get_mut(self.len) {
            Some(wall) => {
                (*wall, self.len) = ((key, contact.normal.into(), contact.depth), self.len + 1)
            }
            None => self.overflowed = true,
        }
    }

    fn iter(&self) -> impl Iterator<Item = (u64, Vec2, f32)> {
        self.walls[..self.len].iter().copied()
    }
}
