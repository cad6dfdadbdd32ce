//! Runs a kernel on every block, and stores what it returns by row.

use super::results::Results;
use crate::error::{Error, check_length};
use crate::pass::GRAIN;
use crate::pass::batch::Batch;
use crate::pass::neighbours::Neighbours;
use clawfin_core::BadValue;
use clawfin_core::lanes::LANES;
use clawfin_core::threads::Split;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

/// Turns `|agents| { … }` into the kernel of [`Neighbours::map_lanes`]. The body is compiled for each set of vector
/// instructions. It gets eight [`Agents`](crate::Agents), and returns an [`Output`](clawfin_core::lanes::Output) for them.
///
/// A function of yours that takes lanes must be `#[inline(always)]` to get those instructions too.
#[macro_export]
macro_rules! kernel {
    (|$agents:pat_param| $body:expr $(,)?) => {
        |batch: &$crate::Batch<'_>, results: &mut [Option<_>]| {
            $crate::dispatch!(simd => for (block, result) in batch.iter().zip(results) {
                *result = Some(block.agents(simd).run(#[inline(always)] |$agents| $body));
            })
        }
    };
}

impl Neighbours<'_> {
    /// The fast pass: runs a [`kernel!`](crate::kernel) on eight items at a time, on all threads, and stores what it
    /// returns in their [rows](crate::Item::row) of `results`. For several columns, give a tuple and return one.
    ///
    /// ```
    /// # use clawfin_spatial::{Index, Items, kernel};
    /// let (xs, ys, heat) = ([0.0, 3.0, 4.0, 50.0], [0.0; 4], [1.0, 2.0, 4.0, 8.0]);
    /// let mut index = Index::default();
    /// index.rebuild(Items::points(&xs, &ys))?;
    ///
    /// let mut felt = [0.0; 4];
    /// index.neighbours(3.0)?.map_lanes(&mut felt, kernel!(|me| {
    ///     let mut sum = me.sum();
    ///     for other in me.neighbours() {
    ///         sum.add(other.mask(), heat[other.row()] / (1.0 + other.distance()));
    ///     }
    ///     sum.value()
    /// }))?;
    /// assert_eq!(felt, [0.5, 2.25, 1.0, 0.0]);
    /// # Ok::<(), clawfin_spatial::Error>(())
    /// ```
    ///
    /// It allocates only where eight items have over 500 candidates between them. A pass that looks for edges takes only
    /// points and circles.
    pub fn map_lanes<R: Results>(
        self,
        results: R,
        kernel: impl Fn(&Batch<'_>, &mut [Option<R::Arrays>]) + Sync,
    ) -> Result<(), Error> {
        let seekers = self.plan.seekers;
        let mut results = results.into_slices();
        self.check_indexes()?;
        let [shortest, longest] = R::lengths(&results);
        seekers.check_column("results", shortest)?;
        let blocks = 0..seekers.block_count();
        if seekers.rows_are_slots() {
            seekers.check_column("results", longest)?;
            self.threads().for_each(Piece::<R> { blocks, results }, GRAIN, |mut piece| {
                let first = piece.blocks.start;
                self.run_kernel(piece.blocks, &kernel, |done| {
                    for (block, arrays) in done {
                        R::store(&mut piece.results, (block - first) * LANES, &arrays);
                    }
                });
            });
            return Ok(());
        }
        // Keys are scattered over the columns, so threads take turns to write.
        let results = Mutex::new(&mut results);
        self.threads().for_each(blocks, GRAIN, |blocks| {
            self.run_kernel(blocks, &kernel, |done| {
                let mut results = results.lock().unwrap_or_else(PoisonError::into_inner);
                for (block, arrays) in done {
                    for item in (0..LANES).filter_map(|lane| seekers.at(block * LANES + lane)) {
                        R::store_lane(&mut results, item.row(), &arrays, item.slot() % LANES);
                    }
                }
            });
        });
        Ok(())
    }

    /// Like [`map_lanes`](Self::map_lanes), for a rule that is faster in stages. `kernel` gets a few dozen blocks of eight
    /// items, and their part of `results`, which has a row for each [block](crate::Index::block_count).
    ///
    /// Where one loop over the neighbours depends on the outcome of another, the processor has to wait for it. If each
    /// loop runs for the whole batch before the next starts, it has other blocks to work on.
    ///
    /// ```
    /// # use clawfin_core::{dispatch, lanes::{Floats, LANES}};
    /// # use clawfin_spatial::{Index, Items};
    /// let mut index = Index::default();
    /// index.rebuild(Items::points(&[0.0, 3.0, 7.0], &[0.0; 3]))?;
    ///
    /// // How many neighbours are less than twice as far as the nearest?
    /// let mut counts = vec![[0; LANES]; index.block_count()];
    /// index.neighbours(9.0)?.map_batches(&mut counts[..], |batch, counts| dispatch!(simd => {
    ///     let mut gaps = [Floats::splat(simd, f32::MAX); clawfin_spatial::Batch::MAX];
    ///     for (block, gap) in batch.iter().zip(&mut gaps) {
    ///         for other in block.agents(simd).neighbours() {
    ///             *gap = other.mask().select(gap.min(other.distance()), *gap);
    ///         }
    ///     }
    ///     for ((block, gap), count) in batch.iter().zip(gaps).zip(counts) {
    ///         *count = block.agents(simd).neighbours().nearer_than(gap * 2.0).count().to_array();
    ///     }
    /// }))?;
    /// assert_eq!(counts[0][..3], [1, 2, 2]);
    /// # Ok::<(), clawfin_spatial::Error>(())
    /// ```
    pub fn map_batches<W: Split>(
        self,
        results: W,
        kernel: impl Fn(&Batch<'_>, W) + Sync,
    ) -> Result<(), Error> {
        let blocks = 0..self.plan.seekers.block_count();
        self.check_indexes()?;
        check_length("results", results.rows(), blocks.len())?;
        self.threads().for_each((blocks, results), GRAIN, |(blocks, results)| {
            let mut rest = Some(results);
            Batch::each(&self.plan, blocks, &mut |batch| {
                let Some((own, others)) = rest.take().map(|rest| rest.split(batch.blocks().len()))
                else {
                    return;
                };
                rest = Some(others);
                kernel(batch, own);
            });
        });
        Ok(())
    }

    fn check_indexes(&self) -> Result<(), Error> {
        self.plan.seekers.check_rows("results")?;
        self.plan.among.owner.check_rows("among")?;
        let has_only_circles =
            self.plan.seekers.has_only_circles() && self.plan.among.owner.has_only_circles();
        if self.plan.centres_only() || has_only_circles {
            return Ok(());
        }
        let expected = "of points and circles alone, for a pass in lanes that looks for edges";
        Err(BadValue::new("index", format_args!("of other shapes too"), expected).into())
    }

    /// Hands `write` batches of blocks' numbers with their results.
    fn run_kernel<T>(
        self,
        blocks: Range<usize>,
        kernel: &impl Fn(&Batch<'_>, &mut [Option<T>]),
        mut write: impl FnMut(Done<'_, T>),
    ) {
        let mut results = [const { None }; Batch::MAX];
        Batch::each(&self.plan, blocks, &mut |batch| {
            let results = &mut results[..batch.blocks().len()];
            kernel(batch, results);
            write(Done { block: batch.blocks().start, results: results.iter_mut() });
        });
    }
}

struct Done<'a, T> {
    block: usize,
    results: std::slice::IterMut<'a, Option<T>>,
}

impl<T> Iterator for Done<'_, T> {
    type Item = (usize, T);

    #[inline(always)]
    fn next(&mut self) -> Option<(usize, T)> {
        self.block += 1;
        Some((self.block - 1, self.results.next()?.take()?))
    }
}

/// Some blocks, and their rows of the results.
struct Piece<R: Results> {
    blocks: Range<usize>,
    results: R::Slices,
}

impl<R: Results> Split for Piece<R> {
    fn rows(&self) -> usize {
        self.blocks.len()
    }

    fn split(self, at: usize) -> (Self, Self) {
        let (blocks, results) = (self.blocks.split(at), self.results.split(at * LANES));
        (
            Self { blocks: blocks.0, results: results.0 },
            Self { blocks: blocks.1, results: results.1 },
        )
    }
}
