//! The greater and the lesser of each lane.

use crate::basics::*;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
use std::arch::wasm32::v128;

/// The greater of each lane, with the same zero on every processor.
#[inline(always)]
pub fn at_least<S: Simd>(value: f32x8<S>, least: f32x8<S>) -> f32x8<S> {
    value.simd_lt(least).select(least, value)
}

/// Each lane, or 0 if it is negative. It is one instruction, as the lanes' bits are compared as integers.
#[inline(always)]
pub fn positive_part<S: Simd>(value: f32x8<S>) -> f32x8<S> {
    value.bitcast::<i32x8<S>>().max(i32x8::splat(value.simd, 0)).bitcast()
}

/// The lesser of each lane, with the same zero on every processor.
#[inline(always)]
pub fn at_most<S: Simd>(value: f32x8<S>, most: f32x8<S>) -> f32x8<S> {
    value.simd_gt(most).select(most, value)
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
