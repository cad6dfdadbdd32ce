//! Many tries of the claw machine.

use clawfin::claw::{Event, Machine, Policy, Settings};
use clawfin::spatial::Ray;
use clawfin_internal::random::Stream;
use rayon::prelude::*;

/// The usual machine, with another seed and a multiple of the usual grip.
pub fn machine(seed: u64, grip: f32) -> Machine {
    let mut settings = Settings::default();
    settings.seed = seed;
    settings.rules.grip *= grip;
    Machine::new(settings).expect("the settings are valid")
}

/// Lets `policy` play for one tick.
pub fn tick(machine: &mut Machine, policy: &mut Policy) {
    policy.drive(machine);
    machine.step();
}

/// The share of first tries that win, on the piles of the seeds 1 to `tries`.
pub fn fresh_wins(tries: u64, grip: f32, policy: impl Fn() -> Policy + Sync) -> f64 {
    let wins = |seed| {
        let (mut machine, mut policy) = (machine(seed, grip), policy());
        while machine.tries() == 0 {
            tick(&mut machine, &mut policy);
        }
        machine.wins()
    };
    (1..=tries).into_par_iter().map(wins).sum::<u64>() as f64 / tries as f64
}

/// The prizes that greedy wins in a minute, in a machine of three bins.
pub fn prizes_a_minute(claws: usize, minutes: u64) -> f64 {
    let mut machine = Machine::new(Settings::new(108, claws)).expect("the settings are valid");
    let mut policy = Policy::greedy();
    (0..minutes * 3600).for_each(|_| tick(&mut machine, &mut policy));
    machine.prizes() as f64 / minutes as f64
}

/// A try at one doll.
#[derive(Clone, Copy, Debug)]
pub struct Attempt {
    /// The doll's weight.
    pub weight: f32,
    /// How many dolls were straight above it.
    pub cover: usize,
    /// Whether that very doll was won.
    pub won: bool,
}

/// A person's tries, each at a random doll with at most one above it, on a fresh pile.
pub fn attempts(tries: u64) -> Vec<Attempt> {
    let attempt = |seed| {
        let (mut machine, mut random) = (machine(seed, 1.0), Stream::new(seed));
        let (doll, cover) = loop {
            let doll =
                machine.dolls().get(1 + random.below(36) as u64).expect("there are 36 dolls");
            let above = machine
                .world()
                .index()
                .cast(Ray::new(doll.position, [0.0, -1.0]))
                .expect("the ray is valid");
            if let cover @ (0 | 1) =
                above.filter(|item| item.key() != doll.id && item.key() <= 36).all().len()
            {
                break (doll, cover);
            }
        };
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
        Attempt { weight: doll.weight, cover, won }
    };
    (1..=tries).into_par_iter().map(attempt).collect()
}

/// The share won, of the attempts that `counts` accepts.
pub fn share_won(attempts: &[Attempt], counts: impl Fn(&Attempt) -> bool) -> f64 {
    let counted = attempts.iter().filter(|attempt| counts(attempt));
    counted.clone().filter(|attempt| attempt.won).count() as f64 / counted.count() as f64
}
