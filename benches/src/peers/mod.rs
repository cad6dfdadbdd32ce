//! The same jobs on other crates, each used as its documentation suggests and with the same threads.

pub mod box2d;
mod broccoli;
pub mod dijkstra;
pub mod dodgy;
mod flat_spatial;
mod kiddo;
mod parry;
pub mod rapier;
mod rstar;
mod static_aabb;
pub mod tick;

pub use kiddo::all_nearest;
pub use parry::casts;

use crate::{Contender, Probe, Tally};
use clawfin_tests::scenes::Scene;
use rayon::prelude::*;

/// Every peer.
pub const ALL: [Contender; 6] = [
    Contender { name: "broccoli", prepare: broccoli::prepare },
    Contender { name: "kiddo", prepare: kiddo::prepare },
    Contender { name: "rstar", prepare: rstar::prepare },
    Contender { name: "parry2d", prepare: parry::prepare },
    Contender { name: "flat_spatial", prepare: flat_spatial::prepare },
    Contender { name: "static_aabb2d_index", prepare: static_aabb::prepare },
];

/// One circle, stored inside the peer where it allows, to spare it a lookup.
#[derive(Clone, Copy, Debug)]
struct Disc {
    at: [f32; 2],
    radius: f32,
    row: u32,
}

impl Disc {
    fn all(scene: &Scene) -> impl Iterator<Item = Self> {
        scene.circles().zip(0..).map(|((at, radius), row)| Self { at, radius, row })
    }

    /// Discs that overlap exactly when their centres are within sight.
    fn half_sight(scene: &Scene) -> impl Iterator<Item = Self> {
        Self::all(scene).map(|disc| Self { radius: scene.sight / 2.0, ..disc })
    }

    fn points(scene: &Scene) -> impl Iterator<Item = Self> {
        Self::all(scene).map(|disc| Self { radius: 0.0, ..disc })
    }

    fn around(at: [f32; 2], radius: f32) -> Self {
        Self { at, radius, row: u32::MAX }
    }

    /// The corners of its box, which is a hair large so that rounding loses no hit.
    #[inline(always)]
    fn corners(&self) -> [[f32; 2]; 2] {
        let half = self.radius * 1.000_01;
        [self.at.map(|at| at - half), self.at.map(|at| at + half)]
    }

    #[inline(always)]
    fn distance_squared(&self, [x, y]: [f32; 2]) -> f32 {
        let (dx, dy) = (self.at[0] - x, self.at[1] - y);
        dx * dx + dy * dy
    }

    #[inline(always)]
    fn touches(&self, other: &Self) -> bool {
        self.distance_squared(other.at)
            <= (self.radius + other.radius) * (self.radius + other.radius)
    }
}

/// Adds `hits` that sum to `checksum`, if `found`. No branch, as it would often be mispredicted.
#[inline(always)]
fn note_if(tally: &mut Tally, found: bool, hits: u64, checksum: u32) {
    *tally =
        *tally + Tally { hits: u64::from(found) * hits, checksum: u32::from(found) * checksum };
}

/// Notes a candidate pair, which is met once.
#[inline(always)]
fn note_pair(tally: &mut Tally, a: &Disc, b: &Disc) {
    note_if(tally, a.touches(b), 1, a.row ^ b.row);
}

/// Notes a candidate pair, which is met from both sides.
#[inline(always)]
fn note_pair_once(tally: &mut Tally, a: &Disc, b: &Disc) {
    note_if(tally, (a.row < b.row) & a.touches(b), 1, a.row ^ b.row);
}

/// Notes two half-sight discs as each other's neighbours, if they overlap.
#[inline(always)]
fn note_both_neighbours(tally: &mut Tally, a: &Disc, b: &Disc) {
    note_if(tally, a.touches(b), 2, a.row + b.row);
}

/// Notes `point` if it is in `sight`, and not the one that is looking.
#[inline(always)]
fn note_in_sight(tally: &mut Tally, sight: &Disc, point: &Disc) {
    note_if(
        tally,
        (sight.row != point.row)
            & (point.distance_squared(sight.at) <= sight.radius * sight.radius),
        1,
        point.row,
    );
}

/// Runs `search` for every disc, in parallel, each thread with its own `scratch`.
fn for_each_disc<S: Default>(
    discs: &[Disc],
    search: impl Fn(&Disc, &mut S, &mut Tally) + Sync,
) -> Tally {
    let run_share = |share: &[Disc]| {
        let (mut scratch, mut tally) = (S::default(), Tally::default());
        share.iter().for_each(|disc| search(disc, &mut scratch, &mut tally));
        tally
    };
    discs.par_chunks(1024).map(run_share).sum()
}

/// A probe's ray, tested in `f64` as Clawfin tests it, so that both find the same hits.
struct Beam {
    origin: [f32; 2],
    direction: [f64; 2],
}

impl Beam {
    fn new(probe: &Probe) -> Self {
        let [x, y] = probe.direction.map(f64::from);
        let length = (x * x + y * y).sqrt();
        Self { origin: probe.at, direction: [x / length, y / length] }
    }

    #[inline(always)]
    fn distance_to_wall(&self, ends: [[f32; 2]; 2]) -> Option<f32> {
        let [x, y] = self.direction;
        let [(aside, ahead), (other_aside, other_ahead)] = ends.map(|end| {
            let [dx, dy] = [0, 1].map(|axis| f64::from(end[axis]) - f64::from(self.origin[axis]));
            (dx * y - dy * x, dx * x + dy * y)
        });
        let distance = (aside * other_aside <= 0.0)
            .then(|| ahead + (other_ahead - ahead) * aside / (aside - other_aside));
        distance.filter(|&distance| distance >= 0.0).map(|distance| distance as f32)
    }

    #[inline(always)]
    fn distance_to(&self, disc: &Disc) -> Option<f32> {
        let [dx, dy] = [0, 1].map(|axis| f64::from(disc.at[axis]) - f64::from(self.origin[axis]));
        let ([x, y], radius) = (self.direction, f64::from(disc.radius));
        let (ahead, aside) = (dx * x + dy * y, dx * y - dy * x);
        if disc.distance_squared(self.origin) <= disc.radius * disc.radius {
            // A ray that starts within rounding of the surface may leave it.
            let size = f64::from(self.origin[0].abs().max(self.origin[1].abs())) + radius;
            let skin = (4.0 * f64::from(f32::EPSILON) * size).min(radius / 2.0);
            return (ahead >= 0.0 || radius - (dx * dx + dy * dy).sqrt() > skin).then_some(0.0);
        }
        (ahead >= 0.0 && aside.abs() <= radius)
            .then(|| (ahead - (radius * radius - aside * aside).sqrt()).max(0.0) as f32)
    }
}
