use crate::{Error, Rules};
use clawfin_internal::value::refuse;
use clawfin_spatial::{MAX_COORDINATE, Rect, Shape};

/// The most fish that one ocean holds.
pub const MAX_FISH: usize = 20_000_000;

/// What an ocean is created from.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// Newcomers refill the ocean to this many fish, players included.
    pub population: usize,
    /// The walls. y points down.
    pub bounds: Rect,
    /// Decides everything that is random.
    pub seed: u64,
    /// How fish behave.
    pub rules: Rules,
}

impl Settings {
    /// The classic game with this many fish, in an ocean of the classic shape and density:
    /// 800 × 600 for 15 fish. The seed is 1.
    pub fn classic(population: usize) -> Self {
        let settings = Self { population, bounds: Rect::EMPTY, seed: 1, rules: Rules::classic() };
        settings.with_crowding(1.0)
    }

    /// Sizes the ocean so that the population is `crowding` times as dense as in the classic game.
    #[must_use]
    pub fn with_crowding(self, crowding: f32) -> Self {
        let scale = (self.population.max(1) as f64 / (15.0 * f64::from(crowding))).sqrt();
        Self {
            bounds: Rect::new([0.0; 2], [800.0, 600.0].map(|side: f64| (side * scale) as f32)),
            ..self
        }
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        if self.population > MAX_FISH {
            return Err(refuse("population", self.population, format!("at most {MAX_FISH}")).into());
        }
        if Shape::Rect(self.bounds).check().is_err() {
            let expected = format!(
                "a box within ±{MAX_COORDINATE:e} whose min is not beyond its max, as any crowding above 0 gives"
            );
            return Err(refuse("bounds", self.bounds, expected).into());
        }
        self.rules.check()
    }
}

impl Default for Settings {
    /// The classic scene: 15 fish in 800 × 600.
    fn default() -> Self {
        Self::classic(15)
    }
}
