//! Fields of view.

use clawfin::Dice;
use clawfin::lanes::kernel;
use clawfin::spatial::{Backend, Error, Flaw, Index, Items, Shape};
use clawfin_tests::scenes::Scene;
use std::f32::consts::{FRAC_PI_2, PI, TAU};

#[test]
fn a_cone_includes_its_edges_and_its_apex() {
    let (xs, ys) = ([0.0, 1.0, 1.0, 0.0, -1.0, -1.0, 1.0], [0.0, 0.0, 1.0, 1.0, 1.0, 0.0, -1.001]);
    let mut index = Index::default();
    index.rebuild(Items::points(&xs, &ys)).unwrap();
    let around = index.centred_in(Shape::circle([0.0; 2], 2.0)).unwrap();
    let seen = |heading: [f32; 2], angle| around.cone(heading, angle).unwrap().keys();
    assert_eq!(seen([3.0, 0.0], 0.0), [0, 1]);
    assert_eq!(seen([3.0, 0.0], FRAC_PI_2), [0, 1, 2]);
    assert_eq!(seen([1e-45, 0.0], FRAC_PI_2), [0, 1, 2]);
    assert_eq!(seen([3.0, 0.0], PI), [0, 1, 2, 3, 6]);
    assert_eq!(seen([3.0, 0.0], 1.5 * PI), [0, 1, 2, 3, 4, 6]);
    assert!(
        [seen([3.0, 0.0], TAU), seen([3.0, 0.0], 100.0), seen([0.0; 2], 0.1)]
            .iter()
            .all(|keys| keys.len() == 7)
    );
    let behind = index.nearest([0.5, 0.0], 9.0).unwrap().cone([-1.0, 1.0], 0.5).unwrap().first();
    assert_eq!(behind.map(|near| near.key), Some(4));
    assert_eq!(around.cone([1.0, 0.0], -1.0).err(), Some(Error::BadQuery(Flaw::Angle(-1.0))));
    let headings =
        [[1.0, 0.0], [1.0, 0.0], [f32::NAN, 0.0], [0.0; 2], [0.0; 2], [0.0; 2], [0.0; 2]];
    assert!(matches!(
        index.neighbours(1.0).unwrap().cones(&headings, 1.0),
        Err(Error::BadItem { key: 2, .. })
    ));
}

#[test]
fn queries_closures_and_kernels_see_the_same_cones() {
    let scene = Scene::named("dense", 1500);
    let headings = Vec::from_iter(
        (0..1500).map(|row| Dice::new(1, 0).direction(row).map(|part| part * (row % 5) as f32)),
    );
    let angles = Vec::from_iter((0..1500).map(|row| (row % 67) as f32 / 10.0));
    for &backend in Backend::ALL {
        let mut index = Index::new(backend);
        index.rebuild(scene.items()).unwrap();
        let (pass, mut by_closure, mut by_kernel) =
            (index.neighbours(scene.sight).unwrap(), vec![0; 1500], vec![0; 1500]);
        pass.cones_each(&headings, &angles)
            .unwrap()
            .map(&mut by_closure, |_, near| near.len() as i32)
            .unwrap();
        let count = kernel!(|me| me
            .neighbours()
            .in_cone(me.each(|row| headings[row]), me.each(|row| angles[row]))
            .count());
        pass.map_lanes(&mut by_kernel, count).unwrap();
        assert_eq!(by_closure, by_kernel);
        for (row, (at, _)) in scene.circles().enumerate() {
            let around = index.centred_in(Shape::circle(at, scene.sight)).unwrap();
            assert_eq!(
                around.cone(headings[row], angles[row]).unwrap().keys().len() as i32,
                by_closure[row] + 1
            );

            // And by angles, with a little room at the edge.
            let within = |slack: f64| {
                let [x, y] = headings[row].map(f64::from);
                let mut count = -1;
                around.for_each(|other| {
                    let [dx, dy] = other.offset_from(at).map(f64::from);
                    let angle = (dx * y - dy * x).abs().atan2(dx * x + dy * y + 0.0);
                    count += i32::from(angle <= (f64::from(angles[row]) / 2.0 + slack).max(0.0));
                });
                count
            };
            assert!((within(-1e-5)..=within(1e-5)).contains(&by_closure[row]), "{row}");
        }
    }
}
