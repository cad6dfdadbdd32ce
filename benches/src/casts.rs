//! As many casts as there are items, with the build of their index.

use crate::units::{VALID, bounds, index_for};
use crate::{Runner, Tally};
use clawfin::spatial::{Items, Ray, RayHit, Shape};
use clawfin::{Dice, Random};
use clawfin_tests::scenes::Scene;

/// Some items, and the rays to cast among them, in no order.
#[derive(Debug)]
pub struct Casts<'a> {
    /// What it is called in reports.
    pub name: &'static str,
    /// Its circles are the items, unless there are walls.
    pub scene: &'a Scene,
    /// The ends of each wall.
    pub walls: Vec<[[f32; 2]; 2]>,
    /// Each ray's origin and unit direction.
    pub lines: Vec<[[f32; 2]; 2]>,
    /// Of every ray.
    pub length: f32,
    /// Of the circle that each sweeps.
    pub radius: f32,
    /// Whether any hit will do.
    pub wants_any: bool,
}

impl<'a> Casts<'a> {
    /// Lengths are in the spacing of `scene`, which is the root of the area for each body.
    pub fn all(scene: &'a Scene) -> [Self; 4] {
        let (area, count, mut random) = (bounds(scene), scene.xs.len(), Random::seeded(6));
        let spacing = (area.size()[0] * area.size()[1] / count as f32).sqrt();
        let way = |salt: u64, nth: usize| Dice::new(6, salt).direction(nth as u64);
        let line =
            |nth| [[0, 1].map(|axis| random.between(area.min[axis], area.max[axis])), way(0, nth)];
        let lines = Vec::from_iter((0..count).map(line));
        let walls = Vec::from_iter(scene.circles().enumerate().map(|(nth, (at, _))| {
            [-0.4, 0.4].map(|half| [0, 1].map(|axis| at[axis] + way(1, nth)[axis] * half * spacing))
        }));
        let case = |name, walls: &[_], length: f32, radius: f32, wants_any| Self {
            name,
            scene,
            walls: walls.to_vec(),
            lines: lines.clone(),
            length: length * spacing,
            radius,
            wants_any,
        };
        [
            case("bullets among circles", &[], 0.5, 2.0, false),
            case("endless rays among circles", &[], f32::INFINITY, 0.0, false),
            case("lines of sight among walls", &walls, 3.0, 0.0, true),
            case("endless rays among walls", &walls, f32::INFINITY, 0.0, false),
        ]
    }

    /// By one batch, or else by single casts.
    pub fn ours(&self, in_batch: bool, wraps: bool) -> Runner<'_> {
        let shapes = Vec::from_iter(self.walls.iter().map(|&[from, to]| Shape::segment(from, to)));
        let ray = |&[origin, direction]: &[[f32; 2]; 2]| {
            Ray::new(origin, direction).max_distance(self.length).radius(self.radius)
        };
        let (rays, mut index) =
            (Vec::from_iter(self.lines.iter().map(ray)), index_for(self.scene, wraps));
        let (mut hits, mut anys) = (vec![None; rays.len()], vec![false; rays.len()]);
        Box::new(move || {
            index
                .rebuild(if shapes.is_empty() {
                    self.scene.items()
                } else {
                    Items::shapes(&shapes)
                })
                .expect(VALID);
            let singles = rays.iter().map(|&ray| index.cast(ray).expect(VALID));
            let first = |hit: &Option<RayHit>| tally(hit.map(|hit| (hit.key as u32, hit.distance)));
            let any = |any: bool| tally(any.then_some((0, 0.0)));
            match (in_batch, self.wants_any) {
                (false, false) => singles.map(|cast| first(&cast.first())).sum(),
                (false, true) => singles.map(|cast| any(cast.any())).sum(),
                (true, false) => index
                    .casts(&rays)
                    .first(&mut hits)
                    .map(|()| hits.iter().map(first).sum())
                    .expect(VALID),
                (true, true) => index
                    .casts(&rays)
                    .any(&mut anys)
                    .map(|()| anys.iter().copied().map(any).sum())
                    .expect(VALID),
            }
        })
    }
}

/// Of one ray's key and distance. A ray that starts in several items may name any, so its key is left out.
#[inline]
pub(crate) fn tally(hit: Option<(u32, f32)>) -> Tally {
    hit.map_or(Tally::default(), |(key, distance)| Tally {
        hits: 1,
        checksum: if distance > 0.0 { key } else { 0 },
    })
}
