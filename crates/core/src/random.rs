//! Randomness drawn from (seed, tick, id), so that no result depends on who asks first.

use crate::hash;
use crate::lanes::{Floats, Ints, Simd, Vectors};
use clawfin_simd::*;
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng, TryRng};
use std::convert::Infallible;

/// All the randomness of one tick. It gives each id its own numbers, one at a time or in [lanes](crate::lanes).
#[derive(Clone, Copy, Debug)]
pub struct Dice(u64);

impl Dice {
    /// The dice of `tick` in the world seeded with `seed`.
    pub fn new(seed: u64, tick: u64) -> Self {
        Self(hash::of_words([seed, tick]))
    }

    /// A random direction for `id`, of length 1 to within 1e-5.
    pub fn direction(self, id: u64) -> [f32; 2] {
        self.directions(Fallback::new(), &[id]).to_array()[0]
    }

    /// [`direction`](Self::direction) for the first eight `ids`.
    #[inline(always)]
    pub fn directions<S: Simd>(self, simd: S, ids: &[u64]) -> Vectors<S> {
        directions(self.bits(simd, ids))
    }

    /// For the first eight `ids`, a number that is uniform in `[0, 1)`. An id has another for each `draw`.
    #[inline(always)]
    pub fn units<S: Simd>(self, simd: S, ids: &[u64], draw: u64) -> Floats<S> {
        let bits = Self(hash::of_words([self.0, !draw])).bits(simd, ids);
        Ints((bits >> 8).bitcast()).to_floats() * (1.0 / (1 << 24) as f32)
    }

    #[inline(always)]
    fn bits<S: Simd>(self, simd: S, ids: &[u64]) -> u32x8<S> {
        let ids: [u64; LANES] = ids
            .first_chunk()
            .copied()
            .unwrap_or_else(|| std::array::from_fn(|lane| ids.get(lane).copied().unwrap_or(0)));
        // In halves, because vector units multiply only 32 bits at a time.
        let low = u32x8::from_fn(simd, |lane| ids[lane] as u32) ^ self.0 as u32;
        let high = u32x8::from_fn(simd, |lane| (ids[lane] >> 32) as u32) ^ (self.0 >> 32) as u32;
        scramble(scramble(low) + high)
    }

    /// The numbers of `id`: the same as [`Random::new`] gives.
    pub fn random(self, id: u64) -> Random {
        Random::seeded(hash::of_words([self.0, id]))
    }
}

/// Random numbers that are the same on every target and in every release.
///
/// Make one wherever you need it. As it depends only on its three arguments, it does not matter which
/// thread asks first, and a saved game need not hold it.
///
/// ```
/// use clawfin_core::Random;
///
/// let (seed, tick, id) = (1, 600, 42);
/// let mut random = Random::new(seed, tick, id);
/// assert_eq!((random.below(6), random.between(-1.0, 1.0)), (3, -0.085565686));
/// ```
///
/// It is also a generator of the `rand` crate, version 0.10, so that crate's ranges, shuffles and distributions
/// work on it. What they make of its bits is theirs to keep the same.
#[derive(Clone, Debug)]
pub struct Random(Xoshiro256PlusPlus);

impl Random {
    /// The numbers of one thing, at one tick of the game with this seed.
    pub fn new(seed: u64, tick: u64, id: u64) -> Self {
        Dice::new(seed, tick).random(id)
    }

    /// The numbers that `seed` alone names.
    pub fn seeded(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    /// Uniform in `[0, 1)`.
    #[inline]
    pub fn unit(&mut self) -> f32 {
        (self.0.next_u64() >> 40) as f32 / (1 << 24) as f32
    }

    /// Uniform between `low` and `high`.
    #[inline]
    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.unit()
    }

    /// Uniform in `0..count`, or 0 if that is empty.
    #[inline]
    pub fn below(&mut self, count: usize) -> usize {
        ((u128::from(self.0.next_u64()) * count as u128) >> 64) as usize
    }
}

impl TryRng for Random {
    type Error = Infallible;

    #[inline]
    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        self.0.try_next_u32()
    }

    #[inline]
    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        self.0.try_next_u64()
    }

    #[inline]
    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        self.0.try_fill_bytes(bytes)
    }
}

/// The MurmurHash3 finaliser.
#[inline(always)]
fn scramble<S: Simd>(words: u32x8<S>) -> u32x8<S> {
    let words = (words ^ (words >> 16)) * 0x85eb_ca6b;
    let words = (words ^ (words >> 13)) * 0xc2b2_ae35;
    words ^ (words >> 16)
}

/// Turns random bits into uniformly distributed directions, without library trigonometry, which
/// differs between targets.
#[inline(always)]
fn directions<S: Simd>(bits: u32x8<S>) -> Vectors<S> {
    // The top 24 bits pick an angle within 45° of +x; the lowest two pick the quarter turn.
    let angle = (bits.bitcast::<i32x8<S>>() >> 8).to_float::<f32x8<S>>()
        * (std::f32::consts::FRAC_PI_4 / (1 << 23) as f32);
    let square = angle * angle;
    let sin =
        angle * (square * (square * (square * (-1.0 / 5040.0) + 1.0 / 120.0) - 1.0 / 6.0) + 1.0);
    let cos = square * (square * (square * (-1.0 / 720.0) + 1.0 / 24.0) - 0.5) + 1.0;
    let zero = u32x8::splat(bits.simd, 0);
    let (unturned, unflipped) = ((bits & 1).simd_eq(zero), (bits & 2).simd_eq(zero));
    let (x, y) = (unturned.select(cos, -sin), unturned.select(sin, cos));
    Vectors::new(Floats(unflipped.select(x, -x)), Floats(unflipped.select(y, -y)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn directions_are_unit_and_even_around_the_circle() {
        let dice = Dice::new(1, 2);
        let mut sectors = [0; 16];
        for id in 0..160_000 {
            let [x, y] = dice.direction(id);
            assert!((x.hypot(y) - 1.0).abs() < 1e-5);
            sectors[((y.atan2(x) / std::f32::consts::TAU + 0.5) * 16.0) as usize % 16] += 1;
        }
        assert!(sectors.iter().all(|count| (9_600..10_400).contains(count)), "{sectors:?}");
    }
}
