//! The casts of many rays at once.

use super::hit::RayHit;
use super::legs::cast_each;
use super::ray::Ray;
use super::single::QUERIES_A_RAY;
use super::sink::Results;
use super::volley::RAYS;
use crate::error::check_length;
use crate::scope::Scope;
use crate::{Error, Index, Item};
use clawfin_core::threads::Threads;

const PIECE: usize = 16 * RAYS;

impl Index {
    /// Casts all of `rays`, in lanes and on all threads. Each gets the answer that [`cast`](Self::cast) would give it.
    ///
    /// ```
    /// # use clawfin_spatial::{Index, Items, Ray, Shape};
    /// let mut walls = Index::default();
    /// walls.rebuild(Items::shapes(&[Shape::segment([5.0, -1.0], [5.0, 1.0])]))?;
    ///
    /// let sights = [Ray::between([0.0, 0.0], [9.0, 0.0]), Ray::between([0.0, 0.0], [9.0, 9.0])];
    /// let mut is_blocked = [false; 2];
    /// walls.casts(&sights).any(&mut is_blocked)?;
    /// assert_eq!(is_blocked, [true, false]);
    /// # Ok::<(), clawfin_spatial::Error>(())
    /// ```
    pub fn casts<'a>(
        &'a self,
        rays: &'a [Ray],
    ) -> Casts<'a, impl Fn(usize, Item<'a>) -> bool + Copy + Sync> {
        Casts { index: self, rays, layers: None, filter: |_, _| true }
    }
}

/// The casts of a batch of rays. Nothing runs until you ask for their results.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Casts<'a, F> {
    index: &'a Index,
    rays: &'a [Ray],
    layers: Option<u32>,
    filter: F,
}

impl<'a, F: Fn(usize, Item<'a>) -> bool + Sync> Casts<'a, F> {
    /// Meets only the items in any of `layers`.
    pub fn layers(self, layers: u32) -> Self {
        Self { layers: Some(layers), ..self }
    }

    /// Passes through the items that `keep` rejects. It gets the ray's place in the batch too, so each can pass through
    /// whoever fired it, or its own team. It may be asked twice, and about items that turn out too far.
    pub fn filter(
        self,
        keep: impl Fn(usize, Item<'a>) -> bool + Sync,
    ) -> Casts<'a, impl Fn(usize, Item<'a>) -> bool + Sync> {
        let Self { index, rays, layers, filter } = self;
        Casts { index, rays, layers, filter: move |nth, item| filter(nth, item) && keep(nth, item) }
    }

    /// Sets each ray's place in `hits` to its nearest hit.
    pub fn first(self, hits: &mut [Option<RayHit>]) -> Result<(), Error> {
        self.run(hits, |scope, rays, first, results| {
            cast_each(
                scope,
                rays,
                &mut Results { results, keep: |nth, item| (self.filter)(first + nth, item) },
            );
        })
    }

    /// Sets each ray's place in `results` to whether it meets anything.
    pub fn any(self, results: &mut [bool]) -> Result<(), Error> {
        self.run(results, |scope, rays, first, results| {
            cast_each(
                scope,
                rays,
                &mut Results { results, keep: |nth, item| (self.filter)(first + nth, item) },
            );
        })
    }

    /// `cast` gets some of the rays, the place of the first, and their cleared results.
    fn run<T: Default + Send>(
        &self,
        results: &mut [T],
        cast: impl Fn(Scope<'a>, &[Ray], usize, &mut [T]) + Sync,
    ) -> Result<(), Error> {
        check_length("results", results.len(), self.rays.len())?;
        let wrap = self.index.wrap();
        for (nth, ray) in self.rays.iter().enumerate() {
            ray.check(wrap).map_err(|flaw| Error::BadRay { nth, flaw })?;
        }
        let queries = self.rays.len().saturating_mul(QUERIES_A_RAY);
        let scope = Scope::whole(self.index, self.layers).pruned(queries);
        let work = (0..results.len(), results);
        Threads::for_rows(queries).for_each(work, 2 * RAYS, |(nths, results)| {
            // Results are cleared a few at a time, so that they are still in the cache for their hits.
            for (first, results) in nths.step_by(PIECE).zip(results.chunks_mut(PIECE)) {
                results.fill_with(T::default);
                cast(scope, &self.rays[first..first + results.len()], first, results);
            }
        });
        Ok(())
    }
}
