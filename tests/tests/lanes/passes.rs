//! Kernels against a plain reading in which every item looks at every other.

use crate::on_every_level;
use clawfin::lanes::{Agents, Floats, Neighbour, Simd, kernel};
use clawfin::spatial::{Backend, Batch, Best, Index, Items, Neighbours, Shape, Sum};
use clawfin::{Table, columns};
use clawfin_tests::scenes::Scene;
use clawfin_tests::{on_threads, seeded};
use proptest::prelude::*;

columns! {
    #[derive(Clone, Copy, Debug, Default)]
    struct Unit { x: f32, y: f32, radius: f32, team: u8 }
}

/// How many neighbours, the sum of their distances, and the key of the nearest.
type Answer = (i32, f32, Option<u64>);
type Answers = ([i32; 8], [f32; 8], [Option<u64>; 8]);

#[inline(always)]
fn tally<'a, S: Simd>(
    me: &Agents<'a, S>,
    neighbours: impl IntoIterator<Item = Neighbour<'a, S>>,
) -> Answers {
    let (mut count, mut sum, mut best) = (me.splat(0_i32), me.sum::<Floats<S>>(), me.best());
    for other in neighbours {
        count = other.mask().select(count + 1, count);
        sum.add(other.mask(), other.distance());
        best.offer(&other, -other.distance());
    }
    (count.to_array(), sum.value().to_array(), best.keys())
}

fn run(
    pass: Neighbours<'_>,
    rows: usize,
    kernel: impl Fn(&Batch<'_>, &mut [Option<Answers>]) + Sync,
) -> Vec<Answer> {
    let (mut counts, mut sums, mut keys) = (vec![-1; rows], vec![0.0; rows], vec![None; rows]);
    pass.map_lanes((&mut counts, &mut sums, &mut keys), kernel).unwrap();
    (0..rows).map(|row| (counts[row], sums[row], keys[row])).collect()
}

/// `see` gets two units and the square of the way between them, and gives the distance of a neighbour.
fn plainly(units: &Table<Unit>, see: impl Fn(Unit, Unit, f32) -> Option<f32>) -> Vec<Answer> {
    let answer = |(id, me): (u64, Unit)| {
        let (mut count, mut sum, mut best) = (0, Sum::default(), Best::default());
        for (key, other) in units.iter().filter(|&(key, _)| key != id) {
            let (dx, dy) = (other.x - me.x, other.y - me.y);
            if let Some(distance) = see(me, other, dx * dx + dy * dy) {
                count += 1;
                sum += distance;
                best.offer(-distance, key, ());
            }
        }
        (count, sum.value(), best.key())
    };
    units.iter().map(answer).collect()
}

fn check(mut units: Table<Unit>, backend: Backend, [reach, range, core]: [f32; 3]) {
    let mut index = Index::new(backend);
    index.sort_table(&mut units, |all| Items::circles(&all.x, &all.y, &all.radius)).unwrap();
    let (rows, team) = (units.len(), &units.team);
    let reaches: Vec<f32> = team.iter().map(|&team| if team == 2 { -1.0 } else { reach }).collect();
    let (centres, edges) =
        (index.neighbours(reach).unwrap(), index.neighbours_touching_by_slot(&reaches).unwrap());
    let within = |squared: f32, limit: f32| limit >= 0.0 && squared <= limit * limit;
    let rims = |me: Unit, other: Unit| (me.radius - core).max(0.0) + (other.radius - core).max(0.0);
    let gap = |me, other, squared: f32| {
        let limit = range + rims(me, other);
        (range >= 0.0 && squared < limit * limit)
            .then(|| (squared.sqrt() - rims(me, other)).max(0.0))
    };
    let expected = [
        plainly(&units, |_, _, squared| within(squared, reach).then(|| squared.sqrt())),
        plainly(&units, |me, other, squared| {
            within(squared, me.radius + other.radius).then(|| squared.sqrt())
        }),
        plainly(&units, |me, other, squared| {
            let counts = me.team != 1 && other.radius > me.radius && other.radius < 20.0;
            (counts && within(squared, reach.min(range))).then(|| squared.sqrt())
        }),
        plainly(&units, |me, other, squared| {
            gap(me, other, squared).filter(|_| within(squared, reach))
        }),
        plainly(&units, |me, other, squared| {
            let counts =
                me.team != 2 && me.team != other.team && within(squared, reach + other.radius);
            gap(me, other, squared).filter(|_| counts)
        }),
    ];
    on_every_level(|| {
        let all = kernel!(|me| tally(&me, me.neighbours()));
        let found = [
            run(centres, rows, all),
            run(index.neighbours_touching(), rows, all),
            run(
                centres,
                rows,
                kernel!(|me| {
                    let near = me.neighbours().only(me.each(|row| team[row] != 1)).within(range);
                    tally(&me, near.larger_than(me.radius()).smaller_than(20.0))
                }),
            ),
            run(
                centres,
                rows,
                kernel!(|me| tally(&me, me.neighbours().nearer_than(range).between_rims(core))),
            ),
            run(
                edges,
                rows,
                kernel!(|me| {
                    let (own, near) = (
                        me.each(|row| team[row]),
                        me.neighbours().nearer_than(range).between_rims(core),
                    );
                    tally(&me, near.screen(|other| own.ne(team[other.row()])))
                }),
            ),
        ];
        for (nth, (found, expected)) in found.iter().zip(&expected).enumerate() {
            assert_eq!(
                found.iter().zip(expected).find(|(a, b)| a != b),
                None,
                "kernel {nth}, {backend}"
            );
        }
    });
}

fn table_of(circles: impl IntoIterator<Item = ([f32; 2], f32)>) -> Table<Unit> {
    let unit = |(([x, y], radius), nth): (([f32; 2], f32), u32)| Unit {
        x,
        y,
        radius,
        team: (nth % 3) as u8,
    };
    circles.into_iter().zip(0..).map(unit).collect()
}

/// Whole numbers make ties, exact ranges and shared spots common.
fn length(most: f32) -> impl Strategy<Value = f32> {
    prop_oneof![0.0..most, (0..=10).prop_map(move |step| step as f32 * most / 10.0)]
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn any_kernel_sees_just_the_plain_neighbours(
        circles in prop::collection::vec(([length(300.0), length(300.0)], length(30.0)), 0..250),
        (reach, range, core) in (length(150.0), length(150.0), length(20.0)),
    ) {
        for &backend in Backend::ALL {
            check(table_of(circles.clone()), backend, [reach, range - 15.0, core]);
        }
    }
}

#[test]
fn crowds_and_giants_are_seen_whole_on_all_threads() {
    for (name, reach) in [("giants", 200.0), ("dense", f32::INFINITY), ("schools", 200.0)] {
        on_threads(3, || {
            check(table_of(Scene::named(name, 2300).circles()), Backend::Grid, [reach, 900.0, 9.0])
        });
    }
}

#[test]
fn columns_go_by_key_in_an_index_with_edits_and_among_another() {
    let (scene, mut index, mut posts) =
        (Scene::named("dense", 3000), Index::default(), Index::default());
    index.rebuild(scene.items()).unwrap();
    (0..50).for_each(|nth| _ = index.remove(nth * 7).unwrap());
    index.update(1, Shape::circle([300.0, 300.0], 3.0)).unwrap();
    posts.rebuild(Items::points(&scene.xs[..500], &scene.ys[..500])).unwrap();
    for among in [&index, &posts] {
        let (pass, mut expected, mut found) =
            (index.neighbours(150.0).unwrap().among(among), vec![-1; 3000], vec![-1; 3000]);
        pass.map(&mut expected, |me, near| me.row() as i32 + near.len() as i32).unwrap();
        let kernel = kernel!(|me| me.each(|row| row as i32) + me.neighbours().count());
        on_threads(2, || pass.map_lanes(&mut found, kernel)).unwrap();
        assert!(found == expected && found[7] == -1);
    }
}

#[test]
fn columns_of_the_wrong_length_and_edges_of_boxes_are_refused() {
    let (mut units, mut index) = (table_of([([0.0; 2], 1.0); 3]), Index::default());
    index.sort_table(&mut units, |all| Items::points(&all.x, &all.y)).unwrap();
    let (both, mut right) = (kernel!(|me| (me.radius(), me.radius())), [7.0; 3]);
    for wrong in [2, 4] {
        let refusal =
            index.neighbours_touching().map_lanes((&mut right, &mut vec![0.0; wrong]), both);
        assert_eq!(
            refusal.unwrap_err().to_string(),
            format!("`results` has {wrong} values, but should have 3")
        );
    }
    index.rebuild(Items::shapes(&[Shape::rect([0.0; 2], [1.0; 2])])).unwrap();
    let refusal =
        index.neighbours_touching().map_lanes((&mut right, &mut [0.0]), both).unwrap_err();
    assert!(refusal.to_string().contains("points and circles alone") && right == [7.0; 3]);
}

#[test]
fn the_greatest_of_two_zeros_and_a_score_of_minus_infinity_do_not_depend_on_order() {
    let mut index = Index::default();
    index.rebuild(Items::points(&[0.0, 1.0, -1.0], &[0.0; 3])).unwrap();
    on_every_level(|| {
        let (mut greatest, mut chosen) = ([1.0; 3], [Some(9); 3]);
        let kernel = kernel!(|me| {
            let (mut greatest, mut best) = (me.splat(-1.0), me.best());
            for other in me.neighbours() {
                greatest = greatest.max(other.mask().select(other.offset().x * 0.0, -1.0));
                best.offer(&other, f32::NEG_INFINITY);
            }
            (greatest, best.keys())
        });
        index.neighbours(5.0).unwrap().map_lanes((&mut greatest, &mut chosen), kernel).unwrap();
        assert_eq!((greatest.map(f32::to_bits), chosen), ([0; 3], [None; 3]));
    });
}
