//! The narrowphase of the simple pairs that are not two plain discs, eight at a time.

use super::owner::Owner;
use super::proxy::Proxy;
use super::strips::{Slot, Strip};
use crate::world::geometry::Hull;
use crate::world::geometry::lanes::Manifolds;
use crate::world::tolerances::SLOP;
use clawfin_core::math;
use clawfin_simd::*;
use glam::Vec2;

/// Stands for any disc in lanes, where circles are not worked out.
static DISC: Hull = Hull::circle(Vec2::ZERO, 1.0);

/// A walk through one strip's pairs.
pub(super) struct Simple<'a> {
    strip: &'a Strip,
    number: usize,
    pairs: &'a [[u32; 2]],
    next: usize,
    /// Of the eight pairs that the last one taken is among: the other's part, and the manifold.
    pieces: [&'a Hull; LANES],
    manifolds: Manifolds,
}

impl<'a> Simple<'a> {
    pub(super) fn new(strip: &'a Strip, number: usize, pairs: &'a [[u32; 2]]) -> Self {
        Self {
            strip,
            number,
            pairs,
            next: 0,
            pieces: [&DISC; LANES],
            manifolds: Manifolds::default(),
        }
    }

    /// The place in the strip of the next pair's owner.
    #[inline(always)]
    pub(super) fn next_owner(&self) -> Option<usize> {
        self.pairs.get(self.next).map(|&[owner, _]| owner as usize)
    }

    /// Adds the contacts of the next pairs, as long as they are this owner's.
    #[inline(always)]
    pub(super) fn run(&mut self, owner: &mut Owner<'_>) {
        while let Some(&[_, other]) =
            self.pairs.get(self.next).filter(|pair| pair[0] as usize == owner.slot.nth())
        {
            let lane = self.next % LANES;
            if lane == 0 {
                self.look_ahead();
            }
            self.next += 1;
            let slot = Slot::new(self.number, other as usize);
            match self.manifolds.get(lane) {
                Some(manifold) => owner.judge(
                    &self.strip.proxies[other as usize],
                    slot,
                    self.pieces[lane],
                    &manifold,
                ),
                None => owner.collide(slot),
            }
        }
    }

    #[inline(never)]
    fn look_ahead(&mut self) {
        let strip = self.strip;
        let mut hulls = [[&DISC; LANES]; 2];
        let mut proxies = [[&strip.proxies[0]; LANES]; 2];
        for (lane, &[owner, other]) in self.pairs[self.next..].iter().take(LANES).enumerate() {
            for (side, nth) in [(0, other as usize), (1, owner as usize)] {
                hulls[side][lane] = strip.hulls(nth).first().unwrap_or(&DISC);
                proxies[side][lane] = &strip.proxies[nth];
            }
        }
        self.pieces = hulls[0];
        dispatch!(simd => {
            let slops: [f32; LANES] = std::array::from_fn(|lane| math::min(hulls[0][lane].inner, hulls[1][lane].inner));
            self.manifolds.find(simd, &hulls, Proxy::reaches(simd, &proxies), load(simd, &slops, 0) * SLOP);
        });
    }
}
