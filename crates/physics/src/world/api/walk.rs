//! The rules by which a character goes along floors, walls and steps. Places here are from where it starts.

use super::slide::{Hit, Surroundings};
use clawfin_core::math;
use glam::Vec2;

/// It turns along at most this many surfaces in one move.
const MAX_SLIDES: usize = 6;

/// A character's move so far.
#[derive(Clone, Copy, Default)]
pub(super) struct Walk {
    /// Zero if there is no gravity.
    pub(super) up: Vec2,
    pub(super) floor_cosine: f32,
    pub(super) step_height: f32,
    pub(super) at: Vec2,
    pub(super) velocity: Vec2,
    pub(super) floor: Option<Hit>,
    pub(super) wall: Option<Hit>,
    pub(super) ceiling: Option<Hit>,
    pub(super) crusher: Option<u64>,
}

impl Walk {
    /// The part of a vector that is neither up nor down.
    pub(super) fn level(&self, vector: Vec2) -> Vec2 {
        vector - self.up * vector.dot(self.up)
    }

    fn is_floor(&self, normal: Vec2) -> bool {
        normal.dot(self.up) >= self.floor_cosine
    }

    /// The level part of a move, turned along a floor. So gravity does not slide it down a slope.
    fn along(&self, floor: Vec2, stride: Vec2) -> Vec2 {
        let level = self.level(stride);
        floor.perp() * (level.length() * level.dot(floor.perp()).signum())
    }

    /// What it can stand on within `depth` below, as if its feet had come from `from`. A round character meets the edge
    /// of a step at a steep angle, so what counts there is the height of that edge, and the floor just beyond it.
    pub(super) fn support(
        &self,
        around: &Surroundings,
        depth: f32,
        from: Option<Vec2>,
    ) -> Option<Hit> {
        let hit = around.cast(self.at, -self.up * depth)?;
        let feet = from.unwrap_or(self.at - self.up * (depth * hit.share));
        let sole = around
            .parts
            .iter()
            .map(|part| -part.height_over(-feet, -self.up))
            .fold(f32::MAX, math::min);
        let is_low = hit.point.dot(self.up) - sole <= self.step_height + around.skin;
        if self.is_floor(hit.normal) {
            return (is_low || from.is_none()).then_some(hit);
        }
        let beyond = hit.point
            + (self.up * 4.0 - self.level(hit.normal).normalize_or_zero() * 2.0) * around.skin;
        let top =
            around.floor_under(beyond, hit.id).filter(|&normal| is_low && self.is_floor(normal))?;
        Some(Hit { normal: top, ..hit })
    }

    /// Walks along the floor that it stands on. If a wall stops it, it tries going up a step, across and down instead.
    pub(super) fn stride(&mut self, around: &Surroundings, stride: Vec2, floor: Vec2) {
        let mut over = *self;
        self.slide(around, self.along(floor, stride));
        if self.step_height == 0.0 || self.wall.is_none() {
            return;
        }
        let (start, lift) = (over.at, self.step_height + around.skin);
        let lift = lift * around.cast(start, self.up * lift).map_or(1.0, |hit| hit.share);
        over.at += self.up * lift;
        over.slide(around, self.level(stride));
        let gain = self.level(over.at - self.at).dot(self.level(stride).normalize_or_zero());
        if gain > 0.1 * around.skin && over.settle(around, lift + 2.0 * around.skin, Some(start)) {
            *self = over;
        }
    }

    /// Goes as far as it can, and on along what it meets.
    pub(super) fn slide(&mut self, around: &Surroundings, mut left: Vec2) {
        let mut wanted = left;
        for _ in 0..MAX_SLIDES {
            let Some(hit) = around.cast(self.at, left) else {
                self.at += left;
                return;
            };
            self.at += left * hit.share;
            left *= 1.0 - hit.share;
            let Hit { normal, .. } = hit;
            if self.is_floor(normal) && self.velocity.dot(self.up) <= 0.0 {
                left = self.along(normal, left);
                self.land(hit);
                continue;
            }
            if self.is_floor(-normal) {
                self.ceiling = Some(hit);
            } else if !self.is_floor(normal) {
                self.wall = Some(hit);
                // Pressing against a slope that is too steep must neither climb it nor cling to it.
                let away = self.level(normal).normalize_or_zero();
                if normal.dot(self.up) > 0.0 && left.dot(away) < -1e-3 * around.skin {
                    left -= away * left.dot(away);
                    wanted = left;
                    self.velocity -= away * math::min(self.velocity.dot(away), 0.0);
                    continue;
                }
            }
            if !self.is_floor(normal) {
                self.velocity -= normal * math::min(self.velocity.dot(normal), 0.0);
            }
            left -= normal * math::min(left.dot(normal), 0.0);
            // In a corner, sliding on would only turn it back.
            if left.dot(wanted) <= 0.0 {
                return;
            }
        }
    }

    /// Puts it on its [`support`](Self::support), and returns whether it has one.
    pub(super) fn settle(&mut self, around: &Surroundings, depth: f32, from: Option<Vec2>) -> bool {
        self.support(around, depth, from)
            .inspect(|&hit| {
                self.at -= self.up * (depth * hit.share);
                self.land(hit);
            })
            .is_some()
    }

    fn land(&mut self, floor: Hit) {
        self.floor = Some(floor);
        self.velocity -= self.up * math::min(self.velocity.dot(self.up), 0.0);
    }
}
