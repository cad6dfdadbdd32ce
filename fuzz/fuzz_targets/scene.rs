//! See [`clawfin_fuzz::scene`].
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    clawfin_fuzz::scene(bytes);
});
