//! The contact points of walls and arms.

use super::crush::Crush;
use super::probes::Candidate;
use super::proxies::Proxies;
use crate::world::contact::{self, ContactCache, ContactPoint};
use crate::world::filter::{Filter, Response};
use crate::world::gap::{Core, Gap};
use crate::world::seams::{Seam, is_buried, way_out};
use crate::world::state::State;
use crate::world::tolerances::{FLAT_ENOUGH, MAX_DEPTH, SLOP};
use clawfin_core::math;
use clawfin_spatial::{Index, Item, Shape};
use glam::Vec2;

/// Two arms keep at most this many of their deepest points, or fewer inside a crush.
const MAX_POINTS: usize = 1024;
const MAX_POINTS_IN_CRUSH: usize = 4;

/// One place where a probe meets a body: the geometry and the material of a [`ContactPoint`].
#[derive(Clone, Copy, Debug)]
pub(in crate::world) struct ManifoldPoint {
    /// The probe's and the body's. A wall's is the one past the last.
    pub(in crate::world) rows: [u32; 2],
    pub(in crate::world) gap: Gap,
    /// Friction, rolling resistance and restitution.
    pub(in crate::world) material: [f32; 3],
    /// Whether a body is on a hinge. Only the solver knows what that adds to its mass, so it makes the bounce.
    pub(in crate::world) is_hinged: bool,
    /// As in its [`ContactPoint`].
    key: ([u64; 2], u32),
}

#[derive(Debug, Default)]
pub(in crate::world) struct Points {
    /// For each of [`State::points`].
    list: Vec<ManifoldPoint>,
    allowances: Vec<f32>,
    /// The piece of each of one body's ghosts, whether it is a wall, and the allowance that it would leave.
    ghosts: Vec<(Shape, bool, f32)>,
    /// The feature and the impulses of each pressed point that is gone, with each of its two ids.
    lost_impulses: Vec<((u64, u16), [f32; 3])>,
}

pub(super) struct Scene<'a> {
    pub(super) state: &'a State,
    pub(super) filter: &'a Filter,
    pub(super) crush: &'a Crush,
    pub(super) proxies: &'a Proxies,
    pub(super) walls: &'a Index,
    /// The last step's points.
    pub(super) before: &'a [ContactPoint],
}

impl Points {
    pub(in crate::world) fn all(&self) -> &[ManifoldPoint] {
        &self.list
    }

    /// How far each body can move with its contacts alone to stop it. One that goes farther must be swept.
    pub(in crate::world) fn allowances(&self) -> &[f32] {
        &self.allowances
    }

    pub(super) fn find(&mut self, scene: &Scene<'_>, candidates: &[Candidate]) {
        self.list.clear();
        self.allowances.clone_from(&scene.proxies.margins);
        for near in candidates.chunk_by(|a, b| a.row == b.row) {
            let row = near[0].row;
            let escapes = self.list.len();
            self.add_escapes(scene, near);
            let is_buried = self.list.len() > escapes;
            for probes in near.chunk_by(|a, b| a.thing == b.thing) {
                let thing = probes[0].thing;
                let first = self.list.len();
                if is_buried && scene.state.as_wall(thing).is_some() {
                    continue;
                }
                let limit = if scene.crush.contains_both([thing, row]) {
                    MAX_POINTS_IN_CRUSH
                } else {
                    MAX_POINTS
                };
                probes.iter().for_each(|probe| self.add_probe(scene, probe, near));
                if self.list.len() > first + limit {
                    self.list[first..].sort_by(|a, b| a.gap.distance.total_cmp(&b.gap.distance));
                    self.list.truncate(first + limit);
                }
            }
            // A ghost's piece may still rise in the way, as a ramp does from a floor, unless it is all
            // behind a wall that the solver holds the body off.
            let ground = scene.state.bodies.len() as u32;
            let walls = self.list[escapes..].iter().filter(|point| point.rows[0] == ground);
            for (piece, is_wall, allowance) in self.ghosts.drain(..) {
                if !(is_wall && walls.clone().any(|point| Seam::is_behind(&piece, &point.gap))) {
                    self.allowances[row as usize] =
                        math::min(self.allowances[row as usize], allowance);
                }
            }
        }
        self.list.sort_unstable_by_key(|point| point.key);
    }

    /// Gives each circle of a body whose centre is inside a wall one contact, which leads out.
    fn add_escapes(&mut self, scene: &Scene<'_>, near: &[Candidate]) {
        let Scene { state, filter, proxies, walls, .. } = *scene;
        let row = near[0].row;
        let pieces =
            near.iter().filter_map(|probe| Some((probe, state.as_wall(probe.thing)?.shape)));
        for (nth, part) in (0..).zip(proxies.parts(state, row)) {
            let core = Core::of(&part);
            for (end, &centre) in (0..).zip(core.corners()) {
                let inside =
                    pieces.clone().filter(|(_, piece)| piece.touches(&Shape::point(centre)));
                let gaps = inside
                    .map(|(probe, piece)| (probe, Gap::to_circle(&piece, centre, core.radius)));
                let deepest = gaps.min_by(|a, b| a.1.distance.total_cmp(&b.1.distance));
                if let Some((probe, gap)) = deepest.filter(|(_, gap)| is_buried(gap)) {
                    let is_solid = |wall: Item<'_>| {
                        let thing = state.bodies.len() as u32 + wall.key() as u32;
                        filter.response(thing, row) == Response::Collide
                    };
                    self.list.push(scene.point(
                        probe,
                        nth << 3 | end,
                        way_out(walls, is_solid, gap),
                    ));
                }
            }
        }
    }

    /// Adds the points between a probe and its body, which is `near` those other probes too.
    fn add_probe(&mut self, scene: &Scene<'_>, probe: &Candidate, near: &[Candidate]) {
        let Scene { state, filter, proxies, .. } = *scene;
        let piece = probe.shape(state, proxies);
        let row = probe.row as usize;
        let is_fixed = !filter.role(probe.thing).is_dynamic;
        let probe_margin = proxies.margins.get(probe.thing as usize).copied().unwrap_or(0.0);
        // A crush only has to come apart, so its contacts need no finesse.
        let is_crushed = !is_fixed && scene.crush.contains_both([probe.thing, probe.row]);
        let margin = probe_margin + proxies.margins[row];
        let bounds = piece.widened(margin).bounds();
        let parts = (0..).zip(proxies.parts(state, probe.row));
        for (nth, part) in parts.filter(|(_, part)| part.bounds().touches(&bounds)) {
            Gap::for_each(&piece, &part, |feature, gap| {
                if gap.distance > margin {
                    return;
                }
                let point = scene.point(probe, nth << 3 | feature, gap);
                if is_crushed {
                    return self.list.push(point);
                }
                let mut allowance = f32::INFINITY;
                if is_fixed {
                    allowance = gap.distance + MAX_DEPTH * gap.radius;
                }
                if scene.is_ghost(probe, near, [&piece, &part], feature, &gap) {
                    let allowance = math::min(allowance, FLAT_ENOUGH.sqrt() * gap.radius);
                    return self.ghosts.push((
                        piece,
                        state.as_wall(probe.thing).is_some(),
                        allowance - probe_margin,
                    ));
                }
                if scene.is_left_to_sweep(&piece, &point) {
                    allowance = -1.0;
                } else {
                    self.list.push(point);
                }
                self.allowances[row] = math::min(self.allowances[row], allowance - probe_margin);
            });
        }
    }

    /// Lists the points in `state`.
    pub(super) fn list(&mut self, state: &mut State, cache: &mut ContactCache<'_>) {
        state.points.clear();
        state.points.extend(self.list.iter().map(|point| cache.lookup(point.key.0, point.key.1)));
        cache.finish();

        // A body that moves on to the next piece of a wall keeps its warm start, or it would dip there.
        self.lost_impulses.clear();
        for lost in cache.lost().iter().filter(|lost| lost.impulses[0] > 0.0) {
            self.lost_impulses
                .extend(lost.ids.map(|id| ((id, lost.feature as u16), lost.impulses)));
        }
        self.lost_impulses.sort_by_key(|lost| lost.0);
        for (point, contact) in self.list.iter().zip(&mut state.points) {
            let ManifoldPoint { rows: [probe, row], gap, .. } = *point;
            let is_fixed = state
                .dynamics
                .properties
                .get(probe as usize)
                .is_none_or(|properties| properties.inverse_mass == 0.0);
            if is_fixed && !contact.touching && gap.distance <= SLOP * gap.radius {
                let key = (state.bodies.ids()[row as usize], contact.feature as u16);
                let first = self.lost_impulses.partition_point(|lost| lost.0 < key);
                if let Some(lost) = self.lost_impulses.get_mut(first).filter(|lost| lost.0 == key) {
                    contact.impulses = std::mem::take(&mut lost.1);
                }
            }
        }
    }
}

impl Scene<'_> {
    fn point(&self, probe: &Candidate, feature: u32, gap: Gap) -> ManifoldPoint {
        let things = [probe.thing, probe.row];
        let [friction, rolling, restitution] = self.state.material(things);
        let rolling = if self.filter.role(probe.row).is_arm { 0.0 } else { rolling };
        let is_hinged = things.iter().any(|&thing| self.filter.role(thing).is_hinged());
        ManifoldPoint {
            is_hinged,
            rows: things.map(|thing| thing.min(self.state.bodies.len() as u32)),
            gap,
            material: [friction, rolling, restitution],
            key: (self.state.ids_of(things), probe.part << 16 | feature),
        }
    }

    /// Whether a point is on a seam: between pieces that cannot be pushed, or between one arm's capsules.
    fn is_ghost(
        &self,
        probe: &Candidate,
        near: &[Candidate],
        [piece, part]: [&Shape; 2],
        feature: u32,
        gap: &Gap,
    ) -> bool {
        let Self { state, filter, proxies, .. } = *self;
        let is_fixed = |probe: &Candidate| !filter.role(probe.thing).is_dynamic;
        let is_same_wall = |other: &&Candidate| {
            *other != probe && (other.thing == probe.thing || (is_fixed(probe) && is_fixed(other)))
        };
        let pieces = near.iter().filter(is_same_wall).map(|other| other.shape(state, proxies));
        Seam::is_hidden(piece, gap, pieces.clone())
            || (Gap::CORNERS.contains(&feature)
                && Seam::is_flat(piece, gap, pieces.chain([*piece])))
            || Seam::is_on_arm([piece, part], gap, proxies.parts(state, probe.row))
    }

    /// Whether a point will bounce, or passes too fast for the solver's flat face.
    fn is_left_to_sweep(&self, piece: &Shape, point: &ManifoldPoint) -> bool {
        let state = self.state;
        let ManifoldPoint { gap, rows, material: [.., restitution], .. } = *point;
        let velocity = |row: u32| {
            let row = row as usize;
            state.dynamics.velocity.get(row).map_or(Vec2::ZERO, |&velocity| {
                Vec2::from(velocity)
                    + (gap.centre - state.position(row)).perp() * state.dynamics.spin[row]
            })
        };
        let velocity = velocity(rows[1]) - velocity(rows[0]);
        // Another piece may turn a body that heads for a wall's corner, so all its speed counts there.
        let core = Core::of(piece);
        let is_corner = rows[0] as usize == state.bodies.len() && !core.is_face(gap.normal);
        let sideways = if is_corner { velocity.length() } else { velocity.perp_dot(gap.normal) };
        let sideways = sideways * state.settings.step_seconds;
        let curve = gap.radius * (gap.radius + core.radius);
        if gap.distance > SLOP * gap.radius && sideways * sideways > FLAT_ENOUGH * curve {
            return true;
        }
        // Those that have sunk in since they touched are under pressure, which only the solver can bear.
        restitution > 0.0
            && -velocity.dot(gap.normal) > state.settings.bounce_speed
            && !point.is_hinged
            && !(gap.distance < -SLOP * gap.radius
                && contact::were_touching(self.before, point.key.0))
    }
}
