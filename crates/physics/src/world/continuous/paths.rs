//! Where each body is throughout a step.

use super::scene::Scene;
use super::toi::{Leg, come_within};
use crate::world::geometry::rounding;
use crate::world::solver::Outcome;
use crate::world::state::{BodyType, Thing};
use crate::world::tolerances::SLOP;
use clawfin_core::math;
use clawfin_spatial::{Index, Items, Rect, Shape};
use glam::Vec2;

const NONE: u32 = u32::MAX;
const WITHIN_LIMITS: &str = "motion stops at the limits";

/// What decides a thing's path. In an impact, the weaker gives way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum PathMode {
    /// Impulses do.
    Free,
    /// It has had its share of impacts, and waits for the next step.
    Stopped,
    /// It would wait, but a kinematic body pushes it along.
    Carried,
    Kinematic,
    /// It is a wall, or was carried into one.
    Pinned,
}

/// Most bodies follow the solver's move inside their proxy, and have no entry here.
#[derive(Debug, Default)]
pub(super) struct Paths {
    /// For each row, its place in `movers`.
    places: Vec<u32>,
    movers: Vec<Mover>,
    /// Finished legs, each with the place of the one before it.
    history: Vec<(Leg, u32)>,
    /// A box around the whole path of each body that leaves its proxy, keyed by row.
    fast_bodies: Index,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Mover {
    row: usize,
    /// Whether the solver's move takes it out of its proxy.
    is_swept: bool,
    leg: Leg,
    leg_number: u32,
    earlier: u32,
    bounds: Option<Rect>,
    pub(super) mode: PathMode,
    pub(super) impacts: u32,
    /// At the end of the step.
    pub(super) velocity: Vec2,
    pub(super) spin: f32,
}

/// How a body that was struck ends the step.
pub(crate) struct Struck {
    pub(crate) row: usize,
    pub(crate) position: Vec2,
    pub(crate) angle: f32,
    pub(crate) velocity: Vec2,
    pub(crate) spin: f32,
}

impl Paths {
    /// Starts a step in which these bodies leave their proxies.
    pub(super) fn begin(&mut self, scene: &Scene<'_>, swept: &[Thing]) {
        self.movers.drain(..).for_each(|mover| self.places[mover.row] = NONE);
        self.places.resize(scene.state.bodies.len(), NONE);
        self.history.clear();

        let mut boxes = Vec::new();
        let mut keys = Vec::new();
        let mut layers = Vec::new();
        for &body in swept {
            self.mover_mut(scene, body).is_swept = true;
            if let Some(bounds) = self.widen(scene, body) {
                boxes.push(bounds.into());
                keys.push(body.place() as u64);
                layers.push(scene.role(body).layers);
            }
        }
        if !(boxes.is_empty() && self.fast_bodies.is_empty()) {
            self.fast_bodies
                .rebuild(Items::shapes(&boxes).keys(&keys).layers(&layers))
                .expect(WITHIN_LIMITS);
        }
    }

    #[inline]
    pub(super) fn is_swept(&self, thing: Thing) -> bool {
        self.mover(thing).is_some_and(|mover| mover.is_swept)
    }

    #[inline]
    pub(super) fn mover(&self, thing: Thing) -> Option<&Mover> {
        self.movers.get(self.places[thing.row()?] as usize)
    }

    pub(super) fn mover_mut(&mut self, scene: &Scene<'_>, body: Thing) -> &mut Mover {
        let row = body.place();
        if self.mover(body).is_none() {
            let Outcome { velocity, spin, .. } = scene.outcome(body);
            let leg = self.leg(scene, body);
            let mode = self.mode(scene, body);
            self.places[row] = self.movers.len() as u32;
            self.movers.push(Mover {
                row,
                is_swept: false,
                leg,
                leg_number: 0,
                earlier: NONE,
                bounds: None,
                mode,
                impacts: 0,
                velocity,
                spin,
            });
        }
        &mut self.movers[self.places[row] as usize]
    }

    /// The last leg of a thing's path so far.
    #[inline(always)]
    pub(super) fn leg(&self, scene: &Scene<'_>, thing: Thing) -> Leg {
        match self.mover(thing) {
            Some(mover) => mover.leg,
            None => {
                let Outcome { travel, turn, .. } = scene.outcome(thing);
                let (position, angle) = scene.state.pose(thing);
                Leg { start: 0.0, position: position.as_dvec2(), angle, travel, turn }
            }
        }
    }

    /// Every leg, from the last to the first.
    pub(super) fn legs(&self, scene: &Scene<'_>, thing: Thing) -> impl Iterator<Item = Leg> {
        let last = (self.leg(scene, thing), self.mover(thing).map_or(NONE, |mover| mover.earlier));
        let earlier = |&(_, earlier): &(Leg, u32)| self.history.get(earlier as usize).copied();
        std::iter::successors(Some(last), earlier).map(|(leg, _)| leg)
    }

    #[inline]
    pub(super) fn leg_number(&self, thing: Thing) -> u32 {
        self.mover(thing).map_or(0, |mover| mover.leg_number)
    }

    #[inline]
    pub(super) fn mode(&self, scene: &Scene<'_>, thing: Thing) -> PathMode {
        self.mover(thing).map(|mover| mover.mode).unwrap_or_else(|| {
            match scene.role(thing).body_type {
                BodyType::Dynamic => PathMode::Free,
                BodyType::Kinematic => PathMode::Kinematic,
                BodyType::Static => PathMode::Pinned,
            }
        })
    }

    /// Starts a new leg.
    pub(super) fn bend(
        &mut self,
        scene: &Scene<'_>,
        body: Thing,
        time: f64,
        travel: Vec2,
        turn: f32,
    ) {
        let place = self.history.len() as u32;
        let mover = self.mover_mut(scene, body);
        let was_fast = mover.bounds.is_some();
        let old = (mover.leg, mover.earlier);
        let position = mover.leg.position_at(time);
        let angle = math::wrap_angle(mover.leg.angle_at(time));
        mover.leg = Leg { start: time, position, angle, travel, turn };
        mover.earlier = place;
        mover.leg_number += 1;
        self.history.push(old);
        let key = body.place() as u64;
        match self.widen(scene, body) {
            Some(bounds) if was_fast => self.fast_bodies.update(key, bounds.into()),
            Some(bounds) => self.fast_bodies.insert_in(key, bounds.into(), scene.role(body).layers),
            None => Ok(()),
        }
        .expect(WITHIN_LIMITS);
    }

    /// Makes a fast body's box hold its last leg. Returns the box if it has changed.
    fn widen(&mut self, scene: &Scene<'_>, body: Thing) -> Option<Rect> {
        let proxy = scene.proxy(body);
        let old = self.mover(body).and_then(|mover| mover.bounds);
        let travel = self.leg(scene, body).position_at(1.0) - proxy.position.as_dvec2();
        if old.is_none() && proxy.holds(travel.as_vec2()) {
            return None;
        }
        let earlier = old.unwrap_or_else(|| match self.leg_number(body) {
            0 => Rect::new(proxy.position, proxy.position),
            _ => proxy.circle().bounds(),
        });
        let bounds = earlier.union(&self.bounds(scene, body));
        self.mover_mut(scene, body).bounds = Some(bounds);
        (old != Some(bounds)).then_some(bounds)
    }

    /// A box around a body's last leg.
    pub(super) fn bounds(&self, scene: &Scene<'_>, body: Thing) -> Rect {
        let leg = self.leg(scene, body);
        let radius = scene.state.bodies.radii()[body.place()];
        let [from, to] = [leg.position, leg.position_at(1.0)].map(|end| {
            Rect::around(end.as_vec2(), [radius * (1.0 + SLOP) + rounding(end.as_vec2()); 2])
        });
        from.union(&to)
    }

    /// Visits once at least every thing in these `layers` that is ever in `area`.
    pub(super) fn for_each_near(
        &self,
        scene: &Scene<'_>,
        area: Rect,
        layers: u32,
        mut visit: impl FnMut(Thing),
    ) {
        if !scene.state.walls.is_empty() {
            scene.resting.for_each_wall(scene.state, area.into(), &mut visit);
        }
        if !self.fast_bodies.is_empty() {
            let search = self.fast_bodies.touching(area.into()).expect(WITHIN_LIMITS);
            search.layers(layers).for_each(|body| visit(Thing::body(body.key() as usize)));
        }
        // A circle is the index's fast query, and a good fit unless the box is long.
        let [width, height] = area.size();
        let radius = 0.51 * Vec2::new(width, height).length() + rounding(area.centre().into());
        let is_square = width < 2.0 * height && height < 2.0 * width;
        let shape = if is_square { Shape::circle(area.centre(), radius) } else { area.into() };
        let mut unless_fast = |body| {
            if self.mover(body).is_none_or(|mover| mover.bounds.is_none()) {
                visit(body);
            }
        };
        scene.detector.for_each_near(shape, &mut unless_fast);
        if !scene.resting.sleepers.index().is_empty() {
            scene.resting.for_each_sleeper(scene.state, shape, unless_fast);
        }
    }

    /// Each body whose path or velocity an impact has changed.
    pub(super) fn struck(&self) -> impl Iterator<Item = Struck> {
        self.movers.iter().filter(|mover| mover.impacts + mover.leg_number > 0).map(|mover| {
            Struck {
                row: mover.row,
                position: mover.leg.position_at(1.0).as_vec2(),
                angle: mover.leg.angle_at(1.0),
                velocity: mover.velocity,
                spin: mover.spin,
            }
        })
    }

    /// A quick test of the last legs of two things, on the circles around them.
    #[inline]
    pub(super) fn may_meet(&self, scene: &Scene<'_>, things: [Thing; 2]) -> bool {
        let [Some(first), Some(second)] = things.map(Thing::row) else { return true };
        let radii = scene.state.bodies.radii();
        let [a, b] = things.map(|thing| self.leg(scene, thing));
        let start = a.start.max(b.start);
        let from = a.position_at(start);
        let travel = (b.travel - a.travel).as_dvec2() * (1.0 - start);
        let reach = (radii[first] + radii[second]) * (1.0 + SLOP) + rounding(from.as_vec2());
        come_within(b.position_at(start) - from, travel, reach.into())
    }
}
