//! Turns aims into headings.

use super::{Aims, Headings, NO_DIRECTION_SQUARED, in_pieces};
use crate::ocean::State;
use crate::{Rules, Shoal, Stamina};
use clawfin_core::{Dice, math};
use clawfin_simd::*;
use clawfin_spatial::Rect;
use glam::Vec2;

/// Between threats, how much a fish's last heading counts toward the side that it leaves by.
const SIDE_HABIT: f32 = 0.25;
/// A fish is cornered if more than this share of its flight is into a wall.
const CORNERED: f32 = 0.5;
/// How hard a wall turns a fish that touches it.
const WALL_TURN: f32 = 0.5;

pub(super) struct Helm<'a> {
    rules: &'a Rules,
    bounds: Rect,
    shoal: &'a Shoal,
    dice: Dice,
    /// Walls nearer than this to a rim bear on the fish.
    wall_range: f32,
}

impl<'a> Helm<'a> {
    /// For the tick that `state` is about to take.
    pub(super) fn new(state: &'a State) -> Self {
        let (rules, bounds) = (&state.settings.rules, state.settings.bounds);
        let wall_range =
            math::max(rules.safe_margin, if rules.steering { rules.top_speed } else { 0.0 });
        Self { rules, bounds, shoal: &state.shoal, dice: state.next_dice(), wall_range }
    }

    /// A fish whose reach is NaN stays still.
    pub(super) fn steer_all(
        &self,
        aims: &[Aims],
        reaches: &[f32],
        aggressions: Option<&[f32]>,
        headings: &mut [Headings],
    ) {
        in_pieces(headings, |first, headings| {
            dispatch!(simd => for (block, heading) in (first..).zip(headings) {
                let (row, zero) = (block * LANES, splat(simd, 0.0));
                let aggression = match aggressions {
                    Some(column) => load_repeating(simd, column, row),
                    None => zero,
                };
                let (reach, steered) = (load_repeating(simd, reaches, row), self.steer(row, &aims[block], aggression));
                *heading = steered.or(reach.simd_eq(reach), Directions { x: zero, y: zero }).to_arrays();
            });
        });
    }

    /// The headings of the eight rows from `first` on.
    #[inline(always)]
    pub(super) fn steer<S: Simd>(
        &self,
        first: usize,
        aims: &Aims,
        aggression: f32x8<S>,
    ) -> Directions<S> {
        let (simd, rules) = (aggression.simd, self.rules);
        let (flees, mut aim) =
            (mask32x8::from_bitmask(simd, aims.flees.into()), Directions::load(simd, &aims.toward));
        let chases = aim.exist() & !flees;
        let [x, y] = self.dice.directions(simd, &self.shoal.ids()[first..]);
        let (mut wander, [x, y]) =
            (Directions { x, y }, load_pairs(simd, &self.shoal.headings[first..]));
        let last = Directions { x, y }.unit_or_zero();
        if rules.steering {
            let turned = last.plus(wander, splat(simd, rules.wander_turn));
            wander = turned.or(turned.exist(), wander);
            aim = aim.sidestepped(Directions::load(simd, &aims.squeeze), last).or(flees, aim);
        }
        let mut way = aim.or(aim.exist(), wander);
        let near_walls = (self.near_walls(simd, first) & !chases).to_bitmask();
        if near_walls != 0 {
            let (mut ways, lasts) = (way.to_arrays(), last.to_arrays());
            self.mind_walls(first, near_walls, aims.flees, &mut ways, &lasts);
            way = Directions::load(simd, &ways);
        }
        let spent = splat(simd, 1.0) - load_repeating(simd, &self.shoal.staminas, first);
        let flight = splat(simd, 1.0) - spent * (1.0 - rules.stamina.spent_share);
        way.scaled_to(
            flees.select(flight, chases.select(aggression + 1.0, splat(simd, rules.wander_share))),
        )
    }

    #[inline(always)]
    fn near_walls<S: Simd>(&self, simd: S, first: usize) -> mask32x8<S> {
        let (Rect { min, max }, mut near) = (self.bounds, mask32x8::splat(simd, false));
        if self.wall_range > 0.0 {
            let reach = load_repeating(simd, self.shoal.radii(), first) + self.wall_range;
            for (axis, column) in [self.shoal.xs(), self.shoal.ys()].into_iter().enumerate() {
                let at = load_repeating(simd, column, first);
                near |=
                    (at - min[axis]).simd_lt(reach) | (splat(simd, max[axis]) - at).simd_lt(reach);
            }
        }
        near
    }

    /// Bends the ways of the fish in `lanes`. Few are near a wall, so it takes them one by one.
    #[inline(never)]
    fn mind_walls(
        &self,
        first: usize,
        lanes: u64,
        flees: u8,
        [xs, ys]: &mut Headings,
        lasts: &Headings,
    ) {
        for lane in set_bits(lanes).take_while(|lane| first + lane < self.shoal.len()) {
            let (way, last) = (
                Vec2::new(xs[lane], ys[lane]).normalize(),
                Vec2::new(lasts[0][lane], lasts[1][lane]),
            );
            let walls = self.walls_near(first + lane);
            let run = (self.rules.steering && flees >> lane & 1 == 1)
                .then(|| run_along(walls, way, last))
                .flatten();
            let turned = way + Vec2::from(walls.map(|wall| wall.inward * wall.depth)) * WALL_TURN;
            [xs[lane], ys[lane]] = run.unwrap_or(turned).into();
        }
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
        if is_cornered && sign != -walls[along].inward && best.is_none_or(|(held, _)| score > held)
        {
            best = Some((score, Vec2::AXES[along] * sign));
        }
    }
    best.map(|(_, way)| way)
}

/// Tires the fish that flee, and rests the others.
pub(super) fn tire(staminas: &mut [f32], aims: &[Aims], rules: &Stamina) {
    if !rules.enabled {
        return;
    }
    let (drain, rest) = (-1.0 / rules.flee_ticks as f32, 1.0 / rules.rest_ticks as f32);
    dispatch!(simd => for (row, aims) in (0..staminas.len()).step_by(LANES).zip(aims) {
        let change = mask32x8::from_bitmask(simd, aims.flees.into()).select(splat(simd, drain), splat(simd, rest));
        let stamina = load_repeating(simd, staminas, row) + change;
        store_up_to(&mut staminas[row..], at_most(at_least(stamina, splat(simd, 0.0)), splat(simd, 1.0)).to_array());
    });
}

/// Eight vectors.
#[derive(Clone, Copy)]
pub(super) struct Directions<S: Simd> {
    pub(super) x: f32x8<S>,
    pub(super) y: f32x8<S>,
}

impl<S: Simd> Directions<S> {
    #[inline(always)]
    pub(super) fn load(simd: S, [xs, ys]: &Headings) -> Self {
        Self { x: load(simd, xs, 0), y: load(simd, ys, 0) }
    }

    #[inline(always)]
    pub(super) fn to_arrays(self) -> Headings {
        [self.x.to_array(), self.y.to_array()]
    }

    #[inline(always)]
    fn dot(self, other: Self) -> f32x8<S> {
        self.x * other.x + self.y * other.y
    }

    #[inline(always)]
    pub(super) fn exist(self) -> mask32x8<S> {
        self.dot(self).simd_gt(splat(self.x.simd, NO_DIRECTION_SQUARED))
    }

    /// These where `keep` is set, and `others` elsewhere.
    #[inline(always)]
    pub(super) fn or(self, keep: mask32x8<S>, others: Self) -> Self {
        Self { x: keep.select(self.x, others.x), y: keep.select(self.y, others.y) }
    }

    #[inline(always)]
    fn plus(self, other: Self, times: f32x8<S>) -> Self {
        Self { x: self.x + other.x * times, y: self.y + other.y * times }
    }

    #[inline(always)]
    pub(super) fn scaled_to(self, length: f32x8<S>) -> Self {
        let present_length = self.dot(self).sqrt();
        Self { x: self.x / present_length * length, y: self.y / present_length * length }
    }

    #[inline(always)]
    fn unit_or_zero(self) -> Self {
        let simd = self.x.simd;
        let scale = self.exist().select(splat(simd, 1.0) / self.dot(self).sqrt(), splat(simd, 0.0));
        Self { x: self.x * scale, y: self.y * scale }
    }

    /// These sums of pushes, plus whatever cancelled in them, turned across the line of the threats.
    #[inline(always)]
    fn sidestepped(self, squeeze: Self, last: Self) -> Self {
        let (zero, strength) = (splat(self.x.simd, 0.0), squeeze.dot(squeeze).sqrt());
        let cancelled = at_least(strength - self.dot(self).sqrt(), zero);
        // Both are across half the angle of `squeeze`. Each vanishes where the other is longest.
        let across = Self { x: -squeeze.y, y: strength + squeeze.x }
            .or(squeeze.x.simd_gt(zero), Self { x: strength - squeeze.x, y: -squeeze.y })
            .unit_or_zero();
        let backward = across.dot(self.plus(last, strength * SIDE_HABIT)).simd_lt(zero);
        self.plus(across, backward.select(-cancelled, cancelled))
    }
}
