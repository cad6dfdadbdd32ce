//! Games often flush denormals to zero, or trap on NaN. Either would change the engine's results, so each
//! call sets the processor's standard mode, and gives the host its own back.

use std::hint::black_box;

/// While it lives, this thread has IEEE 754's default arithmetic.
pub(crate) struct StandardFloats(Option<control::Word>);

impl StandardFloats {
    /// Fails if the mode is unusual, on a processor where it cannot be set.
    pub(crate) fn enter() -> Option<Self> {
        let floats = Self(control::standardise());
        is_standard().then_some(floats)
    }

    /// Undoes whatever a callback of the host's has set.
    pub(crate) fn insist() {
        control::standardise();
    }
}

impl Drop for StandardFloats {
    fn drop(&mut self) {
        self.0.into_iter().for_each(control::set);
    }
}

/// Arithmetic on denormals is slow, so only a processor with no known control word is asked this way.
fn is_standard() -> bool {
    let sum = |a: f32, b: f32| (black_box(a) + black_box(b)).to_bits();
    let (denormal, step) = (f32::from_bits(1), f32::EPSILON);
    control::IS_KNOWN
        || [sum(denormal, denormal), sum(1.0, 0.25 * step), sum(1.0, 0.75 * step)]
            == [2, 1.0_f32.to_bits(), (1.0 + step).to_bits()]
}

#[cfg(target_arch = "x86_64")]
mod control {
    use std::arch::asm;

    pub(super) type Word = u32;
    pub(super) const IS_KNOWN: bool = true;
    /// MXCSR with every exception masked. Its low six bits only record those that have occurred.
    const STANDARD: Word = 0x1f80;

    /// Returns the host's word, if it had to be changed.
    pub(super) fn standardise() -> Option<Word> {
        let mut word: Word = 0;
        // SAFETY: this only stores the register in `word`.
        unsafe { asm!("stmxcsr [{}]", in(reg) &raw mut word, options(nostack, preserves_flags)) };
        (word & !0x3f != STANDARD).then_some(word).inspect(|_| set(STANDARD))
    }

    pub(super) fn set(word: Word) {
        // SAFETY: the word is the standard one, or the host's own on the way back to it.
        unsafe { asm!("ldmxcsr [{}]", in(reg) &raw const word, options(nostack)) };
    }
}

#[cfg(target_arch = "aarch64")]
mod control {
    use std::arch::asm;

    pub(super) type Word = u64;
    pub(super) const IS_KNOWN: bool = true;

    /// Returns the host's FPCR, if it had to be changed.
    pub(super) fn standardise() -> Option<Word> {
        let word: Word;
        // SAFETY: this only reads the register.
        unsafe { asm!("mrs {}, fpcr", out(reg) word, options(nostack, preserves_flags)) };
        (word != 0).then_some(word).inspect(|_| set(0))
    }

    pub(super) fn set(word: Word) {
        // SAFETY: the word is the standard one, or the host's own on the way back to it.
        unsafe { asm!("msr fpcr, {}", in(reg) word, options(nostack, preserves_flags)) };
    }
}

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
mod control {
    pub(super) type Word = std::convert::Infallible;
    pub(super) const IS_KNOWN: bool = false;

    pub(super) fn standardise() -> Option<Word> {
        None
    }

    pub(super) fn set(_: Word) {}
}
