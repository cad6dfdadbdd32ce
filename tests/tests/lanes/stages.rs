//! Passes in batches, and the choice of the best, which turns a block on its side.

use crate::on_every_level;
use clawfin::lanes::{LANES, dispatch, kernel};
use clawfin::spatial::{Backend, Candidates, Index, Items, Shape};
use clawfin_tests::on_threads;
use clawfin_tests::scenes::Scene;

#[test]
fn the_best_is_what_a_loop_would_choose_however_many_lanes_look() {
    // On whole numbers, many scores tie.
    let mut scene = Scene::named("dense", 2500);
    let columns = [(&mut scene.xs, 40.0), (&mut scene.ys, 40.0), (&mut scene.radii, 4.0)];
    for (column, step) in columns {
        column.iter_mut().for_each(|value| *value = (*value / step).round() * step);
    }
    for (backend, sight) in
        [(Backend::Grid, 200.0), (Backend::Grid, 700.0), (Backend::RTree, 200.0)]
    {
        let mut index = Index::new(backend);
        index.rebuild(scene.items()).unwrap();
        let reaches = vec![sight; index.len()];
        let pass = index.neighbours_touching_by_slot(&reaches).unwrap();
        on_every_level(|| {
            let mut chosen = vec![0; index.block_count()];
            let outcome = pass.map_batches(&mut chosen[..], |batch, chosen| {
                dispatch!(simd => for (block, chosen) in batch.iter().zip(chosen) {
                    let (me, looking) = (block.agents(simd), block.first_slot() / LANES % 7);
                    let near = me.neighbours().only(me.each(|row| row % 8 < looking));
                    let near = near.within(me.radius() * 20.0).between_rims(9.0).smaller_than(me.radius() + 1.0);
                    let mut looped = me.best();
                    for other in near {
                        looped.offer(&other, (me.radius() - other.radius()) / (other.distance() + 40.0));
                    }
                    let best = near.best(me.radius(), #[inline(always)] |own, other| (own - other.radius()) / (other.distance() + 40.0));
                    let radius = me.radius();
                    let capturing = near.best(radius, #[inline(always)] move |_, other| (radius - other.radius()) / (other.distance() + 40.0));
                    let [found, captured, expected] = [best, capturing, looped].map(|best| {
                        (best.keys(), [best.score(), best.runner_up()].map(|lanes| lanes.to_array()), best.offset().to_array())
                    });
                    assert_eq!([found, captured], [expected; 2], "{backend}, slot {}", block.first_slot());
                    *chosen = found.0.iter().flatten().count();
                })
            });
            outcome.unwrap();
            assert!(chosen.iter().sum::<usize>() > 700);
        });
    }
}

#[test]
fn batches_hand_over_every_block_once_with_a_bound_on_its_radii() {
    for (name, sight) in [("giants", 200.0), ("schools", 600.0)] {
        let (scene, mut index) = (Scene::named(name, 9000), Index::default());
        index.rebuild(scene.items()).unwrap();
        let pass = index.neighbours(sight).unwrap();
        let mut largest = vec![0.0; index.len()];
        pass.map(&mut largest, |own, near| {
            near.map(|other| other.radius()).fold(own.radius(), f32::max)
        })
        .unwrap();

        let mut bounds = vec![Vec::new(); index.block_count()];
        let outcome = on_threads(3, || {
            pass.map_batches((0..bounds.len(), &mut bounds[..]), |batch, (blocks, bounds)| {
                assert_eq!(batch.blocks(), blocks);
                dispatch!(simd => for (block, bounds) in batch.iter().zip(bounds) {
                    bounds.push(block.agents(simd).max_radius());
                })
            })
        });
        outcome.unwrap();
        assert!(bounds.iter().all(|bounds| bounds.len() == 1));
        assert!(index.iter().all(|item| bounds[item.slot() / LANES][0] >= largest[item.row()]));
        assert!(bounds.iter().filter(|bounds| bounds[0] <= 23.0).count() > bounds.len() / 2);
    }
}

#[test]
fn batches_refuse_results_of_another_length_and_edges_that_are_not_round() {
    let mut index = Index::default();
    index.rebuild(Items::shapes(&[Shape::segment([0.0; 2], [1.0; 2]); 9])).unwrap();
    let short = index.neighbours(1.0).unwrap().map_batches(0..1, |_, _| unreachable!());
    assert!(short.unwrap_err().to_string().contains("results"));
    let edges = index.neighbours_touching().map_batches(0..2, |_, _| unreachable!());
    assert!(edges.unwrap_err().to_string().contains("circles"));
}

#[test]
fn a_block_that_overfills_a_full_batch_spoils_no_other() {
    let spots = |counts: [usize; 2]| {
        let (xs, mut index) =
            ([vec![0.0; counts[0]], vec![1e3; counts[1]]].concat(), Index::default());
        index.rebuild(Items::points(&xs, &xs)).unwrap();
        index
    };
    let (seekers, crowds) = (spots([3 * LANES, LANES]), spots([Candidates::MAX, 600]));
    on_every_level(|| {
        let mut counts = [0; 4 * LANES];
        seekers
            .neighbours(1.0)
            .unwrap()
            .among(&crowds)
            .map_lanes(&mut counts, kernel!(|me| me.neighbours().count()))
            .unwrap();
        assert_eq!(counts, [[512; LANES], [512; LANES], [512; LANES], [600; LANES]].as_flattened());
    });
}
