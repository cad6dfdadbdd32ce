//! Turns a block's candidates into one exact list of neighbours for each of its items.

use super::criteria::Criteria;
use super::reach::{Plan, Reach};
use super::{Block, Candidates};
use crate::cone::Cone;
use crate::convex::Convex;
use crate::{Index, Item, Shape, Wrap};
use clawfin_simd::*;
use std::iter::FusedIterator;

/// The neighbours of one item, in no promised order unless they are its [nearest](crate::Neighbours::nearest).
#[derive(Clone, Debug)]
pub struct Neighbourhood<'a> {
    index: &'a Index,
    slots: std::slice::Iter<'a, u32>,
}

impl<'a> Neighbourhood<'a> {
    #[inline(always)]
    pub(super) fn new(index: &'a Index, slots: &'a [u32]) -> Self {
        Self { index, slots: slots.iter() }
    }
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
    /// Whether those hold all the neighbours of the block.
    is_complete: bool,
    /// The list of one item that has more neighbours than there is room for above.
    long: Vec<u32>,
}

impl Lists {
    #[inline(always)]
    pub(super) fn new() -> Self {
        Self { slots: [[0; ROOM]; LANES], lens: [0; LANES], is_complete: false, long: Vec::new() }
    }

    /// Lists the neighbours of the items of `block`, if they have room and circles are all there is to test.
    pub(super) fn fill(&mut self, block: &mut Block<'_>, criteria: &Criteria<'_>) {
        let (plan, first, seam) = (block.plan, block.slots().start, block.seam());
        let to_edges = !plan.centres_only();
        self.is_complete =
            !to_edges || (plan.seekers.has_only_circles() && plan.among.owner.has_only_circles());
        if !self.is_complete {
            return;
        }
        self.lens = [0; LANES];
        let flow = block.try_scan(|near| {
            if self.lens.iter().any(|len| len + near.slots().len() > Candidates::MAX) {
                return std::ops::ControlFlow::Break(());
            }
            dispatch!(simd => {
                let test = Test::of(simd, &plan, first, criteria, seam);
                // The usual cases each get a copy of the loop with no branches in it.
                match (to_edges, seam.is_none() && test.masks.is_none(), test.cones) {
                    (true, true, None) => self.extend(simd, &plan, first, near, Test::plain(true)),
                    (false, true, None) => self.extend(simd, &plan, first, near, Test::plain(false)),
                    (false, true, cones @ Some(_)) => self.extend(simd, &plan, first, near, Test { cones, ..Test::plain(false) }),
                    _ => self.extend(simd, &plan, first, near, test),
                }
            });
            std::ops::ControlFlow::Continue(())
        });
        self.is_complete = flow.is_continue();
    }

    /// The neighbours of an item of the block that was last filled.
    #[inline(always)]
    pub(super) fn of(&mut self, plan: &Plan<'_>, criteria: &Criteria<'_>, slot: usize) -> &[u32] {
        if self.is_complete {
            &self.slots[slot % LANES][..self.lens[slot % LANES]]
        } else {
            self.search_alone(plan, criteria, slot)
        }
    }

    #[inline(always)]
    fn extend<S: Simd>(
        &mut self,
        simd: S,
        plan: &Plan<'_>,
        first: usize,
        near: Candidates<'_>,
        test: Test<'_>,
    ) {
        let ([near_xs, near_ys, near_radii], count) = (near.padded(), near.slots().len());
        let (own, among) = (&plan.seekers.columns, &plan.among.owner.columns);
        let (xs, ys) =
            (load(simd, &own.xs, first).to_array(), load(simd, &own.ys, first).to_array());
        // An item is not its own neighbour, but in another index its slot means nothing.
        let own_first = if plan.is_in_one_index() { first as u32 } else { u32::MAX - LANES as u32 };
        let reach = plan.reaches(simd, first)[0];
        let reach = reach.simd_lt(splat(simd, 0.0)).select(splat(simd, f32::NAN), reach);
        let (reaches, squares) = (reach.to_array(), (reach * reach).to_array());
        let mut lens = self.lens;
        for at in (0..count).step_by(LANES) {
            let real = counting_from(simd, at).simd_lt(i32x8::splat(simd, count as i32));
            let x = real.select(load(simd, near_xs, at), splat(simd, f32::NAN));
            let y = load(simd, near_ys, at);
            let slots = u32x8::from_slice(simd, &near.padded_slots()[at..at + LANES]);
            let mut layers = [0; LANES];
            if test.masks.is_some() {
                layers
                    .iter_mut()
                    .zip(&near.slots()[at..])
                    .for_each(|(own, &slot)| *own = among.layers(slot as usize));
            }
            for lane in 0..LANES {
                let mut offset = [x - xs[lane], y - ys[lane]];
                if let Some(wrap) = test.seam {
                    offset = wrap.fold(offset);
                }
                let to_edge = load(simd, near_radii, at) + reaches[lane];
                let limit =
                    if test.to_edges { to_edge * to_edge } else { splat(simd, squares[lane]) };
                let mut keep = (offset[0] * offset[0] + offset[1] * offset[1]).simd_le(limit)
                    & !slots.simd_eq(u32x8::splat(simd, own_first + lane as u32));
                if let Some(masks) = &test.masks {
                    keep &= (u32x8::from_slice(simd, &layers) & masks[lane]).simd_ne(0);
                }
                if let Some([x, y, cos, sin]) = &test.cones {
                    keep &= Cone { heading: [x[lane], y[lane]], edge: [cos[lane], sin[lane]] }
                        .holds_each(offset);
                }
                slots.pack(keep, &mut self.slots[lane][lens[lane]..][..LANES]);
                lens[lane] += keep.to_bitmask().count_ones() as usize;
            }
        }
        self.lens = lens;
    }

    #[inline(never)]
    fn search_alone(&mut self, plan: &Plan<'_>, criteria: &Criteria<'_>, slot: usize) -> &[u32] {
        let (among, seeker, reach) =
            (plan.among.owner, plan.seekers.item(slot), plan.reach_of(slot));
        let (mask, cone) = (criteria.mask_of(seeker), criteria.cone_of(seeker));
        let search = match plan.reach {
            Reach::Touching => among.touching(seeker.shape()),
            Reach::BySlot(_) => among.touching(Shape::circle(seeker.centre(), reach)),
            _ => among.centred_in(Shape::circle(seeker.centre(), reach)),
        };
        // The shape of a compound or a polygon is only the box around it.
        let is_boxed = matches!(plan.reach, Reach::Touching)
            && !matches!(seeker.only_piece(), Some(Convex::Shape(_)));
        let is_neighbour = |item: Item<'_>| {
            !(plan.is_in_one_index() && item.slot() == slot)
                && mask.is_none_or(|mask| item.layers() & mask != 0)
                && cone.is_none_or(|cone| cone.holds(seeker.offset_to(item)))
                && (!is_boxed || seeker.touches_item(item))
        };
        self.long.clear();
        if let Ok(all) = search {
            all.in_scope(plan.among).for_each(|item| {
                self.long.extend(is_neighbour(item).then_some(item.slot() as u32))
            });
        }
        &self.long
    }
}

/// What a candidate must pass, beside the reach.
#[derive(Clone, Copy)]
struct Test<'a> {
    to_edges: bool,
    seam: Option<&'a Wrap>,
    masks: Option<[u32; LANES]>,
    /// Each lane's heading, and its edge.
    cones: Option<[[f32; LANES]; 4]>,
}

impl<'a> Test<'a> {
    #[inline(always)]
    fn plain(to_edges: bool) -> Self {
        Self { to_edges, seam: None, masks: None, cones: None }
    }

    #[inline(always)]
    fn of<S: Simd>(
        simd: S,
        plan: &Plan<'_>,
        first: usize,
        criteria: &Criteria<'_>,
        seam: Option<&'a Wrap>,
    ) -> Self {
        let own = &plan.seekers.columns;
        let mut test = Self {
            seam,
            masks: criteria.masks_of_block(own, first),
            ..Self::plain(!plan.centres_only())
        };
        if let Some(Cone { heading: [x, y], edge: [cos, sin] }) =
            criteria.cones_of_block(simd, own, first)
        {
            test.cones = Some([x.to_array(), y.to_array(), cos.to_array(), sin.to_array()]);
        }
        test
    }
}
