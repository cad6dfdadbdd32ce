//! Inputs that have broken other indexes.

use crate::indexes_of;
use clawfin::spatial::{Backend, Error, Index, Item, Items, Ray, Shape};
use std::ops::ControlFlow;

fn within(index: &Index, centre: [f32; 2], radius: f32) -> Vec<u64> {
    index.touching(Shape::circle(centre, radius)).unwrap().keys()
}

fn everything(index: &Index) -> Vec<u64> {
    within(index, [0.0; 2], f32::INFINITY)
}

fn neighbours_of(index: &Index, key: usize, radius: f32) -> Vec<u64> {
    let mut lists = vec![Vec::new(); index.len()];
    index
        .neighbours(radius)
        .unwrap()
        .map(&mut lists, |_, near| near.map(Item::key).collect())
        .unwrap();
    lists[key].sort_unstable();
    lists.swap_remove(key)
}

#[test]
fn points_on_one_line() {
    for index in indexes_of((0..200).map(|i| Shape::point([-7.0, i as f32 / 2.0]))) {
        assert_eq!(within(&index, [-7.0, 50.0], 1.0), [98, 99, 100, 101, 102]);
    }
}

#[test]
fn a_hundred_thousand_points_on_one_spot() {
    for &backend in Backend::ALL {
        let mut index = Index::new(backend);
        index.rebuild(Items::points(&vec![3.0; 100_000], &vec![4.0; 100_000])).unwrap();
        assert_eq!(within(&index, [3.0, 4.0], 0.0).len(), 100_000);
        let nearest = index.nearest([3.0, 4.0], f32::INFINITY).unwrap().take(3);
        assert_eq!(nearest.iter().map(|near| near.key).collect::<Vec<_>>(), [0, 1, 2]);
        // Their five billion pairs are never stored, so a visitor can stop at the first.
        assert!(index.pairs().try_for_each(|_, _| ControlFlow::Break(())).is_break());
    }
}

#[test]
fn an_item_is_left_out_of_its_neighbours_by_identity_not_by_distance() {
    for index in indexes_of([[12.0, -3.0], [12.0, -3.0], [13.0, -3.0]].map(Shape::point)) {
        assert_eq!(neighbours_of(&index, 0, 2.0), [1, 2]);
    }
}

#[test]
fn a_bad_item_is_named_and_the_rest_remain() {
    let bad = [
        (Shape::point([f32::NAN, 1.0]), "coordinate NaN"),
        (Shape::segment([0.0; 2], [1.0, f32::INFINITY]), "coordinate inf"),
        (Shape::point([3e38, 1.0]), "coordinate 3e38"),
        (Shape::circle([0.0; 2], -1.0), "radius -1.0"),
        (Shape::rect([1.0, 0.0], [0.0, 1.0]), "inverted"),
    ];
    for (shape, cause) in bad {
        for mut index in indexes_of((0..20).map(|i| Shape::point([i as f32, 0.0]))) {
            let refusals = [
                index.insert(77, shape),
                index.update(77, shape),
                index
                    .rebuild(Items::shapes(&[Shape::point([0.0; 2]), shape]).keys(&[5, 77]))
                    .map(drop),
            ];
            for message in refusals.map(|refusal| refusal.unwrap_err().to_string()) {
                assert!(message.starts_with("item 77: ") && message.contains(cause), "{message}");
            }
            (20..40).for_each(|key| index.insert(key, Shape::point([key as f32, 0.0])).unwrap());
            assert!(everything(&index).into_iter().eq(0..40));
        }
    }
}

#[test]
fn bad_columns_and_queries_are_named() {
    let mut index = Index::default();
    index.rebuild(Items::points(&[0.0; 3], &[0.0; 3])).unwrap();
    let refusals = [
        (
            index.rebuild(Items::circles(&[0.0; 2], &[0.0; 2], &[1.0])).map(drop),
            "`radii` has 1 values",
        ),
        (
            index.rebuild(Items::points(&[0.0, f32::NAN], &[0.0; 2])).map(drop),
            "item 1: the coordinate NaN",
        ),
        (index.insert(2, Shape::point([0.0; 2])), "already has the key 2"),
        (index.touching(Shape::point([f32::NAN; 2])).map(drop), "coordinate NaN"),
        (index.nearest([0.0; 2], -1.0).map(drop), "distance -1.0"),
        (index.cast(Ray::new([0.0; 2], [f32::NAN, 0.0])).map(drop), "direction"),
        (index.neighbours(f32::NAN).map(drop), "distance NaN"),
        (index.neighbours_by_key(&[1.0, -2.0, 1.0]).map(drop), "item 1"),
        (index.neighbours(1.0).unwrap().map(&mut [0; 2], |_, _| 1), "an item has the key 2"),
    ];
    for (outcome, cause) in refusals {
        assert!(
            outcome.as_ref().is_err_and(|error| error.to_string().contains(cause)),
            "{outcome:?}"
        );
    }
    assert_eq!(everything(&index), [0, 1, 2]);
}

#[test]
fn one_far_item_does_not_disturb_the_rest() {
    for index in indexes_of([[0.0, 0.0], [0.8, 0.0], [0.0, -1e12]].map(|at| Shape::circle(at, 0.5)))
    {
        assert_eq!(index.pairs().keys(), [[0, 1]]);
    }
}

#[test]
fn one_huge_item_touches_all_the_small() {
    let small = (0..100).map(|i| Shape::circle([3.0 * i as f32, 0.0], 0.5));
    for index in indexes_of(small.chain([Shape::circle([0.0; 2], 1e6)])) {
        assert!(index.pairs().keys().into_iter().eq((0..100).map(|key| [key, 100])));
    }
}

#[test]
fn a_query_may_be_huge_or_infinite() {
    for index in indexes_of([[0.0, 0.0], [-1e15, 1e15], [5.0, 5.0]].map(Shape::point)) {
        assert_eq!([within(&index, [1e15; 2], 1e30), everything(&index)], [[0, 1, 2]; 2]);
        assert_eq!(
            index
                .centred_in(Shape::rect([f32::NEG_INFINITY; 2], [f32::INFINITY; 2]))
                .unwrap()
                .keys(),
            [0, 1, 2]
        );
        assert_eq!(neighbours_of(&index, 1, f32::INFINITY), [0, 2]);
    }
}

#[test]
fn negative_coordinates_and_exact_edges_count() {
    for index in indexes_of([[-0.5, 2.0], [-4.5, 2.0]].map(Shape::point)) {
        assert_eq!(
            [within(&index, [0.5, 2.0], 5.0), within(&index, [-0.5, 2.0], 0.0)],
            [vec![0, 1], vec![0]]
        );
    }
    for index in
        indexes_of((0..9).map(|i| Shape::point([(i % 3) as f32 * 5.0, (i / 3) as f32 * 5.0])))
    {
        assert_eq!(neighbours_of(&index, 4, 5.0), [1, 3, 5, 7]);
    }
}

#[test]
fn a_new_index_and_an_emptied_one_find_nothing() {
    let mut emptied = indexes_of([Shape::circle([0.0; 2], 5.0)]);
    emptied.iter_mut().for_each(|index| _ = index.remove(0).unwrap());
    for index in emptied.into_iter().chain(Backend::ALL.iter().map(|&backend| Index::new(backend)))
    {
        assert!(index.is_empty() && everything(&index).is_empty() && index.get(0).is_none());
        assert!(index.pairs().keys().is_empty() && index.pairs().among(&index).keys().is_empty());
        assert_eq!(index.nearest([0.0; 2], f32::INFINITY).unwrap().first(), None);
        assert_eq!(index.cast(Ray::new([-9.0, 0.0], [1.0, 0.0])).unwrap().all(), []);
        assert_eq!(
            index.neighbours(1.0).unwrap().fold(|| 0, |count, _, _| *count += 1, |a, b| a + b),
            0
        );
    }
}

#[test]
fn any_number_of_nearest_may_be_asked_for() {
    for index in indexes_of([Shape::point([6.0, 8.0])]) {
        let nearest = index.nearest([0.0; 2], f32::INFINITY).unwrap();
        assert_eq!(
            nearest.take(usize::MAX).iter().map(|near| near.distance).collect::<Vec<_>>(),
            [10.0]
        );
        assert_eq!(nearest.take(0), []);
    }
}

#[test]
fn boxes_that_share_an_edge_or_cross_are_one_pair() {
    let edge = [Shape::rect([1.2, 0.0], [1.3, 1.0]), Shape::rect([1.3, 0.0], [1.4, 1.0])];
    let cross = [Shape::rect([-5.0, -1.0], [5.0, 1.0]), Shape::rect([-1.0, -5.0], [1.0, 5.0])];
    for index in indexes_of(edge).into_iter().chain(indexes_of(cross)) {
        assert_eq!(index.pairs().keys(), [[0, 1]]);
    }
}

#[test]
fn inserts_follow_a_build_of_any_size() {
    let point = |i: u64| Shape::point([(37 * i % 101) as f32, (53 * i % 97) as f32]);
    for count in 0..=300 {
        for mut index in indexes_of((0..count).map(point)) {
            (count..count + 50).for_each(|key| index.insert(key, point(key)).unwrap());
            assert!(within(&index, [50.0; 2], 80.0).into_iter().eq(0..count + 50));
        }
    }
}

#[test]
fn a_removed_key_reaches_nothing() {
    for mut index in indexes_of([Shape::point([1.0; 2])]) {
        index.remove(0).unwrap();
        assert!(everything(&index).is_empty());
        index.insert(1, Shape::point([2.0; 2])).unwrap();
        assert_eq!(index.update(0, Shape::point([9.0; 2])), Err(Error::UnknownKey(0)));
        assert_eq!(index.remove(0), Err(Error::UnknownKey(0)));
        assert_eq!(within(&index, [2.0; 2], 0.0), [1]);
    }
}

#[test]
fn an_index_that_lost_its_boxes_can_be_nudged_again() {
    for mut index in indexes_of([Shape::point([1.0; 2]), Shape::rect([0.0; 2], [2.0; 2])]) {
        index.remove(1).unwrap();
        assert_eq!(index.nudge_slots(&[4.0], &[1.0]), Err(Error::CannotNudge));
        index.tidy();
        index.nudge_slots(&[4.0], &[1.0]).unwrap();
        assert_eq!(within(&index, [4.0, 1.0], 0.0), [0]);
    }
}

#[test]
fn own_columns_go_to_slots_and_back() {
    for mut index in indexes_of((0..100).map(|i| Shape::point([(37 * i % 101) as f32, 0.0]))) {
        index.remove(7).unwrap();
        let (health, mut by_slot, mut back): (Vec<u64>, _, _) =
            ((1000..1100).collect(), Vec::new(), [1007; 100]);
        index.to_slots(&health, &mut by_slot).unwrap();
        assert!(index.iter().all(|item| by_slot[item.slot()] == 1000 + item.key()));
        index.to_keys(&by_slot, &mut back).unwrap();
        assert_eq!(health, back);
    }
}
