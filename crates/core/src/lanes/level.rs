//! The choice of vector instructions, at run time.

use clawfin_simd as raw;

mod sealed {
    pub trait Sealed: clawfin_simd::Simd {}
    impl<S: clawfin_simd::Simd> Sealed for S {}
}

/// Proof that the processor has some set of vector instructions. [`dispatch!`](crate::dispatch) gives you one, and
/// so does any value in lanes.
pub trait Simd: sealed::Sealed + Copy {
    /// Runs `body`, and compiles all that is inlined into it with these instructions.
    #[inline(always)]
    fn enter<R>(self, body: impl FnOnce() -> R) -> R {
        self.vectorize(body)
    }
}

impl<S: sealed::Sealed> Simd for S {}

/// What [`dispatch!`](crate::dispatch) matches on.
#[derive(Clone, Copy, Debug)]
pub enum Dispatch<P, N, W, X> {
    /// Only what every processor of the target has.
    Portable(P),
    /// Registers of 128 bits: SSE4.2, NEON or WebAssembly's.
    Narrow(N),
    /// Registers of 256 bits: AVX2.
    Wide(W),
    /// Registers of 512 bits, twice as many of them, and masks apart: AVX-512.
    Widest(X),
}

/// Lanes without vector instructions, which every processor has: for the odd call that is not worth a dispatch.
#[inline(always)]
pub fn portable() -> impl Simd {
    raw::Fallback::new()
}

/// The instructions of the current [`Level`].
#[inline(always)]
pub fn choose() -> Dispatch<impl Simd, impl Simd, impl Simd, impl Simd> {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    return match raw::Level::current() {
        raw::Level::Portable(simd) => Dispatch::Portable(simd),
        raw::Level::Sse4(simd) => Dispatch::Narrow(simd),
        raw::Level::Avx2(simd) => Dispatch::Wide(simd),
        raw::Level::Avx512(_, simd) => Dispatch::Widest(simd),
    };
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    return match raw::Level::current() {
        raw::Level::Portable(simd) => {
            Dispatch::<_, _, raw::Fallback, raw::Fallback>::Portable(simd)
        }
        #[cfg(target_arch = "aarch64")]
        raw::Level::Neon(simd) => Dispatch::Narrow(simd),
        #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
        raw::Level::Wasm(simd) => Dispatch::Narrow(simd),
        #[cfg(not(any(target_arch = "aarch64", target_feature = "simd128")))]
        #[allow(unreachable_patterns)]
        _ => Dispatch::Narrow(raw::Fallback::new()),
    };
}

/// Evaluates `dispatch!(simd => body)` with the best vector instructions that the processor has. See
/// [`lanes`](crate::lanes). Threads do not inherit them, so dispatch inside each job.
#[macro_export]
macro_rules! dispatch {
    ($simd:pat => $body:expr) => {
        match $crate::lanes::choose() {
            $crate::lanes::Dispatch::Portable(simd) => $crate::dispatch!(@ simd, $simd => $body),
            $crate::lanes::Dispatch::Narrow(simd) => $crate::dispatch!(@ simd, $simd => $body),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            $crate::lanes::Dispatch::Wide(simd) => $crate::dispatch!(@ simd, $simd => $body),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            $crate::lanes::Dispatch::Widest(simd) => $crate::dispatch!(@ simd, $simd => $body),
            #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
            _ => ::core::unreachable!("only x86 has wider registers"),
        }
    };
    (@ $token:ident, $simd:pat => $body:expr) => {
        $crate::lanes::Simd::enter(
            $token,
            #[inline(always)]
            || {
                let $simd = $token;
                $body
            },
        )
    };
}

/// A set of vector instructions that this processor has. Select each in turn to test a game on all of them.
#[derive(Clone, Copy, Debug)]
pub struct Level(raw::Level);

impl Level {
    /// Those of this processor, best first.
    pub fn available() -> impl ExactSizeIterator<Item = Self> + Clone {
        raw::Level::available().iter().copied().map(Self)
    }

    /// The one in use: the best, unless another was [selected](Self::select).
    pub fn current() -> Self {
        Self(raw::Level::current())
    }

    /// Makes this the level of the whole process. No result changes.
    pub fn select(self) {
        self.0.select();
    }

    /// `avx512`, `avx2`, `sse4.2`, `neon`, `simd128` or `portable`.
    pub fn name(self) -> &'static str {
        self.0.name()
    }
}
