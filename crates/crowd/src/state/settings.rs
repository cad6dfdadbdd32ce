use clawfin_store::settings;

settings! {
    /// What a [`Crowd`](crate::Crowd) is created from.
    #[derive(Clone, Copy, Debug, PartialEq)]
    #[non_exhaustive]
    pub struct Settings {
        /// The length of a tick: 1/60.
        pub step_seconds: f32 where 1e-4..=1.0,
        /// How many tiles of fields and routes a tick may work out: 65,536, which takes one to three milliseconds. With more, agents
        /// learn sooner of a new goal or an open door.
        pub tiles_per_tick: u32 where 256..=u32::MAX,
    }
}

// A file that lacks a setting takes it from here, so a new one must leave crowds as they were without it.
impl Default for Settings {
    fn default() -> Self {
        Self { step_seconds: 1.0 / 60.0, tiles_per_tick: 65_536 }
    }
}
