//! See [`clawfin_fuzz::map`].
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    clawfin_fuzz::map(bytes);
});
