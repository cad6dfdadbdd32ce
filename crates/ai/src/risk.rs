//! How dangerous a place is.

use crate::Error;
use crate::check::{FACTOR, LENGTH, around};
use crate::senses::{FoodWeb, Senses};
use crate::weights::weights_in_lanes;
use clawfin_core::check;
use clawfin_core::lanes::{Floats, Ints, Mask, Simd, Vectors};
use clawfin_spatial::{Agents, Index, Near, Sum};

/// In lanes, risks are added as whole numbers of this, so that their order cannot matter.
const STEP: f32 = 1.0 / (1 << 16) as f32;
/// They stop at about 16,000, so that two never overflow.
const MAX_STEPS: i32 = (1 << 30) - 64;

/// The danger from larger neighbours, and what it takes off a score.
///
/// Each neighbour with a larger radius, at a distance `d` below `range`, adds
/// `(its radius − the agent's) / (1 + d / falloff)`.
///
/// In lanes, each term is cut to a multiple of 2⁻¹⁶, and the sum stops at 16,384.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Risk<T = f32> {
    range: T,
    falloff: T,
    weight: T,
    panic_ratio: T,
    panic_weight: T,
    caution: T,
}

weights_in_lanes!(Risk { range, falloff, weight, panic_ratio, panic_weight, caution });

impl Risk {
    /// The most guards that [`Hunt::choose_with_capped_risk`](crate::Hunt::choose_with_capped_risk) takes into account.
    pub const MAX_GUARDS: usize = 32;

    /// Classic fish use a range of 200, a falloff of 30 and a weight of 0.5.
    pub fn new(range: f32, falloff: f32, risk_weight: f32) -> Result<Self, Error> {
        Ok(Self {
            range: check("range", range, 0.0..=*LENGTH.end())?,
            falloff: check("falloff", falloff, LENGTH)?,
            weight: check("risk_weight", risk_weight, FACTOR)?,
            panic_ratio: 0.0,
            panic_weight: 0.0,
            caution: 1.0,
        })
    }

    /// Weighs a risk above `panic_ratio` times the agent's radius by a further `panic_weight`.
    /// Classic fish use 2 and 10.
    pub fn with_panic(self, panic_ratio: f32, panic_weight: f32) -> Result<Self, Error> {
        Ok(Self {
            panic_ratio: check("panic_ratio", panic_ratio, FACTOR)?,
            panic_weight: check("panic_weight", panic_weight, FACTOR)?,
            ..self
        })
    }

    /// Multiplies the whole penalty, for agents that are more careful than others, or less.
    pub fn with_caution(self, caution: f32) -> Result<Self, Error> {
        Ok(Self { caution: check("caution", caution, FACTOR)?, ..self })
    }

    /// The risk to an agent of this radius at `centre`.
    pub fn at(
        &self,
        index: &Index,
        centre: impl Into<[f32; 2]>,
        radius: f32,
    ) -> Result<f32, Error> {
        let (centre, mut risk) = (centre.into(), Sum::default());
        around(index, centre, radius, self.range)?.for_each(|threat| {
            let [dx, dy] = threat.offset_from(centre);
            let squared = dx * dx + dy * dy;
            if threat.radius() > radius && squared < self.range * self.range {
                risk += (threat.radius() - radius) / (squared.sqrt() * (1.0 / self.falloff) + 1.0);
            }
        });
        Ok(risk.value())
    }

    /// What `risk` takes off the score of an agent of this radius.
    pub fn penalty(&self, risk: f32, radius: f32) -> f32 {
        let panic = if risk > self.panic_ratio * radius { self.panic_weight * risk } else { 0.0 };
        (self.weight * risk + panic) * self.caution
    }
}

impl<S: Simd> Risk<Floats<S>> {
    /// The risk to each agent from its *guards*, the larger neighbours that it sees, if it were at `place`.
    #[inline(always)]
    pub fn at(&self, senses: &Senses<'_, S, impl FoodWeb>, place: Vectors<S>) -> Floats<S> {
        self.find_guards(senses, place, &mut { Guards::NONE })
    }

    /// How many guards each agent has.
    #[inline(always)]
    pub fn guard_count(&self, senses: &Senses<'_, S, impl FoodWeb>) -> Ints<S> {
        let mut count = senses.agents.splat(0_i32);
        for other in self.larger(senses) {
            count = senses.feared(other).mask().select(count + 1, count);
        }
        count
    }

    #[inline(always)]
    fn larger<'a>(&self, senses: &Senses<'a, S, impl FoodWeb>) -> Near<'a, S> {
        senses.near.nearer_than(self.range).larger_than(senses.agents.radius())
    }

    /// Lists in `guards` the larger neighbours that each agent sees, and returns their risk to it if it were at `place`.
    #[inline(always)]
    pub(crate) fn find_guards(
        &self,
        senses: &Senses<'_, S, impl FoodWeb>,
        place: Vectors<S>,
        guards: &mut Guards,
    ) -> Floats<S> {
        let (mut steps, mut count) = (Ints::splat(place.simd(), 0), 0);
        for other in self.larger(senses) {
            let lanes = senses.feared(other).mask();
            let guard = Guard {
                position: other.position(),
                radius: other.radius(),
                lanes: lanes.to_bits().into(),
            };
            steps = self.add(senses, steps, (&guard, lanes), place);
            if let Some(entry) = guards.list.get_mut(count) {
                *entry = guard;
            }
            count += usize::from(lanes.any());
        }
        guards.count = count;
        steps.to_floats() * STEP
    }

    /// The risk to each agent if it were at `place`, from those `guards` that are listed.
    #[inline(always)]
    pub(crate) fn among(
        &self,
        senses: &Senses<'_, S, impl FoodWeb>,
        guards: &Guards,
        place: Vectors<S>,
    ) -> Floats<S> {
        let mut steps = Ints::splat(place.simd(), 0);
        for guard in guards.list.iter().take(guards.count) {
            steps = self.add(
                senses,
                steps,
                (guard, Mask::from_bits(place.simd(), guard.lanes as u8)),
                place,
            );
        }
        steps.to_floats() * STEP
    }

    /// Adds one guard's risk at `place`, in its lanes.
    #[inline(always)]
    fn add(
        &self,
        senses: &Senses<'_, S, impl FoodWeb>,
        steps: Ints<S>,
        (guard, lanes): (&Guard, Mask<S>),
        place: Vectors<S>,
    ) -> Ints<S> {
        let offset =
            senses.agents.offset_between(Vectors::splat(place.simd(), guard.position), place);
        let distance = senses.less_rim(offset.length(), guard.radius);
        let excess = guard.radius - senses.agents.radius();
        let term =
            (excess * (self.falloff / STEP) / (distance + self.falloff)).at_most(MAX_STEPS as f32);
        (steps + lanes.select(term, 0.0).to_ints()).min(MAX_STEPS)
    }

    /// What `risk` takes off the score of agents of this radius.
    #[inline(always)]
    pub fn penalty(&self, risk: Floats<S>, radius: Floats<S>) -> Floats<S> {
        let panics = risk.gt(radius * self.panic_ratio);
        risk * panics.select(self.weight + self.panic_weight, self.weight) * self.caution
    }
}

/// The larger neighbours that eight agents see, kept to work out the risk at several places.
#[derive(Clone, Debug)]
pub(crate) struct Guards {
    list: [Guard; Risk::MAX_GUARDS],
    /// Those that did not fit count too.
    count: usize,
}

#[derive(Clone, Copy, Debug)]
struct Guard {
    position: [f32; 2],
    radius: f32,
    /// A bit for each agent that it is a risk to.
    lanes: u32,
}

impl Guards {
    pub(crate) const NONE: Self =
        Self { list: [Guard { position: [0.0; 2], radius: 0.0, lanes: 0 }; _], count: 0 };

    /// Whether there was room for all.
    #[inline(always)]
    pub(crate) fn are_listed(&self) -> bool {
        self.count <= Risk::MAX_GUARDS
    }
}
