//! Plays a machine through the same three inputs as a person.

use crate::{Error, Machine, Phase, Score, Scoring};
use clawfin_core::{Dice, Random, check, math};
use clawfin_spatial::{Index, Ray};
use clawfin_store::settings::check_fields;
use std::collections::VecDeque;

/// The middle of the fixed openings that win most often: 0.45 to 0.65 do equally well.
const BEST_OPENING: f32 = 0.55;
/// Greedy passes over this many of the dolls that it last failed on, for each claw.
const MEMORY: usize = 8;
/// After this many losses in a row, greedy stirs the pile with wider grabs that are off centre.
const LOSING_STREAK: u32 = 4;
/// A doll that is this far beyond the end of a claw's rail is still between its arms.
const OVERREACH: f32 = 8.0;

/// A player for a machine's claws. Call [`drive`](Self::drive) before each step.
///
/// It picks a place, goes there, waits for the swing to die, and drops with one fixed opening.
#[derive(Debug)]
pub struct Policy {
    /// `None` aims at random.
    pub(crate) scoring: Option<Scoring>,
    pub(crate) opening: f32,
    /// One bit for each claw that it leaves to others.
    pub(crate) spared: u64,
    pub(crate) plans: Vec<Option<Plan>>,
    pub(crate) failures: VecDeque<u64>,
    index: Index,
}

/// A copy measures crowding on the grid.
impl Clone for Policy {
    fn clone(&self) -> Self {
        let plans = self.plans.clone();
        let failures = self.failures.clone();
        Self { plans, failures, index: Index::default(), ..*self }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Plan {
    pub(crate) doll: Option<u64>,
    /// From the doll's centre to the aim.
    pub(crate) offset: f32,
    pub(crate) opening: f32,
    pub(crate) is_dropped: bool,
}

impl Plan {
    fn new(doll: Option<u64>, opening: f32) -> Self {
        Self { doll, offset: 0.0, opening, is_dropped: false }
    }
}

impl Policy {
    /// Goes for the doll with the best [score](Self::scores), and passes over those that it has just
    /// failed on. Claws that are free together get the dolls with the best total.
    ///
    /// It passes over the last eight failures. After four losses in a row, it stirs the pile with wider, off-centre
    /// grabs until it wins.
    pub fn greedy() -> Self {
        Self { scoring: Some(Scoring::default()), ..Self::random() }
    }

    /// Aims anywhere in a claw's own bin, by the machine's seed.
    pub fn random() -> Self {
        let (plans, failures, index) = Default::default();
        Self { scoring: None, opening: BEST_OPENING, spared: 0, plans, failures, index }
    }

    /// Makes it greedy with other weights.
    pub fn with_scoring(self, scoring: Scoring) -> Result<Self, Error> {
        check_fields(&scoring)?;
        Ok(Self { scoring: Some(scoring), ..self })
    }

    /// Opens each arm by this many radians, or as far as it goes.
    pub fn with_opening(self, opening: f32) -> Result<Self, Error> {
        Ok(Self { opening: check("opening", opening, 0.0..=f32::MAX)?, ..self })
    }

    /// Leaves a claw to a person, or to another policy.
    #[must_use]
    pub fn without_claw(self, claw: usize) -> Self {
        Self { spared: self.spared | u64::from(claw < 64) << (claw % 64), ..self }
    }

    /// The weights that it is greedy with, or `None` if it aims at random.
    pub fn scoring(&self) -> Option<Scoring> {
        self.scoring
    }

    /// Switches the backend that crowding is measured on. No result changes.
    pub fn set_index(&mut self, index: Index) {
        self.index = index;
        self.index.clear_wrap();
    }

    /// The doll that a claw is going for, until the [`drive`](Self::drive) after its try ends. For a
    /// random aim, it is the one on top there.
    pub fn target(&self, claw: usize) -> Option<u64> {
        self.plans.get(claw).copied().flatten()?.doll
    }

    /// Every doll's score for a claw, by id. Distance is from the rail, above the middle of the claw's
    /// bin. It is empty for a claw that the machine lacks, and for the random policy.
    pub fn scores(&mut self, machine: &Machine, claw: usize) -> Vec<Score> {
        let Some(scoring) = self.scoring.filter(|_| claw < machine.claws().len()) else {
            return Vec::new();
        };
        let crowding = scoring.crowding(machine.dolls(), &mut self.index);
        scoring.scores(machine.dolls(), &crowding, viewpoint(machine, claw)).collect()
    }

    /// Gives the machine this tick's inputs.
    pub fn drive(&mut self, machine: &mut Machine) {
        self.plans.resize(machine.claws().len(), None);
        self.learn(machine);
        let is_free = |&claw: &usize| {
            self.spared >> claw & 1 == 0
                && self.plans[claw].is_none()
                && machine.claws()[claw].phase() == Phase::Aim
        };
        let free: Vec<usize> = (0..self.plans.len()).filter(is_free).collect();
        match self.scoring {
            _ if free.is_empty() => {}
            Some(scoring) => self.choose_greedily(machine, &scoring, &free),
            None => free.into_iter().for_each(|claw| self.choose_at_random(machine, claw)),
        }
        let widest = machine.settings().rules.widest_opening;
        for (claw, plan) in self.plans.iter_mut().enumerate() {
            let Some(plan) = plan.as_mut().filter(|plan| !plan.is_dropped) else { continue };
            let doll = plan.doll.and_then(|id| machine.dolls().get(id));
            if let Some(doll) = doll.filter(|_| self.scoring.is_some()) {
                let _ = machine.aim(claw, doll.position[0] + plan.offset);
            }
            let motion = doll.and_then(|doll| machine.world().motion(doll.id).ok());
            let is_resting =
                motion.is_none_or(|motion| motion.velocity.iter().all(|speed| speed.abs() < 2.0));
            if machine.claws()[claw].is_steady(if is_resting { 0.6 } else { 0.0 }) {
                let _ = machine.drop(claw, math::min(plan.opening, widest));
                plan.is_dropped = true;
            }
        }
    }

    /// Forgets the plans whose tries have ended, and remembers their dolls if those are still there.
    fn learn(&mut self, machine: &Machine) {
        for (plan, claw) in self.plans.iter_mut().zip(machine.claws()) {
            let doll = plan
                .take_if(|plan| plan.is_dropped && claw.phase() == Phase::Aim)
                .and_then(|plan| plan.doll);
            self.failures.extend(doll.filter(|&id| machine.dolls().get(id).is_some()));
        }
        let room = (MEMORY * self.plans.len()).min(machine.dolls().len() / 2);
        self.failures.drain(..self.failures.len().saturating_sub(room));
    }

    fn choose_greedily(&mut self, machine: &Machine, scoring: &Scoring, free: &[usize]) {
        let dolls = machine.dolls();
        let settings = machine.settings();
        let crowding = scoring.crowding(dolls, &mut self.index);
        let is_taken = |id: u64| self.plans.iter().flatten().any(|plan| plan.doll == Some(id));
        let options_of = |&claw: &usize| {
            let [low, high] = settings.range_of(claw);
            let from = viewpoint(machine, claw);
            let scored = scoring.scores(dolls, &crowding, from).zip(dolls.xs());
            let option = |(score, &x): (Score, &f32)| {
                let is_open =
                    (math::clamp(x, low, high) - x).abs() <= OVERREACH && !is_taken(score.doll);
                // A failure is a last resort, not a ban, so that a claw is never left idle.
                let penalty = if self.failures.contains(&score.doll) { 1e4 } else { 0.0 };
                if is_open { score.score - penalty } else { f32::NAN }
            };
            scored.map(option).collect::<Vec<f32>>()
        };
        let options: Vec<Vec<f32>> = free.iter().map(options_of).collect();
        let rows = clawfin_ai::assign(free.len(), dolls.len(), |nth, row| options[nth][row]);
        for (&claw, row) in free.iter().zip(rows.expect("claws and dolls are few enough")) {
            let plan = |row: usize| {
                let mut plan = Plan::new(Some(dolls.ids()[row]), self.opening);
                // On a pile that beats it again and again, the same tries would only fail again.
                if machine.claws()[claw].losses >= LOSING_STREAK {
                    let mut random = random_for(machine, claw);
                    plan.offset = random.between(-1.0, 1.0) * dolls.radii()[row];
                    plan.opening = random.between(self.opening, settings.rules.widest_opening);
                }
                plan
            };
            self.plans[claw] = row.map(plan);
        }
    }

    fn choose_at_random(&mut self, machine: &mut Machine, claw: usize) {
        let settings = machine.settings();
        let [home, rail] = viewpoint(machine, claw);
        let bin = settings.bin_at(settings.bay_of(home));
        let [low, high] = settings.range_of(claw);
        let mut random = random_for(machine, claw);
        let x =
            math::clamp(random.between(bin.min[0] + OVERREACH, bin.max[0] - OVERREACH), low, high);
        let below = machine.world().index().cast(Ray::new([x, rail], [0.0, 1.0])).ok();
        let on_top = below
            .and_then(|cast| cast.filter(|item| machine.dolls().get(item.key()).is_some()).first());
        self.plans[claw] = Some(Plan::new(on_top.map(|hit| hit.key), self.opening));
        let _ = machine.aim(claw, x);
    }
}

fn random_for(machine: &Machine, claw: usize) -> Random {
    Dice::new(!machine.settings().seed, machine.ticks()).random(claw as u64)
}

fn viewpoint(machine: &Machine, claw: usize) -> [f32; 2] {
    [machine.settings().home_of(claw), machine.settings().cabinet().min[1]]
}
