//! See [`clawfin_fuzz::snapshot`].
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    clawfin_fuzz::snapshot(bytes);
});
