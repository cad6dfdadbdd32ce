//! See [`clawfin_fuzz::crowd`].
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    clawfin_fuzz::crowd(bytes);
});
