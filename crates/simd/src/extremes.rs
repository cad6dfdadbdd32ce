//! The greater and the lesser of each lane.

use crate::basics::*;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
use std::arch::wasm32::v128;

/// The greater of each lane, with the same bits on every processor: of equals, or with a NaN, it is `value`.
#[inline(always)]
pub fn at_least<S: Simd>(value: f32x8<S>, min: f32x8<S>) -> f32x8<S> {
    if has_ordered_extremes(value.simd) {
        fast_max(min, value)
    } else {
        value.simd_lt(min).select(min, value)
    }
}

/// Like [`at_least`], for the lesser.
#[inline(always)]
pub fn at_most<S: Simd>(value: f32x8<S>, max: f32x8<S>) -> f32x8<S> {
    if has_ordered_extremes(value.simd) {
        fast_min(max, value)
    } else {
        value.simd_gt(max).select(max, value)
    }
}

/// Whether [`fast_max`] and [`fast_min`] are a comparison and a select, which gives the second of equals.
#[inline(always)]
fn has_ordered_extremes<S: Simd>(_simd: S) -> bool {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    return _simd.level().as_sse4_2().is_some();
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    cfg!(all(target_arch = "wasm32", target_feature = "simd128"))
}

/// Each lane, or 0 if it is negative. It is one instruction, as the lanes' bits are compared as integers.
#[inline(always)]
pub fn positive_part<S: Simd>(value: f32x8<S>) -> f32x8<S> {
    value.bitcast::<i32x8<S>>().max(i32x8::splat(value.simd, 0)).bitcast()
}

/// The greater of each lane, in one instruction. Of two zeros, or with a NaN, it may give either.
#[inline(always)]
pub fn fast_max<S: Simd>(a: f32x8<S>, b: f32x8<S>) -> f32x8<S> {
    // WebAssembly's own `max` orders zeros and spreads NaN, which takes eight instructions on x86.
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
    return by_halves(b, a, |b, a| std::arch::wasm32::f32x4_pmax(b, a));
    #[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
    a.max(b)
}

/// Like [`fast_max`].
#[inline(always)]
pub fn fast_min<S: Simd>(a: f32x8<S>, b: f32x8<S>) -> f32x8<S> {
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
    return by_halves(b, a, |b, a| std::arch::wasm32::f32x4_pmin(b, a));
    #[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
    a.min(b)
}

#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
#[inline(always)]
fn by_halves<S: Simd>(a: f32x8<S>, b: f32x8<S>, apply: impl Fn(v128, v128) -> v128) -> f32x8<S> {
    let half = |first: f32x4<S>, second: f32x4<S>| {
        f32x4::simd_from(a.simd, apply(first.into(), second.into()))
    };
    let ((a_low, a_high), (b_low, b_high)) = (a.split(), b.split());
    half(a_low, b_low).combine(half(a_high, b_high))
}
