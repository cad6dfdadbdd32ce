//! Crowding, assignment and the controller.

use clawfin::ai::{Crowding, Pid, assign};
use clawfin::spatial::{Backend, Index, Shape};
use clawfin_tests::scenes::Scene;
use clawfin_tests::{assert_near, seeded};
use proptest::prelude::*;

#[test]
fn crowding_is_the_same_for_one_for_all_and_by_hand() {
    let (scene, rule) = (Scene::named("dense", 600), Crowding::new(9.0, 2.0).unwrap());
    for &backend in Backend::ALL {
        let (mut index, mut all) = (Index::new(backend), [0.0; 600]);
        index.rebuild(scene.items()).unwrap();
        rule.of_all(&index, &mut all).unwrap();
        for (key, (centre, radius)) in (0..).zip(scene.circles()) {
            let distances =
                scene.circles().map(|(other, _)| Shape::point(other).distance_to(centre));
            let by_hand =
                distances.filter(|&d| 0.0 < d && d < 9.0 * radius).map(|d| 1.0 / (d + 2.0)).sum();
            assert_near(all[key as usize], by_hand, 1e-5);
            assert_eq!(rule.of(&index, key), Ok(all[key as usize]));
        }
    }
}

/// The most agents that can have a target, and their best total, by trying everything.
fn exhaustive(scores: &[Vec<f32>], taken: u32) -> (usize, f64) {
    let Some((own, rest)) = scores.split_first() else { return (0, 0.0) };
    let open = own
        .iter()
        .enumerate()
        .filter(|&(target, score)| taken >> target & 1 == 0 && score.is_finite());
    open.fold(exhaustive(rest, taken), |best, (target, &score)| {
        let (count, total) = exhaustive(rest, taken | 1 << target);
        let with_it = (count + 1, total + f64::from(score));
        if with_it > best { with_it } else { best }
    })
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn assignment_is_as_good_as_exhaustive_search(
        agents in 0_usize..6,
        targets in 0_usize..7,
        pool in prop::collection::vec(prop_oneof![4 => (-9000..9000).prop_map(|n| n as f32 / 64.0), 1 => Just(1.0), 1 => Just(f32::NAN), 1 => Just(f32::NEG_INFINITY)], 42),
    ) {
        let scores: Vec<Vec<f32>> = pool.chunks(7).take(agents).map(|row| row[..targets].to_vec()).collect();
        let chosen = assign(agents, targets, |agent, target| scores[agent][target])?;
        let pairs = || chosen.iter().enumerate().filter_map(|(agent, target)| Some((agent, (*target)?)));
        let distinct = pairs().fold(0_u32, |taken, (_, target)| taken | 1 << target).count_ones() as usize;
        let total: f64 = pairs().map(|(agent, target)| f64::from(scores[agent][target])).sum();
        prop_assert_eq!((distinct, total), exhaustive(&scores, 0));
        prop_assert_eq!(distinct, pairs().count());
    }
}

#[test]
fn assignment_prefers_low_numbers_and_refuses_the_huge() {
    assert_eq!(assign(1, 5, |_, target| f32::from(target >= 2)), Ok(vec![Some(2)]));
    assert_eq!(assign(3, 1, |_, _| 0.0), Ok(vec![Some(0), None, None]));
    assert!(assign(usize::MAX, 0, |_, _| 0.0).is_err());
}

#[test]
fn a_controller_reaches_its_goal_against_a_load_without_winding_up() {
    let (mut pid, mut place, mut speed, mut farthest) =
        (Pid::new([9.0, 3.0, 6.0], 20.0).unwrap(), 0.0, 0.0, 0.0_f32);
    for _ in 0..1800 {
        let push = pid.update(20.0, place, 1.0 / 60.0).unwrap();
        assert!(push.abs() <= 20.0);
        speed += (push - 5.0) / 60.0;
        place += speed / 60.0;
        farthest = farthest.max(place);
    }
    assert_near(place, 20.0, 0.01);
    assert!(farthest < 24.0, "{farthest}");
    assert!(pid.update(f32::NAN, 0.0, 1.0).is_err());
}
