//! The default machine is a game. The shares are of few tries; the report has those of 2,000.

use clawfin::claw::{Error, Event, Machine, Phase, Policy, Settings};
use clawfin_tests::tries::{
    attempts, fresh_wins, longest_drought, machine, on_one_pile, prizes_a_minute, share_won, tick,
};

#[test]
fn greedy_beats_random_aim_and_grip_matters() {
    let [greedy, random] =
        [Policy::greedy, Policy::random].map(|policy| fresh_wins(200, 1.0, policy()));
    assert!((0.3..=0.55).contains(&greedy) && greedy >= random + 0.08, "{greedy} against {random}");
    let [none, weak, strong] = [0.0, 0.5, 2.0].map(|grip| fresh_wins(100, grip, Policy::greedy()));
    assert!(
        none <= 0.02 && none < weak && weak < greedy && greedy < strong,
        "{none}, {weak}, {strong}"
    );
}

#[test]
fn heavy_and_buried_dolls_are_won_less_often() {
    let attempts = attempts(300);
    let light = share_won(&attempts, |one| !one.is_buried && one.weight < 1.75);
    let heavy = share_won(&attempts, |one| !one.is_buried && one.weight >= 1.75);
    let buried = share_won(&attempts, |one| one.is_buried);
    assert!(light > heavy && heavy > buried, "{light}, {heavy}, {buried}");
}

#[test]
fn on_one_pile_greedy_goes_on_winning_and_the_bin_is_restocked() {
    let wins = on_one_pile(1, 200);
    let late_wins = wins[100..].iter().filter(|&&won| won).count();
    assert!(
        late_wins >= 15 && longest_drought(&wins) < 30,
        "{late_wins}, {}",
        longest_drought(&wins)
    );
}

#[test]
fn three_claws_win_over_twice_as_fast_as_one() {
    let (one, three) = rayon::join(|| prizes_a_minute(1, 15), || prizes_a_minute(3, 15));
    assert!(one > 0.0 && three >= 2.0 * one, "{three} against {one}");
}

#[test]
fn claws_over_one_bin_keep_apart_take_turns_and_never_share_a_doll() {
    let mut settings = Settings::new(36, 3);
    settings.bins = 1;
    let (mut machine, mut policy, mut tries) =
        (Machine::new(settings).unwrap(), Policy::greedy(), [0; 3]);
    let rules = machine.settings().rules.clone();
    for _ in 0..5 * 3600 {
        tick(&mut machine, &mut policy);
        let places: Vec<f32> = machine.claws().iter().map(|claw| claw.cable()[0][0]).collect();
        assert!(
            places.windows(2).all(|two| two[1] - two[0] > rules.claw_spacing - 0.01),
            "{places:?}"
        );
        assert!(machine.claws().iter().all(|claw| claw.carriage_speed().abs() <= rules.rail_speed));
        let targets: Vec<u64> = (0..3).filter_map(|claw| policy.target(claw)).collect();
        assert!(
            targets.iter().all(|doll| targets.iter().filter(|other| *other == doll).count() == 1)
        );
        for event in machine.events() {
            if let Event::Finished { claw, .. } = event {
                tries[*claw] += 1;
            }
        }
    }
    // With two claws to its right, the first reaches only the edge of the bin.
    assert!(tries[0] > 0 && tries[1] >= 8 && tries[2] >= 8 && machine.prizes() > 0, "{tries:?}");
}

#[test]
fn a_person_plays_through_every_phase_and_the_claw_swings_behind_its_carriage() {
    let mut machine = machine(1, 1.0);
    machine.aim(0, 1e9).unwrap();
    (0..30).for_each(|_| machine.step());
    let [carriage, hook] = machine.claws()[0].cable();
    assert!(carriage[0] > 52.0 && hook[0] < carriage[0] - 1.0);

    let hash = machine.hash();
    assert!(matches!(machine.close(0), Err(Error::Busy { phase: Phase::Aim, .. })));
    assert!(
        machine.aim(1, 0.0).is_err()
            && machine.aim(0, f32::NAN).is_err()
            && machine.drop(0, 9.0).is_err()
    );
    assert_eq!(machine.hash(), hash);

    machine.drop(0, 0.5).unwrap();
    let mut phases = vec![Phase::Drop];
    (0..20).for_each(|_| machine.step());
    machine.close(0).unwrap();
    while machine.tries() == 0 {
        machine.step();
        phases.push(machine.claws()[0].phase());
    }
    phases.dedup();
    assert_eq!(
        phases,
        [Phase::Drop, Phase::Close, Phase::Lift, Phase::Carry, Phase::Release, Phase::Aim]
    );
    assert_eq!(machine.prizes(), 0, "it closed in mid-air");
}

#[test]
fn bad_settings_are_named() {
    type Change = fn(&mut Settings);
    let changes: [(Change, &str); _] = [
        (|settings| settings.claws = 0, "`claws` is 0"),
        (|settings| settings.dolls = usize::MAX, "`dolls`"),
        (|settings| settings.bin.max[0] = -1.0, "a box whose min is not beyond its max"),
        (|settings| settings.bin.max[0] = 9.0, "`bin.width` is 9.0"),
        (|settings| settings.rules.grip_torque = f32::NAN, "`rules.grip_torque` is NaN"),
        (|settings| settings.rules.doll_radii = [6.0, 4.0], "`rules.doll_radii[1]` is 4.0"),
    ];
    for (change, cause) in changes {
        let mut settings = Settings::default();
        change(&mut settings);
        assert!(Machine::new(settings).unwrap_err().to_string().contains(cause), "{cause}");
    }
}

#[test]
fn a_person_who_never_drops_does_not_starve_the_rival() {
    for x in [50.0, 90.0, 1e9] {
        let (mut machine, mut rival) =
            (Machine::new(Settings::new(72, 2)).unwrap(), Policy::greedy().without_claw(0));
        for _ in 0..6000 {
            machine.aim(0, x).unwrap();
            tick(&mut machine, &mut rival);
        }
        assert!(machine.tries() >= 2, "{x}");
    }
}

#[test]
fn tries_end_and_carriages_stay_on_the_rail_however_they_are_driven() {
    for (acceleration, gains) in [
        (45.0, [9.0, 0.1, 6.0]),
        (1.0, [9.0, 0.1, 6.0]),
        (10.0, [100.0, 100.0, 0.1]),
        (45.0, [0.1, 0.0, 100.0]),
    ] {
        let mut settings = Settings::new(9, 1);
        (settings.rules.rail_acceleration, settings.rules.rail_gains) = (acceleration, gains);
        let ([low, high], mut policy) = (settings.range_of(0), Policy::greedy());
        let mut machine = Machine::new(settings).unwrap();
        while machine.tries() < 2 {
            policy.drive(&mut machine);
            (0..3).for_each(|_| machine.step());
            assert!(
                (low - 1.01..=high + 1.01).contains(&machine.claws()[0].cable()[0][0])
                    && machine.ticks() < 40_000
            );
        }
    }
}

#[test]
fn the_claw_wins_boxes_and_a_saved_machine_keeps_them() {
    assert!(machine(1, 1.0).dolls().iter().all(|doll| !doll.is_box));
    let mut settings = Settings::default();
    settings.rules.box_share = 0.5;
    let (mut machine, mut policy) = (Machine::new(settings).unwrap(), Policy::greedy());
    let mut counts = [[0; 2]; 2];
    while machine.tries() < 40 {
        tick(&mut machine, &mut policy);
        for event in machine.events() {
            match event {
                Event::Prize { doll, .. } => counts[0][usize::from(doll.is_box)] += 1,
                Event::Restocked { doll, .. } => counts[1][usize::from(doll.is_box)] += 1,
                _ => {}
            }
        }
    }
    assert!(counts.as_flattened().iter().all(|&count| count >= 2), "{counts:?}");
    let opened =
        Machine::from(clawfin::claw::Snapshot::from_bytes(&machine.snapshot().to_bytes()).unwrap());
    assert!(opened.dolls().iter().eq(machine.dolls().iter()));
}
