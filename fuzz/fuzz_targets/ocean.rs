//! See [`clawfin_fuzz::ocean`].
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    clawfin_fuzz::ocean(bytes);
});
