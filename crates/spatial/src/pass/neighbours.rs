//! The neighbours of every item.

use super::lists::Lists;
use super::reach::{Plan, Reach};
use super::{Block, GRAIN, LANES, Neighbourhood};
use crate::error::check_length;
use crate::shape::check_reach;
use crate::{Error, Index, Item};
use clawfin_core::threads::Threads;
use clawfin_simd::dispatch;
use std::ops::{ControlFlow, Range};
use std::sync::{Mutex, PoisonError};

/// Results are written this many at a time.
const HELD: usize = 32;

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
            among: index,
            reach,
            seeker_layers: None,
            layers: None,
            later_only: false,
            width: LANES,
        };
        Self { plan }
    }

    /// Counts only the items in any of `layers` as neighbours.
    pub fn layers(self, layers: u32) -> Self {
        Self { plan: Plan { layers: Some(layers), ..self.plan } }
    }

    /// Looks for the neighbours in `other` instead: players, say, for an index of enemies.
    pub fn among(self, other: &'a Index) -> Self {
        Self { plan: Plan { among: other, ..self.plan } }
    }

    /// Sets each item's [row](Item::row) of `results` to what `compute` makes of it and its neighbours.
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
        self.plan.seekers.check_column("results", results.len())?;
        self.plan.among.check_rows("among")?;
        if self.plan.seekers.rows_are_slots() {
            self.map_slots(results, compute);
            return Ok(());
        }
        // Keys are scattered over `results`, so threads take turns to write what they hold.
        let results = Mutex::new(results);
        let write = |held: &mut [Option<(usize, T)>]| {
            let mut results = results.lock().unwrap_or_else(PoisonError::into_inner);
            held.iter_mut()
                .filter_map(Option::take)
                .for_each(|(row, result)| results[row] = result);
        };
        self.threads().for_each(0..self.plan.seekers.block_count(), GRAIN, |blocks| {
            let (mut held, mut len) = ([const { None }; HELD], 0);
            self.visit(blocks, |item, near| {
                held[len % HELD] = Some((item.row(), compute(item, near)));
                len += 1;
                if len % HELD == 0 {
                    write(&mut held);
                }
            });
            write(&mut held);
        });
        Ok(())
    }

    /// Like [`map`](Self::map), for keys of any size, such as entities: replaces the contents of `results`
    /// with each item's key and its result, in no promised order.
    pub fn map_with_keys<T: Default + Send>(
        self,
        results: &mut Vec<(u64, T)>,
        compute: impl Fn(Item<'a>, Neighbourhood<'_>) -> T + Sync,
    ) {
        let columns = &self.plan.seekers.columns;
        results.resize_with(columns.len(), Default::default);
        self.map_slots(results, |item, near| (item.key(), compute(item, near)));
        if self.plan.seekers.vacant > 0 {
            let mut live = (0..columns.len()).map(|slot| columns.is_live(slot));
            results.retain(|_| live.next() == Some(true));
        }
    }

    fn map_slots<T: Send>(
        self,
        results: &mut [T],
        compute: impl Fn(Item<'a>, Neighbourhood<'_>) -> T + Sync,
    ) {
        self.threads().for_each((0..results.len(), results), GRAIN * LANES, |(slots, results)| {
            self.visit(slots.start / LANES..slots.end.div_ceil(LANES), |item, near| {
                results[item.slot() - slots.start] = compute(item, near);
            });
        });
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
        let job = |blocks: Range<usize>| {
            let mut share = start();
            self.visit(blocks, |item, near| fold(&mut share, item, near));
            share
        };
        self.threads().reduce(0..self.plan.seekers.block_count(), GRAIN, &job, &merge)
    }

    #[inline(always)]
    fn visit(self, blocks: Range<usize>, mut visit: impl FnMut(Item<'a>, Neighbourhood<'_>)) {
        let mut lists = Lists::new();
        let _ = Block::each(self.plan, blocks, |block| {
            lists.visit(block, &mut visit);
            ControlFlow::Continue(())
        });
    }

    pub(super) fn threads(&self) -> Threads {
        Threads::for_rows(self.plan.seekers.len())
    }

    /// The pass for vector kernels: runs `kernel` on every [`Block`], and stores what it returns for
    /// block `n` in `results[n]`. Nothing is allocated.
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
