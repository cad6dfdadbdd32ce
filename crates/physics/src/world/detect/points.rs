//! Every contact that has a wall, an arm or a sensor in it.
//!
//! Each wall, and each capsule of each arm, is a probe. It takes candidates from the index, and the
//! vector narrowphase tests them.

use super::{MARGIN, Reaches, SLACK};
use crate::world::arm::Capsule;
use crate::world::blueprint::Surface;
use crate::world::memory::Recall;
use crate::world::state::State;
use crate::{Circles, Contact, Settings};
use clawfin_internal::vector::{Vec2, least};
use clawfin_spatial::{Index, Rect, Shape};

/// One place where a probe meets a body.
#[derive(Clone, Copy, Debug)]
pub(in crate::world) struct Point {
    /// The probe's and the body's. A wall's is the one past the last.
    pub(in crate::world) rows: [u32; 2],
    /// On the body's surface.
    pub(in crate::world) at: Vec2,
    /// From the probe toward the body.
    pub(in crate::world) normal: Vec2,
    pub(in crate::world) gap: f32,
    pub(in crate::world) slack: f32,
    /// Friction, rolling resistance and restitution.
    pub(in crate::world) material: [f32; 3],
    pub(in crate::world) sensor: bool,
    /// As in its [`Touch`](crate::world::memory::Touch).
    key: ([u64; 2], u32),
}

#[derive(Debug, Default)]
pub(in crate::world) struct Points {
    /// For each of [`State::points`].
    list: Vec<Point>,
    /// For each body, how far its centre is from any wall, up to its radius.
    clearances: Vec<f32>,
    /// The ids of things that a joint keeps from colliding, lower first and sorted.
    exempt: Vec<[u64; 2]>,
    /// Every arm's capsules where they are now, each with its arm's row.
    capsules: Vec<(usize, Capsule)>,
}

#[derive(Clone, Copy)]
struct Probe<'a> {
    id: u64,
    row: usize,
    /// Which of its arm's capsules it is.
    part: u32,
    shape: Shape,
    margin: f32,
    surface: &'a Surface,
    is_dynamic: bool,
}

impl Points {
    pub(in crate::world) fn list(&self) -> &[Point] {
        &self.list
    }

    pub(in crate::world) fn clearance(&self, row: usize) -> f32 {
        self.clearances[row]
    }

    #[inline]
    pub(in crate::world) fn are_exempt(&self, [a, b]: [u64; 2]) -> bool {
        !self.exempt.is_empty() && self.exempt.binary_search(&[a.min(b), a.max(b)]).is_ok()
    }

    pub(in crate::world) fn begin(&mut self, state: &State) {
        self.list.clear();
        state.bodies.radii().clone_into(&mut self.clearances);
        let joints = state.joints.iter().filter(|link| !link.collides);
        self.exempt.clear();
        self.exempt.extend(joints.map(|link| link.ends).map(|[a, b]| [a.min(b), a.max(b)]));
        self.exempt.sort_unstable();
        self.capsules.clear();
        for (arm, row) in state.arms.iter().filter_map(|arm| Some((arm, state.sorted_row(arm.id)?)))
        {
            let placed = arm.placed(state.position(row), state.angles[row]);
            self.capsules.extend(placed.map(|capsule| (row, capsule)));
        }
    }

    /// Adds a contact between two discs, of which one is a sensor.
    #[cold]
    pub(super) fn add_discs(&mut self, state: &State, a: usize, b: usize) {
        let radii = state.bodies.radii();
        let probe = Probe::of_body(state, a, 0, Shape::circle(state.position(a), radii[a]), 0.0);
        self.add_circle(state, &probe, b, 0, state.position(b), radii[b], f32::INFINITY);
    }

    /// Runs the probes, and lists every contact in `state`.
    pub(in crate::world) fn finish(
        &mut self,
        state: &mut State,
        index: &Index,
        reaches: &Reaches,
        mut recall: Recall<'_>,
    ) {
        for wall in &state.walls {
            let (id, shape, surface) = (wall.id, wall.shape, &wall.surface);
            let row = state.bodies.len();
            self.run(
                state,
                index,
                reaches,
                &Probe { id, row, part: 0, shape, margin: 0.0, surface, is_dynamic: false },
            );
        }
        let mut part = 0;
        for nth in 0..self.capsules.len() {
            let (row, capsule) = self.capsules[nth];
            part = if nth > 0 && self.capsules[nth - 1].0 == row { part + 1 } else { 0 };
            let probe =
                Probe::of_body(state, row, part, capsule.shape(), reaches.margin(state, row));
            self.run(state, index, reaches, &probe);
        }
        self.list.sort_unstable_by_key(|point| point.key);
        state.points.clear();
        state.points.extend(self.list.iter().map(|point| recall.touch(point.key.0, point.key.1)));
        recall.finish();
    }

    fn run(&mut self, state: &State, index: &Index, reaches: &Reaches, probe: &Probe<'_>) {
        let Some(circles) = Circles::of(index) else { return };
        let area = match probe.shape {
            Shape::Capsule { from, to, radius } => Shape::capsule(from, to, radius + probe.margin),
            shape => shape,
        };
        let mut meet = |slot: usize, _: Contact| {
            let row = index.keys()[slot] as usize;
            if !self.may_meet(state, probe, row) {
                return;
            }
            let margin = probe.margin + reaches.margin(state, row);
            if state.builds[row].is_arm {
                self.add_arm(state, probe, row, margin);
            } else {
                self.add_disc(state, probe, row);
            }
        };
        // Wider than any rounding in the test, or a backend that offers more could find more.
        let Rect { min, max } = area.bounds();
        let pad = (min[0].abs() + min[1].abs() + max[0].abs() + max[1].abs()) * 1e-6;
        let bounds = Shape::rect(min.map(|at| at - pad), max.map(|at| at + pad));
        index
            .candidates(bounds, |run| circles.contacts(run, &area, &mut meet))
            .expect("a world's limits are within an index's");
    }

    fn may_meet(&self, state: &State, probe: &Probe<'_>, row: usize) -> bool {
        let build = &state.builds[row];
        // Of two arms, the earlier is the probe.
        let is_own_turn = !build.is_arm || probe.row < row || probe.row == state.bodies.len();
        let matters = probe.is_dynamic
            || build.inverse_mass > 0.0
            || probe.surface.sensor
            || build.surface.sensor;
        is_own_turn
            && matters
            && probe.surface.meets(&build.surface)
            && !self.are_exempt([probe.id, state.bodies.ids()[row]])
    }

    fn add_disc(&mut self, state: &State, probe: &Probe<'_>, row: usize) {
        let (centre, radius) = (state.position(row), state.bodies.radii()[row]);
        let mut contact = Contact::between(&probe.shape, centre, radius);
        if probe.row == state.bodies.len() && !probe.surface.sensor {
            self.clearances[row] = least(self.clearances[row], radius - contact.depth);
            // The solver's last pass looks a substep beyond the step.
            let Settings { step_seconds, substeps, .. } = state.settings;
            let travel =
                Vec2::from(state.velocities[row]) * (step_seconds + step_seconds / substeps as f32);
            let Some(face) = face_ahead(&probe.shape, centre, radius, travel, contact) else {
                return;
            };
            contact = face;
        }
        let Contact { normal, depth } = contact;
        let point = (centre - Vec2::from(normal) * radius, normal.into(), -depth);
        self.add(state, probe, row, 0, point, radius);
    }

    /// Two shapes whose cores do not cross are nearest at a corner of one of them.
    fn add_arm(&mut self, state: &State, probe: &Probe<'_>, row: usize, margin: f32) {
        let first = self.capsules.partition_point(|&(owner, _)| owner < row);
        for nth in 0..self.capsules[first..].partition_point(|&(owner, _)| owner == row) {
            let (capsule, feature) = (self.capsules[first + nth].1, (nth as u32) << 3);
            if !probe
                .shape
                .bounds()
                .touches(&Capsule { radius: capsule.radius + margin, ..capsule }.shape().bounds())
            {
                continue;
            }
            for (end, &centre) in (0..).zip(&capsule.ends) {
                self.add_circle(state, probe, row, feature | end, centre, capsule.radius, margin);
            }
            let (corners, count, rounding) = corners(probe.shape);
            for (corner, &centre) in (2..).zip(&corners[..count]) {
                let Contact { normal, depth } =
                    Contact::between(&capsule.shape(), centre, rounding);
                if -depth <= margin {
                    let normal = -Vec2::from(normal);
                    let point = (Vec2::from(centre) + normal * (rounding - depth), normal, -depth);
                    self.add(state, probe, row, feature | corner, point, capsule.radius);
                }
            }
            // A sensor can be crossed with no corner near.
            if (probe.surface.sensor || state.builds[row].surface.sensor)
                && probe.shape.touches(&capsule.shape())
            {
                self.add(
                    state,
                    probe,
                    row,
                    feature | 7,
                    (capsule.ends[0], Vec2::ZERO, 0.0),
                    capsule.radius,
                );
            }
        }
    }

    #[allow(clippy::too_many_arguments)]
    fn add_circle(
        &mut self,
        state: &State,
        probe: &Probe<'_>,
        row: usize,
        feature: u32,
        centre: Vec2,
        radius: f32,
        margin: f32,
    ) {
        let Contact { normal, depth } = Contact::between(&probe.shape, centre, radius);
        if -depth <= margin {
            let point = (centre - Vec2::from(normal) * radius, normal.into(), -depth);
            self.add(state, probe, row, feature, point, radius);
        }
    }

    fn add(
        &mut self,
        state: &State,
        probe: &Probe<'_>,
        row: usize,
        feature: u32,
        (at, normal, gap): (Vec2, Vec2, f32),
        radius: f32,
    ) {
        let (build, id) = (&state.builds[row], state.bodies.ids()[row]);
        let [friction, rolling, restitution] = probe.surface.mixed(&build.surface);
        self.list.push(Point {
            rows: [probe.row as u32, row as u32],
            at,
            normal,
            gap,
            slack: SLACK * radius,
            material: [friction, if build.is_arm { 0.0 } else { rolling }, restitution],
            sensor: probe.surface.sensor | build.surface.sensor,
            key: ([probe.id.min(id), probe.id.max(id)], probe.part << 16 | feature),
        });
    }
}

impl<'a> Probe<'a> {
    fn of_body(state: &'a State, row: usize, part: u32, shape: Shape, margin: f32) -> Self {
        let (id, build) = (state.bodies.ids()[row], &state.builds[row]);
        Self {
            id,
            row,
            part,
            shape,
            margin,
            surface: &build.surface,
            is_dynamic: build.inverse_mass > 0.0,
        }
    }
}

/// The corners of a shape's core, how many they are, and the radius that rounds them.
fn corners(shape: Shape) -> ([[f32; 2]; 4], usize, f32) {
    match shape {
        Shape::Circle { centre, radius } => ([centre; 4], 1, radius),
        Shape::Segment { from, to } => ([from, to, from, to], 2, 0.0),
        Shape::Capsule { from, to, radius } => ([from, to, from, to], 2, radius),
        _ => {
            let Rect { min, max } = shape.bounds();
            ([min, [max[0], min[1]], max, [min[0], max[1]]], 4, 0.0)
        }
    }
}

/// The face of a wall that a moving disc should be held off, if any.
///
/// The solver takes every contact for a flat face. At a corner that the disc only passes, that would
/// make it hop, as at each seam of a floor. The face where it will be serves better then.
fn face_ahead(
    wall: &Shape,
    centre: Vec2,
    radius: f32,
    travel: Vec2,
    now: Contact,
) -> Option<Contact> {
    let (depth_if_flat, margin) = (now.depth - travel.dot(now.normal.into()), MARGIN * radius);
    if depth_if_flat <= 0.0 || travel.length() < 2.0 * margin {
        return Some(now);
    }
    let then = Contact::between(wall, centre + travel, radius);
    if depth_if_flat - then.depth <= 0.05 * margin
        || wall.touches(&Shape::capsule(centre, centre + travel, radius - margin))
    {
        return Some(now);
    }
    let depth = then.depth + travel.dot(then.normal.into());
    (depth <= margin).then_some(Contact { depth, ..then })
}
