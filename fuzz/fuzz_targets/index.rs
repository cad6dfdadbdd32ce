//! See [`clawfin_fuzz::index`].
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    clawfin_fuzz::index(bytes);
});
