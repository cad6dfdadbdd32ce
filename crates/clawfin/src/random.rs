use clawfin_internal::random::{Dice, Stream};

/// Random numbers that are the same on every target and in every release.
///
/// Make one wherever you need it. As it depends only on its three arguments, it does not matter which
/// thread asks first, and a saved game need not hold it.
///
/// ```
/// use clawfin::Random;
///
/// let (seed, tick, id) = (1, 600, 42);
/// let mut random = Random::new(seed, tick, id);
/// assert_eq!((random.below(6), random.between(-1.0, 1.0)), (3, -0.085565686));
/// ```
#[derive(Clone, Debug)]
pub struct Random(Stream);

impl Random {
    /// The numbers of one thing, at one tick of the game with this seed.
    pub fn new(seed: u64, tick: u64, id: u64) -> Self {
        Self(Dice::new(seed, tick).stream(id))
    }

    /// Uniform between `low` and `high`.
    #[inline]
    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        self.0.between(low, high)
    }

    /// Uniform in `0..count`, or 0 if that is empty.
    #[inline]
    pub fn below(&mut self, count: usize) -> usize {
        self.0.below(count)
    }
}
