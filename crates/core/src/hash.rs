//! A 64-bit hash that is the same on every target. It detects divergence; it is not cryptographic.

/// Scrambles a word so that every input bit affects every output bit (the SplitMix64 finaliser).
#[inline(always)]
pub const fn mix(word: u64) -> u64 {
    let word = (word ^ (word >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let word = (word ^ (word >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    word ^ (word >> 31)
}

/// Hashes a sequence of words.
#[inline(always)]
pub fn of_words(words: impl IntoIterator<Item = u64>) -> u64 {
    words.into_iter().fold(0, |hash, word| mix(hash.wrapping_add(0x9e37_79b9_7f4a_7c15) ^ word))
}

/// The bits of two floats as one word.
#[inline(always)]
pub fn pack([high, low]: [f32; 2]) -> u64 {
    u64::from(high.to_bits()) << 32 | u64::from(low.to_bits())
}
