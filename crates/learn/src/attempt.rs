//! One try of the claw, as four decisions. Each sets a dial from 0 to [`LAST`].

use clawfin::claw::{Machine, Phase, Settings};
use clawfin::file::{BadFile, Reader, Stored, Writer, require};
use clawfin::math;
use clawfin::spatial::Rect;

/// The highest setting of a dial.
pub(crate) const LAST: u8 = 60;
/// Places keep this far from the sides of the bin.
const MARGIN: f32 = 5.0;
const TICKS_A_NOTCH: u32 = 2;
/// From the top of the pile to where the tips are at the lowest setting, and what each notch adds.
const DEPTHS: [f32; 2] = [-6.0, 0.5];
/// The top of the pile is that of the dolls this near to the claw.
const UNDER: f32 = 10.0;

/// The decisions, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stage {
    /// Where to go, from the left of the bin to its right.
    Place,
    /// On arrival, how long to swing before the drop. The last waits for the swing to die.
    Swing,
    /// At the drop, how wide to open.
    Opening,
    /// How deep in the pile to close. The last closes on landing.
    Close,
}

impl Stage {
    pub(crate) const ALL: [Self; 4] = [Self::Place, Self::Swing, Self::Opening, Self::Close];
}

pub(crate) enum Progress {
    Asks(Stage),
    Runs,
    Ended,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Attempt {
    dials: Vec<u8>,
    /// Since the last decision.
    ticks: u32,
    /// Once it has dropped, the y at which its tips should close.
    closes_at: Option<f32>,
}

impl Attempt {
    pub(crate) fn decide(&mut self, dial: u8) {
        self.dials.push(dial);
        self.ticks = 0;
    }

    pub(crate) fn dials(&self) -> &[u8] {
        &self.dials
    }

    /// Gives the machine this tick's inputs, unless it needs a decision first.
    pub(crate) fn drive(&mut self, machine: &mut Machine, claw: usize) -> Progress {
        let own = &machine.claws()[claw];
        let (is_aiming, [[x, _], [_, hook]]) = (own.phase() == Phase::Aim, own.cable());
        // The machine refuses an input only if someone else has played this claw.
        match (&self.dials[..], self.closes_at) {
            (_, Some(_)) if is_aiming => return Progress::Ended,
            (_, Some(depth)) => {
                if hook + reach_of(machine) >= depth {
                    let _ = machine.close(claw);
                }
            }
            _ if !is_aiming => {}
            ([], _) => return Progress::Asks(Stage::Place),
            (&[place], _) => {
                let goal = place_of(machine.settings(), claw, place);
                let has_arrived = (goal - x).abs() < 1.0 && own.carriage_speed().abs() < 4.0;
                if has_arrived || (self.ticks > 0 && own.is_steady(0.0)) {
                    return Progress::Asks(Stage::Swing);
                }
                let _ = machine.aim(claw, goal);
            }
            (&[place, swing], _) => {
                let is_time = match swing {
                    LAST => self.ticks > 0 && own.is_steady(0.6),
                    _ => self.ticks >= u32::from(swing) * TICKS_A_NOTCH,
                };
                if is_time {
                    return Progress::Asks(Stage::Opening);
                }
                let _ = machine.aim(claw, place_of(machine.settings(), claw, place));
            }
            ([_, _, _], _) => return Progress::Asks(Stage::Close),
            (&[_, _, opening, close, ..], _) => {
                let depth =
                    top_of_pile(machine, claw, x) + DEPTHS[0] + DEPTHS[1] * f32::from(close);
                self.closes_at = Some(if close == LAST { f32::MAX } else { depth });
                let _ =
                    machine.drop(claw, machine.settings().rules.widest_opening * share(opening));
            }
        }
        self.ticks = self.ticks.saturating_add(1);
        Progress::Runs
    }
}

pub(crate) fn share(dial: u8) -> f32 {
    f32::from(dial) / f32::from(LAST)
}

/// The bin that a claw plays in.
pub(crate) fn bin_of(settings: &Settings, claw: usize) -> Rect {
    settings.bin_at((2 * claw + 1) * settings.bins / (2 * settings.claws))
}

pub(crate) fn place_of(settings: &Settings, claw: usize, dial: u8) -> f32 {
    let (bin, [low, high]) = (bin_of(settings, claw), settings.range_of(claw));
    math::clamp(bin.min[0] + MARGIN + (bin.size()[0] - 2.0 * MARGIN) * share(dial), low, high)
}

/// From the hook down to the tips of a closed claw.
fn reach_of(machine: &Machine) -> f32 {
    const HEAD_LENGTH: f32 = 7.0;
    HEAD_LENGTH + machine.settings().rules.arm_points[2][1]
}

fn top_of_pile(machine: &Machine, claw: usize, x: f32) -> f32 {
    let bin = bin_of(machine.settings(), claw);
    let under = machine.dolls().iter().filter(|doll| (doll.position[0] - x).abs() <= UNDER);
    math::max(
        under.map(|doll| doll.position[1] - doll.radius).fold(bin.max[1], math::min),
        bin.min[1],
    )
}

/// What a player sees when it decides. Places are from the left end of the bin's floor, with y up.
#[derive(Clone, Debug, Default)]
pub(crate) struct Sight {
    pub(crate) bin_width: f32,
    /// The x, y, radius and weight of each doll in the bin, from the left.
    pub(crate) dolls: Vec<[f32; 4]>,
}

impl Sight {
    pub(crate) fn of(machine: &Machine, claw: usize) -> Self {
        let bin = bin_of(machine.settings(), claw);
        // One that is still falling in is no part of the pile.
        let (xs, highest) = (bin.min[0]..=bin.max[0], bin.min[1] - 10.0);
        let inside = machine
            .dolls()
            .iter()
            .filter(|doll| xs.contains(&doll.position[0]) && doll.position[1] > highest);
        let mut dolls: Vec<_> = inside
            .map(|doll| {
                [
                    doll.position[0] - bin.min[0],
                    bin.max[1] - doll.position[1],
                    doll.radius,
                    doll.weight,
                ]
            })
            .collect();
        dolls.sort_by(|a, b| a[0].total_cmp(&b[0]));
        Self { bin_width: bin.size()[0], dolls }
    }
}

/// A claw as a player sees it: its carriage's x in the bin, how far its hook is to the right of that, the
/// speeds of both along x, and the share of its widest that it is to open.
pub(crate) type Pose = [f32; 5];

pub(crate) fn pose_of(machine: &Machine, claw: usize, dials: &[u8]) -> Pose {
    let (own, left) = (&machine.claws()[claw], bin_of(machine.settings(), claw).min[0]);
    let ([[x, _], [hook, _]], [carriage, head]) =
        (own.cable(), [own.carriage_speed(), own.head_speed()]);
    [
        x - left,
        hook - x,
        carriage,
        head,
        dials.get(Stage::Opening as usize).copied().map_or(0.0, share),
    ]
}

impl Stored for Attempt {
    fn write(self, file: &mut Writer) {
        file.bytes(&self.dials).put(self.ticks).put(self.closes_at);
    }

    fn read(file: &mut Reader<'_>) -> Result<Self, BadFile> {
        let attempt =
            Self { dials: file.bytes()?.to_vec(), ticks: file.get()?, closes_at: file.get()? };
        let is_sound = attempt.dials.len() <= Stage::ALL.len()
            && attempt.dials.iter().all(|&dial| dial <= LAST);
        require(is_sound, "a try has impossible decisions").map(|()| attempt)
    }
}
