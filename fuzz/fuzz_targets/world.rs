//! See [`clawfin_fuzz::world`].
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    clawfin_fuzz::world(bytes);
});
