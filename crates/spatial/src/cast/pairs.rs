//! The items that passed the screen for a volley of rays: puts each ray's in order, and tests them exactly.

use super::bracket::{Rays, outline};
use super::ray::Ray;
use super::single::ENOUGH;
use super::sink::Sink;
use super::volley::{IN_ORDER, List, RAYS, Volley};
use crate::loads::MAX_SLOTS;
use crate::scope::Scope;
use clawfin_simd::native::MAX_WIDTH;
use clawfin_simd::*;
use std::hint::select_unpredictable;

const ROOM: usize = MAX_SLOTS + MAX_WIDTH;
/// In place of a distance: there is a contact, and that is all that the sink needs to know.
const SURE: f32 = ENOUGH / 2.0;

/// Items with their rays. Those of one ray are together.
pub(super) struct Pairs {
    pub(super) slots: [u32; ROOM],
    pub(super) nths: [u32; ROOM],
    pub(super) len: usize,
    corners: [[f32; 4]; ROOM],
    radii: [f32; ROOM],
    /// No contact is nearer.
    earliest: [f32; ROOM],
    /// The pair of each ray with the least of those.
    leaders: List,
}

impl Pairs {
    pub(super) const EMPTY: Self = Self {
        slots: [0; _],
        nths: [0; _],
        len: 0,
        corners: [[0.0; 4]; _],
        radii: [0.0; _],
        earliest: [0.0; _],
        leaders: List::EMPTY,
    };

    /// Bounds each contact, and finds the leaders.
    #[inline(always)]
    pub(super) fn bracket<S: Simd>(
        &mut self,
        simd: S,
        scope: Scope<'_>,
        volley: &mut Volley,
        takes_any: bool,
    ) {
        let (len, Self { slots, nths, corners, radii, earliest, leaders, .. }) = (self.len, self);
        scope.translate(&mut slots[..len]);
        // Nothing here waits for a load, so these come from memory side by side.
        for ((&slot, corners), radius) in slots[..len].iter().zip(&mut *corners).zip(&mut *radii) {
            (*corners, *radius) = outline(&scope.owner.columns, slot as usize);
        }
        for at in (0..len).step_by(LANES) {
            let own =
                (u32x8::from_slice(simd, &nths[at..at + LANES]) & (RAYS as u32 - 1)).to_array();
            let [x, y, dx, dy] = records::gather(simd, &volley.lines, &own);
            let [width, length, radius, _] = records::gather(simd, &volley.limits, &own);
            let rays = Rays { origin: [x, y], direction: [dx, dy], width, radius, length };
            let items = records::gather(simd, &corners[at..at + LANES], &IN_ORDER);
            let bracket = rays.bracket(items, load(simd, radii, at));
            let is_settled = bracket.is_sure & mask32x8::splat(simd, takes_any);
            let least = is_settled.select(splat(simd, SURE), positive_part(bracket.earliest));
            least.store_slice(&mut earliest[at..at + LANES]);
        }
        nths[len] = u32::MAX;
        let (mut leader, mut least) = (0, f32::INFINITY);
        leaders.len = 0;
        for (pair, (two, &earliest)) in (0..).zip(nths[..=len].windows(2).zip(&*earliest)) {
            (leader, least) =
                select_unpredictable(earliest < least, (pair, earliest), (leader, least));
            let is_last = two[0] != two[1];
            leaders.push_if(leader, is_last & (least <= *volley.wanted(two[0])));
            least = select_unpredictable(is_last, f32::INFINITY, least);
        }
    }

    /// Tests the leaders, and then whichever others could still come before them. The volley starts at the ray `first`.
    pub(super) fn test<'a>(
        &mut self,
        scope: Scope<'a>,
        volley: &mut Volley,
        (rays, first): (&[Ray], usize),
        sink: &mut dyn Sink<'a>,
    ) {
        let Self { slots, nths, len, earliest, leaders, .. } = self;
        let (leaders, keys) = (&leaders.nths[..leaders.len], scope.owner.keys());
        if !sink.takes_any() {
            // A test would wait for its key alone.
            std::hint::black_box(
                leaders.iter().fold(0, |all, &pair| all ^ keys[slots[pair as usize] as usize]),
            );
        }
        let mut test = |pair: usize, earliest: &mut f32, wanted: &mut f32| {
            let (nth, item) = (first + nths[pair] as usize, scope.owner.item(slots[pair] as usize));
            let met = match std::mem::replace(earliest, f32::INFINITY) {
                SURE => Some(sink.hit(nth, item)),
                _ => rays[nth]
                    .line()
                    .test(item, &mut |item, contact| sink.contact(nth, item, contact)),
            };
            *wanted = met.map_or(*wanted, |met| met.min(*wanted));
        };
        for pair in leaders.iter().map(|&pair| pair as usize) {
            test(pair, &mut earliest[pair], volley.wanted(nths[pair]));
        }
        for (pair, (&nth, earliest)) in nths[..*len].iter().zip(earliest).enumerate() {
            if *earliest <= *volley.wanted(nth) {
                test(pair, earliest, volley.wanted(nth));
            }
        }
    }
}
