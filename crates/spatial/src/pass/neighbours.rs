//! The neighbours of every item.

use super::reach::{Plan, Reach};
use super::{Block, GRAIN};
use crate::error::check_length;
use crate::shape::check_reach;
use crate::{Error, Index, Item};
use clawfin_internal::parallel::Threads;
use std::ops::ControlFlow;

impl Index {
    /// For every item, the other items whose centres are within `radius` of its own.
    pub fn neighbours(&self, radius: f32) -> Result<Neighbours<'_>, Error> {
        Ok(Neighbours::new(self, Reach::Uniform(check_reach(radius).map_err(Error::BadQuery)?)))
    }

    /// Like [`neighbours`](Self::neighbours), where the item with key `k` looks as far as `radii[k]`.
    pub fn neighbours_each<'a>(&'a self, radii: &'a [f32]) -> Result<Neighbours<'a>, Error> {
        self.check_keys_within("radii", radii.len())?;
        for (key, &radius) in (0..).zip(radii) {
            check_reach(radius).map_err(|flaw| Error::BadItem { key, flaw })?;
        }
        Ok(Neighbours::new(self, Reach::ByKey(radii)))
    }

    /// Checks that every key is a row of a column of this length.
    pub(crate) fn check_keys_within(&self, column: &'static str, len: usize) -> Result<(), Error> {
        let highest = if self.vacant == 0 {
            self.keys().iter().copied().max()
        } else {
            self.iter().map(Item::key).max()
        };
        match highest {
            Some(key) if key >= len as u64 => Err(Error::NoRow { column, len, key }),
            _ => Ok(()),
        }
    }
}

/// A parallel pass over the neighbours of every item. Nothing runs until you map or fold it.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Neighbours<'a> {
    plan: Plan<'a>,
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
        };
        Self { plan }
    }

    /// Counts only the items in any of `layers` as neighbours.
    pub fn layers(self, layers: u32) -> Self {
        Self { plan: Plan { layers: Some(layers), ..self.plan } }
    }

    /// The pass for vector kernels: runs `kernel` on every [`Block`], and stores what it returns for
    /// block `n` in `results[n]`. Nothing is allocated.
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
        Threads::for_bodies(self.plan.seekers.len()).for_each(
            (0..results.len(), results),
            GRAIN,
            |(blocks, results)| {
                let mut results = results.iter_mut();
                let _ = Block::each(self.plan, blocks, |block| {
                    if let Some(result) = results.next() {
                        *result = kernel(block);
                    }
                    ControlFlow::Continue(())
                });
            },
        );
        Ok(())
    }
}
