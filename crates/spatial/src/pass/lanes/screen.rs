//! Finds the candidates that matter to any lane, and then tests those exactly.
//!
//! A root and a division cost four times the rest of a kernel, and most candidates are too far or the wrong size
//! for every lane. So the screen comes first. It turns the block on its side: the candidates are in the lanes, and
//! the agents go by one at a time. An agent that sits out then costs nothing.

use super::neighbour::Neighbour;
use super::others::Others;
use super::seekers::Seekers;
use crate::cone::Cone;
use crate::pass::packed::Window;
use clawfin_core::lanes::{Floats, Ints, Mask, Simd, Term, Vectors};
use clawfin_simd::*;

/// The screen takes this many candidates at a time. Most blocks of a sparse scene have fewer.
pub(super) const SCREENED: usize = GROUP * native::MAX_WIDTH;
/// It holds this many registers of them while the agents go by.
const GROUP: usize = 3;
/// The screen rounds in another way than the exact test, so it scales its limits by this, and adds `TINY` to their squares.
const WIDER: f32 = 1.0001;
const TINY: f32 = 1e-30;
/// For the same reason it turns the edge of a cone outward, by this angle.
const WIDER_ANGLE: f32 = 1e-3;

/// What a neighbour must be. The compiler knows which are `None`, and leaves out their tests.
#[derive(Clone, Copy)]
pub(super) struct Conditions<S: Simd> {
    pub(super) lanes: Option<Mask<S>>,
    pub(super) within: Option<Floats<S>>,
    /// Whether exactly that far is too far.
    pub(super) is_strict: bool,
    /// The part of a radius beyond this does not count as distance.
    pub(super) core: Option<Floats<S>>,
    /// Of any lane.
    pub(super) least_core: f32,
    pub(super) larger_than: Option<Floats<S>>,
    pub(super) smaller_than: Option<Floats<S>>,
    pub(super) cone: Option<Cone<Floats<S>>>,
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

    /// The candidates from `first` on.
    #[inline(always)]
    pub(super) fn window(&self, first: usize) -> Window<'a> {
        self.seekers.candidates.window(first)
    }

    /// A bit for each of the first `count` candidates of a window, which is set if it may matter to some lane.
    ///
    /// It goes by the sign of `distance² − limit²`. No result depends on the bits of that, so it may use fused
    /// multiply-adds.
    #[inline(always)]
    pub(super) fn survivors(&self, window: Window<'_>, count: usize) -> u64 {
        if self.seekers.seam.is_some() {
            unlikely();
            return !(u64::MAX << count);
        }
        // A third register of the widest would be empty for most blocks of a sparse scene.
        if const { native::width::<S>() == native::MAX_WIDTH } && count <= 2 * native::MAX_WIDTH {
            return self.survivors_by::<2>(window, count);
        }
        self.survivors_by::<GROUP>(window, count)
    }

    /// It holds `N` registers of candidates while the agents go by.
    #[inline(always)]
    fn survivors_by<const N: usize>(&self, window: Window<'_>, count: usize) -> u64 {
        let Conditions { within, core, larger_than, smaller_than, cone, .. } = self.conditions;
        let simd = self.range.simd();
        let limit = (self.range + self.own_rim) * WIDER;
        // The part of a candidate's radius beyond this adds to the limit.
        let least_core = match (within, core) {
            (Some(_), None) => None,
            (Some(_), Some(_)) => Some(self.conditions.least_core),
            (None, _) => Some((1.0 - self.seekers.edge_share) * f32::MAX),
        };
        let limits = limit.to_array();
        let minus_squares = (-TINY - limit * limit).to_array();
        let [own_xs, own_ys] = self.seekers.position.to_parts();
        let lows = larger_than.unwrap_or(limit).to_array();
        let highs = smaller_than.unwrap_or(limit).to_array();
        let Cone { heading, edge: [cos, sin] } =
            cone.unwrap_or(Cone { heading: [limit; 2], edge: [limit; 2] });
        let (cosines, sine) =
            ((cos - sin * WIDER_ANGLE).to_array(), (sin + cos * WIDER_ANGLE).at_least(0.0));
        let (heading_xs, heading_ys) = (heading[0].to_array(), heading[1].to_array());
        let (back_xs, back_ys) = ((-heading[0] * sine).to_array(), (-heading[1] * sine).to_array());

        let width = native::width::<S>();
        let Window { xs, ys, radii, .. } = window;
        let mut survivors = 0;
        for offset in (0..SCREENED / (N * width)).map(|turn| turn * N * width) {
            // Only the sign bits mean anything.
            let mut matters = [S::i32s::splat(simd, 0); N];
            for lane in self.lanes.lanes() {
                let lane = lane % LANES;
                for (nth, matters) in matters.iter_mut().enumerate() {
                    let at = offset + nth * width;
                    let dx = native::load(simd, xs, at) - own_xs[lane];
                    let dy = native::load(simd, ys, at) - own_ys[lane];
                    let radius = native::load(simd, radii, at);
                    let excess = match least_core {
                        None => dx.mul_add(dx, dy.mul_add(dy, minus_squares[lane])),
                        Some(core) => {
                            let rim = native::positive_part::<S>(radius.mul_add(WIDER, -core));
                            let limit = rim + limits[lane];
                            (-limit).mul_add(limit, dx.mul_add(dx, dy.mul_add(dy, -TINY)))
                        }
                    };
                    let mut passes: S::i32s = excess.bitcast();
                    if larger_than.is_some() {
                        passes &= (S::f32s::splat(simd, lows[lane]) - radius).bitcast::<S::i32s>();
                    }
                    if smaller_than.is_some() {
                        passes &= (radius - highs[lane]).bitcast::<S::i32s>();
                    }
                    if cone.is_some() {
                        let behind = dx.mul_add(back_xs[lane], dy.mul_add(back_ys[lane], -TINY));
                        let aside = dx.mul_add(heading_ys[lane], dy * -heading_xs[lane]).abs();
                        passes &= aside.mul_add(cosines[lane], behind).bitcast::<S::i32s>();
                    }
                    *matters |= passes;
                }
            }
            for (nth, matters) in matters.into_iter().enumerate() {
                survivors |= matters.simd_lt(0).to_bitmask() << (offset + nth * width);
            }
            if offset + N * width >= count {
                break;
            }
        }
        survivors & !(u64::MAX << count)
    }

    /// One candidate, with the lanes whose neighbour it really is.
    #[inline(always)]
    pub(super) fn neighbour(&self, window: Window<'_>, nth: usize) -> Neighbour<'a, S> {
        let (simd, position) = (self.range.simd(), [window.xs[nth], window.ys[nth]]);
        let (radius, slot) = (window.radii[nth], window.slots[nth]);
        let (mask, others) = self.test(
            Vectors::splat(simd, position),
            Floats::splat(simd, radius),
            Ints::splat(simd, slot as i32),
        );
        Neighbour { mask, others, position, radius, slot, columns: self.seekers.among }
    }

    /// The exact test: whether the item in each lane is a neighbour of the agent there.
    #[inline(always)]
    pub(super) fn test(
        &self,
        position: Vectors<S>,
        radius: Floats<S>,
        slots: Ints<S>,
    ) -> (Mask<S>, Others<S>) {
        let Self { seekers, conditions, .. } = self;
        let mut offset = position - seekers.position;
        if let Some(wrap) = seekers.seam {
            unlikely();
            offset = wrap.shortest(offset);
        }
        let distance_squared = offset.length_squared();

        let (mut rims, mut limit) = (None, self.range);
        if let Some(core) = conditions.core {
            let both = self.own_rim + rim(radius, core);
            (rims, limit) = (Some(both), limit + both);
        }
        let mut mask = match conditions.within {
            Some(_) if conditions.is_strict => distance_squared.lt(limit * limit),
            Some(_) => distance_squared.le(limit * limit),
            None => self.lanes,
        };
        mask &= conditions.allow_size(radius);
        if let Some(cone) = &conditions.cone {
            mask &= cone.holds_in_lanes(offset);
        }
        if self.is_loose {
            let reach = seekers.reach + radius * seekers.edge_share;
            mask &= distance_squared.le(reach * reach) & seekers.own_slots.ne(slots);
        }
        (mask, Others { position, radius, offset, distance_squared, rims })
    }

    /// The lanes that look.
    #[inline(always)]
    pub(super) fn lanes(&self) -> Mask<S> {
        self.lanes
    }

    /// The same, with the agent of one of those in every lane.
    #[inline(always)]
    pub(super) fn for_one(&self, lane: usize) -> Self {
        let (Self { mut seekers, mut conditions, .. }, simd) = (*self, self.range.simd());
        seekers.position = spread(seekers.position, lane);
        seekers.reach = spread(seekers.reach, lane);
        seekers.own_slots = Ints::splat(simd, seekers.own_slots.to_array()[lane % LANES]);
        spread_any(&mut conditions.core, lane);
        spread_any(&mut conditions.larger_than, lane);
        spread_any(&mut conditions.smaller_than, lane);
        if let Some(Cone { heading: [x, y], edge: [cos, sin] }) = &mut conditions.cone {
            (*x, *y, *cos, *sin) =
                (spread(*x, lane), spread(*y, lane), spread(*cos, lane), spread(*sin, lane));
        }
        let (range, own_rim) = (spread(self.range, lane), spread(self.own_rim, lane));
        Self { seekers, conditions, lanes: Mask::splat(simd, true), range, own_rim, ..*self }
    }
}

/// The part of a radius that is beyond the core.
#[inline(always)]
fn rim<S: Simd>(radius: Floats<S>, core: Floats<S>) -> Floats<S> {
    (radius - core).at_least(0.0)
}

/// One lane's value in every lane.
#[inline(always)]
pub(super) fn spread<S: Simd, T: Term<S>>(value: T, lane: usize) -> T {
    T::from_fn(0, &mut {
        #[inline(always)]
        |nth| {
            let part = value.part(nth);
            Floats::splat(part.simd(), part.to_array()[lane % LANES])
        }
    })
}

#[inline(always)]
fn spread_any<S: Simd>(value: &mut Option<Floats<S>>, lane: usize) {
    if let Some(value) = value {
        *value = spread(*value, lane);
    }
}
