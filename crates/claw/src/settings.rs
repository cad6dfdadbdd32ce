use crate::Error;
use crate::dolls::MAX_PLACE;
use clawfin_internal::value::{check, check_vector};
use clawfin_spatial::Rect;

/// The most dolls that a machine starts with.
pub const MAX_DOLLS: usize = 100_000;
/// The most claws on one rail.
pub const MAX_CLAWS: usize = 64;
const DOLLS_A_BIN: usize = 36;

/// What a machine is created from.
///
/// Its bins stand in a row, each with a chute at its left, under one rail. y points down.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// Shared evenly between the bins.
    pub dolls: usize,
    /// Numbered from 0, at the left.
    pub claws: usize,
    /// With more claws than bins, the first chute is wider, so that each can reach one.
    pub bins: usize,
    /// The inside of the first bin, from the tops of its sides to its floor.
    pub bin: Rect,
    /// Decides everything that is random.
    pub seed: u64,
    /// How the machine is built.
    pub rules: Rules,
}

impl Settings {
    /// A machine with a bin 100 wide for each claw, or for each 36 dolls if that is more. The seed is 1.
    pub fn new(dolls: usize, claws: usize) -> Self {
        let (bins, rules) = (dolls.div_ceil(DOLLS_A_BIN).max(claws).max(1), Rules::default());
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

    pub(crate) fn check(&self) -> Result<(), Error> {
        check("dolls", self.dolls, 0..=MAX_DOLLS)?;
        check("claws", self.claws, 1..=MAX_CLAWS)?;
        check("bins", self.bins, 1..=MAX_DOLLS)?;
        self.rules.check()?;
        check_vector("bin.min", self.bin.min, MAX_PLACE)?;
        let [width, depth] = self.bin.size();
        let widest = 1e6 / self.bins as f32;
        check("bin.size()[0]", width, self.rules.claw_spacing..=widest)?;
        check("bin.size()[1]", depth, 1.0..=1e4)?;
        check("chute_width", self.rules.chute_width, 1.0..=widest)?;
        Ok(())
    }
}

impl Default for Settings {
    /// 36 dolls and one claw.
    fn default() -> Self {
        Self::new(DOLLS_A_BIN, 1)
    }
}

/// How a machine is built. Each field gives its default.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Rules {
    /// The least and greatest radius of a new doll: 4 and 6.
    pub doll_radii: [f32; 2],
    /// The least and greatest weight of a new doll: 0.5 and 3.
    pub doll_weights: [f32; 2],
    /// In units a second squared: 100.
    pub gravity: f32,
    /// Of dolls, arms and walls: 0.5.
    pub friction: f32,
    /// Of dolls: 0.02.
    pub rolling_resistance: f32,
    /// Of the chute at the left of each bin: 36.
    pub chute_width: f32,
    /// Above the tops of the bins' sides: 52.
    pub rail_height: f32,
    /// A carriage's greatest speed: 40.
    pub rail_speed: f32,
    /// A carriage's greatest acceleration: 45.
    pub rail_acceleration: f32,
    /// The least distance between two carriages: 46.
    pub claw_spacing: f32,
    /// At which the cable is paid out and wound in: 45.
    pub winch_speed: f32,
    /// The drag on a claw's head, per second: 0.6.
    pub swing_damping: f32,
    /// Of a claw's head: 8.
    pub head_mass: f32,
    /// Of each arm: 0.4.
    pub arm_mass: f32,
    /// Of each arm: 1.2.
    pub arm_thickness: f32,
    /// At which arms open and close, in radians a second: 1.5.
    pub arm_speed: f32,
    /// Of each arm, in radians: 0.9.
    pub widest_opening: f32,
    /// The torque with which each arm closes: 9,000.
    pub grip: f32,
    /// From closing to lifting: 1.2.
    pub close_seconds: f32,
    /// From opening over the chute to the end of a try: 2.
    pub release_seconds: f32,
    /// A bin is filled again once it holds less than this share of its dolls: 1.
    pub restock_below: f32,
    /// One more doll falls into a claw's bin after this many losses in a row, or never if 0: 5.
    pub top_up_after: u32,
    /// The proportional, integral and derivative gains of a carriage's acceleration: 9, 0.1 and 6.
    pub rail_gains: [f32; 3],
    /// The hinge, the elbow and the tip of a closed arm, outward and down from the head: (2, 0),
    /// (9, 19) and (1, 23).
    pub arm_points: [[f32; 2]; 3],
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            doll_radii: [4.0, 6.0],
            doll_weights: [0.5, 3.0],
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
            grip: 9_000.0,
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
    fn check(&self) -> Result<(), Error> {
        for (name, [least, greatest]) in
            [("doll_radii", self.doll_radii), ("doll_weights", self.doll_weights)]
        {
            check(name, greatest, check(name, least, 0.01..=1e3)?..=1e3)?;
        }
        check("gravity", self.gravity, 1.0..=1e4)?;
        check("friction", self.friction, 0.0..=10.0)?;
        check("rolling_resistance", self.rolling_resistance, 0.0..=10.0)?;
        check("chute_width", self.chute_width, 1.0..=1e4)?;
        check("rail_height", self.rail_height, 35.0..=1e4)?;
        check("rail_speed", self.rail_speed, 1.0..=1e3)?;
        check("rail_acceleration", self.rail_acceleration, 1.0..=1e4)?;
        check("claw_spacing", self.claw_spacing, 30.0..=1e3)?;
        check("winch_speed", self.winch_speed, 1.0..=1e3)?;
        check("swing_damping", self.swing_damping, 0.0..=100.0)?;
        check("head_mass", self.head_mass, 0.1..=1e3)?;
        check("arm_mass", self.arm_mass, 0.01..=1e3)?;
        check("arm_thickness", self.arm_thickness, 0.2..=2.0)?;
        check("arm_speed", self.arm_speed, 0.1..=20.0)?;
        check("widest_opening", self.widest_opening, 0.1..=1.5)?;
        check("grip", self.grip, 0.0..=1e7)?;
        check("close_seconds", self.close_seconds, 0.0..=60.0)?;
        check("release_seconds", self.release_seconds, 0.0..=60.0)?;
        check("restock_below", self.restock_below, 0.0..=1.0)?;
        // Without the first a carriage would never set off, and without the last never settle.
        for (gain, least) in self.rail_gains.into_iter().zip([0.1, 0.0, 0.1]) {
            check("rail_gains", gain, least..=100.0)?;
        }
        for point in self.arm_points {
            check_vector("arm_points", point, 1e3)?;
        }
        Ok(())
    }
}
