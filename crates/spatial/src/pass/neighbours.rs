//! The neighbours of every item.

use super::reach::{Plan, Reach};
use super::selection::{HELD, Selection};
use super::{Block, GRAIN, LANES, Neighbourhood};
use crate::error::check_length;
use crate::scope::Scope;
use crate::shape::check_reach;
use crate::{Error, Index, Item};
use clawfin_core::threads::Threads;
use clawfin_simd::dispatch;
use std::ops::ControlFlow;

impl Index {
    /// For every item, the other items whose centres are within `radius` of its own.
    pub fn neighbours(&self, radius: f32) -> Result<Neighbours<'_>, Error> {
        Ok(Neighbours::new(self, Reach::Uniform(check_reach(radius).map_err(Error::BadQuery)?)))
    }

    /// Like [`neighbours`](Self::neighbours), where each item looks as far as `radii` says in its [row](Item::row).
    pub fn neighbours_by_key<'a>(&'a self, radii: &'a [f32]) -> Result<Neighbours<'a>, Error> {
        self.check_column("radii", radii.len())?;
        for (row, &radius) in radii.iter().enumerate() {
            let key = if self.rows_are_slots() { self.keys()[row] } else { row as u64 };
            check_reach(radius).map_err(|flaw| Error::BadItem { key, flaw })?;
        }
        Ok(Neighbours::new(self, Reach::ByKey(radii)))
    }

    /// Like [`neighbours`](Self::neighbours), where each item looks `factor` times its own radius.
    pub fn neighbours_scaled(&self, factor: f32) -> Result<Neighbours<'_>, Error> {
        Ok(Neighbours::new(self, Reach::Scaled(check_reach(factor).map_err(Error::BadQuery)?)))
    }

    /// For every item, the other items that it overlaps or touches: [`pairs`](Self::pairs), seen
    /// from both sides.
    pub fn neighbours_touching(&self) -> Neighbours<'_> {
        Neighbours::new(self, Reach::Touching)
    }

    /// For the item in slot `n`, the other items whose edges are within `radii[n]` of its centre. An
    /// item whose radius is negative or NaN has no neighbours, and costs no search.
    pub fn neighbours_touching_by_slot<'a>(
        &'a self,
        radii: &'a [f32],
    ) -> Result<Neighbours<'a>, Error> {
        self.check_rows("radii")?;
        check_length("radii", radii.len(), self.keys().len())?;
        Ok(Neighbours::new(self, Reach::BySlot(radii)))
    }
}

/// A parallel pass over the neighbours of every item. Nothing runs until you map or fold it.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Neighbours<'a> {
    pub(super) plan: Plan<'a>,
}

impl<'a> Neighbours<'a> {
    fn new(index: &'a Index, reach: Reach<'a>) -> Self {
        let plan = Plan {
            seekers: index,
            among: Scope::whole(index, None),
            reach,
            seeker_layers: None,
            later_only: false,
            width: LANES,
        };
        Self { plan }
    }

    /// Counts only the items in any of `layers` as neighbours.
    pub fn layers(self, layers: u32) -> Self {
        Self {
            plan: Plan { among: Scope::whole(self.plan.among.owner, Some(layers)), ..self.plan },
        }
    }

    /// Looks for the neighbours in `other` instead: players, say, for an index of enemies. It is the wrap of `other` that counts.
    pub fn among(self, other: &'a Index) -> Self {
        Self { plan: Plan { among: Scope::whole(other, self.plan.among.layers), ..self.plan } }
    }

    /// Keeps each item's nearest `count` neighbours, nearest first. That is by their centres, and of equals the lowest
    /// key comes first. The pass's radius is the range, and may be infinite.
    ///
    /// Up to 16 are found with SIMD, at any distance. For more, it falls back to a slower query for each item. It also
    /// does so for an item with nothing nearby in its cone, so keep the range short when you use cones.
    ///
    /// ```
    /// # use clawfin_spatial::{Index, Items};
    /// let mut index = Index::default();
    /// index.rebuild(Items::points(&[0.0, 3.0, 50.0], &[0.0, 4.0, 4.0]))?;
    ///
    /// let mut gaps = [None; 3];
    /// let nearest = index.neighbours(f32::INFINITY)?.nearest(1);
    /// nearest.map(&mut gaps, |me, mut near| near.next().map(|other| me.distance_to(other)))?;
    /// assert_eq!(gaps, [Some(5.0), Some(5.0), Some(47.0)]);
    /// # Ok::<(), clawfin_spatial::Error>(())
    /// ```
    pub fn nearest(self, count: usize) -> Selection<'a> {
        self.all().nearest(count)
    }

    /// Keeps, for each item, the neighbours in any of the layers that `masks` has in its [row](Item::row): its enemies, say.
    pub fn seeking(self, masks: &'a [u32]) -> Result<Selection<'a>, Error> {
        self.all().seeking(masks)
    }

    /// Keeps, for each item, the neighbours in a [cone](crate::Search::cone) of this angle about the heading in its
    /// [row](Item::row). In a kernel, use [`Near::in_cone`](crate::Near::in_cone).
    pub fn cones(self, headings: &'a [[f32; 2]], angle: f32) -> Result<Selection<'a>, Error> {
        self.all().cones(headings, angle)
    }

    /// Like [`cones`](Self::cones), with an angle in each row too.
    pub fn cones_each(
        self,
        headings: &'a [[f32; 2]],
        angles: &'a [f32],
    ) -> Result<Selection<'a>, Error> {
        self.all().cones_each(headings, angles)
    }

    pub(crate) fn all(self) -> Selection<'a> {
        Selection::of(self.plan)
    }

    /// Sets each item's [row](Item::row) of `results` to what `compute` makes of it and its neighbours. Other rows stay as they are.
    ///
    /// ```
    /// # use clawfin_spatial::{Index, Items};
    /// let mut index = Index::default();
    /// index.rebuild(Items::points(&[0.0, 3.0, 50.0], &[0.0, 4.0, 0.0]))?;
    ///
    /// let (health, mut support) = ([10, 20, 30], [0; 3]);
    /// index.neighbours(5.0)?.map(&mut support, |_, near| near.map(|ally| health[ally.key() as usize]).sum())?;
    /// assert_eq!(support, [20, 10, 0]);
    /// # Ok::<(), clawfin_spatial::Error>(())
    /// ```
    ///
    /// It allocates only for an item with hundreds of neighbours.
    pub fn map<T: Send>(
        self,
        results: &mut [T],
        compute: impl Fn(Item<'a>, Neighbourhood<'_>) -> T + Sync,
    ) -> Result<(), Error> {
        self.all().map(results, compute)
    }

    /// Like [`map`](Self::map), for keys of any size, such as entities: replaces the contents of `results`
    /// with each item's key and its result, in no promised order.
    pub fn map_with_keys<T: Default + Send>(
        self,
        results: &mut Vec<(u64, T)>,
        compute: impl Fn(Item<'a>, Neighbourhood<'_>) -> T + Sync,
    ) {
        self.all().map_with_keys(results, compute);
    }

    /// Folds every item with its neighbours, whatever its key. Each share of the items is folded into
    /// its own `start()`, and the shares are merged. For one answer everywhere, the result must not
    /// depend on the order.
    pub fn fold<T: Send>(
        self,
        start: impl Fn() -> T + Sync,
        fold: impl Fn(&mut T, Item<'a>, Neighbourhood<'_>) + Sync,
        merge: impl Fn(T, T) -> T + Sync,
    ) -> T {
        self.all().fold(start, fold, merge)
    }

    pub(super) fn threads(&self) -> Threads {
        Threads::for_rows(self.plan.seekers.len())
    }

    /// The pass for vector kernels: runs `kernel` on every [`Block`], and stores what it returns for
    /// block `n` in `results[n]`.
    ///
    /// Closures marked `#[inline(always)]` are compiled for each vector level, so plain loops over
    /// the lanes use the best instructions that the processor has.
    ///
    /// ```
    /// # use clawfin_spatial::{Index, Items, LANES};
    /// let mut index = Index::default();
    /// index.rebuild(Items::points(&[0.0, 3.0, 50.0], &[0.0, 4.0, 0.0]))?;
    ///
    /// // How many points are within 5 of each, itself included?
    /// let mut counts = vec![[0; LANES]; index.block_count()];
    /// index.neighbours(5.0)?.map_blocks(&mut counts, |block| {
    ///     let (xs, ys, mut counts) = (block.xs(), block.ys(), [0; LANES]);
    ///     block.scan(|near| {
    ///         for (x, y) in near.xs().iter().zip(near.ys()) {
    ///             for lane in 0..LANES {
    ///                 let (dx, dy) = (x - xs[lane], y - ys[lane]);
    ///                 counts[lane] += u32::from(dx * dx + dy * dy <= 25.0);
    ///             }
    ///         }
    ///     });
    ///     counts
    /// })?;
    /// let slot = index.get(1).unwrap().slot();
    /// assert_eq!(counts.as_flattened()[slot], 2);
    /// # Ok::<(), clawfin_spatial::Error>(())
    /// ```
    pub fn map_blocks<T: Send>(
        self,
        results: &mut [T],
        kernel: impl Fn(&mut Block<'a>) -> T + Sync,
    ) -> Result<(), Error> {
        check_length("results", results.len(), self.plan.seekers.block_count())?;
        self.threads().for_each((0..results.len(), results), GRAIN, |(blocks, results)| {
            // Stored one at a time, each result would wait for its own cache line.
            let (mut held, mut len) = ([const { None }; HELD], 0);
            let mut results = results.iter_mut();
            let mut write = |held: &mut [Option<T>]| {
                held.iter_mut()
                    .filter_map(Option::take)
                    .zip(&mut results)
                    .for_each(|(new, old)| *old = new);
            };
            let _ = dispatch!(_ => Block::each(self.plan, blocks, #[inline(always)] |block| {
                held[len % HELD] = Some(kernel(block));
                len += 1;
                if len % HELD == 0 {
                    write(&mut held);
                }
                ControlFlow::Continue(())
            }));
            write(&mut held);
        });
        Ok(())
    }
}
