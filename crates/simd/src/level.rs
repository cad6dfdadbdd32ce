//! Run-time choice of vector instructions.
//!
//! AVX-512 serves filters, contacts and games' kernels, which gain from its masks, its 32 registers and its sums of 64
//! bits. The rest, such as the solver and single queries, use AVX2 on such a processor, and so save a copy of their
//! code.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};

/// What every processor of the target has. Plain arrays take several times as long to compile as vectors do.
#[cfg(target_arch = "x86_64")]
type Baseline = fearless_simd::Sse2;
#[cfg(not(target_arch = "x86_64"))]
type Baseline = fearless_simd::Fallback;

/// A set of vector instructions that this machine has.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub enum Level {
    Portable(Baseline),
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    Sse4(fearless_simd::Sse4_2),
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    Avx2(fearless_simd::Avx2),
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    Avx512(fearless_simd::Avx2, fearless_simd::Avx512),
    #[cfg(target_arch = "aarch64")]
    Neon(fearless_simd::Neon),
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
    Wasm(fearless_simd::WasmSimd128),
}

static AVAILABLE: LazyLock<Vec<Level>> = LazyLock::new(|| {
    let _detected = fearless_simd::Level::new();
    let levels = [
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        _detected.as_avx2().zip(_detected.as_avx512()).map(|both| Level::Avx512(both.0, both.1)),
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        _detected.as_avx2().map(Level::Avx2),
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        _detected.as_sse4_2().map(Level::Sse4),
        #[cfg(target_arch = "aarch64")]
        _detected.as_neon().map(Level::Neon),
        #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
        _detected.as_wasm_simd128().map(Level::Wasm),
        #[cfg(target_arch = "x86_64")]
        _detected.as_sse2().map(Level::Portable),
        #[cfg(not(target_arch = "x86_64"))]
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
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Avx512(..) => "avx512",
            #[cfg(target_arch = "aarch64")]
            Self::Neon(_) => "neon",
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            Self::Wasm(_) => "simd128",
        }
    }
}

/// Evaluates `dispatch!(simd => kernel(simd, …))` at the current [`Level`].
///
/// Most kernels gain too little from AVX-512 for one more copy of their code, and use AVX2 at that level. One that
/// gains says `dispatch!(widest simd => …)`.
#[macro_export]
macro_rules! dispatch {
    (widest $simd:pat => $kernel:expr) => {
        $crate::dispatch!(@each [$crate::Level::Avx2(token), $crate::Level::Avx512(_, token)] token, $simd => $kernel)
    };
    ($simd:pat => $kernel:expr) => {
        $crate::dispatch!(@each [$crate::Level::Avx2(token) | $crate::Level::Avx512(token, _)] token, $simd => $kernel)
    };
    (@each [$($wide:pat),+] $token:ident, $simd:pat => $kernel:expr) => {
        match $crate::Level::current() {
            $crate::Level::Portable(token) => $crate::dispatch!(@ token, $simd => $kernel),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            $crate::Level::Sse4(token) => $crate::dispatch!(@ token, $simd => $kernel),
            $(
                #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
                $wide => $crate::dispatch!(@ $token, $simd => $kernel),
            )+
            #[cfg(target_arch = "aarch64")]
            $crate::Level::Neon(token) => $crate::dispatch!(@ token, $simd => $kernel),
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            $crate::Level::Wasm(token) => $crate::dispatch!(@ token, $simd => $kernel),
        }
    };
    (@ $token:ident, $simd:pat => $kernel:expr) => {
        $crate::Simd::vectorize(
            $token,
            #[inline(always)]
            || {
                let $simd = $token;
                $kernel
            },
        )
    };
}
