use clawfin::hash;
use clawfin_learn::{Batch, ClawEnv, Environment, Error, FishEnv, Outcome};
use clawfin_tests::on_threads;

/// A hash of all that a batch of three sees and earns, and the number of episodes that end.
fn played<E: Environment>(steps: u32) -> (u64, usize) {
    let (mut batch, mut words, mut ended) = (Batch::<E>::new(&[0, 1, 2]).unwrap(), Vec::new(), 0);
    for step in 0..steps {
        batch.step(&[0, 1, 2].map(|row| (row * 7 + 20 + step / 8) % E::ACTIONS)).unwrap();
        assert!(batch.observations().iter().all(|value| value.abs() <= 1.0));
        let rewards = batch.outcomes().iter().map(|outcome| &outcome.reward);
        words.extend(
            batch.observations().iter().chain(rewards).map(|value| u64::from(value.to_bits())),
        );
        ended += batch.outcomes().iter().filter(|outcome| outcome.is_last()).count();
    }
    let copy = Batch::<E>::replay(&batch.episodes().collect::<Vec<_>>()).unwrap();
    assert_eq!((copy.observations(), copy.outcomes()), (batch.observations(), batch.outcomes()));
    (hash::of_words(words), ended)
}

/// Pickles and trained agents depend on these, so only a fix to a game's rules or physics may change them.
#[test]
fn episodes_are_pinned_on_any_threads() {
    for threads in [1, 3] {
        let found = on_threads(threads, || [played::<ClawEnv>(17), played::<FishEnv>(1000)]);
        assert!(found == [(0x2581_13b4_d59f_e4b4, 9), (0x93bb_a3a5_ff04_b70b, 30)], "{found:x?}");
    }
}

#[test]
fn a_try_is_four_steps_and_earns_its_win() {
    let rewards = (0..12).map(|seed| {
        let mut env = ClawEnv::new(seed);
        let [before @ .., last] = [30, 60, 37, 60].map(|action| env.step(action).unwrap());
        assert_eq!(
            (before, last.terminated, env.step(0)),
            ([Outcome::default(); 3], true, Err(Error::Ended))
        );
        assert_eq!((env.machine().tries(), env.machine().wins() as f32), (1, last.reward));
        last.reward
    });
    assert!((1.0..12.0).contains(&rewards.sum::<f32>()));
}

#[test]
fn a_fish_swims_as_told_and_pays_for_dying() {
    let place = |env: &FishEnv| env.ocean().players()[0].fish.position;
    for (action, way) in [(0, [1.0, 0.0]), (4, [0.0, 1.0]), (8, [-1.0, 0.0]), (16, [0.0; 2])] {
        let mut env = FishEnv::new(1);
        let start = place(&env);
        env.step(action).unwrap();
        assert_eq!(
            [0, 1].map(|axis| (place(&env)[axis] - start[axis]).round().clamp(-1.0, 1.0)),
            way
        );
    }
    let last = |seed| {
        let mut env = FishEnv::new(seed);
        std::iter::from_fn(|| env.step(16).ok()).last().unwrap()
    };
    assert!((0..10).map(last).any(|outcome| outcome.terminated && outcome.reward == -1.0));
}

#[test]
fn a_bad_action_steps_none_of_a_batch() {
    let mut batch = Batch::<FishEnv>::new(&[1, 2]).unwrap();
    assert_eq!(
        batch.step(&[0, 17]).unwrap_err().to_string(),
        "`actions[1]` is 17, but must be from 0 to 16"
    );
    assert!(batch.step(&[0]).unwrap_err().to_string().contains("number of actions"));
    assert_eq!(batch.get(0).unwrap().ocean().ticks(), 0);
    assert!(Batch::<FishEnv>::new(&[]).is_err());
    assert_eq!(Batch::<ClawEnv>::replay(&[(1, &[0; 5])]).unwrap_err(), Error::Ended);
}
