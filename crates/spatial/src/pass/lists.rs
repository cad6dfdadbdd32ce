//! Turns a block's candidates into one exact list of neighbours for each of its items.

use super::reach::Reach;
use super::{Block, Candidates};
use crate::{Index, Item, Shape};
use clawfin_simd::*;
use std::iter::FusedIterator;

/// The neighbours of one item, in no promised order.
#[derive(Clone, Debug)]
pub struct Neighbourhood<'a> {
    index: &'a Index,
    slots: std::slice::Iter<'a, u32>,
}

impl<'a> Iterator for Neighbourhood<'a> {
    type Item = Item<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Item<'a>> {
        self.slots.next().map(|&slot| self.index.item(slot as usize))
    }

    #[inline(always)]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.slots.size_hint()
    }
}

impl ExactSizeIterator for Neighbourhood<'_> {}
impl FusedIterator for Neighbourhood<'_> {}

const ROOM: usize = Candidates::MAX + LANES;

pub(super) struct Lists {
    slots: [[u32; ROOM]; LANES],
    lens: [usize; LANES],
    /// The list of one item that has more neighbours than there is room for above.
    long: Vec<u32>,
}

impl Lists {
    #[inline(always)]
    pub(super) fn new() -> Self {
        Self { slots: [[0; ROOM]; LANES], lens: [0; LANES], long: Vec::new() }
    }

    /// Visits each item of `block` with its neighbours.
    #[inline(always)]
    pub(super) fn visit<'a>(
        &mut self,
        block: &mut Block<'a>,
        mut visit: impl FnMut(Item<'a>, Neighbourhood<'_>),
    ) {
        let (seekers, index) = (block.plan.seekers, block.plan.among);
        let complete = self.fill(block);
        for (lane, slot) in
            block.slots().enumerate().filter(|&(_, slot)| seekers.columns.is_live(slot))
        {
            let slots = if complete {
                &self.slots[lane][..self.lens[lane]]
            } else {
                self.search_alone(block, slot)
            };
            visit(seekers.item(slot), Neighbourhood { index, slots: slots.iter() });
        }
    }

    /// Returns whether the lists are complete: they had room, and circles were all there was to test.
    fn fill(&mut self, block: &mut Block<'_>) -> bool {
        let (plan, first, centres) = (block.plan, block.slots().start, [block.xs(), block.ys()]);
        let to_edges = !plan.centres_only();
        if to_edges && !(plan.seekers.has_only_circles() && plan.among.has_only_circles()) {
            return false;
        }
        // An item is not its own neighbour, but in another index its slot means nothing.
        let own_first = if std::ptr::eq(plan.seekers, plan.among) {
            first as u32
        } else {
            u32::MAX - LANES as u32
        };
        self.lens = [0; LANES];
        let flow = block.try_scan(|near| {
            if self.lens.iter().any(|len| len + near.slots().len() > Candidates::MAX) {
                return std::ops::ControlFlow::Break(());
            }
            dispatch!(simd => {
                let reach = plan.reaches(simd, first)[0];
                if to_edges {
                    self.extend::<_, true>(simd, centres, reach, own_first, near)
                } else {
                    self.extend::<_, false>(simd, centres, reach, own_first, near)
                }
            });
            std::ops::ControlFlow::Continue(())
        });
        flow.is_continue()
    }

    #[inline(always)]
    fn extend<S: Simd, const TO_EDGES: bool>(
        &mut self,
        simd: S,
        [xs, ys]: [&[f32; LANES]; 2],
        reach: f32x8<S>,
        own_first: u32,
        near: Candidates<'_>,
    ) {
        let ([near_xs, near_ys, near_radii], count) = (near.padded(), near.slots().len());
        let reach = reach.simd_lt(splat(simd, 0.0)).select(splat(simd, f32::NAN), reach);
        let (reaches, squares) = (reach.to_array(), (reach * reach).to_array());
        let mut lens = self.lens;
        for at in (0..count).step_by(LANES) {
            let real = counting_from(simd, at).simd_lt(i32x8::splat(simd, count as i32));
            let x = real.select(load(simd, near_xs, at), splat(simd, f32::NAN));
            let (y, slots) = (
                load(simd, near_ys, at),
                u32x8::from_slice(simd, &near.padded_slots()[at..at + LANES]),
            );
            for lane in 0..LANES {
                let (dx, dy) = (x - xs[lane], y - ys[lane]);
                let to_edge = load(simd, near_radii, at) + reaches[lane];
                let limit = if TO_EDGES { to_edge * to_edge } else { splat(simd, squares[lane]) };
                let keep = (dx * dx + dy * dy).simd_le(limit)
                    & !slots.simd_eq(u32x8::splat(simd, own_first + lane as u32));
                slots.pack(keep, &mut self.slots[lane][lens[lane]..][..LANES]);
                lens[lane] += keep.to_bitmask().count_ones() as usize;
            }
        }
        self.lens = lens;
    }

    #[inline(never)]
    fn search_alone(&mut self, block: &Block<'_>, slot: usize) -> &[u32] {
        let (plan, first) = (block.plan, block.slots().start);
        let reach = dispatch!(simd => plan.reaches(simd, first)[0].to_array())[slot - first];
        let own_slot = std::ptr::eq(plan.seekers, plan.among).then_some(slot);
        self.long.clear();
        let seeker = plan.seekers.item(slot);
        let search = match plan.reach {
            Reach::Touching => plan.among.touching(seeker.shape()),
            Reach::BySlot(_) => plan.among.touching(Shape::circle(seeker.centre(), reach)),
            _ => plan.among.centred_in(Shape::circle(seeker.centre(), reach)),
        };
        let is_compound = matches!(plan.reach, Reach::Touching) && seeker.parts().nth(1).is_some();
        if let Ok(all) = search {
            let others = |item: Item<'_>| {
                let is_hit = !is_compound || seeker.touches_item(item);
                self.long
                    .extend((is_hit && Some(item.slot()) != own_slot).then_some(item.slot() as u32))
            };
            plan.layers.map_or(all, |layers| all.layers(layers)).for_each(others);
        }
        &self.long
    }
}
