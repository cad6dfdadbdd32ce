//! Run-time choice of vector instructions.
//!
//! A kernel is a function generic over [`Simd`], marked `#[inline(always)]` like everything that
//! it calls, and entered through [`dispatch!`](crate::dispatch). Code that is not inlined below
//! the dispatch is compiled without the vector instructions, and runs slowly.

#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
use std::arch::wasm32::v128;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};

pub use fearless_simd::prelude::*;
pub use fearless_simd::{Fallback, f32x4, f32x8, i32x8, mask32x8, u32x4, u32x8};

/// Lanes in every kernel, whatever the width of the machine's registers.
pub const LANES: usize = 8;

/// A set of vector instructions that this machine has.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub enum Level {
    Portable(fearless_simd::Fallback),
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    Sse4(fearless_simd::Sse4_2),
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    Avx2(fearless_simd::Avx2),
    #[cfg(target_arch = "aarch64")]
    Neon(fearless_simd::Neon),
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
    Wasm(fearless_simd::WasmSimd128),
}

static AVAILABLE: LazyLock<Vec<Level>> = LazyLock::new(|| {
    let _detected = fearless_simd::Level::new();
    let levels = [
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        _detected.as_avx2().map(Level::Avx2),
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        _detected.as_sse4_2().map(Level::Sse4),
        #[cfg(target_arch = "aarch64")]
        _detected.as_neon().map(Level::Neon),
        #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
        _detected.as_wasm_simd128().map(Level::Wasm),
        Some(Level::Portable(fearless_simd::Fallback::new())),
    ];
    levels.into_iter().flatten().collect()
});
static CHOSEN: AtomicUsize = AtomicUsize::new(0);

impl Level {
    /// The levels of this machine, best first.
    pub fn available() -> &'static [Self] {
        &AVAILABLE
    }

    /// The level that kernels run at: the best, unless another was [selected](Self::select).
    #[inline(always)]
    pub fn current() -> Self {
        AVAILABLE[CHOSEN.load(Ordering::Relaxed)]
    }

    /// Makes this the level of the whole process. Results do not change.
    pub fn select(self) {
        let rank = AVAILABLE.iter().position(|level| level.name() == self.name());
        CHOSEN.store(rank.unwrap_or(0), Ordering::Relaxed);
    }

    /// The level's name in flags and reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Portable(_) => "portable",
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Sse4(_) => "sse4.2",
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Avx2(_) => "avx2",
            #[cfg(target_arch = "aarch64")]
            Self::Neon(_) => "neon",
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            Self::Wasm(_) => "simd128",
        }
    }
}

/// Evaluates `dispatch!(simd => kernel(simd, …))` at the current [`Level`].
#[macro_export]
macro_rules! dispatch {
    ($simd:pat => $kernel:expr) => {
        match $crate::simd::Level::current() {
            $crate::simd::Level::Portable(token) => $crate::dispatch!(@ token, $simd => $kernel),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            $crate::simd::Level::Sse4(token) => $crate::dispatch!(@ token, $simd => $kernel),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            $crate::simd::Level::Avx2(token) => $crate::dispatch!(@ token, $simd => $kernel),
            #[cfg(target_arch = "aarch64")]
            $crate::simd::Level::Neon(token) => $crate::dispatch!(@ token, $simd => $kernel),
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            $crate::simd::Level::Wasm(token) => $crate::dispatch!(@ token, $simd => $kernel),
        }
    };
    (@ $token:ident, $simd:pat => $kernel:expr) => {
        $crate::simd::Simd::vectorize(
            $token,
            #[inline(always)]
            || {
                let $simd = $token;
                $kernel
            },
        )
    };
}

/// The eight values of `column` from `at` on.
#[inline(always)]
pub fn load<S: Simd>(simd: S, column: &[f32], at: usize) -> f32x8<S> {
    f32x8::from_slice(simd, &column[at..at + LANES])
}

/// `value` in every lane.
#[inline(always)]
pub fn splat<S: Simd>(simd: S, value: f32) -> f32x8<S> {
    f32x8::splat(simd, value)
}

/// `first`, `first + 1`, and so on.
#[inline(always)]
pub fn counting_from<S: Simd>(simd: S, first: usize) -> i32x8<S> {
    i32x8::from_slice(simd, &[0, 1, 2, 3, 4, 5, 6, 7]) + first as i32
}

/// The positions of the set bits, lowest first.
#[inline(always)]
pub fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

/// Like [`load`], for a column with no padding: past its end, the last value repeats.
#[inline(always)]
pub fn load_repeating<S: Simd>(simd: S, column: &[f32], at: usize) -> f32x8<S> {
    #[cold]
    fn tail(column: &[f32], at: usize) -> [f32; LANES] {
        std::array::from_fn(|lane| column[(at + lane).min(column.len() - 1)])
    }
    match column.get(at..at + LANES) {
        Some(whole) => f32x8::from_slice(simd, whole),
        None => f32x8::from_slice(simd, &tail(column, at)),
    }
}

/// Writes as many of `values` as fit at the start of `column`.
#[inline(always)]
pub fn store_up_to<T: Copy>(column: &mut [T], values: [T; LANES]) {
    match column.first_chunk_mut() {
        Some(whole) => *whole = values,
        None => column.copy_from_slice(&values[..column.len()]),
    }
}

/// The first parts of the eight pairs at the start of `column`, and their second parts. Past its end they
/// are 0.
#[inline(always)]
pub fn load_pairs<S: Simd>(simd: S, column: &[[f32; 2]]) -> [f32x8<S>; 2] {
    let pairs: [[f32; 2]; LANES] = match column.first_chunk() {
        Some(whole) => *whole,
        None => std::array::from_fn(|lane| column.get(lane).copied().unwrap_or_default()),
    };
    let (low, high) =
        (load(simd, pairs.as_flattened(), 0), load(simd, pairs.as_flattened(), LANES));
    [low.unzip_low(high), low.unzip_high(high)]
}

/// Undoes [`load_pairs`], for as many as fit.
#[inline(always)]
pub fn store_pairs<S: Simd>(column: &mut [[f32; 2]], [first, second]: [f32x8<S>; 2]) {
    let mut pairs = [[0.0; 2]; LANES];
    first.zip_low(second).store_slice(&mut pairs.as_flattened_mut()[..LANES]);
    first.zip_high(second).store_slice(&mut pairs.as_flattened_mut()[LANES..]);
    store_up_to(column, pairs);
}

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
pub fn greater<S: Simd>(a: f32x8<S>, b: f32x8<S>) -> f32x8<S> {
    // WebAssembly's own `max` orders zeros and spreads NaN, which takes eight instructions on x86.
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
    return by_halves(b, a, |b, a| std::arch::wasm32::f32x4_pmax(b, a));
    #[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
    a.max(b)
}

/// Like [`greater`].
#[inline(always)]
pub fn lesser<S: Simd>(a: f32x8<S>, b: f32x8<S>) -> f32x8<S> {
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

/// Moves some lanes to the front.
pub trait Pack<S: Simd>: SimdBase<S> {
    /// Writes the lanes to `keep` at the start of `room`, which is [`LANES`] long. The rest is arbitrary.
    fn pack(self, keep: mask32x8<S>, room: &mut [Self::Element]);
}

macro_rules! packs {
    ($($vector:ident),*) => {$(
        impl<S: Simd> Pack<S> for $vector<S> {
            #[inline(always)]
            fn pack(self, keep: mask32x8<S>, room: &mut [Self::Element]) {
                if S::f32s::LEN >= LANES {
                    return self.compress(keep).store_slice(room);
                }
                // Two stores that overlap are far cheaper than a shuffle across two registers.
                let ((low, high), (keep_low, keep_high)) = (self.split(), self.simd.split_mask32x8(keep));
                let kept = (keep_low.to_bitmask() & 15).count_ones() as usize;
                low.compress(keep_low).store_slice(&mut room[..4]);
                high.compress(keep_high).store_slice(&mut room[kept..kept + 4]);
            }
        }
    )*};
}
packs!(f32x8, i32x8, u32x8);
