//! The functions that a game hands in.

use crate::{Decision, Error, Fish, Ocean, Shoal};
use clawfin_core::math;
use glam::Vec2;
use std::fmt;

type HeadingRule = Box<dyn Fn(&Fish, &[Fish], &Decision) -> [f32; 2] + Send + Sync>;
type EatingRule = Box<dyn Fn(&Fish, &Fish) -> bool + Send + Sync>;

#[derive(Default)]
pub(crate) struct Behaviour {
    /// By species, as far as the last that has one.
    heading_rules: Vec<Option<HeadingRule>>,
    eating_rule: Option<EatingRule>,
}

impl Ocean {
    /// Lets a function of yours steer a species, in place of any that did.
    ///
    /// It gets a fish, the others whose rims are within its sight, by id, and the built-in decision. It
    /// returns the heading to swim, which is cut to a length of 1, or to the built-in one's if that is
    /// longer. One that is not finite counts as zero.
    ///
    /// It is called on any thread and in any order, so its result must depend only on its arguments.
    ///
    /// ```
    /// # use clawfin_fish::{Intent, Ocean, Settings};
    /// let mut ocean = Ocean::new(Settings::new(100))?;
    /// // With nothing better to do, drift east.
    /// ocean.set_heading_rule(0, |_, _, decision| match decision.intent {
    ///     Intent::Wander => [0.2, 0.0],
    ///     _ => decision.heading,
    /// })?;
    /// # Ok::<(), clawfin_fish::Error>(())
    /// ```
    pub fn set_heading_rule(
        &mut self,
        species: u8,
        rule: impl Fn(&Fish, &[Fish], &Decision) -> [f32; 2] + Send + Sync + 'static,
    ) -> Result<(), Error> {
        let species = self.settings().rules.check_species(species)?;
        let heading_rules = &mut self.behaviour.heading_rules;
        heading_rules.resize_with(heading_rules.len().max(species + 1), || None);
        heading_rules[species] = Some(Box::new(rule));
        self.note_behaviour();
        Ok(())
    }

    /// Lets a function of yours say whether one fish may eat another, in place of any that did.
    ///
    /// It can only forbid: the eater must still be large enough. A fish does not chase what it may not
    /// eat, nor fear what may not eat it. Like a [heading rule](Self::set_heading_rule), its result must depend
    /// only on its arguments, which are the eater and then the prey.
    pub fn set_eating_rule(
        &mut self,
        may_eat: impl Fn(&Fish, &Fish) -> bool + Send + Sync + 'static,
    ) {
        self.behaviour.eating_rule = Some(Box::new(may_eat));
        self.note_behaviour();
    }

    /// Takes away every heading rule, and the eating rule.
    pub fn clear_behaviour(&mut self) {
        self.behaviour = Behaviour::default();
    }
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
    pub(crate) fn allows(&self, shoal: &Shoal, eater: usize, prey: usize) -> bool {
        self.eating_rule.as_ref().is_none_or(|rule| rule(&shoal.fish(eater), &shoal.fish(prey)))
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
