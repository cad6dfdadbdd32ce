use crate::dolls::MAX_PLACE;
use clawfin_core::{BadValue, check};
use clawfin_spatial::Rect;
use clawfin_store::settings;
use clawfin_store::settings::check_fields;

/// The most dolls that a machine starts with.
pub const MAX_DOLLS: usize = 100_000;
/// The most claws on one rail.
pub const MAX_CLAWS: usize = 64;
const DOLLS_A_BIN: usize = 36;

settings! {
    /// What a machine is created from.
    ///
    /// Its bins stand in a row, each with a chute at its left, under one rail. y points down.
    #[derive(Clone, Debug, PartialEq)]
    #[non_exhaustive]
    pub struct Settings {
        /// The dolls to start with and to restock to, shared evenly between the bins.
        pub dolls: usize where 0..=MAX_DOLLS,
        /// The claws on the rail, numbered from 0 at the left.
        pub claws: usize where 1..=MAX_CLAWS,
        /// The bins in the row. With more claws than bins, the first chute is wider, so that each can reach one.
        pub bins: usize where 1..=MAX_DOLLS,
        /// The inside of the first bin, from the tops of its sides to its floor.
        pub bin: Rect where -MAX_PLACE..=MAX_PLACE,
        /// Decides everything that is random.
        pub seed: u64 where 0..=u64::MAX,
        /// How the machine is built.
        pub rules: Rules,
    }
}

impl Settings {
    /// A machine with a bin 100 wide for each claw, or for each 36 dolls if that is more. The seed is 1.
    pub fn new(dolls: usize, claws: usize) -> Self {
        let bins = dolls.div_ceil(DOLLS_A_BIN).max(claws).max(1);
        let rules = Rules::default();
        // The middle bin is at the origin, where positions are most exact.
        let left = -((bins / 2) as f32) * (100.0 + rules.chute_width) + 0.0;
        Self {
            dolls,
            claws,
            bins,
            bin: Rect::new([left, 52.0], [left + 100.0, 100.0]),
            seed: 1,
            rules,
        }
    }

    pub(crate) fn check(&self) -> Result<(), BadValue> {
        check_fields(self)?;
        self.rules.check().map_err(|refusal| refusal.within("rules"))?;
        let [width, depth] = self.bin.size();
        let widest = 1e6 / self.bins as f32;
        check("bin.width", width, self.rules.claw_spacing..=widest)?;
        check("bin.depth", depth, 1.0..=1e4)?;
        check("rules.chute_width", self.rules.chute_width, 1.0..=widest).map(drop)
    }
}

// A file that lacks a setting takes it from here, so a new one must leave machines as they were without it.
impl Default for Settings {
    /// 36 dolls and one claw.
    fn default() -> Self {
        Self::new(DOLLS_A_BIN, 1)
    }
}

settings! {
    /// How a machine is built. Each field gives its default.
    #[derive(Clone, Debug, PartialEq)]
    #[non_exhaustive]
    pub struct Rules {
        /// The least and greatest radius of a new doll: 4 and 6.
        pub doll_radii: [f32; 2] where 0.01..=1e3,
        /// The least and greatest weight of a new doll: 0.5 and 3.
        pub doll_weights: [f32; 2] where 0.01..=1e3,
        /// The share of the dolls that are boxes, and not discs: 0.
        pub box_share: f32 where 0.0..=1.0,
        /// In units a second squared: 100.
        pub gravity: f32 where 1.0..=1e4,
        /// Of dolls, arms and walls: 0.5.
        pub friction: f32 where 0.0..=10.0,
        /// Of dolls: 0.02.
        pub rolling_resistance: f32 where 0.0..=10.0,
        /// Of the chute at the left of each bin: 36.
        pub chute_width: f32 where 1.0..=1e4,
        /// Above the tops of the bins' sides: 52.
        pub rail_height: f32 where 35.0..=1e4,
        /// A carriage's greatest speed: 40.
        pub rail_speed: f32 where 1.0..=1e3,
        /// A carriage's greatest acceleration: 45.
        pub rail_acceleration: f32 where 1.0..=1e4,
        /// The least distance between two carriages: 46.
        pub claw_spacing: f32 where 30.0..=1e3,
        /// At which the cable is paid out and wound in: 45.
        pub winch_speed: f32 where 1.0..=1e3,
        /// The drag on a claw's head, per second: 0.6.
        pub swing_damping: f32 where 0.0..=100.0,
        /// Of a claw's head: 8.
        pub head_mass: f32 where 0.1..=1e3,
        /// Of each arm: 0.4.
        pub arm_mass: f32 where 0.01..=1e3,
        /// Of each arm: 1.2.
        pub arm_thickness: f32 where 0.2..=2.0,
        /// At which arms open and close, in radians a second: 1.5.
        pub arm_speed: f32 where 0.1..=20.0,
        /// Of each arm, in radians: 0.9.
        pub widest_opening: f32 where 0.1..=1.5,
        /// The torque with which each arm closes: 9,000.
        pub grip_torque: f32 where 0.0..=1e7,
        /// From closing to lifting: 1.2.
        pub close_seconds: f32 where 0.0..=60.0,
        /// From opening over the chute to the end of a try: 2.
        pub release_seconds: f32 where 0.0..=60.0,
        /// A bin is filled again once it holds less than this share of its dolls: 1.
        pub restock_below: f32 where 0.0..=1.0,
        /// One more doll falls into a claw's bin after this many losses in a row, or never if 0: 5.
        pub top_up_after: u32 where 0..=u32::MAX,
        /// The proportional, integral and derivative gains of a carriage's acceleration: 9, 0.1 and 6.
        pub rail_gains: [f32; 3] where 0.0..=100.0,
        /// The hinge, the elbow and the tip of a closed arm, outward and down from the head: (2, 0),
        /// (9, 19) and (1, 23).
        pub arm_points: [[f32; 2]; 3] where -1e3..=1e3,
    }
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            doll_radii: [4.0, 6.0],
            doll_weights: [0.5, 3.0],
            box_share: 0.0,
            gravity: 100.0,
            friction: 0.5,
            rolling_resistance: 0.02,
            chute_width: 36.0,
            rail_height: 52.0,
            rail_speed: 40.0,
            rail_acceleration: 45.0,
            claw_spacing: 46.0,
            winch_speed: 45.0,
            swing_damping: 0.6,
            head_mass: 8.0,
            arm_mass: 0.4,
            arm_thickness: 1.2,
            arm_speed: 1.5,
            widest_opening: 0.9,
            grip_torque: 9_000.0,
            close_seconds: 1.2,
            release_seconds: 2.0,
            restock_below: 1.0,
            top_up_after: 5,
            rail_gains: [9.0, 0.1, 6.0],
            arm_points: [[2.0, 0.0], [9.0, 19.0], [1.0, 23.0]],
        }
    }
}

impl Rules {
    /// Checks what the limits of single fields cannot.
    fn check(&self) -> Result<(), BadValue> {
        check("doll_radii[1]", self.doll_radii[1], self.doll_radii[0]..=1e3)?;
        check("doll_weights[1]", self.doll_weights[1], self.doll_weights[0]..=1e3)?;
        // Without the first a carriage would never set off, and without the last never settle.
        check("rail_gains[0]", self.rail_gains[0], 0.1..=100.0)?;
        check("rail_gains[2]", self.rail_gains[2], 0.1..=100.0).map(drop)
    }
}
