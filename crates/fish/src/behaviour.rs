//! The functions that a game hands in.

use crate::{Decision, Fish};
use clawfin_core::math;
use glam::Vec2;
use std::fmt;

type HeadingRule = Box<dyn Fn(&Fish, &[Fish], &Decision) -> [f32; 2] + Send + Sync>;
type EatingRule = Box<dyn Fn(&Fish, &Fish) -> bool + Send + Sync>;

#[derive(Default)]
pub(crate) struct Behaviour {
    /// By species, as far as the last that has one.
    pub(crate) heading_rules: Vec<Option<HeadingRule>>,
    pub(crate) eating_rule: Option<EatingRule>,
}

impl Behaviour {
    pub(crate) fn is_built_in(&self) -> bool {
        !self.steers_any() && !self.has_eating_rule()
    }

    pub(crate) fn has_eating_rule(&self) -> bool {
        self.eating_rule.is_some()
    }

    pub(crate) fn steers_any(&self) -> bool {
        !self.heading_rules.is_empty()
    }

    pub(crate) fn steers(&self, species: u8) -> bool {
        self.heading_rules.get(usize::from(species)).is_some_and(Option::is_some)
    }

    /// Whether the fish in one row may eat the one in another.
    #[inline]
    pub(crate) fn allows(&self, fish: impl Fn(usize) -> Fish, eater: usize, prey: usize) -> bool {
        self.eating_rule.as_ref().is_none_or(|rule| rule(&fish(eater), &fish(prey)))
    }

    /// The heading that a fish ends up with. It sorts `neighbours`.
    pub(crate) fn steer(
        &self,
        fish: &Fish,
        neighbours: &mut [Fish],
        decision: &Decision,
    ) -> [f32; 2] {
        let Some(Some(rule)) = self.heading_rules.get(usize::from(fish.species)) else {
            return decision.heading;
        };
        neighbours.sort_unstable_by_key(|neighbour| neighbour.id);
        let wanted = rule(fish, neighbours, decision);
        // In f64, no finite heading overflows when squared.
        let [x, y] = wanted.map(f64::from);
        let (length, longest) =
            ((x * x + y * y).sqrt(), math::max(Vec2::from(decision.heading).length(), 1.0));
        match length {
            _ if wanted == decision.heading => decision.heading,
            _ if length <= f64::from(longest) => wanted,
            _ if length.is_finite() => [x, y].map(|part| (part / length) as f32 * longest),
            _ => [0.0; 2],
        }
    }
}

impl fmt::Debug for Behaviour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Behaviour")
            .field("is_built_in", &self.is_built_in())
            .finish_non_exhaustive()
    }
}
