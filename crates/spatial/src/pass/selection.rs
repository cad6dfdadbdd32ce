//! The passes that hand a closure each item with a list of its neighbours.

use super::criteria::{Angles, Criteria};
use super::lists::{Lists, Neighbourhood};
use super::nearest::{Alone, Found};
use super::reach::Plan;
use super::{Block, GRAIN, LANES};
use crate::cone::{check_angle, check_heading};
use crate::shape::is_coordinate;
use crate::{Error, Flaw, Item};
use clawfin_core::threads::Threads;
use clawfin_simd::{all, dispatch};
use std::ops::{ControlFlow, Range};
use std::sync::{Mutex, PoisonError};

/// Results are written this many at a time.
pub(super) const HELD: usize = 32;

/// A pass over some of each item's [`Neighbours`](crate::Neighbours): those that it seeks, those in its cone, or the
/// nearest of those. The order of the calls does not matter, and a repeated one replaces the last. Nothing runs until you map or fold it.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Selection<'a> {
    plan: Plan<'a>,
    criteria: Criteria<'a>,
    count: Option<usize>,
}

impl<'a> Selection<'a> {
    pub(super) fn of(plan: Plan<'a>) -> Self {
        Self { plan, criteria: Criteria::default(), count: None }
    }

    /// See [`Neighbours::nearest`](crate::Neighbours::nearest).
    pub fn nearest(self, count: usize) -> Self {
        Self { count: Some(count), ..self }
    }

    /// See [`Neighbours::seeking`](crate::Neighbours::seeking).
    pub fn seeking(self, masks: &'a [u32]) -> Result<Self, Error> {
        self.plan.seekers.check_column("masks", masks.len())?;
        Ok(Self { criteria: Criteria { masks: Some(masks), ..self.criteria }, ..self })
    }

    /// See [`Neighbours::cones`](crate::Neighbours::cones).
    pub fn cones(self, headings: &'a [[f32; 2]], angle: f32) -> Result<Self, Error> {
        check_angle(angle).map_err(Error::BadQuery)?;
        self.with_cones(headings, Angles::Same(angle))
    }

    /// See [`Neighbours::cones_each`](crate::Neighbours::cones_each).
    pub fn cones_each(self, headings: &'a [[f32; 2]], angles: &'a [f32]) -> Result<Self, Error> {
        self.plan.seekers.check_column("angles", angles.len())?;
        if !dispatch!(_ => all(angles, |angle| (0.0..f32::INFINITY).contains(&angle))) {
            self.check_each(|row| check_angle(angles[row]))?;
        }
        self.with_cones(headings, Angles::Each(angles))
    }

    fn with_cones(self, headings: &'a [[f32; 2]], angles: Angles<'a>) -> Result<Self, Error> {
        self.plan.seekers.check_column("headings", headings.len())?;
        if !dispatch!(_ => all(headings.as_flattened(), is_coordinate)) {
            self.check_each(|row| check_heading(headings[row]))?;
        }
        Ok(Self { criteria: Criteria { cones: Some((headings, angles)), ..self.criteria }, ..self })
    }

    /// Names the item with the lowest key whose row has a flaw.
    fn check_each(&self, check: impl Fn(usize) -> Result<(), Flaw>) -> Result<(), Error> {
        let flawed = self
            .plan
            .seekers
            .iter()
            .filter_map(|item| Some((item.key(), check(item.row()).err()?)));
        flawed
            .min_by_key(|&(key, _)| key)
            .map_or(Ok(()), |(key, flaw)| Err(Error::BadItem { key, flaw }))
    }

    /// See [`Neighbours::map`](crate::Neighbours::map).
    pub fn map<T: Send>(
        self,
        results: &mut [T],
        compute: impl Fn(Item<'a>, Neighbourhood<'_>) -> T + Sync,
    ) -> Result<(), Error> {
        self.plan.seekers.check_column("results", results.len())?;
        self.plan.among.owner.check_rows("among")?;
        if self.plan.seekers.rows_are_slots() {
            self.map_slots(results, compute);
            return Ok(());
        }
        // Keys are scattered over `results`, so threads take turns to write what they hold.
        let (results, found) = (Mutex::new(results), self.find_nearest());
        let write = |held: &mut [Option<(usize, T)>]| {
            let mut results = results.lock().unwrap_or_else(PoisonError::into_inner);
            held.iter_mut()
                .filter_map(Option::take)
                .for_each(|(row, result)| results[row] = result);
        };
        self.threads().for_each(0..self.plan.seekers.block_count(), GRAIN, |blocks| {
            let (mut held, mut len) = ([const { None }; HELD], 0);
            self.visit(found.as_ref(), blocks, |item, near| {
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

    /// See [`Neighbours::map_with_keys`](crate::Neighbours::map_with_keys).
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
        let found = self.find_nearest();
        self.threads().for_each((0..results.len(), results), GRAIN * LANES, |(slots, results)| {
            self.visit(
                found.as_ref(),
                slots.start / LANES..slots.end.div_ceil(LANES),
                |item, near| {
                    results[item.slot() - slots.start] = compute(item, near);
                },
            );
        });
    }

    /// See [`Neighbours::fold`](crate::Neighbours::fold).
    pub fn fold<T: Send>(
        self,
        start: impl Fn() -> T + Sync,
        fold: impl Fn(&mut T, Item<'a>, Neighbourhood<'_>) + Sync,
        merge: impl Fn(T, T) -> T + Sync,
    ) -> T {
        let found = self.find_nearest();
        let job = |blocks: Range<usize>| {
            let mut share = start();
            self.visit(found.as_ref(), blocks, |item, near| fold(&mut share, item, near));
            share
        };
        self.threads().reduce(0..self.plan.seekers.block_count(), GRAIN, &job, &merge)
    }

    /// A pass that looks for edges has a short reach, and sorts its lists instead.
    fn find_nearest(&self) -> Option<Found<'a>> {
        let count = self.count.filter(|_| self.plan.centres_only())?;
        Some(Found::search(self.plan, self.criteria, count))
    }

    #[inline(always)]
    fn visit(
        self,
        found: Option<&Found<'a>>,
        blocks: Range<usize>,
        mut visit: impl FnMut(Item<'a>, Neighbourhood<'_>),
    ) {
        let (seekers, among, mut alone) =
            (self.plan.seekers, self.plan.among.owner, Alone::default());
        if let Some(found) = found {
            for item in
                (blocks.start * LANES..blocks.end * LANES).filter_map(|slot| seekers.at(slot))
            {
                visit(item, Neighbourhood::new(among, found.of(item, &mut alone)));
            }
            return;
        }
        let mut lists = Lists::new();
        let _ = Block::each(self.plan, blocks, |block| {
            lists.fill(block, &self.criteria);
            for item in block.slots().filter_map(|slot| seekers.at(slot)) {
                let mut slots = lists.of(&block.plan, &self.criteria, item.slot());
                if let Some(count) = self.count {
                    slots = alone.nearest_of(
                        item,
                        slots.iter().map(|&slot| among.item(slot as usize)),
                        count,
                    );
                }
                visit(item, Neighbourhood::new(among, slots));
            }
            ControlFlow::Continue(())
        });
    }

    fn threads(&self) -> Threads {
        Threads::for_rows(self.plan.seekers.len())
    }
}
