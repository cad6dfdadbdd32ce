//! Answers that are known from outside the engine.

use crate::{Circle, on_each_backend, sea};
use clawfin::ai::{Flight, Hunt};
use clawfin::fish::{Event, Ocean};
use clawfin_tests::assert_near;

/// The fish of a reference file, and the fields after x, y and radius.
fn reference(csv: &str) -> (Vec<Circle>, Vec<Vec<&str>>) {
    let row = |line| {
        let fields: Vec<&str> = str::split(line, ',').collect();
        let [x, y, radius] = [0, 1, 2].map(|nth| fields[nth].parse().unwrap());
        (([x, y], radius), fields[3..].to_vec())
    };
    csv.lines().skip(1).map(row).unzip()
}

/// The oceans after a tick in which nobody can eat.
fn after_moving(size: [f32; 2], fish: &[Circle]) -> Vec<Ocean> {
    let mut settings = sea(size);
    settings.rules.eat_ratio = 1e6;
    let mut oceans = on_each_backend(&settings, fish);
    oceans.iter_mut().for_each(Ocean::step);
    oceans
}

/// The oceans after a tick in which nobody can move.
fn after_eating(fish: &[Circle]) -> Vec<Ocean> {
    let mut settings = sea([1e5; 2]);
    (settings.bounds.min, settings.rules.top_speed, settings.rules.min_speed) =
        ([-1e5; 2], 0.0, 0.0);
    let mut oceans = on_each_backend(&settings, fish);
    oceans.iter_mut().for_each(Ocean::step);
    oceans
}

fn position(ocean: &Ocean, id: u64) -> [f32; 2] {
    ocean.fish().get(id).unwrap().position
}

#[test]
fn fish_move_as_the_reference_does() {
    let files = [
        ([1200.0, 900.0], include_str!("../../data/fish_moves_1200x900.csv")),
        ([4000.0, 3000.0], include_str!("../../data/fish_moves_4000x3000.csv")),
    ];
    let (flight, hunt) = (Flight::new(120.0, 1.05).unwrap(), Hunt::new(200.0, 0.95, 50.0).unwrap());
    for (size, csv) in files {
        let (fish, answers) = reference(csv);
        assert!(fish.len() >= 300);
        for (before, after) in
            on_each_backend(&sea(size), &fish).iter().zip(after_moving(size, &fish))
        {
            for ((&(at, radius), answer), id) in fish.iter().zip(&answers).zip(1..) {
                let flees = flight.direction(before.index(), at, radius).unwrap() != [0.0; 2];
                let chases = hunt
                    .target(before.index(), at, radius)
                    .unwrap()
                    .is_some_and(|prey| prey.distance > 0.0);
                let intent = if flees {
                    "flee"
                } else if chases {
                    "chase"
                } else {
                    "wander"
                };
                assert_eq!(intent, answer[0], "fish {id}");

                let [x, y] = position(&after, id);
                if intent != "wander" {
                    assert_near(x, answer[1].parse().unwrap(), 1e-3);
                    assert_near(y, answer[2].parse().unwrap(), 1e-3);
                } else if [0, 1].iter().all(|&axis| (30.0..size[axis] - 30.0).contains(&at[axis])) {
                    assert_near(
                        (x - at[0]).hypot(y - at[1]),
                        0.3 * (10.0 / (0.3 * radius + 1.0)).max(1.0),
                        1e-3,
                    );
                }
            }
        }
    }
}

#[test]
fn fish_eat_as_the_reference_does() {
    let (fish, answers) = reference(include_str!("../../data/fish_meals.csv"));
    for ocean in after_eating(&fish) {
        assert!(ocean.meals() > 20);
        for (answer, id) in answers.iter().zip(1..) {
            assert_eq!(ocean.fish().get(id).is_none(), answer[0] == "true", "fish {id}");
            if let Some(fish) = ocean.fish().get(id) {
                assert_near(fish.radius, answer[1].parse().unwrap(), 1e-4);
            }
        }
    }
}

#[test]
fn two_fish_on_one_spot_stay_finite() {
    for other in [10.0, 10.8, 9.2] {
        for mut ocean in
            on_each_backend(&sea([800.0, 600.0]), &[([100.0; 2], 10.0), ([100.0; 2], other)])
        {
            for _ in 0..100 {
                ocean.step();
                assert_eq!(ocean.fish().len(), 2);
                assert!(ocean.fish().xs().iter().chain(ocean.fish().ys()).all(|at| at.is_finite()));
            }
        }
    }
}

#[test]
fn a_threat_on_the_same_spot_does_not_hide_another() {
    for ocean in after_moving(
        [800.0, 600.0],
        &[([100.0; 2], 10.0), ([100.0; 2], 10.8), ([120.0, 100.0], 10.8)],
    ) {
        assert_eq!(position(&ocean, 1), [97.5, 100.0]);
    }
}

#[test]
fn one_meal_can_make_the_next_possible() {
    for ocean in after_eating(&[([100.0; 2], 10.0), ([85.0, 100.0], 8.0), ([118.0, 100.0], 9.3)]) {
        assert_eq!(ocean.fish().ids(), [1]);
        assert_near(ocean.fish().radii()[0], 11.07129, 1e-4);
    }
}

#[test]
fn of_equal_prey_the_lower_id_is_chased() {
    for side in [-1.0, 1.0] {
        let fish = [
            ([400.0, 300.0], 40.0),
            ([400.0 + side * 150.0, 300.0], 5.0),
            ([400.0 - side * 150.0, 300.0], 5.0),
        ];
        for ocean in after_moving([800.0, 600.0], &fish) {
            assert_eq!(position(&ocean, 1), [400.0 + side, 300.0]);
        }
    }
}

#[test]
fn a_fish_is_eaten_once_by_the_lower_id() {
    for ocean in after_eating(&[([100.0; 2], 5.0), ([110.0, 100.0], 10.0), ([89.0, 100.0], 10.0)]) {
        assert!(matches!(ocean.events(), [Event::Ate { eater: 2, prey, .. }] if prey.id == 1));
        assert_near(ocean.fish().get(2).unwrap().radius, 10.18577, 1e-4);
        assert_eq!(ocean.fish().get(3).unwrap().radius, 10.0);
    }
}

#[test]
fn a_fish_wider_than_its_ocean_is_centred() {
    for ocean in after_moving([800.0, 600.0], &[([10.0; 2], 350.0), ([700.0, 20.0], 5e5)]) {
        assert_eq!(position(&ocean, 1), [350.0, 300.0]);
        assert_eq!(position(&ocean, 2), [400.0, 300.0]);
    }
}
