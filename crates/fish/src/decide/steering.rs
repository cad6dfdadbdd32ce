//! Turns aims into headings.

use super::aim::{Aims, Intents};
use super::headings::Headings;
use crate::rules::{Rules, Stamina};
use crate::settings::Settings;
use crate::shoal::Shoal;
use clawfin_ai::Pushes;
use clawfin_core::lanes::{Floats, LANES, Mask, Simd, Vectors, dispatch};
use clawfin_core::threads::{STREAM_GRAIN, Threads};
use clawfin_core::{Dice, math};
use clawfin_spatial::Rect;
use glam::Vec2;

/// A fish is cornered if more than this share of its flight is into a wall.
const CORNERED: f32 = 0.5;
/// How hard a wall turns a fish that touches it.
const WALL_TURN: f32 = 0.5;

pub(super) struct Steering<'a> {
    rules: &'a Rules,
    bounds: Rect,
    shoal: &'a Shoal,
    dice: Dice,
    /// Walls nearer than this to a rim bear on the fish.
    wall_range: f32,
}

impl<'a> Steering<'a> {
    /// For the tick of `dice`.
    pub(super) fn new(
        Settings { rules, bounds, .. }: &'a Settings,
        shoal: &'a Shoal,
        dice: Dice,
    ) -> Self {
        let wall_range =
            math::max(rules.safe_margin, if rules.steering { rules.top_speed } else { 0.0 });
        Self { rules, bounds: *bounds, shoal, dice, wall_range }
    }

    /// The headings of the eight rows from `first` on.
    #[inline(always)]
    pub(super) fn steer<S: Simd>(
        &self,
        first: usize,
        aims: &Aims<S>,
        aggression: Floats<S>,
    ) -> Vectors<S> {
        let (simd, rules) = (aggression.simd(), self.rules);
        let (mut aim, flees, chases) = (aims.toward, aims.flees, aims.chases());
        let last = Vectors::load(simd, &self.shoal.headings()[first..]).normalize_or_zero();

        let mut wander = self.dice.directions(simd, &self.shoal.ids()[first..]);
        if rules.steering {
            let turned = last + wander * rules.wander_turn;
            wander = turned.has_direction().select(turned, wander);
            let pushes = Pushes { sum: aim, squeeze: aims.squeeze };
            aim = flees.select(pushes.sidestep(last), aim);
        }
        let mut way = aim.has_direction().select(aim, wander);
        let near_walls = self.near_walls(simd, first) & !chases;
        if near_walls.any() {
            let ways = self.mind_walls(
                first,
                [near_walls.to_bits(), flees.to_bits()],
                way.to_parts(),
                last.to_parts(),
            );
            way = Vectors::from_parts(simd, ways);
        }

        let spent = 1.0 - Floats::load(simd, &self.shoal.staminas()[first..]);
        let flight_share = 1.0 - spent * (1.0 - rules.stamina.spent_share);
        let share = flees.select(flight_share, chases.select(aggression + 1.0, rules.wander_share));
        way / way.length() * share
    }

    #[inline(always)]
    fn near_walls<S: Simd>(&self, simd: S, first: usize) -> Mask<S> {
        let Rect { min, max } = self.bounds;
        let mut near = Mask::splat(simd, false);
        if self.wall_range > 0.0 {
            let reach = Floats::load(simd, &self.shoal.radii()[first..]) + self.wall_range;
            for (axis, column) in [self.shoal.xs(), self.shoal.ys()].into_iter().enumerate() {
                let at = Floats::load(simd, &column[first..]);
                near |= (at - min[axis]).lt(reach) | (max[axis] - at).lt(reach);
            }
        }
        near
    }

    /// Bends the ways of the fish that are `near` a wall, one a bit. They are few, so it takes them one by one.
    #[inline(never)]
    fn mind_walls(
        &self,
        first: usize,
        [near, flees]: [u8; 2],
        [mut xs, mut ys]: Headings,
        [last_xs, last_ys]: Headings,
    ) -> Headings {
        for lane in (0..LANES.min(self.shoal.len() - first)).filter(|lane| near >> lane & 1 == 1) {
            let way = Vec2::new(xs[lane], ys[lane]).normalize();
            let last = Vec2::new(last_xs[lane], last_ys[lane]);
            let walls = self.walls_near(first + lane);
            let may_run = self.rules.steering && flees >> lane & 1 == 1;
            let run = may_run.then(|| run_along(walls, way, last)).flatten();
            let turned = way + Vec2::from(walls.map(|wall| wall.inward * wall.depth)) * WALL_TURN;
            [xs[lane], ys[lane]] = run.unwrap_or(turned).into();
        }
        [xs, ys]
    }

    fn walls_near(&self, row: usize) -> [Wall; 2] {
        let (position, radius) = (self.shoal.position(row), self.shoal.radii()[row]);
        [0, 1].map(|axis| {
            let (low, high) =
                (position[axis] - self.bounds.min[axis], self.bounds.max[axis] - position[axis]);
            let (inward, gap) =
                if low <= high { (1.0, low - radius) } else { (-1.0, high - radius) };
            let margin = self.rules.safe_margin;
            Wall {
                inward: if gap < self.wall_range { inward } else { 0.0 },
                depth: if margin > 0.0 { math::clamp(1.0 - gap / margin, 0.0, 1.0) } else { 0.0 },
            }
        })
    }
}

/// The nearer wall across one axis.
#[derive(Clone, Copy)]
struct Wall {
    /// The sign of the way away from it, or 0 if it is too far to matter.
    inward: f32,
    /// How far into the safe margin the fish is, from 0 to 1.
    depth: f32,
}

/// The way along a wall for a fish whose `flight` is into it. Its `last` heading counts as much as that,
/// so that it keeps going until it is past the threat.
fn run_along(walls: [Wall; 2], flight: Vec2, last: Vec2) -> Option<Vec2> {
    let (liking, mut best) = (flight + last, None);
    for (along, sign) in [(0, 1.0), (0, -1.0), (1, 1.0), (1, -1.0)] {
        let is_cornered = -flight[1 - along] * walls[1 - along].inward > CORNERED;
        let score = sign * liking[along];
        if is_cornered && sign != -walls[along].inward && best.is_none_or(|(best, _)| score > best)
        {
            best = Some((score, Vec2::AXES[along] * sign));
        }
    }
    best.map(|(_, way)| way)
}

/// Tires the fish that flee, and rests the others.
pub(super) fn tire(staminas: &mut [f32], intents: &[Intents], rules: &Stamina) {
    let drain = -1.0 / rules.flee_ticks as f32;
    let rest = 1.0 / rules.rest_ticks as f32;
    let columns = (0..staminas.len(), staminas);
    Threads::for_rows(columns.0.len()).for_each(columns, 2 * STREAM_GRAIN, |(rows, staminas)| {
        let blocks = staminas.chunks_mut(LANES).zip(&intents[rows.start / LANES..]);
        dispatch!(simd => for (eight, intents) in blocks {
            let change = Mask::from_bits(simd, intents.flees).select(drain, rest);
            (Floats::load(simd, eight) + change).clamp(0.0, 1.0).store(eight);
        });
    });
}
