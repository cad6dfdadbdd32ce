//! Finds the candidates that matter to any lane, and then tests those exactly.
//!
//! A root and a division cost four times the rest of a kernel, and most candidates are too far or the wrong size
//! for every lane. So the screen comes first. It turns the block on its side: eight candidates are in the lanes, and
//! the agents go by one at a time. An agent that sits out then costs nothing.

use super::neighbour::Neighbour;
use super::seekers::Seekers;
use clawfin_core::lanes::{Floats, LANES, Mask, Simd, Vectors};
use clawfin_simd::{SimdBase, f32x8, set_bits};

/// The screen takes this many candidates at a time, one for each bit of its answer.
pub(super) const SCREENED: usize = u64::BITS as usize;
/// With rims, the screen adds in another order than the exact test, so it looks a little farther.
const WIDER: f32 = 1.0001;

/// What a neighbour must be. The compiler knows which are `None`, and leaves out their tests.
#[derive(Clone, Copy)]
pub(super) struct Conditions<S: Simd> {
    pub(super) lanes: Option<Mask<S>>,
    pub(super) within: Option<Floats<S>>,
    /// Whether exactly that far is too far.
    pub(super) is_strict: bool,
    /// The part of a radius beyond this does not count as distance.
    pub(super) core: Option<Floats<S>>,
    pub(super) larger_than: Option<Floats<S>>,
    pub(super) smaller_than: Option<Floats<S>>,
}

impl<S: Simd> Conditions<S> {
    #[inline(always)]
    fn allow_size(&self, radius: Floats<S>) -> Mask<S> {
        let mut allowed = Mask::splat(radius.simd(), true);
        if let Some(low) = self.larger_than {
            allowed &= radius.gt(low);
        }
        if let Some(high) = self.smaller_than {
            allowed &= radius.lt(high);
        }
        allowed
    }
}

#[derive(Clone, Copy)]
pub(super) struct Screen<'a, S: Simd> {
    seekers: Seekers<'a, S>,
    conditions: Conditions<S>,
    /// The lanes that look.
    lanes: Mask<S>,
    /// The range of the conditions, or else the pass's reach. It is NaN in the other lanes.
    range: Floats<S>,
    /// The part of each lane's own radius that does not count.
    own_rim: Floats<S>,
    /// Whether the conditions alone could pass what is no neighbour: a lane's own item, or one beyond the pass's reach.
    is_loose: bool,
}

impl<'a, S: Simd> Screen<'a, S> {
    #[inline(always)]
    pub(super) fn new(seekers: Seekers<'a, S>, conditions: Conditions<S>) -> Self {
        let range = conditions.within.unwrap_or(seekers.reach);
        let mut lanes = seekers.reach.ge(0.0) & range.ge(0.0);
        if let Some(only) = conditions.lanes {
            lanes &= only;
        }
        let range = lanes.select(range, f32::NAN);
        let (own_rim, outreaches_pass) = match conditions.core {
            Some(core) => {
                let own_rim = rim(seekers.radius, core);
                (own_rim, seekers.edge_share == 0.0 || (range + own_rim).gt(seekers.reach).any())
            }
            None => (Floats::splat(range.simd(), 0.0), range.gt(seekers.reach).any()),
        };
        let passes_itself = (lanes & conditions.allow_size(seekers.radius)).any();
        let is_loose = outreaches_pass || passes_itself || conditions.within.is_none();
        Self { seekers, conditions, lanes, range, own_rim, is_loose }
    }

    /// The number of candidates to screen.
    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        if self.lanes.any() { self.seekers.candidates.slots().len() } else { 0 }
    }

    /// A bit for each of `count` candidates from `first` on, which is set if it may matter to some lane.
    #[inline(always)]
    pub(super) fn survivors(&self, first: usize, count: usize) -> u64 {
        let Conditions { within, core, larger_than, smaller_than, .. } = self.conditions;
        let simd = self.range.simd();
        let [own_xs, own_ys] = self.seekers.position.to_parts();
        let is_to_centres = within.is_some() && core.is_none();
        let limits = if is_to_centres {
            self.range * self.range
        } else {
            (self.range + self.own_rim) * WIDER
        };
        let limits = limits.to_array();
        let [lows, highs] = [
            larger_than.unwrap_or(self.range).to_array(),
            smaller_than.unwrap_or(self.range).to_array(),
        ];
        let least_core = match core {
            Some(core) => {
                f32x8::from_slice(simd, &self.lanes.select(core, f32::MAX).to_array()).reduce_min()
            }
            None => 0.0,
        };
        // A fixed eight are unrolled, which is faster unless many sit out.
        let lanes = if self.conditions.lanes.is_some() { self.lanes.to_bits() } else { u8::MAX };

        let [xs, ys, radii] = self.seekers.candidates.padded();
        let mut survivors = 0;
        for offset in (0..count).step_by(LANES) {
            let eight = first + offset..first + offset + LANES;
            let position = Vectors::new(
                Floats::load(simd, &xs[eight.clone()]),
                Floats::load(simd, &ys[eight.clone()]),
            );
            let radius = Floats::load(simd, &radii[eight]);
            let their_rim = match within {
                Some(_) => rim(radius, Floats::splat(simd, least_core)) * WIDER,
                None => radius * (self.seekers.edge_share * WIDER),
            };
            let mut matters = Mask::splat(simd, false);
            for lane in set_bits(lanes.into()) {
                let lane = lane % LANES;
                let distance_squared = (position - [own_xs[lane], own_ys[lane]]).length_squared();
                let limit = their_rim + limits[lane];
                let mut passes = if is_to_centres {
                    distance_squared.le(limits[lane])
                } else {
                    distance_squared.le(limit * limit)
                };
                if larger_than.is_some() {
                    passes &= radius.gt(lows[lane]);
                }
                if smaller_than.is_some() {
                    passes &= radius.lt(highs[lane]);
                }
                matters |= passes;
            }
            survivors |= u64::from(matters.to_bits()) << offset;
        }
        survivors & u64::MAX >> (SCREENED - count)
    }

    /// One candidate, with the lanes whose neighbour it really is.
    #[inline(always)]
    pub(super) fn neighbour(&self, nth: usize) -> Neighbour<'a, S> {
        let Self { seekers, conditions, .. } = self;
        let (position, radius, slot) = seekers.candidates.get(nth);
        let offset = Vectors::splat(self.range.simd(), position) - seekers.position;
        let distance_squared = offset.length_squared();
        let their_radius = Floats::splat(self.range.simd(), radius);

        let (mut rims, mut limit) = (None, self.range);
        if let Some(core) = conditions.core {
            let both = self.own_rim + rim(their_radius, core);
            (rims, limit) = (Some(both), limit + both);
        }
        let mut mask = match conditions.within {
            Some(_) if conditions.is_strict => distance_squared.lt(limit * limit),
            Some(_) => distance_squared.le(limit * limit),
            None => self.lanes,
        };
        mask &= conditions.allow_size(their_radius);
        if self.is_loose {
            let reach = seekers.reach + their_radius * seekers.edge_share;
            mask &= distance_squared.le(reach * reach) & seekers.own_slots.ne(slot);
        }
        Neighbour {
            mask,
            offset,
            distance_squared,
            rims,
            position,
            radius,
            slot,
            columns: seekers.among,
        }
    }
}

/// The part of a radius that is beyond the core.
#[inline(always)]
fn rim<S: Simd>(radius: Floats<S>, core: Floats<S>) -> Floats<S> {
    (radius - core).max(0.0)
}
