//! A game's own steering and eating rule.

use crate::{on_each_backend, sea};
use clawfin::fish::{Intent, Ocean, Settings, Species};
use clawfin::spatial::{Backend, Index, Shape};
use clawfin_tests::on_threads;

#[test]
fn a_steering_gets_the_neighbours_by_id_and_the_built_in_decision() {
    let fish = [
        ([400.0, 300.0], 10.0),
        ([604.0, 300.0], 5.0),
        ([300.0, 300.0], 5.0),
        ([400.0, 506.0], 5.0),
    ];
    for mut ocean in on_each_backend(&sea([800.0, 600.0]), &fish) {
        ocean
            .set_heading_rule(0, |fish, neighbours, decision| {
                if fish.id == 1 {
                    assert_eq!(neighbours.iter().map(|other| other.id).collect::<Vec<_>>(), [2, 3]);
                    assert_eq!(
                        (decision.intent, decision.target, decision.heading),
                        (Intent::Chase, Some(3), [-1.0, 0.0])
                    );
                }
                [[0.0, 0.4], [3e38, 0.0], [f32::NAN, 1.0], [0.0; 2]][fish.id as usize - 1]
            })
            .unwrap();
        assert_eq!(ocean.explain(1).unwrap().decision.heading, [0.0, 0.4]);
        ocean.step();
        let places: Vec<_> = ocean.fish().by_id().map(|fish| fish.position).collect();
        assert_eq!(places, [[400.0, 301.0], [608.0, 300.0], [300.0, 300.0], [400.0, 506.0]]);
        ocean.clear_behaviour();
        assert_eq!(ocean.explain(3).unwrap().decision.intent, Intent::Flee);
    }
}

#[test]
fn teammates_neither_eat_nor_chase_nor_fear_each_other() {
    let mut ocean = Ocean::empty(sea([800.0, 600.0])).unwrap();
    ocean.set_eating_rule(|eater, prey| eater.tag != prey.tag);
    let [big, mate, foe] = [(400.0, 20.0, 1), (405.0, 5.0, 1), (590.0, 5.0, 2)]
        .map(|(x, radius, team)| ocean.spawn([x, 300.0], radius, team).unwrap());
    assert_eq!(ocean.explain(big).unwrap().decision.target, Some(foe));
    assert_eq!(ocean.explain(mate).unwrap().decision.intent, Intent::Wander);
    ocean.set_position(foe, [395.0, 300.0]).unwrap();
    ocean.step();
    assert!(ocean.fish().by_id().map(|fish| fish.id).eq([big, mate]));
}

#[test]
fn queries_see_a_fish_that_was_moved_or_resized_at_once() {
    for mut ocean in on_each_backend(&sea([800.0, 600.0]), &[([100.0; 2], 5.0)]) {
        ocean.set_position(1, [500.0, 300.0]).unwrap();
        ocean.set_radius(1, 50.0).unwrap();
        assert_eq!(ocean.index().touching(Shape::point([550.0, 300.0])).unwrap().keys(), [1]);
    }
}

#[test]
fn plain_float_sums_in_a_steering_give_one_hash_everywhere() {
    let hash = |backend, threads| {
        let mut settings = Settings::new(1500).with_crowding(4.0);
        let mut second = Species::default();
        second.count = 1000;
        settings.rules.species.push(second);
        let mut ocean = Ocean::new(settings).unwrap();
        ocean.set_index(Index::new(backend));
        ocean.set_eating_rule(|eater, prey| eater.species != prey.species);
        ocean
            .set_heading_rule(1, |_, near, decision| {
                [0, 1].map(|axis| {
                    near.iter()
                        .fold(decision.heading[axis], |sum, other| sum + other.heading[axis] / 9.0)
                })
            })
            .unwrap();
        on_threads(threads, || (0..40).for_each(|_| ocean.step()));
        ocean.hash()
    };
    assert_eq!([hash(Backend::RTree, 1), hash(Backend::Brute, 3)], [hash(Backend::Grid, 2); 2]);
}
