use clawfin_store::settings;

/// How far from the origin anything can be.
pub(crate) const MAX_PLACE: f32 = 1e9;
/// Along each axis, and for spin.
pub(crate) const MAX_SPEED: f32 = 1e7;
/// For torques and impulses too.
pub(crate) const MAX_FORCE: f32 = 1e18;

/// Of one body or wall.
pub(crate) const MAX_PARTS: usize = 256;

/// In a step, of a dynamic body that is no disc. Contacts take its turn for a straight move, which holds for small ones.
pub(crate) const MAX_TURN: f32 = std::f32::consts::FRAC_PI_4;

settings! {
    /// What a [`World`](crate::World) is created from. The defaults suit bodies about 1 across: scale
    /// gravity and the three speeds with yours.
    #[derive(Clone, Copy, Debug, PartialEq)]
    #[non_exhaustive]
    pub struct Settings {
        /// In units a second squared. The default is `[0, 10]`, as y points down.
        pub gravity: [f32; 2] where -MAX_SPEED..=MAX_SPEED,
        /// The length of a step: 1/60.
        pub step_seconds: f32 where 1e-5..=1.0,
        /// The solver's passes in a step: 4. More make deep piles stiffer.
        pub substeps: u32 where 1..=64,
        /// The greatest speed at which overlapping bodies are pushed apart: 3.
        pub push_speed: f32 where 0.0..=MAX_SPEED,
        /// Slower impacts do not bounce: 1.
        pub bounce_speed: f32 where 0.0..=MAX_SPEED,
        /// Whether resting bodies stop being simulated until something disturbs them: `true`.
        pub sleep: bool,
        /// A body rests while no part of it is faster than this: 0.05.
        pub sleep_speed: f32 where 0.0..=MAX_SPEED,
        /// Bodies that touch fall asleep together, once all have rested this long: 0.5.
        pub sleep_seconds: f32 where 1e-5..=1e3,
    }
}

// A file that lacks a setting takes it from here, so a new one must leave worlds as they were without it.
impl Default for Settings {
    fn default() -> Self {
        Self {
            gravity: [0.0, 10.0],
            step_seconds: 1.0 / 60.0,
            substeps: 4,
            push_speed: 3.0,
            bounce_speed: 1.0,
            sleep: true,
            sleep_speed: 0.05,
            sleep_seconds: 0.5,
        }
    }
}
