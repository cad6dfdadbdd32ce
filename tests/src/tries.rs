//! Many tries of the claw machine.

use clawfin::claw::{Event, Machine, Policy, Settings};
use clawfin::spatial::Ray;
use clawfin_learn::AnyPolicy;
use rayon::prelude::*;
use std::ops::Range;

/// The usual machine, with another seed and a multiple of the usual grip.
pub fn machine(seed: u64, grip: f32) -> Machine {
    let mut settings = Settings::default();
    settings.seed = seed;
    settings.rules.grip_torque *= grip;
    Machine::new(settings).expect("the settings are valid")
}

/// Lets `policy` play for one tick.
pub fn tick(machine: &mut Machine, policy: &mut Policy) {
    policy.drive(machine);
    machine.step();
}

/// For the machine of each seed, the share of its first so many tries that win.
pub fn wins(seeds: Range<u64>, tries: u64, grip: f32, player: &AnyPolicy) -> Vec<f64> {
    let wins = |seed| {
        let (mut machine, mut player) = (machine(seed, grip), player.clone());
        while machine.tries() < tries {
            player.drive(&mut machine);
            machine.step();
        }
        machine.wins() as f64 / tries as f64
    };
    seeds.into_par_iter().map(wins).collect()
}

/// The share of first tries that win, on the piles of the seeds 1 to `tries`.
pub fn fresh_wins(tries: u64, grip: f32, player: impl Into<AnyPolicy>) -> f64 {
    wins(1..tries + 1, 1, grip, &player.into()).iter().sum::<f64>() / tries as f64
}

/// The prizes that greedy wins in a minute, in a machine of three bins.
pub fn prizes_a_minute(claws: usize, minutes: u64) -> f64 {
    let mut machine = Machine::new(Settings::new(108, claws)).expect("the settings are valid");
    let mut policy = Policy::greedy();
    (0..minutes * 3600).for_each(|_| tick(&mut machine, &mut policy));
    machine.prizes() as f64 / minutes as f64
}

/// Whether greedy wins each of so many tries on one pile.
pub fn on_one_pile(seed: u64, tries: u64) -> Vec<bool> {
    let (mut machine, mut policy) = (machine(seed, 1.0), Policy::greedy());
    let play = |_| {
        let (tries, wins, start) = (machine.tries(), machine.wins(), machine.ticks());
        while machine.tries() == tries {
            tick(&mut machine, &mut policy);
            assert!(
                machine.ticks() - start < 3600 && machine.dolls().len() >= 30,
                "the machine is stuck"
            );
        }
        machine.wins() > wins
    };
    (0..tries).map(play).collect()
}

/// The most losses in a row.
pub fn longest_drought(wins: &[bool]) -> usize {
    wins.split(|&won| won).map(<[bool]>::len).max().unwrap_or(0)
}

/// A try at one doll.
#[derive(Clone, Copy, Debug)]
pub struct Attempt {
    /// The doll's weight.
    pub weight: f32,
    /// Whether another was straight above it.
    pub is_buried: bool,
    /// Whether that very doll was won.
    pub won: bool,
}

/// A person's tries on fresh piles: at the highest doll away from the sides, or on every third pile at
/// the doll under that one.
pub fn attempts(tries: u64) -> Vec<Attempt> {
    let attempt = |seed: u64| {
        let (mut machine, is_buried) = (machine(seed, 1.0), seed.is_multiple_of(3));
        let central =
            machine.dolls().iter().filter(|doll| (20.0..80.0).contains(&doll.position[0]));
        let top = central
            .min_by(|a, b| a.position[1].total_cmp(&b.position[1]))
            .expect("there are dolls");
        let down = machine
            .world()
            .index()
            .cast(Ray::new(top.position, [0.0, 1.0]))
            .expect("the ray is valid");
        let below = down
            .filter(|item| item.key() != top.id)
            .first()
            .and_then(|hit| machine.dolls().get(hit.key));
        let doll = if is_buried { below.expect("the pile is deep") } else { top };
        machine.aim(0, doll.position[0]).expect("the claw is free");
        (0..360).for_each(|_| machine.step());
        machine.drop(0, 0.55).expect("the claw is free");
        let mut won = false;
        while machine.tries() == 0 {
            machine.step();
            won |= machine.events().iter().any(
                |event| matches!(event, Event::Prize { doll: prize, .. } if prize.id == doll.id),
            );
        }
        Attempt { weight: doll.weight, is_buried, won }
    };
    (1..=tries).into_par_iter().map(attempt).collect()
}

/// The share won, of the attempts that `counts` accepts.
pub fn share_won(attempts: &[Attempt], counts: impl Fn(&Attempt) -> bool) -> f64 {
    let counted = attempts.iter().filter(|attempt| counts(attempt));
    counted.clone().filter(|attempt| attempt.won).count() as f64 / counted.count() as f64
}
