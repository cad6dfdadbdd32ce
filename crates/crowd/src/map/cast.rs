//! Rays and lines of sight among the tiles.

use super::frame::tile_of;
use super::sweep::Contact;
use super::tile_map::TileMap;
use crate::Error;
use clawfin_core::check;
use clawfin_core::threads::Threads;
use clawfin_spatial::{self as spatial, Course, Ray};
use glam::{DVec2, Vec2};

/// Rays in one piece of a batch.
const GRAIN: usize = 256;

/// Where a ray meets a wall of a [`TileMap`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TileHit {
    /// The wall's column and row. There is none for the map's edge.
    pub tile: Option<[u32; 2]>,
    /// How far the ray travelled. It is 0 if the ray starts in a wall, or on one and heads in.
    pub distance: f32,
    /// The unit normal out of the wall. From inside one, it points back along the ray.
    pub normal: [f32; 2],
    /// Where the ray, or the middle of what it sweeps, stops. It is just clear of the wall: start a ricochet here.
    pub position: [f32; 2],
}

impl TileMap {
    /// Whether the straight line between two points touches no wall.
    #[inline]
    pub fn sees(&self, from: impl Into<[f32; 2]>, to: impl Into<[f32; 2]>) -> bool {
        let ends = [from.into(), to.into()].map(Vec2::from);
        self.is_plainly_free(ends[0], ends[1], 0.0) || {
            let [from, to] = ends.map(|end| self.frame.to_tiles(end));
            from.is_finite()
                && to.is_finite()
                && !self.is_inside_wall(from, 0.0)
                && self.sweep(from, to - from, 0.0).is_none()
        }
    }

    /// [`sees`](Self::sees) for each pair of points, on all threads.
    pub fn lines_of_sight(
        &self,
        from: &[[f32; 2]],
        to: &[[f32; 2]],
        results: &mut [bool],
    ) -> Result<(), Error> {
        check("to.len()", to.len(), from.len()..=from.len())?;
        check("results.len()", results.len(), from.len()..=from.len())?;
        Threads::for_rows(4 * from.len()).for_each(
            (from, to, results),
            GRAIN,
            |(from, to, results)| {
                for ((&from, &to), result) in from.iter().zip(to).zip(results) {
                    *result = self.sees(from, to);
                }
            },
        );
        Ok(())
    }

    /// The first wall that a ray meets, or the circle or box that it sweeps.
    pub fn cast(&self, ray: Ray) -> Result<Option<TileHit>, Error> {
        Ok(self.hit(&ray, ray.course().map_err(spatial::Error::BadQuery)?))
    }

    /// [`cast`](Self::cast) for each ray, on all threads.
    pub fn casts(&self, rays: &[Ray], hits: &mut [Option<TileHit>]) -> Result<(), Error> {
        check("hits.len()", hits.len(), rays.len()..=rays.len())?;
        for (nth, ray) in rays.iter().enumerate() {
            ray.course().map_err(|flaw| Error::BadRay { nth, flaw })?;
        }
        Threads::for_rows(4 * rays.len()).for_each((rays, hits), GRAIN, |(rays, hits)| {
            for (ray, hit) in rays.iter().zip(hits) {
                *hit = ray.course().ok().and_then(|course| self.hit(ray, course));
            }
        });
        Ok(())
    }

    fn hit(&self, ray: &Ray, course: Course) -> Option<TileHit> {
        let frame = self.frame;
        let (from, direction) =
            (frame.to_tiles(course.origin.into()), DVec2::from(course.direction));
        let length = frame.length_in_tiles(course.length).min(frame.extent().element_sum());
        let (motion, radius) = (direction * length, frame.length_in_tiles(course.radius));
        let reach =
            DVec2::from(course.box_reach.map(|reach| frame.length_in_tiles(reach))) + radius;
        let play = reach - f64::from(frame.skin);
        let is_off_map = from.cmplt(play).any() || (from + play).cmpgt(frame.extent()).any();
        let contact = if is_off_map || self.is_inside_wall(from, radius) {
            Contact { time: 0.0, normal: -direction, tile: self.wall_under(from, radius) }
        } else if course.box_reach == [0.0; 2] {
            self.sweep(from, motion, radius)?
        } else {
            self.sweep_box(ray, from, motion, reach)?
        };
        let stop = from + motion * contact.time + contact.normal * f64::from(frame.skin);
        Some(TileHit {
            tile: frame.on_map(contact.tile),
            distance: (contact.time * length * f64::from(frame.tile_size)) as f32,
            normal: (contact.normal.as_vec2() + 0.0).into(),
            position: if contact.time > 0.0 { frame.to_point(stop).into() } else { course.origin },
        })
    }

    fn sweep_box(&self, ray: &Ray, from: DVec2, motion: DVec2, reach: DVec2) -> Option<Contact> {
        let length = motion.length() * f64::from(self.frame.tile_size);
        self.trace(
            from,
            motion,
            reach.max_element(),
            self.meet_edge(from, motion, reach),
            |tile, _| {
                let hit = ray.hit(&self.bounds_of(tile.map(i32::cast_unsigned)).into()).ok()??;
                let time = if hit.distance > 0.0 { f64::from(hit.distance) / length } else { 0.0 };
                Some(Contact { time, normal: Vec2::from(hit.normal).as_dvec2(), tile })
            },
        )
    }

    /// Whether a circle is deeper in a wall than rounding could have put it.
    #[inline]
    pub(crate) fn is_inside_wall(&self, centre: DVec2, radius: f64) -> bool {
        let skin = f64::from(self.frame.skin);
        if radius > skin {
            return !self.has_room(centre, radius - skin);
        }
        let is_wall = |place: DVec2| self.cell(tile_of(place)).tile.is_wall();
        let corners = [[-skin, -skin], [skin, -skin], [-skin, skin], [skin, skin]];
        is_wall(centre) && corners.into_iter().all(|offset| is_wall(centre + DVec2::from(offset)))
    }

    /// The nearest wall that a circle overlaps, or else a tile off the map.
    fn wall_under(&self, centre: DVec2, radius: f64) -> [i32; 2] {
        let mut nearest = (radius.next_up(), [-1; 2]);
        self.for_each_wall(centre - radius, centre + radius, |tile, _| {
            let low = DVec2::from(tile.map(f64::from));
            let distance = centre.distance(centre.clamp(low, low + 1.0));
            if distance < nearest.0 {
                nearest = (distance, tile);
            }
        });
        nearest.1
    }
}
