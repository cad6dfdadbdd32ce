//! One claw: a carriage, a cable, a head and two arms, and the phases of a try.

use crate::Phase;
use crate::{Rules, Settings};
use clawfin_ai::Pid;
use clawfin_core::hash::{self, pack};
use clawfin_core::math;
use clawfin_physics::{Blueprint, Error, Joint, World};
use clawfin_spatial::Shape;
use glam::Vec2;

pub(crate) const TICK: f32 = 1.0 / 60.0;
/// The cable's length when it is wound in.
const SHORTEST_CABLE: f32 = 7.0;
const HEAD_LENGTH: f32 = 7.0;
const HEAD_RADIUS: f32 = 2.5;
/// A head resists turning this much more than moving. That stills a swing, and does not drag.
const TILT_DAMPING: f32 = 25.0;
/// The winch pays out no more than this, so that the cable never piles up.
const MAX_SLACK: f32 = 2.5;
/// A claw has landed if, once it has had time to get going, it sinks slower than this.
const LANDED_SPEED: f32 = 2.0;
const SECONDS_TO_GET_GOING: f32 = 0.4;
/// Opens the arms, and holds them open. Only closing uses the grip.
const OPENING_TORQUE: f32 = 20_000.0;
/// The share of its widest that a claw opens over a chute.
const RELEASE_OPENING: f32 = 0.55;
/// A claw waits this many ticks at its goal for its swing to die, and then goes on regardless.
const STEADYING_TICKS: u32 = 300;
/// It waits this much longer than a bin takes to cross for a carriage whose gains never settle it.
const LATE_SECONDS: f32 = 120.0;

/// One claw of a machine.
#[derive(Clone, Debug)]
pub struct Claw {
    pub(crate) carriage: u64,
    pub(crate) head: u64,
    pub(crate) arms: [u64; 2],
    pub(crate) cable: u64,
    pub(crate) hinges: [u64; 2],
    pub(crate) pid: Pid,
    pub(crate) phase: Phase,
    pub(crate) ticks_in_phase: u32,
    pub(crate) ticks_at_goal: u32,
    pub(crate) is_late: bool,
    /// How long nothing has kept it from its goal, on this ticket.
    pub(crate) ticks_unhindered: u32,
    /// The tries since its last win.
    pub(crate) losses: u32,
    /// Where it wants its carriage.
    pub(crate) goal: Option<f32>,
    /// The tick since when it has wanted the rail. The longest wait has the right of way.
    pub(crate) ticket: u64,
    /// The angle that each arm should open to.
    pub(crate) opening: f32,
    pub(crate) prizes: u32,
    /// Whether it closed because it landed, and not in mid-air.
    pub(crate) has_landed: bool,
    /// From the world, after each step.
    pub(crate) top: Vec2,
    pub(crate) speed: f32,
    pub(crate) hook: Vec2,
    pub(crate) velocity: Vec2,
}

impl Claw {
    /// Hangs a closed claw from the rail.
    pub(crate) fn new(world: &mut World, rules: &Rules, top: Vec2) -> Result<Self, Error> {
        let carriage = world.spawn(Blueprint::disc(top, 1.0).kinematic().layers(0))?;
        let hook = top + Vec2::Y * SHORTEST_CABLE;
        let base = hook + Vec2::Y * HEAD_LENGTH;
        let head = Blueprint::arm([Shape::capsule(hook, base, HEAD_RADIUS)]).mass(rules.head_mass);
        let head = world.spawn(
            head.friction(rules.friction)
                .damping(rules.swing_damping, TILT_DAMPING * rules.swing_damping),
        )?;
        let cable = world.spawn_joint(carriage, head, Joint::cable(top, hook, SHORTEST_CABLE))?;
        let (mut arms, mut hinges) = ([0; 2], [0; 2]);
        for (side, outward) in [-1.0, 1.0].into_iter().enumerate() {
            let points = rules.arm_points.map(|[x, y]| base + Vec2::new(x * outward, y));
            let parts = points
                .windows(2)
                .map(|ends| Shape::capsule(ends[0], ends[1], rules.arm_thickness / 2.0));
            arms[side] =
                world.spawn(Blueprint::arm(parts).mass(rules.arm_mass).friction(rules.friction))?;
            // Either way round, so that opening is a positive angle on both sides.
            let [first, second] = if side == 0 { [head, arms[side]] } else { [arms[side], head] };
            hinges[side] = world.spawn_joint(
                first,
                second,
                Joint::limited_hinge(points[0], 0.0, rules.widest_opening),
            )?;
        }
        let pid =
            Pid::new(rules.rail_gains, rules.rail_acceleration).expect("the rules were checked");
        Ok(Self {
            carriage,
            head,
            arms,
            cable,
            hinges,
            pid,
            phase: Phase::Aim,
            ticks_in_phase: 0,
            ticks_at_goal: 0,
            is_late: false,
            ticks_unhindered: 0,
            losses: 0,
            goal: None,
            ticket: 0,
            opening: 0.0,
            prizes: 0,
            has_landed: false,
            top,
            speed: 0.0,
            hook,
            velocity: Vec2::ZERO,
        })
    }

    /// What it is doing.
    pub fn phase(&self) -> Phase {
        self.phase
    }

    /// The two ends of its cable: at the carriage, and at the top of its head.
    pub fn cable(&self) -> [[f32; 2]; 2] {
        [self.top.into(), self.hook.into()]
    }

    /// The velocity of its carriage along x.
    pub fn carriage_speed(&self) -> f32 {
        self.speed
    }

    /// The velocity of its head along x.
    pub fn head_speed(&self) -> f32 {
        self.velocity.x
    }

    /// The ids of its head, its left arm and its right arm in the [world](crate::Machine::world).
    pub fn bodies(&self) -> [u64; 3] {
        [self.head, self.arms[0], self.arms[1]]
    }

    /// Whether its carriage may move. It may not while the claw is down or letting go.
    pub(crate) fn can_travel(&self) -> bool {
        matches!(self.phase, Phase::Aim | Phase::Carry)
    }

    pub(crate) fn has_arrived(&self) -> bool {
        self.goal.is_none_or(|goal| (goal - self.top.x).abs() < 1.0 && self.speed.abs() < 4.0)
    }

    /// Whether it hangs over its goal and swings by no more than about `amplitude`, or has waited five
    /// seconds there for that.
    pub fn is_steady(&self, amplitude: f32) -> bool {
        let is_still = (self.hook.x - self.top.x).abs() < amplitude / 2.0
            && self.velocity.x.abs() < 2.0 * amplitude;
        (self.has_arrived() && is_still) || self.ticks_at_goal > STEADYING_TICKS || self.is_late
    }

    pub(crate) fn enter(&mut self, phase: Phase) {
        (self.phase, self.ticks_in_phase, self.ticks_at_goal) = (phase, 0, 0);
        (self.ticks_unhindered, self.is_late) = (0, false);
    }

    fn slack(&self, world: &World) -> Result<f32, Error> {
        Ok(world.cable_length(self.cable)? - self.top.distance(self.hook))
    }

    /// Sets the carriage, the winch and the arms' motors for the next step.
    pub(crate) fn drive(&self, world: &mut World, rules: &Rules) -> Result<(), Error> {
        world.set_velocity(self.carriage, [self.speed, 0.0])?;
        let paid_out = world.cable_length(self.cable)? - SHORTEST_CABLE;
        let eased =
            rules.winch_speed * math::clamp(self.ticks_in_phase as f32 * TICK * 3.0, 0.0, 1.0);
        let feed =
            math::min(rules.winch_speed, math::max(MAX_SLACK - self.slack(world)?, 0.0) * 30.0);
        let winch = match self.phase {
            Phase::Drop => feed,
            // The claw sinks as it closes, under its own weight.
            Phase::Close if self.has_landed => feed,
            Phase::Lift => -math::clamp(2.0 + paid_out * 6.0, 0.0, eased),
            _ => 0.0,
        };
        world.set_winch(self.cable, winch)?;
        for hinge in self.hinges {
            let toward = |angle: f32| {
                Ok::<_, Error>(math::clamp(
                    (angle - world.hinge_angle(hinge)?) * 15.0,
                    -rules.arm_speed,
                    rules.arm_speed,
                ))
            };
            let (speed, torque) = match self.phase {
                Phase::Drop => (toward(self.opening)?, OPENING_TORQUE),
                Phase::Release => (toward(RELEASE_OPENING * rules.widest_opening)?, OPENING_TORQUE),
                Phase::Aim => (-rules.arm_speed, OPENING_TORQUE),
                _ => (-rules.arm_speed, rules.grip_torque),
            };
            world.set_motor(hinge, speed, torque)?;
        }
        Ok(())
    }

    /// Looks at the world after a step, and moves on to the next phase when it is time. Returns whether
    /// that ends a try.
    pub(crate) fn follow(
        &mut self,
        world: &World,
        settings: &Settings,
        number: usize,
    ) -> Result<bool, Error> {
        let carriage = world.bodies().get(self.carriage).ok_or(Error::UnknownId(self.carriage))?;
        (self.top, self.velocity) =
            (carriage.position.into(), world.motion(self.head)?.velocity.into());
        if let Some(Shape::Capsule { from: hook, .. }) = world.shapes(self.head).next() {
            self.hook = hook.into();
        }
        self.ticks_in_phase = self.ticks_in_phase.saturating_add(1);
        let is_at_goal = self.goal.is_some_and(|goal| (goal - self.top.x).abs() < 1.0);
        self.ticks_at_goal = self.ticks_at_goal.saturating_add(is_at_goal.into());
        let rules = &settings.rules;
        let seconds = self.ticks_in_phase as f32 * TICK;
        self.is_late = seconds > LATE_SECONDS + settings.bin.size()[0] / rules.rail_speed;
        let length = world.cable_length(self.cable)?;
        let is_down = (seconds > SECONDS_TO_GET_GOING
            && self.velocity.y < math::min(LANDED_SPEED, rules.winch_speed / 2.0))
            || length > settings.cabinet().size()[1];
        let (is_done, next) = match self.phase {
            Phase::Aim => return Ok(false),
            Phase::Drop => (is_down, Phase::Close),
            Phase::Close => (seconds >= rules.close_seconds, Phase::Lift),
            Phase::Lift => (length <= SHORTEST_CABLE, Phase::Carry),
            Phase::Carry => (self.is_steady(2.0), Phase::Release),
            Phase::Release => (seconds >= rules.release_seconds, Phase::Aim),
        };
        if is_done {
            self.goal = (next == Phase::Carry).then(|| settings.chute_for(number, self.top.x));
            self.enter(next);
            self.has_landed = next == Phase::Close;
        }
        Ok(is_done && next == Phase::Aim)
    }

    pub(crate) fn hash(&self) -> u64 {
        let floats = pack([self.goal.unwrap_or(f32::INFINITY), self.opening]);
        hash::of_words([
            self.phase as u64,
            self.ticks_in_phase.into(),
            self.ticks_at_goal.into(),
            self.ticks_unhindered.into(),
            self.losses.into(),
            self.ticket,
            self.prizes.into(),
            self.has_landed.into(),
            floats,
        ])
    }
}
