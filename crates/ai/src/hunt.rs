//! What to go for.

use crate::Error;
use crate::check::{FACTOR, LENGTH, around};
use crate::risk::{Guards, Risk};
use crate::senses::{FoodWeb, Senses};
use crate::weights::weights_in_lanes;
use clawfin_core::check;
use clawfin_core::lanes::{Floats, Ints, LANES, Mask, Simd, Vectors, dispatch};
use clawfin_spatial::{Agents, Best, Block, Index, LaneBest, Near, Neighbour, Others};

/// Greedy choice among smaller neighbours.
///
/// *Prey* has a radius below `prey_ratio` times the hunter's, and its centre at a distance `d` of
/// at most `sight`. Its appeal is `(hunter's radius − its radius) / (1 + d / falloff)`. The most
/// appealing is chosen, however little that is; among equals, the one with the lowest key.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hunt<T = f32> {
    sight: T,
    prey_ratio: T,
    eat_ratio: T,
    falloff: T,
    gain_weight: T,
    distance_weight: T,
}

weights_in_lanes!(Hunt { sight, prey_ratio, eat_ratio, falloff, gain_weight, distance_weight });

/// The prey that a hunter chose, and why.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Target {
    /// Its key in the index.
    pub key: u64,
    /// Its centre.
    pub centre: [f32; 2],
    /// The hunter's radius less its own, times the weight for gain.
    pub gain: f32,
    /// From the hunter's centre to its own.
    pub distance: f32,
    /// The gain, discounted for distance. Subtract a [`Risk::penalty`](crate::Risk::penalty) for
    /// the full score.
    pub appeal: f32,
}

impl Hunt {
    /// Classic fish use a sight of 200, a ratio of 0.95 and a falloff of 50. The ratio is at most 1.
    pub fn new(sight: f32, prey_ratio: f32, falloff: f32) -> Result<Self, Error> {
        Ok(Self {
            sight: check("sight", sight, 0.0..=*LENGTH.end())?,
            prey_ratio: check("prey_ratio", prey_ratio, 0.0..=1.0)?,
            eat_ratio: 1.0,
            falloff: check("falloff", falloff, LENGTH)?,
            gain_weight: 1.0,
            distance_weight: 1.0,
        })
    }

    /// Weighs the two sides of the appeal, which becomes `gain × (hunter's radius − its radius) / (1 + distance × d /
    /// falloff)`.
    pub fn with_weights(self, gain: f32, distance: f32) -> Result<Self, Error> {
        let gain_weight = check("gain", gain, FACTOR)?;
        Ok(Self { gain_weight, distance_weight: check("distance", distance, FACTOR)?, ..self })
    }

    /// Chases only what it could eat: prey's radius is also below the hunter's divided by `eat_ratio`, which is at least 1.
    pub fn only_edible(self, eat_ratio: f32) -> Result<Self, Error> {
        Ok(Self { eat_ratio: check("eat_ratio", eat_ratio, 1.0..=*FACTOR.end())?, ..self })
    }

    /// The best prey for one hunter.
    pub fn target(
        &self,
        index: &Index,
        centre: impl Into<[f32; 2]>,
        radius: f32,
    ) -> Result<Option<Target>, Error> {
        let (centre, mut best) = (centre.into(), Best::default());
        around(index, centre, radius, self.sight)?.for_each(|prey| {
            if prey.radius() < (radius * self.prey_ratio).min(radius / self.eat_ratio) {
                let [dx, dy] = prey.offset_from(centre);
                let gain = (radius - prey.radius()) * self.gain_weight;
                let distance = (dx * dx + dy * dy).sqrt();
                let appeal = gain / (distance * (self.distance_weight / self.falloff) + 1.0);
                best.offer(
                    appeal,
                    prey.key(),
                    Target { key: prey.key(), centre: prey.centre(), gain, distance, appeal },
                );
            }
        });
        Ok(best.into_value())
    }

    /// [`target`](Self::target) for those lanes of a block whose bit is set in `hunters`.
    pub fn targets(&self, block: &mut Block<'_>, hunters: u8) -> Targets {
        dispatch!(simd => {
            let agents = block.agents_within(simd, self.sight);
            let senses = Senses::new(agents).only(Mask::from_bits(simd, hunters));
            let chase = self.in_lanes(&agents).choose(&senses);
            Targets {
                appeals: chase.appeal.to_array(),
                slots: chase.best.slot().to_array(),
                offsets: chase.offset().to_parts(),
            }
        })
    }
}

impl<S: Simd> Hunt<Floats<S>> {
    /// Each hunter's most appealing prey.
    #[inline(always)]
    pub fn choose<'a>(&self, senses: &Senses<'a, S, impl FoodWeb>) -> Chase<'a, S> {
        let mut best = senses.agents.best();
        if senses.is_by_size() {
            best = self.prey(senses).best(
                self.weights(senses),
                #[inline(always)]
                |weights, prey| gain_and_appeal(weights, prey, 1.0).1,
            );
        } else {
            for other in self.prey(senses) {
                let Appeal { prey, appeal, .. } = self.appeal(senses, other);
                best.offer(&prey, appeal);
            }
        }
        Chase { best, appeal: best.is_some().select(best.score(), 0.0) }
    }

    /// Like [`choose`](Self::choose). With a `risk`, each hunter's prey is that with the best appeal less the
    /// [penalty](Risk::penalty) for the risk *where that prey is*, so a guarded meal loses to a safe one.
    #[inline(always)]
    pub fn choose_with_risk<'a>(
        &self,
        senses: &Senses<'a, S, impl FoodWeb>,
        risk: Option<&Risk<Floats<S>>>,
    ) -> Chase<'a, S> {
        let mut chase = self.choose(senses);
        if let Some(risk) = risk {
            let (senses, mut guards) = (senses.only(chase.has_rival()), Guards::NONE);
            let risk_of_choice = risk.find_guards(&senses, chase.position(), &mut guards);
            self.reconsider(
                &senses,
                (risk, risk_of_choice),
                &mut chase,
                #[inline(always)]
                |place| match guards.are_listed() {
                    true => risk.among(&senses, &guards, place),
                    false => risk.at(&senses, place),
                },
            );
        }
        chase
    }

    /// Like [`choose_with_risk`](Self::choose_with_risk), by the ocean's rule: a hunter with more than
    /// [`Risk::MAX_GUARDS`] guards goes by appeal alone. A crowd on one spot then takes quadratic time, and not cubic.
    #[inline(always)]
    pub fn choose_with_capped_risk<'a>(
        &self,
        senses: &Senses<'a, S, impl FoodWeb>,
        risk: Option<&Risk<Floats<S>>>,
    ) -> Chase<'a, S> {
        let mut chase = self.choose(senses);
        let Some(risk) = risk else { return chase };
        let mut undecided = chase.has_rival().to_bits();
        // All hunters share one list of guards. If that overflows they go one by one, so the limit is each one's own.
        let mut group = undecided;
        while undecided != 0 {
            let senses = senses.only(Mask::from_bits(senses.agents.simd(), group));
            let mut guards = Guards::NONE;
            let risk_of_choice = risk.find_guards(&senses, chase.position(), &mut guards);
            if guards.are_listed() {
                self.reconsider(
                    &senses,
                    (risk, risk_of_choice),
                    &mut chase,
                    #[inline(always)]
                    |place| risk.among(&senses, &guards, place),
                );
            }
            if guards.are_listed() || group.is_power_of_two() {
                undecided &= !group;
            }
            group = undecided & undecided.wrapping_neg();
        }
        chase
    }

    /// Corrects choices that were by appeal alone.
    ///
    /// Risk is dear to work out, and seldom changes a choice. So a hunter looks at the risk of other prey only if its
    /// choice, less its own penalty, no longer beats the runner-up.
    #[inline(always)]
    fn reconsider<'a>(
        &self,
        senses: &Senses<'a, S, impl FoodWeb>,
        (risk, risk_of_choice): (&Risk<Floats<S>>, Floats<S>),
        chase: &mut Chase<'a, S>,
        risk_at: impl Fn(Vectors<S>) -> Floats<S>,
    ) {
        let radius = senses.agents.radius();
        let penalty = risk.penalty(risk_of_choice, radius);
        chase.best.penalise(penalty);
        let in_doubt = penalty.gt(0.0) & chase.best.runner_up().ge(chase.best.score());
        // A penalty only takes away, so prey with less appeal than the best score cannot win.
        let leaders = chase.best;
        let rivals = self.prey(&senses.only(in_doubt)).screen(
            #[inline(always)]
            |other| {
                let Appeal { prey, appeal, .. } = self.appeal(senses, *other);
                prey.mask() & appeal.ge(leaders.score()) & !leaders.is(&prey)
            },
        );
        for rival in rivals {
            let Appeal { prey, appeal, .. } = self.appeal(senses, rival);
            let place = Vectors::splat(radius.simd(), prey.position());
            chase.offer(&prey, appeal, appeal - risk.penalty(risk_at(place), radius));
        }
    }

    /// The neighbours that are small and near enough to be prey.
    #[inline(always)]
    pub fn prey<'a>(&self, senses: &Senses<'a, S, impl FoodWeb>) -> Near<'a, S> {
        let radius = senses.agents.radius();
        let largest = (radius * self.prey_ratio).at_most(radius / self.eat_ratio);
        senses.near.within(self.sight).smaller_than(largest)
    }

    /// How one of the [`prey`](Self::prey) appeals to each hunter.
    #[inline(always)]
    pub fn appeal<'a>(
        &self,
        senses: &Senses<'a, S, impl FoodWeb>,
        prey: Neighbour<'a, S>,
    ) -> Appeal<'a, S> {
        let (prey, food_value) = senses.wanted(prey);
        let (gain, appeal) = gain_and_appeal(self.weights(senses), prey.in_lanes(), food_value);
        Appeal { prey, gain, appeal }
    }

    #[inline(always)]
    fn weights(&self, senses: &Senses<'_, S, impl FoodWeb>) -> Weights<S> {
        (senses.agents.radius(), (self.gain_weight, self.distance_weight / self.falloff))
    }
}

/// Each hunter's radius, and its weights for gain and for each unit of distance.
type Weights<S> = (Floats<S>, (Floats<S>, Floats<S>));

#[inline(always)]
fn gain_and_appeal<S: Simd>(
    (radius, (for_gain, for_distance)): Weights<S>,
    prey: Others<S>,
    food_value: f32,
) -> (Floats<S>, Floats<S>) {
    let gain = (radius - prey.radius()) * for_gain * food_value;
    (gain, gain / (prey.distance() * for_distance + 1.0))
}

/// How one item appeals to eight hunters.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Appeal<'a, S: Simd> {
    /// The item. Its mask has the hunters that would chase it.
    pub prey: Neighbour<'a, S>,
    /// The hunter's radius less its own, times the weight for gain and its food value.
    pub gain: Floats<S>,
    /// The gain, discounted for distance.
    pub appeal: Floats<S>,
}

/// The prey that eight hunters chose.
#[derive(Clone, Copy, Debug)]
pub struct Chase<'a, S: Simd> {
    best: LaneBest<'a, S>,
    appeal: Floats<S>,
}

impl<'a, S: Simd> Chase<'a, S> {
    /// The hunters that have prey.
    #[inline(always)]
    pub fn is_some(&self) -> Mask<S> {
        self.best.is_some()
    }

    /// The hunters that have more than one prey to choose from.
    #[inline(always)]
    fn has_rival(&self) -> Mask<S> {
        self.best.runner_up().gt(f32::MIN)
    }

    /// The key of each hunter's prey.
    #[inline(always)]
    pub fn keys(&self) -> [Option<u64>; LANES] {
        self.best.keys()
    }

    /// The slot of each hunter's prey, or −1 where there is none.
    #[inline(always)]
    pub fn slot(&self) -> Ints<S> {
        self.best.slot()
    }

    /// The appeal of each hunter's prey, risk aside, or 0 where there is none.
    #[inline(always)]
    pub fn appeal(&self) -> Floats<S> {
        self.appeal
    }

    /// The centre of each hunter's prey, or its own if it has none.
    #[inline(always)]
    pub fn position(&self) -> Vectors<S> {
        self.best.position()
    }

    /// From each hunter to its prey, or zero if it has none.
    #[inline(always)]
    pub fn offset(&self) -> Vectors<S> {
        self.best.offset()
    }

    #[inline(always)]
    fn offer(&mut self, prey: &Neighbour<'a, S>, appeal: Floats<S>, score: Floats<S>) {
        self.appeal = self.best.offer(prey, score).select(appeal, self.appeal);
    }
}

/// The prey that the hunters of one block chose.
#[derive(Clone, Copy, Debug)]
pub struct Targets {
    appeals: [f32; LANES],
    slots: [i32; LANES],
    offsets: [[f32; LANES]; 2],
}

impl Targets {
    /// The slot of a lane's prey, and its [appeal](Target::appeal).
    #[inline]
    pub fn get(&self, lane: usize) -> Option<(usize, f32)> {
        Some((usize::try_from(*self.slots.get(lane)?).ok()?, self.appeals[lane]))
    }

    /// From each lane to its prey, or zero if it has none: the x parts, then the y parts.
    #[inline(always)]
    pub fn offsets(&self) -> &[[f32; LANES]; 2] {
        &self.offsets
    }
}
