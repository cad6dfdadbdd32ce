//! See [`clawfin_fuzz::machine`].
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    clawfin_fuzz::machine(bytes);
});
