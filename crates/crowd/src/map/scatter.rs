//! Random places for agents to start from.

use super::tile_map::TileMap;
use crate::Error;
use crate::limits::MAX_RADIUS;
use clawfin_core::{Random, check};
use clawfin_spatial::MAX_ITEMS;
use glam::DVec2;

/// Places in rows, in tiles.
#[derive(Clone, Copy)]
struct Lattice {
    pitch: DVec2,
    first: DVec2,
    /// How far every other row is shifted.
    stagger: f64,
}

impl Lattice {
    fn square(pitch: f64) -> Self {
        Self { pitch: DVec2::splat(pitch), first: DVec2::splat(0.5 * pitch), stagger: 0.0 }
    }

    /// The tightest packing of circles.
    fn hexagonal(radius: f64) -> Self {
        let pitch = DVec2::new(2.0, 3.0_f64.sqrt()) * radius;
        Self { pitch, first: DVec2::splat(radius), stagger: radius }
    }

    fn sites(self, extent: DVec2) -> impl Iterator<Item = DVec2> {
        let [columns, rows] = (extent / self.pitch).to_array().map(|count| count.ceil() as u32);
        (0..rows).flat_map(move |y| {
            let shift = DVec2::X * (self.stagger * f64::from(y % 2));
            (0..columns)
                .map(move |x| self.first + shift + self.pitch * DVec2::new(x.into(), y.into()))
        })
    }
}

impl TileMap {
    /// So many random places where circles of this radius overlap no wall and no other, among those that `is_allowed`.
    /// They come row by row.
    pub fn scatter(
        &self,
        count: usize,
        radius: f32,
        seed: u64,
        is_allowed: impl Fn([f32; 2]) -> bool,
    ) -> Result<Vec<[f32; 2]>, Error> {
        check("count", count, 0..=MAX_ITEMS)?;
        let (frame, size) = (self.frame, self.check_radius(radius)?);
        let fits = |site: DVec2| {
            self.has_room(site, size * (1.0 - 1e-6)) && is_allowed(frame.to_point(site).into())
        };
        let mut most = 0;
        for lattice in self.lattices(count, size) {
            let sites = || lattice.sites(frame.extent()).filter(|&site| fits(site));
            let mut left = sites().count();
            most = most.max(left);
            if left < count {
                continue;
            }
            // Knuth's selection sampling, so that the sites need no memory.
            let (mut random, mut places) = (Random::seeded(seed), Vec::with_capacity(count));
            let play = (0.5 * lattice.pitch.min_element() - size).max(0.0) as f32;
            for site in sites() {
                if random.below(left) < count - places.len() {
                    let moved =
                        site + DVec2::from([(); 2].map(|()| random.between(-play, play).into()));
                    places.push(frame.to_point(if fits(moved) { moved } else { site }).into());
                }
                left -= 1;
            }
            return Ok(places);
        }
        Err(Error::NoRoom { count, radius, room: most })
    }

    /// From loose to tight. Square ones are in step with the tiles, so they fill corridors too.
    fn lattices(&self, count: usize, radius: f64) -> Vec<Lattice> {
        let diameter = 2.0 * radius * (1.0 - 1e-6);
        if diameter > 1.0 {
            let pitch = diameter.ceil();
            let shifted = |by: f64| Lattice {
                first: DVec2::splat(0.5 * pitch + by),
                ..Lattice::square(pitch)
            };
            let squares = (0..pitch as u32).map(|by| shifted(by.into()));
            return squares.chain([Lattice::hexagonal(radius)]).collect();
        }
        // No lattice has far more sites than are asked for, however small the circles are.
        let finest = (4.0 * MAX_ITEMS as f64 / self.frame.extent().element_product()).sqrt();
        let most = (1.0 / diameter).min(finest).floor();
        let least =
            (count as f64 / f64::from(self.totals.open.max(1))).sqrt().ceil().clamp(1.0, most);
        let per_tile =
            std::iter::successors(Some(least), |&last| (last < most).then(|| most.min(2.0 * last)));
        let tightest = (most * diameter > 0.5).then(|| Lattice::hexagonal(radius));
        per_tile.map(|count| Lattice::square(1.0 / count)).chain(tightest).collect()
    }

    /// An agent's radius, in tiles.
    pub(crate) fn check_radius(&self, radius: f32) -> Result<f64, Error> {
        let tile = self.frame.tile_size;
        check("radius", radius, 1e-3 * tile..=MAX_RADIUS * tile)?;
        Ok(self.frame.length_in_tiles(radius))
    }
}
