//! What eight agents take notice of.

use clawfin_core::lanes::{Floats, Mask, Operand, Simd};
use clawfin_spatial::{Agents, Near, Neighbour};

/// Who eats whom, where size alone does not say. Its arguments are [rows](clawfin_spatial::Item::row).
pub trait FoodWeb: Copy {
    /// Whether one would eat another, if it were large enough. An agent neither chases nor fears where this is `false`.
    fn eats(&self, eater: usize, prey: usize) -> bool;

    /// Multiplies an item's appeal as prey. At 0, nobody chases it.
    fn food_value(&self, prey: usize) -> f32 {
        let _ = prey;
        1.0
    }

    /// Return `true` to skip the other two, when all eat all and every value is 1. They are asked pair by pair, which
    /// is slow beside the lanes.
    fn is_by_size(&self) -> bool {
        false
    }
}

/// The [`FoodWeb`] in which size alone counts.
#[derive(Clone, Copy, Debug, Default)]
pub struct BySize;

impl FoodWeb for BySize {
    fn eats(&self, _: usize, _: usize) -> bool {
        true
    }

    #[inline(always)]
    fn is_by_size(&self) -> bool {
        true
    }
}

/// Eight agents, as [`Flight`](crate::Flight), [`Hunt`](crate::Hunt) and [`Risk`](crate::Risk) take them in a kernel.
/// They see no farther than their pass does.
///
/// ```
/// use clawfin_ai::{Flight, Hunt, Risk, Senses};
/// use clawfin_spatial::{Index, Items, kernel};
///
/// // A hunter, two meals, and a giant that guards the nearer meal.
/// let mut index = Index::default();
/// index.rebuild(Items::circles(&[0.0, 90.0, -110.0, 150.0], &[0.0; 4], &[15.0, 5.0, 5.0, 30.0]))?;
/// let (flight, hunt) = (Flight::new(120.0, 1.05)?, Hunt::new(200.0, 0.95, 50.0)?);
/// let risk = Risk::new(200.0, 30.0, 0.5)?;
///
/// let mut headings = [[0.0; 2]; 4];
/// index.neighbours(200.0)?.map_lanes(&mut headings, kernel!(|me| {
///     let senses = Senses::new(me);
///     let away = flight.in_lanes(&me).direction(&senses);
///     let flees = away.has_direction();
///     let chase = hunt.in_lanes(&me).choose_with_risk(&senses.only(!flees), Some(&risk.in_lanes(&me)));
///     flees.select(away, chase.offset()).normalize_or([0.0; 2])
/// }))?;
/// assert_eq!(headings[..2], [[-1.0, 0.0], [-1.0, 0.0]]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Senses<'a, S: Simd, W = BySize> {
    pub(crate) agents: Agents<'a, S>,
    pub(crate) near: Near<'a, S>,
    core: Option<Floats<S>>,
    web: W,
}

impl<'a, S: Simd> Senses<'a, S> {
    /// They see from centre to centre, and size alone says who eats whom.
    #[inline(always)]
    pub fn new(agents: Agents<'a, S>) -> Self {
        Self { agents, near: agents.neighbours(), core: None, web: BySize }
    }
}

impl<'a, S: Simd, W: FoodWeb> Senses<'a, S, W> {
    /// Only these lanes look. The fewer they are, the faster it is.
    #[inline(always)]
    #[must_use]
    pub fn only(self, lanes: Mask<S>) -> Self {
        Self { near: self.near.only(lanes), ..self }
    }

    /// Large things see and are seen from their rims: the part of each radius beyond `core` does not count as distance.
    /// See [`Near::between_rims`] for the pass that this needs.
    #[inline(always)]
    #[must_use]
    pub fn rim_sight(self, core: impl Operand<S, Lanes = Floats<S>>) -> Self {
        let core = core.to_lanes(self.agents.simd());
        Self { near: self.near.between_rims(core), core: Some(core.at_least(0.0)), ..self }
    }

    /// Lets `web` say who eats whom.
    #[inline(always)]
    pub fn food_web<V: FoodWeb>(self, web: V) -> Senses<'a, S, V> {
        Senses { agents: self.agents, near: self.near, core: self.core, web }
    }

    #[inline(always)]
    pub(crate) fn is_by_size(&self) -> bool {
        self.web.is_by_size()
    }

    #[inline(always)]
    pub(crate) fn has_rim_sight(&self) -> bool {
        self.core.is_some()
    }

    /// The distance from a point that is `length` from the centre of something with this radius.
    #[inline(always)]
    pub(crate) fn less_rim(&self, length: Floats<S>, radius: f32) -> Floats<S> {
        match self.core {
            Some(core) => (length - (radius - core).at_least(0.0)).at_least(0.0),
            None => length,
        }
    }

    /// `eater`, as a neighbour of only those lanes that it would eat.
    #[inline(always)]
    pub(crate) fn feared(&self, eater: Neighbour<'a, S>) -> Neighbour<'a, S> {
        if self.web.is_by_size() {
            return eater;
        }
        let mut victims = 0;
        for lane in eater.mask().lanes() {
            let Some(prey) = self.agents.row(lane) else { continue };
            victims |= u8::from(self.web.eats(eater.row(), prey)) << lane;
        }
        eater.only(Mask::from_bits(self.agents.simd(), victims))
    }

    /// `prey`, as a neighbour of only those lanes that would eat it, and its food value.
    #[inline(always)]
    pub(crate) fn wanted(&self, prey: Neighbour<'a, S>) -> (Neighbour<'a, S>, f32) {
        if self.web.is_by_size() {
            return (prey, 1.0);
        }
        let (value, mut eaters) = (self.web.food_value(prey.row()), 0);
        for lane in (prey.mask() & (value > 0.0)).lanes() {
            let Some(eater) = self.agents.row(lane) else { continue };
            eaters |= u8::from(self.web.eats(eater, prey.row())) << lane;
        }
        (prey.only(Mask::from_bits(self.agents.simd(), eaters)), value)
    }
}
