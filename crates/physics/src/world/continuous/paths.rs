//! Where each body is throughout a step.

use super::scene::Scene;
use super::toi::{Leg, come_within};
use crate::world::gap::rounding;
use crate::world::solver::Outcome;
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
    /// For each thing, its place in `movers`.
    places: Vec<u32>,
    movers: Vec<Mover>,
    /// For each body, whether it goes farther than its contacts vouch for.
    is_swept: Vec<bool>,
    /// Finished legs, each with the place of the one before it.
    history: Vec<(Leg, u32)>,
    /// A box around the whole path of each body that leaves its proxy, keyed by row.
    fast_bodies: Index,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Mover {
    row: u32,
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
pub(in crate::world) struct Struck {
    pub(in crate::world) row: usize,
    pub(in crate::world) position: Vec2,
    pub(in crate::world) angle: f32,
    pub(in crate::world) velocity: Vec2,
    pub(in crate::world) spin: f32,
}

impl Paths {
    /// Starts a step, and lists in order the bodies that go farther than their contacts vouch for.
    pub(super) fn begin(&mut self, scene: &Scene<'_>, swept: &mut Vec<u32>) {
        let Scene { state, contacts, solver, .. } = *scene;
        self.movers.drain(..).for_each(|mover| self.places[mover.row as usize] = NONE);
        self.places.resize(state.bodies.len() + state.walls.len(), NONE);
        self.history.clear();
        swept.clear();
        for (row, (&allowance, &[x, y, rim, _])) in
            (0..).zip(contacts.points.allowances().iter().zip(solver.bodies().moves()))
        {
            let mut room = allowance;
            if contacts.filter.role(row).is_arm {
                room -= rim.abs() / state.dynamics.properties[row as usize].rim
                    * state.bodies.radii()[row as usize];
            }
            if !((room >= 0.0) & (x * x + y * y <= room * room)) {
                swept.push(row);
            }
        }

        self.is_swept.clear();
        self.is_swept.resize(state.bodies.len(), false);
        swept.iter().for_each(|&row| self.is_swept[row as usize] = true);

        let mut boxes = Vec::new();
        let mut keys = Vec::new();
        let mut layers = Vec::new();
        for &row in swept.iter() {
            if let Some(bounds) = self.widen(scene, row) {
                boxes.push(bounds.into());
                keys.push(row.into());
                layers.push(contacts.filter.role(row).layers);
            }
        }
        if !(boxes.is_empty() && self.fast_bodies.is_empty()) {
            self.fast_bodies
                .rebuild(Items::shapes(&boxes).keys(&keys).layers(&layers))
                .expect(WITHIN_LIMITS);
        }
    }

    #[inline]
    pub(super) fn is_swept(&self, row: u32) -> bool {
        self.is_swept[row as usize]
    }

    #[inline]
    pub(super) fn mover(&self, thing: u32) -> Option<&Mover> {
        self.movers.get(self.places[thing as usize] as usize)
    }

    pub(super) fn mover_mut(&mut self, scene: &Scene<'_>, row: u32) -> &mut Mover {
        if self.mover(row).is_none() {
            let Outcome { velocity, spin, .. } = scene.outcome(row as usize);
            let leg = self.leg(scene, row);
            let mode = self.mode(scene, row);
            self.places[row as usize] = self.movers.len() as u32;
            self.movers.push(Mover {
                row,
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
        &mut self.movers[self.places[row as usize] as usize]
    }

    /// The last leg of a thing's path so far.
    #[inline(always)]
    pub(super) fn leg(&self, scene: &Scene<'_>, thing: u32) -> Leg {
        let state = scene.state;
        let row = thing as usize;
        match self.mover(thing) {
            Some(mover) => mover.leg,
            None if row < state.bodies.len() => {
                let Outcome { travel, turn, .. } = scene.outcome(row);
                Leg {
                    start: 0.0,
                    position: state.position(row).as_dvec2(),
                    angle: state.dynamics.angle[row],
                    travel,
                    turn,
                }
            }
            None => Leg::default(),
        }
    }

    /// Every leg, from the last to the first.
    pub(super) fn legs(&self, scene: &Scene<'_>, thing: u32) -> impl Iterator<Item = Leg> {
        let last = (self.leg(scene, thing), self.mover(thing).map_or(NONE, |mover| mover.earlier));
        let earlier = |&(_, earlier): &(Leg, u32)| self.history.get(earlier as usize).copied();
        std::iter::successors(Some(last), earlier).map(|(leg, _)| leg)
    }

    #[inline]
    pub(super) fn leg_number(&self, thing: u32) -> u32 {
        self.mover(thing).map_or(0, |mover| mover.leg_number)
    }

    #[inline]
    pub(super) fn mode(&self, scene: &Scene<'_>, thing: u32) -> PathMode {
        match self.mover(thing) {
            Some(mover) => mover.mode,
            None if scene.contacts.filter.role(thing).is_dynamic => PathMode::Free,
            None if scene.state.as_wall(thing).is_some() => PathMode::Pinned,
            None => PathMode::Kinematic,
        }
    }

    /// Starts a new leg.
    pub(super) fn bend(&mut self, scene: &Scene<'_>, row: u32, time: f64, travel: Vec2, turn: f32) {
        let place = self.history.len() as u32;
        let mover = self.mover_mut(scene, row);
        let was_fast = mover.bounds.is_some();
        let old = (mover.leg, mover.earlier);
        let position = mover.leg.position_at(time);
        let angle = math::wrap_angle(mover.leg.angle_at(time));
        mover.leg = Leg { start: time, position, angle, travel, turn };
        mover.earlier = place;
        mover.leg_number += 1;
        self.history.push(old);
        match self.widen(scene, row) {
            Some(bounds) if was_fast => self.fast_bodies.update(row.into(), bounds.into()),
            Some(bounds) => self.fast_bodies.insert_in(
                row.into(),
                bounds.into(),
                scene.contacts.filter.role(row).layers,
            ),
            None => Ok(()),
        }
        .expect(WITHIN_LIMITS);
    }

    /// Makes a fast body's box hold its last leg. Returns the box if it has changed.
    fn widen(&mut self, scene: &Scene<'_>, row: u32) -> Option<Rect> {
        let (from, to) =
            (scene.state.position(row as usize), self.leg(scene, row).position_at(1.0));
        let old = self.mover(row).and_then(|mover| mover.bounds);
        let margin = scene.contacts.proxies.margins()[row as usize];
        if old.is_none() && from.as_dvec2().distance_squared(to) <= f64::from(margin * margin) {
            return None;
        }
        let earlier = old.unwrap_or_else(|| match self.leg_number(row) {
            0 => Rect::new(from, from),
            _ => Rect::around(from, [scene.state.bodies.radii()[row as usize] + margin; 2]),
        });
        let bounds = earlier.union(&self.bounds(scene, row));
        self.mover_mut(scene, row).bounds = Some(bounds);
        (old != Some(bounds)).then_some(bounds)
    }

    /// A box around a body's last leg.
    pub(super) fn bounds(&self, scene: &Scene<'_>, row: u32) -> Rect {
        let leg = self.leg(scene, row);
        let radius = scene.state.bodies.radii()[row as usize];
        let [from, to] = [leg.position, leg.position_at(1.0)].map(|end| {
            Rect::around(end.as_vec2(), [radius * (1.0 + SLOP) + rounding(end.as_vec2()); 2])
        });
        from.union(&to)
    }

    /// Visits at least every thing in these `layers` that is ever in `area`.
    pub(super) fn for_each_near(
        &self,
        scene: &Scene<'_>,
        area: Rect,
        layers: u32,
        mut visit: impl FnMut(u32),
    ) {
        fn search(index: &Index, area: Rect) -> clawfin_spatial::Search<'_> {
            index.touching(area.into()).expect(WITHIN_LIMITS)
        }
        let bodies = scene.state.bodies.len() as u32;
        search(scene.walls, area).for_each(|wall| visit(bodies + wall.key() as u32));
        if !self.fast_bodies.is_empty() {
            search(&self.fast_bodies, area)
                .layers(layers)
                .for_each(|body| visit(body.key() as u32));
        }
        // A circle is the index's fast query, and a good fit unless the box is long.
        let [width, height] = area.size();
        let mut proxies = search(scene.broadphase, area);
        if width < 2.0 * height && height < 2.0 * width {
            let radius = 0.51 * Vec2::new(width, height).length() + rounding(area.centre().into());
            proxies = scene
                .broadphase
                .touching(Shape::circle(area.centre(), radius))
                .expect(WITHIN_LIMITS);
        }
        proxies.for_each(|body| {
            if self.mover(body.key() as u32).is_none_or(|mover| mover.bounds.is_none()) {
                visit(body.key() as u32);
            }
        });
    }

    /// Each body whose path or velocity an impact has changed.
    pub(super) fn struck(&self) -> impl Iterator<Item = Struck> {
        self.movers.iter().filter(|mover| mover.impacts + mover.leg_number > 0).map(|mover| {
            Struck {
                row: mover.row as usize,
                position: mover.leg.position_at(1.0).as_vec2(),
                angle: mover.leg.angle_at(1.0),
                velocity: mover.velocity,
                spin: mover.spin,
            }
        })
    }

    /// A quick test of the last legs of two things, lower first, on the circles around them.
    #[inline]
    pub(super) fn may_meet(&self, scene: &Scene<'_>, things: [u32; 2]) -> bool {
        let radii = scene.state.bodies.radii();
        let Some(radius) = radii.get(things[1] as usize) else { return true };
        let [a, b] = things.map(|thing| self.leg(scene, thing));
        let start = a.start.max(b.start);
        let from = a.position_at(start);
        let travel = (b.travel - a.travel).as_dvec2() * (1.0 - start);
        let reach = (radii[things[0] as usize] + radius) * (1.0 + SLOP) + rounding(from.as_vec2());
        come_within(b.position_at(start) - from, travel, reach.into())
    }
}
