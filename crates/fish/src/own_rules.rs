//! Lets a game steer fish, and say who eats whom.

use crate::behaviour::Behaviour;
use crate::{Decision, Error, Fish, Ocean};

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
