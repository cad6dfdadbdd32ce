//! What the classic rules must answer.

use clawfin::claw::classic::{Claw, Game, Rules};
use clawfin::spatial::{Backend, Index, Items};
use clawfin_tests::assert_near;

/// The rows of a reference file. `true` is 1.
fn rows(csv: &str) -> Vec<Vec<f32>> {
    let number =
        |field: &str| field.parse().unwrap_or_else(|_| f32::from(field.parse::<bool>().unwrap()));
    csv.lines().skip(1).map(|line| line.split(',').map(number).collect()).collect()
}

#[test]
fn the_little_bear_wins_among_the_five() {
    let expected = [
        [0.05255, -34.1483],
        [0.30469, -38.5469],
        [0.07898, -34.9628],
        [0.23844, -39.8736],
        [0.22837, -38.4494],
    ];
    let mut game = Game::default();
    assert_eq!(game.scores().len(), 5);
    for (found, [crowding, score]) in game.scores().into_iter().zip(expected) {
        assert_near(found.crowding, crowding, 1e-5);
        assert_near(found.score, score, 1e-4);
    }
    let play = game.play().unwrap();
    assert_eq!(
        play.claws.map(|claw| claw.pivot),
        [[50.0, 20.0], [30.0, 60.0], [30.0, 75.0], [30.0, 75.0]]
    );
    assert_eq!(play.claws[3].arms().map(|arm| arm.distance_to([30.0, 80.0])), [0.0; 2]);
    assert_eq!((play.target.doll, play.grabbed, game.dolls().ids()), (1, true, &[2, 3, 4, 5][..]));
}

#[test]
fn greedy_takes_the_dolls_in_the_reference_order() {
    let dolls = rows(include_str!("../../data/claw_picks.csv"));
    for &backend in Backend::ALL {
        let given = dolls.iter().map(|doll| ([doll[0], doll[1]], doll[2], doll[3]));
        let mut game = Game::with_dolls(Rules::default(), given).unwrap();
        game.set_index(Index::new(backend));
        let turns = std::iter::from_fn(|| game.play())
            .take(999)
            .map(|play| dolls[play.target.doll as usize - 1][4] as usize);
        assert_eq!(turns.collect::<Vec<_>>(), (1..=150).collect::<Vec<_>>());
    }
}

#[test]
fn claws_grab_as_in_the_reference() {
    let cases = rows(include_str!("../../data/claw_grabs.csv"));
    assert_eq!(cases.len(), 200);
    for case in cases {
        let [pivot_x, pivot_y, length, angle, opening, x, y, radius, left, right, grabs] = case[..]
        else {
            panic!()
        };
        let mut claw = Claw::default();
        (claw.pivot, claw.length, claw.angle, claw.opening) =
            ([pivot_x, pivot_y], length, angle, opening);
        claw.arms()
            .iter()
            .zip([left, right])
            .for_each(|(arm, distance)| assert_near(arm.distance_to([x, y]), distance, 1e-4));
        for &backend in Backend::ALL {
            let mut index = Index::new(backend);
            index.rebuild(Items::circles(&[x], &[y], &[radius])).unwrap();
            assert_eq!(claw.grabs(&index).len() as f32, grabs, "{case:?}");
        }
    }
}

#[test]
fn equal_dolls_go_by_id_and_a_bad_one_is_named() {
    let twins = [([60.0, 80.0], 1.0, 1.0), ([40.0, 80.0], 1.0, 1.0)];
    assert_eq!(Game::with_dolls(Rules::default(), twins).unwrap().choose().unwrap().doll, 1);
    let refusal =
        Game::with_dolls(Rules::default(), [twins[0], ([0.0; 2], 1.0, f32::NAN)]).unwrap_err();
    assert!(refusal.to_string().starts_with("doll 2: `weight` is NaN"));
}
