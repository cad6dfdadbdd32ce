//! `ai` and `physics` on their own, with a caller's weights.

use clawfin::ai::{Detour, Flight, Hunt, Risk, Senses};
use clawfin::lanes::kernel;
use clawfin::physics::{Circles, PushApart};
use clawfin::spatial::{Backend, Best, Index, Items, LANES, Overlaps, Shape, Sum};
use clawfin_tests::scenes::Scene;
use clawfin_tests::{assert_near, on_threads, seeded};
use proptest::prelude::*;

fn index_of(scene: &Scene, backend: Backend) -> Index {
    let mut index = Index::new(backend);
    index.rebuild(scene.items()).unwrap();
    index
}

fn overlaps(index: &Index) -> Vec<[u64; 2]> {
    let mut found = Vec::new();
    Overlaps::default().for_each(index, |slot, partners| {
        found.extend(partners.by_key().map(|other| [index.keys()[slot], index.keys()[other]]));
    });
    found
}

fn any_scene() -> impl Strategy<Value = Scene> {
    let coordinate = || prop_oneof![0.0_f32..300.0, (0..10).prop_map(|step| step as f32 * 30.0)];
    let radius = prop_oneof![0.0_f32..25.0, (1..4).prop_map(|step| step as f32 * 5.0)];
    prop::collection::vec(([coordinate(), coordinate()], radius), 0..900)
        .prop_map(|all| Scene::of("random", all))
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn blocks_and_single_agents_give_the_same_bits(
        scene in any_scene(),
        [range, sight, pass] in [1.0_f32..400.0, 0.0_f32..400.0, 0.0_f32..400.0],
        [threat_ratio, prey_ratio] in [0.0_f32..2.0, 0.0_f32..1.0],
        hunters: u8,
    ) {
        let (flight, hunt) = (Flight::new(range, threat_ratio)?, Hunt::new(sight, prey_ratio, 33.0)?);
        for &backend in Backend::ALL {
            let index = index_of(&scene, backend);
            let mut blocks = vec![None; index.block_count()];
            index.neighbours(pass)?.map_blocks(&mut blocks, |block| Some((flight.directions(block), hunt.targets(block, hunters))))?;
            for item in index.iter() {
                let (([xs, ys], targets), lane) = (blocks[item.slot() / LANES].unwrap(), item.slot() % LANES);
                prop_assert_eq!([xs[lane], ys[lane]], flight.direction(&index, item.centre(), item.radius())?);
                let single = hunt.target(&index, item.centre(), item.radius())?.filter(|_| hunters >> lane & 1 == 1);
                let in_block = targets.get(lane).map(|(slot, appeal)| (index.keys()[slot], appeal));
                prop_assert_eq!(in_block, single.map(|target| (target.key, target.appeal)));
            }
        }
    }

    #[test]
    fn a_detour_gets_past_any_one_wall(
        [x, y] in [-12_i8..=12, -12_i8..=12],
        places in prop::collection::vec([-16_i8..=16, -16_i8..=16], 12),
        radius in 0.1_f32..2.0,
    ) {
        let (end, other) = ([x, y].map(f32::from), [-x, -y].map(f32::from));
        let shapes = [Shape::segment(end, other), Shape::capsule(end, other, 1.5), Shape::circle([0.0; 2], end[0].abs()), Shape::segment(end, other).bounds().into()];
        let (mut crowd, mut walls, mut push) = (Index::default(), Index::default(), PushApart::default());
        for wall in shapes {
            walls.rebuild(Items::shapes(&[wall]))?;
            let clear: Vec<[f32; 2]> = places.iter().map(|place| place.map(f32::from)).filter(|&place| wall.distance_to(place) > radius).collect();
            for &[start, goal] in clear.as_chunks().0 {
                let (mut xs, mut ys) = ([start[0]], [start[1]]);
                // No way round is longer than 100.
                let arrives = (0..400).any(|_| {
                    crowd.rebuild(Items::circles(&xs, &ys, &[radius])).unwrap();
                    let mut directions = [[0.0; 2]];
                    Detour::new(8.0).unwrap().run(&crowd, &walls, &[goal], &mut directions).unwrap();
                    let [[x, y]] = directions;
                    (xs[0], ys[0]) = (xs[0] + 0.25 * x, ys[0] + 0.25 * y);
                    push.run(&crowd, &walls, None, &mut xs, &mut ys).unwrap();
                    Shape::point(goal).distance_to([xs[0], ys[0]]) <= 0.3
                });
                prop_assert!(arrives, "from {start:?} to {goal:?} past {wall:?}, it ends at {xs:?}, {ys:?}");
            }
        }
    }

    #[test]
    fn the_narrowphase_agrees_with_one_test_at_a_time(scene in any_scene(), rows in (0_usize..50, 0_usize..1000), radius in 0.0_f32..90.0) {
        let (probe, mut found) = (Shape::circle([150.0, 120.0], radius), Vec::new());
        Circles::new(&scene.xs, &scene.ys, &scene.radii)?.touching(rows.0..rows.1, probe.centre(), radius, |row| found.push(row));
        let touching = scene.circles().enumerate().filter(|&(_, (at, radius))| probe.touches(&Shape::circle(at, radius)));
        prop_assert_eq!(found, touching.map(|(row, _)| row).filter(|row| (rows.0..rows.1).contains(row)).collect::<Vec<_>>());
    }

    #[test]
    fn overlaps_come_in_order_of_keys(scene in any_scene()) {
        for &backend in Backend::ALL {
            let index = index_of(&scene, backend);
            prop_assert_eq!(overlaps(&index), index.pairs().keys());
        }
    }
}

#[test]
fn overlaps_are_whole_however_many_links_they_would_take() {
    let mut kept = Overlaps::default();
    // From chains that all fit, through some that are cut, to a crush that has none.
    for (count, radius) in [(6000, 5.0), (6000, 40.0), (6000, 150.0), (600, 1e4), (6000, 40.0)] {
        let mut scene = Scene::named("dense", count);
        scene.radii.fill(radius);
        let (index, mut found) = (index_of(&scene, Backend::Grid), Vec::new());
        on_threads(2, || {
            kept.for_each(&index, |slot, partners| {
                found.extend(
                    partners.by_key().map(|other| [index.keys()[slot], index.keys()[other]]),
                );
            });
        });
        assert!(!found.is_empty() && found == index.pairs().keys(), "radius {radius}");
    }
}

#[test]
fn in_a_crush_a_compound_still_overlaps_only_with_its_parts() {
    let mut index = index_of(&Scene::of("spot", [([0.0; 2], 1.0); 600]), Backend::Grid);
    index.remove(0).unwrap();
    let parts = [-9.0, 9.0].map(|x| Shape::circle([x, 0.0], 1.0));
    index.insert_compound(0, &parts, &[], 1).unwrap();
    index.insert(700, Shape::point([9.0, 0.0])).unwrap();
    let found = overlaps(&index);
    assert_eq!(found[..2], [[0, 700], [1, 2]]);
    assert!(found == index.pairs().keys());
}

#[test]
fn risk_sums_larger_neighbours_and_panics_above_a_threshold() {
    let mut index = Index::default();
    index
        .rebuild(Items::circles(
            &[30.0, 0.0, 200.0, 5.0],
            &[0.0, 90.0, 0.0, 0.0],
            &[20.0, 50.0, 99.0, 10.0],
        ))
        .unwrap();
    let risk = Risk::new(200.0, 30.0, 0.5).unwrap().with_panic(2.0, 10.0).unwrap();
    assert_near(risk.at(&index, [0.0; 2], 10.0).unwrap(), 10.0 / 2.0 + 40.0 / 4.0, 1e-5);
    assert_eq!((risk.penalty(20.0, 10.0), risk.penalty(22.0, 10.0)), (10.0, 231.0));
}

#[test]
fn weights_in_lanes_agree_with_single_agents() {
    let index = index_of(&Scene::named("dense", 600), Backend::Grid);
    let hunt = Hunt::new(200.0, 0.95, 50.0).unwrap();
    let hunts = [hunt.with_weights(2.0, 9.0).unwrap(), hunt.only_edible(1.5).unwrap()];
    let risk = Risk::new(150.0, 30.0, 0.5).unwrap().with_caution(3.0).unwrap();
    let (mut targets, mut penalties) = (vec![None; 600], vec![0.0; 600]);
    let kernel = kernel!(|me| {
        let (senses, risk) = (Senses::new(me), risk.in_lanes(&me));
        let chase = Hunt::of_each(&me, |row| &hunts[row % 2]).choose(&senses);
        (chase.keys(), risk.penalty(risk.at(&senses, me.position()), me.radius()))
    });
    index.neighbours(200.0).unwrap().map_lanes((&mut targets, &mut penalties), kernel).unwrap();
    for item in index.iter() {
        let (row, centre, radius) = (item.row(), item.centre(), item.radius());
        let target = hunts[row % 2].target(&index, centre, radius).unwrap();
        assert_eq!(targets[row], target.map(|target| target.key));
        assert_near(
            penalties[row],
            risk.penalty(risk.at(&index, centre, radius).unwrap(), radius),
            0.01,
        );
    }
}

#[test]
fn any_number_of_guards_puts_a_hunter_off_unless_its_risk_is_capped() {
    let (hunt, risk) =
        (Hunt::new(200.0, 0.95, 50.0).unwrap(), Risk::new(200.0, 30.0, 0.5).unwrap());
    for (guards, capped_choice) in [(1, 2), (32, 2), (33, 1), (200, 1)] {
        // A hunter, its nearer prey, its farther prey, and the guards of the nearer one.
        let xs = [vec![0.0, 90.0, -110.0], vec![150.0; guards]].concat();
        let radii = [vec![15.0, 5.0, 5.0], vec![30.0; guards]].concat();
        let mut index = Index::default();
        index.rebuild(Items::circles(&xs, &vec![0.0; xs.len()], &radii)).unwrap();
        let (mut whole, mut capped) = (vec![None; xs.len()], vec![None; xs.len()]);
        let kernel = kernel!(|me| {
            let (senses, hunt, risk) = (Senses::new(me), hunt.in_lanes(&me), risk.in_lanes(&me));
            (
                hunt.choose_with_risk(&senses, Some(&risk)).keys(),
                hunt.choose_with_capped_risk(&senses, Some(&risk)).keys(),
            )
        });
        index.neighbours(200.0).unwrap().map_lanes((&mut whole, &mut capped), kernel).unwrap();
        assert_eq!([whole[0], capped[0]], [Some(2), Some(capped_choice)], "{guards} guards");
    }
}

#[test]
fn bad_weights_and_agents_are_named() {
    assert!(Flight::new(0.0, 1.0).unwrap_err().to_string().contains("`range` is 0.0"));
    assert!(
        Hunt::new(10.0, f32::NAN, 1.0).unwrap_err().to_string().contains("`prey_ratio` is NaN")
    );
    let refusal =
        Flight::new(1.0, 1.0).unwrap().direction(&Index::default(), [0.0; 2], -2.0).unwrap_err();
    assert!(refusal.to_string().contains("radius -2.0"));
}

/// Checks every rotation of the terms, whole and in two shares.
fn assert_sums_to(terms: &[f32], total: f32) {
    let sum = |terms: &[f32]| {
        let mut sum = Sum::default();
        terms.iter().for_each(|&term| sum += term);
        sum
    };
    for (first, second) in (0..terms.len()).map(|at| terms.split_at(at)) {
        for found in [sum(&[second, first].concat()), sum(first) + sum(second)] {
            assert_eq!(found.value().to_bits(), total.to_bits(), "{terms:?}");
        }
    }
}

#[test]
fn sums_ignore_order_and_take_terms_of_any_size() {
    for large in [1e9, 1e10, 1e18, 1e19, f32::MAX] {
        assert_sums_to(&[large, 0.25, -large], 0.25);
        assert_sums_to(&[large, large, -large], large);
    }
    assert_sums_to(&[f32::MAX; 2], f32::INFINITY);
}

#[test]
fn nan_and_infinities_show_in_a_sum() {
    let (nan, infinity) = (f32::NAN, f32::INFINITY);
    for (terms, total) in [
        ([nan, 0.25, 1.0], nan),
        ([-nan, infinity, 1.0], nan),
        ([infinity, -infinity, 1.0], nan),
        ([infinity, infinity, -1.0], infinity),
        ([1.0, -infinity, 1.0], -infinity),
    ] {
        assert_sums_to(&terms, total);
    }
}

#[test]
fn the_best_is_by_score_then_key_and_never_nan() {
    let mut best = Best::default();
    best.offer(f32::NAN, 0, ());
    assert_eq!(best.key(), None);
    for (score, key) in
        [(f32::NEG_INFINITY, 1), (2.0, 9), (2.0, 4), (f32::NAN, 2), (2.0, 7), (1.0, 3)]
    {
        best.offer(score, key, ());
    }
    assert_eq!((best.score(), best.key()), (Some(2.0), Some(4)));
}

#[test]
fn overlaps_agree_with_pairs_for_tiny_gaps_and_other_shapes() {
    let tiny = [0.0, 1e-25, 2e-25].map(|x| Shape::point([x, 0.0]));
    let mixed = [
        Shape::rect([0.0; 2], [100.0, 1.0]),
        Shape::point([1.0, 0.5]),
        Shape::point([2.0, 0.5]),
        Shape::point([50.0, 40.0]),
    ];
    for (shapes, expected) in
        [(&tiny[..], &[[0, 1], [0, 2], [1, 2]][..]), (&mixed, &[[0, 1], [0, 2]])]
    {
        let mut index = Index::default();
        index.rebuild(Items::shapes(shapes)).unwrap();
        assert_eq!([overlaps(&index), index.pairs().keys()], [expected; 2]);
    }
}
