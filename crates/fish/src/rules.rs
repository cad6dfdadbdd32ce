//! The numbers and switches of the game.
//!
//! A file that lacks a setting takes it from [`Rules::classic`], or from the default of a [`Zone`], a
//! [`Species`] or a [`SizeBand`]. So in those, a new setting must leave the game as it was without it.

use crate::{Fish, MAX_FISH};
use clawfin_core::{BadValue, check, math};
use clawfin_spatial::{MAX_COORDINATE, Rect};
use clawfin_store::settings;
use std::ops::RangeInclusive;

const LENGTH: RangeInclusive<f32> = 0.0..=MAX_COORDINATE;
const DIVISOR: RangeInclusive<f32> = 1e-3..=MAX_COORDINATE;
const FACTOR: RangeInclusive<f32> = 0.0..=1e6;
const WEIGHT: RangeInclusive<f32> = 0.0..=1e3;
const SHARE: RangeInclusive<f32> = 0.0..=1.0;

settings! {
    /// How fish behave. Lengths are in world units, and speeds in units a tick.
    ///
    /// Start from [`Rules::default`] or [`Rules::classic`], and change what you like. `docs/rules.md`
    /// describes both, and `clawfin fish --print-config` lists their values.
    ///
    /// # Finer points
    ///
    /// - Touching counts as overlapping. Centres less than 10⁻¹⁵ apart are on one spot, and growth stops at a radius of
    ///   10¹⁵.
    /// - A fish does not chase prey on its own spot. Along an axis that is too short for it, it is centred between the
    ///   walls.
    /// - The overlapping pairs are found once in a tick, and taken by (lower id, higher id) with the radii as they are
    ///   by then. A pair is skipped if either fish has been eaten.
    /// - Classic newcomers are sized against the living player who joined first. With none alive, that radius stays as
    ///   it last was. Starting fish are drawn as newcomers.
    /// - Classic measures risk at the hunter, where it is the same for all prey, so a tick does not compute it. With
    ///   `risk_at_prey`, a hunter that sees more than 32 larger fish goes by appeal alone.
    /// - With `steering`, whatever cancels between pushes is turned across the line of the threats. A fish is cornered
    ///   if over half of its flight is into a wall within `safe_margin`, and then keeps to the side that it chose. A
    ///   fish that chases does not turn away from walls.
    /// - In a `bounce`, each fish moves in inverse proportion to its area.
    /// - A truce begins if a player's grace ends within `safe_margin` of a player that they could eat.
    #[derive(Clone, Debug, PartialEq)]
    #[non_exhaustive]
    pub struct Rules {
        /// A fish's speed is `max(min_speed, top_speed / (drag × radius + 1))`.
        pub top_speed: f32 where LENGTH,
        /// How much its radius slows a fish.
        pub drag: f32 where FACTOR,
        /// The speed of the largest fish.
        pub min_speed: f32 where LENGTH,
        /// A fish flees threats nearer than this.
        pub flee_range: f32 where DIVISOR,
        /// A threat's radius is above this times the fish's.
        pub threat_ratio: f32 where FACTOR,
        /// A fish chases prey no farther than this.
        pub sight: f32 where LENGTH,
        /// Whether large fish see and are seen from their rims: the part of a radius beyond a fifth of
        /// the sight does not count as distance.
        pub rim_sight: bool,
        /// Prey's radius is below this times the fish's.
        pub prey_ratio: f32 where SHARE,
        /// Whether a fish chases only what it is large enough to eat.
        pub only_edible_prey: bool,
        /// The distance at which prey has half its appeal.
        pub distance_falloff: f32 where DIVISOR,
        /// Whether risk is measured at the prey, so that a guarded meal loses to a safe one. At the
        /// hunter, it never changes a choice.
        pub risk_at_prey: bool,
        /// The distance at which a larger fish is half the risk.
        pub risk_falloff: f32 where DIVISOR,
        /// What a unit of risk takes off a score.
        pub risk_weight: f32 where FACTOR,
        /// A fish panics at a risk above this times its radius.
        pub panic_ratio: f32 where FACTOR,
        /// What a unit of risk then takes off a score as well.
        pub panic_weight: f32 where FACTOR,
        /// The share of its speed at which a fish wanders.
        pub wander_share: f32 where SHARE,
        /// Whether a wanderer holds its heading, a cornered fish runs along the wall, and one between
        /// two threats slips out sideways.
        pub steering: bool,
        /// With steering, about how far a wanderer may turn in a tick, in radians.
        pub wander_turn: f32 where SHARE,
        /// Fish turn away from walls this near their rim, and no newcomer appears this near a player's.
        /// 0 is off.
        pub safe_margin: f32 where LENGTH,
        /// A fish eats one that it overlaps if its radius is above this times the other's.
        pub eat_ratio: f32 where 1.0..=1e6,
        /// The share of its prey's area that a fish gains.
        pub growth: f32 where FACTOR,
        /// The share of their overlap by which fish too alike to eat each other part in a tick. 0 is off.
        pub bounce: f32 where SHARE,
        /// Whether players can eat each other.
        pub versus: bool,
        /// The radius of a new player, and the one that newcomers are sized against.
        pub reference_radius: f32 where LENGTH,
        /// No newcomer is smaller than this, unless its species or its zone says so.
        pub min_newcomer_radius: f32 where LENGTH,
        /// The sizes of newcomers: a `share` of them have radii `from` and `to` times the reference radius.
        pub newcomers: Vec<SizeBand>,
        /// How fleeing tires a fish.
        pub stamina: Stamina,
        /// How fish shrink when they crowd the water.
        pub famine: Famine,
        /// How the ocean meets a player who grows.
        pub difficulty: Difficulty,
        /// For this many ticks after joining or respawning, nothing hunts or eats a player, and they can neither
        /// eat nor push another. 0 is off.
        pub grace_ticks: u32 where 0..=1_000_000,
        /// How the ocean helps a player who is still small.
        pub head_start: HeadStart,
        /// Regions with rules of their own. Where they overlap, the later one counts.
        pub zones: Vec<Zone>,
        /// The kinds of fish, numbered from 0. Players and spawned fish start as the first.
        pub species: Vec<Species>,
    }
}

settings! {
    /// One size of newcomer.
    #[derive(Clone, Copy, Debug, PartialEq)]
    #[non_exhaustive]
    pub struct SizeBand {
        /// How common it is, against the other bands.
        pub share: f32 where FACTOR,
        /// Its least radius, as a multiple of the reference radius.
        pub from: f32 where FACTOR,
        /// Its greatest. Radii are uniform between the two.
        pub to: f32 where FACTOR,
    }
}

settings! {
    /// How fleeing tires a fish, so that chases end.
    #[derive(Clone, Copy, Debug, PartialEq)]
    #[non_exhaustive]
    pub struct Stamina {
        /// Whether it does.
        pub enabled: bool,
        /// This many ticks of flight spend a fresh fish.
        pub flee_ticks: u32 where 1..=1_000_000,
        /// This many of anything else restore a spent one.
        pub rest_ticks: u32 where 1..=1_000_000,
        /// The share of its speed at which a spent fish flees.
        pub spent_share: f32 where SHARE,
    }
}

settings! {
    /// How fish shrink when they crowd the water. Without it, those at a cap can never be eaten, and in
    /// the end they fill the ocean. Players are spared.
    #[derive(Clone, Copy, Debug, PartialEq)]
    #[non_exhaustive]
    pub struct Famine {
        /// Whether they do.
        pub enabled: bool,
        /// It starts when the fish cover more than this share of the ocean.
        pub cover: f32 where SHARE,
        /// In a tick, a fish loses this times the excess cover, as a share of its radius beyond the lean one.
        pub rate: f32 where SHARE,
        /// No fish shrinks below this radius.
        pub lean_radius: f32 where LENGTH,
    }
}

settings! {
    /// How the ocean meets a player who grows. A player's *level* is the number of reference radii that
    /// it has gained.
    ///
    /// The added fish come on top of the ocean's count. Among several players, the highest level speeds the chase, and
    /// the nearest sizes the newcomers.
    #[derive(Clone, Copy, Debug, PartialEq)]
    #[non_exhaustive]
    pub struct Difficulty {
        /// Whether each player is met at their own level. If not, every newcomer is sized against the
        /// first player.
        pub enabled: bool,
        /// How far from its rim a player's level counts. Newcomers there are sized against that player.
        pub range: f32 where 0.0..=1e9,
        /// The share of the usual number of fish that each level adds there.
        pub crowd_per_level: f32 where 0.0..=10.0,
        /// Those fish arrive this many ticks apart.
        pub arrival_ticks: u32 where 1..=1_000_000,
        /// The share of their speed that each level adds to the fish that chase there.
        pub chase_per_level: f32 where 0.0..=10.0,
        /// Levels stop here.
        pub top_level: f32 where 0.0..=100.0,
    }
}

settings! {
    /// How the ocean helps a player who is still small. The help is whole up to the reference radius, and
    /// then fades evenly. It reaches as far as [`Difficulty::range`].
    ///
    /// Distances are from rim to rim. A player swims if at over half speed, and a threat that flees does not give way.
    /// A fish that is chasing another player is not affected. The food comes on top of the ocean's count.
    #[derive(Clone, Copy, Debug, PartialEq)]
    #[non_exhaustive]
    pub struct HeadStart {
        /// Whether it does.
        pub enabled: bool,
        /// The help has faded to nothing at this radius.
        pub until_radius: f32 where LENGTH,
        /// Multiplies what the player gains from a meal, unless that is another player.
        pub growth: f32 where 1.0..=1e3,
        /// Food arrives until it makes up this share of the usual number of fish around the player.
        pub food_share: f32 where 0.0..=10.0,
        /// Food within the range of flight swims no faster than this share of the player's speed.
        pub food_speed: f32 where WEIGHT,
        /// Threats within sight swim no faster than this share of it.
        pub threat_speed: f32 where WEIGHT,
        /// While the player swims, the threats in sight give way, unless they are this near, rim to rim.
        pub chase_range: f32 where LENGTH,
    }
}

settings! {
    /// A region of the ocean. A fish is in the zone that its centre is in.
    ///
    /// A fish that is too large for a zone slides along its edge, and shrinks to fit only if a wall forces it in. One
    /// that a game has put over its cap is not cut down, and swims freely until it is in a zone that it fits. While
    /// there is no place for a newcomer, because every density is 0 or the players' margins fill the ocean, the count
    /// falls short.
    #[derive(Clone, Debug, PartialEq)]
    #[non_exhaustive]
    pub struct Zone {
        /// For people.
        pub name: String,
        /// Its place, in shares of the ocean's width and height.
        pub area: Rect where SHARE,
        /// No fish grows past this radius here, and a larger one cannot swim in.
        pub cap: f32 where LENGTH,
        /// How many newcomers appear here for its area, against 1 outside every zone.
        pub density: f32 where WEIGHT,
        /// Their sizes, unless this is empty.
        pub newcomers: Vec<SizeBand>,
    }
}

settings! {
    /// A kind of fish. Its speed, sight and weights multiply those of the rules.
    ///
    /// Its score for prey is `gain × (radius − prey's radius) / (1 + distance × d / distance_falloff) − risk ×
    /// penalty`. A species with no speed is never pushed.
    #[derive(Clone, Debug, PartialEq)]
    #[non_exhaustive]
    pub struct Species {
        /// For people.
        pub name: String,
        /// Newcomers refill it to this many. The first species has the ocean's `count` as well.
        pub count: usize where 0..=MAX_FISH,
        /// The radius of its newcomers, or 0 for the usual sizes.
        pub radius: f32 where LENGTH,
        /// Multiplies its speed. At 0 it never moves, and skips deciding.
        pub speed: f32 where WEIGHT,
        /// Multiplies how far it sees.
        pub sight: f32 where WEIGHT,
        /// Whether it eats. If not, nobody fears it.
        pub eats: bool,
        /// Multiplies its appeal as prey, and the growth that it gives. At 0, nobody chases it.
        pub food_value: f32 where WEIGHT,
        /// The weight of gain in its scores.
        pub gain: f32 where WEIGHT,
        /// The weight of distance in its scores.
        pub distance: f32 where WEIGHT,
        /// The weight of risk in its scores.
        pub risk: f32 where WEIGHT,
        /// Multiplies the range at which it flees, as far as it sees.
        pub flight: f32 where WEIGHT,
    }
}

impl Rules {
    /// The classic game: every switch is off.
    pub fn classic() -> Self {
        Self {
            top_speed: 10.0,
            drag: 0.3,
            min_speed: 1.0,
            flee_range: 120.0,
            threat_ratio: 1.05,
            sight: 200.0,
            rim_sight: false,
            prey_ratio: 0.95,
            only_edible_prey: false,
            distance_falloff: 50.0,
            risk_at_prey: false,
            risk_falloff: 30.0,
            risk_weight: 0.5,
            panic_ratio: 2.0,
            panic_weight: 10.0,
            wander_share: 0.3,
            steering: false,
            wander_turn: 0.15,
            safe_margin: 0.0,
            eat_ratio: 1.1,
            growth: 0.15,
            bounce: 0.0,
            versus: false,
            reference_radius: 10.0,
            min_newcomer_radius: 3.0,
            newcomers: mix([0.5, 0.3, 0.2]),
            stamina: Stamina {
                enabled: false,
                flee_ticks: 120,
                rest_ticks: 600,
                spent_share: 0.15,
            },
            famine: Famine { enabled: false, cover: 0.05, rate: 0.004, lean_radius: 5.0 },
            difficulty: Difficulty {
                enabled: false,
                range: 400.0,
                crowd_per_level: 0.15,
                arrival_ticks: 6,
                chase_per_level: 0.1,
                top_level: 10.0,
            },
            grace_ticks: 0,
            head_start: HeadStart {
                enabled: false,
                until_radius: 45.0,
                growth: 2.5,
                food_share: 0.4,
                food_speed: 0.4,
                threat_speed: 0.35,
                chase_range: 70.0,
            },
            zones: Vec::new(),
            species: vec![Species::default()],
        }
    }

    /// The full speed of a fish.
    pub(crate) fn speed_of(&self, fish: &Fish) -> f32 {
        let by_size = math::max(self.top_speed / (fish.radius * self.drag + 1.0), self.min_speed);
        by_size * self.species[usize::from(fish.species)].speed
    }

    /// Passes the number of a species that these rules have.
    pub(crate) fn check_species(&self, species: u8) -> Result<usize, BadValue> {
        check("species", species.into(), 0..=self.species.len() - 1)
    }

    /// Checks what the limits of single fields cannot.
    pub(crate) fn check(&self) -> Result<(), BadValue> {
        if self.species.is_empty() {
            return Err(BadValue::new("species", &self.species, "a list of at least one"));
        }
        check_mix(&self.newcomers)?;
        let mut mixed =
            self.zones.iter().enumerate().filter(|(_, zone)| !zone.newcomers.is_empty());
        mixed.try_for_each(|(nth, zone)| {
            check_mix(&zone.newcomers).map_err(|refusal| refusal.within(&format!("zones[{nth}]")))
        })
    }
}

fn check_mix(bands: &[SizeBand]) -> Result<(), BadValue> {
    if let Some((nth, band)) = bands.iter().enumerate().find(|(_, band)| band.to < band.from) {
        let expected = format!("at least its `from`, {}", band.from);
        return Err(BadValue::new(&format!("newcomers[{nth}].to"), band.to, expected));
    }
    if bands.iter().all(|band| band.share == 0.0) {
        return Err(BadValue::new(
            "newcomers",
            format_args!("empty"),
            "a list with a share above 0",
        ));
    }
    Ok(())
}

/// These shares of small, middling and large fish.
fn mix([small, middling, large]: [f32; 3]) -> Vec<SizeBand> {
    vec![
        SizeBand::new(small, 0.2, 0.6),
        SizeBand::new(middling, 0.8, 1.2),
        SizeBand::new(large, 1.3, 2.3),
    ]
}

impl Default for Rules {
    /// The default game: every switch is on, and the ocean has three depths.
    fn default() -> Self {
        let classic = Self::classic();
        let depth = |name: &str, [top, bottom]: [f32; 2], cap, density, newcomers| Zone {
            name: name.into(),
            area: Rect::new([0.0, top], [1.0, bottom]),
            cap,
            density,
            newcomers,
        };
        Self {
            rim_sight: true,
            only_edible_prey: true,
            risk_at_prey: true,
            steering: true,
            safe_margin: 50.0,
            bounce: 0.5,
            versus: true,
            stamina: Stamina { enabled: true, ..classic.stamina },
            famine: Famine { enabled: true, ..classic.famine },
            difficulty: Difficulty { enabled: true, ..classic.difficulty },
            grace_ticks: 600,
            head_start: HeadStart { enabled: true, ..classic.head_start },
            zones: vec![
                depth("shallows", [0.0, 0.3], 30.0, 1.3, mix([0.7, 0.2, 0.1])),
                depth("open water", [0.3, 0.7], 60.0, 1.0, Vec::new()),
                depth("the deep", [0.7, 1.0], 120.0, 0.7, mix([0.4, 0.3, 0.3])),
            ],
            ..classic
        }
    }
}

impl SizeBand {
    /// A `share` of newcomers, with radii `from` and `to` times the reference radius.
    pub const fn new(share: f32, from: f32, to: f32) -> Self {
        Self { share, from, to }
    }
}

impl Default for SizeBand {
    /// A share of 1, at the reference radius.
    fn default() -> Self {
        Self::new(1.0, 1.0, 1.0)
    }
}

impl Default for Zone {
    /// The whole ocean, with no cap and the usual newcomers.
    fn default() -> Self {
        let area = Rect::new([0.0; 2], [1.0; 2]);
        Self { name: "zone".into(), area, cap: MAX_COORDINATE, density: 1.0, newcomers: Vec::new() }
    }
}

impl Species {
    /// Food of one radius that neither moves nor eats, refilled to `count`.
    pub fn food(count: usize, radius: f32) -> Self {
        Self { name: "food".into(), count, radius, speed: 0.0, eats: false, ..Self::default() }
    }
}

impl Default for Species {
    /// A fish that eats, with every multiple at 1 and no count of its own.
    fn default() -> Self {
        Self {
            name: "fish".into(),
            count: 0,
            radius: 0.0,
            speed: 1.0,
            sight: 1.0,
            eats: true,
            food_value: 1.0,
            gain: 1.0,
            distance: 1.0,
            risk: 1.0,
            flight: 1.0,
        }
    }
}
