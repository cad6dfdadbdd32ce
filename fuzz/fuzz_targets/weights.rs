//! See [`clawfin_fuzz::weights`].
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    clawfin_fuzz::weights(bytes);
});
