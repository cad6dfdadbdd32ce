use crate::Rules;
use crate::limits::MAX_FISH;
use clawfin_core::BadValue;
use clawfin_spatial::{MAX_COORDINATE, Rect};
use clawfin_store::settings;
use clawfin_store::settings::check_fields;

settings! {
    /// What an ocean is created from.
    #[derive(Clone, Debug, PartialEq)]
    #[non_exhaustive]
    pub struct Settings {
        /// Newcomers refill the first species to this many fish, players included.
        pub count: usize where 0..=MAX_FISH,
        /// The walls. y points down.
        pub bounds: Rect where -MAX_COORDINATE..=MAX_COORDINATE,
        /// Decides everything that is random.
        pub seed: u64 where 0..=u64::MAX,
        /// How fish behave.
        pub rules: Rules,
    }
}

impl Settings {
    /// The default game with this many fish, at the density of 15 in 800 × 600. The seed is 1.
    pub fn new(count: usize) -> Self {
        Self { rules: Rules::default(), ..Self::classic(count) }
    }

    /// Like [`new`](Self::new), with the [classic rules](Rules::classic).
    pub fn classic(count: usize) -> Self {
        Self { count, bounds: Rect::EMPTY, seed: 1, rules: Rules::classic() }.with_crowding(1.0)
    }

    /// Sizes the ocean so that `count` fish are `crowding` times as dense as 15 in 800 × 600.
    #[must_use]
    pub fn with_crowding(self, crowding: f32) -> Self {
        let scale = (self.count.max(1) as f64 / (15.0 * f64::from(crowding))).sqrt();
        Self {
            bounds: Rect::new([0.0; 2], [800.0, 600.0].map(|side: f64| (side * scale) as f32)),
            ..self
        }
    }

    /// The number of fish that a species is refilled to.
    pub(crate) fn count_of(&self, species: usize) -> usize {
        self.rules.species[species].count + if species == 0 { self.count } else { 0 }
    }

    /// The number of fish of every species together.
    pub(crate) fn total(&self) -> u64 {
        (0..self.rules.species.len()).map(|nth| self.count_of(nth) as u64).sum()
    }

    pub(crate) fn check(&self) -> Result<(), BadValue> {
        check_fields(self)?;
        self.rules.check().map_err(|refusal| refusal.within("rules"))?;
        let total = self.total();
        if total > MAX_FISH as u64 {
            let found = format_args!("{total} fish, with `count`");
            return Err(BadValue::new(
                "rules.species",
                found,
                format!("at most {MAX_FISH} in all"),
            ));
        }
        Ok(())
    }
}

impl Default for Settings {
    /// The default game with 15 fish in 800 × 600.
    fn default() -> Self {
        Self::new(15)
    }
}
