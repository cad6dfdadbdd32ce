//! The conformance checks pass our backends, and catch faulty ones.

use clawfin::spatial::broadphase::{Boxes, Broadphase, Query, Runs};
use clawfin::spatial::{Backend, Index, Rect, Shape, conformance};
use clawfin_tests::on_threads;
use clawfin_tests::scenes::{AWKWARD, Scene, USUAL};

#[test]
fn every_built_in_backend_conforms() {
    for &backend in Backend::ALL {
        conformance::check(|| Index::new(backend))
            .unwrap_or_else(|failure| panic!("{backend}: {failure}"));
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Fault {
    None,
    OnlyCentres,
    OpenEdges,
    Repeats,
    BadOrder,
}

/// The least that a backend can be, with a fault.
struct List(Vec<Rect>, Fault);

impl Broadphase for List {
    fn build(&mut self, boxes: Boxes<'_>, order: &mut [u32]) {
        order.reverse();
        self.0 = order.iter().map(|&row| boxes.get(row)).collect();
        if self.1 == Fault::BadOrder {
            order.fill(u32::MAX);
        }
    }

    fn candidates(&self, query: &Query, runs: &mut Runs<'_>) {
        for (slot, &bounds) in (0..).zip(&self.0) {
            let bounds = match self.1 {
                Fault::OnlyCentres => Rect::around(bounds.centre(), [0.0; 2]),
                Fault::OpenEdges => Rect::new(bounds.min.map(|edge| edge + 0.01), bounds.max),
                _ => bounds,
            };
            if bounds.touches(&query.area) {
                runs.push(slot..slot + 1 + u32::from(self.1 == Fault::Repeats));
            }
        }
    }
}

#[test]
fn only_a_faultless_backend_conforms() {
    let check = |fault| conformance::check(|| Index::with_broadphase(List(Vec::new(), fault)));
    check(Fault::None).unwrap();
    for fault in [Fault::OnlyCentres, Fault::OpenEdges, Fault::Repeats] {
        assert!(check(fault).unwrap_err().to_string().contains("expected"));
    }
    assert!(check(Fault::BadOrder).unwrap_err().to_string().contains("permutation"));
}

#[test]
fn the_nearest_are_found_from_empty_places_and_from_far_outside() {
    for name in USUAL.iter().chain(&AWKWARD) {
        let scene = Scene::named(name, 5_000);
        let bounds = scene.settings().bounds;
        let answers = Backend::ALL.iter().map(|&backend| {
            let mut index = Index::new(backend);
            index.rebuild(scene.items()).unwrap();
            index.insert(9_000, Shape::circle(bounds.min, 900.0)).unwrap();
            index.set_layers(7, 2).unwrap();
            let search = |nth: i16| {
                let share = [nth % 15 - 7, nth / 15 - 7].map(|step| f32::from(step) * 0.2);
                let at =
                    [0, 1].map(|axis| bounds.centre()[axis] + share[axis] * bounds.size()[axis]);
                let nearest = index.nearest(at, f32::INFINITY).unwrap();
                assert_eq!(nearest.layers(2).first().unwrap().key, 7);
                [nearest.take(9), nearest.by_centres().take(3)]
            };
            (0..225).map(search).collect::<Vec<_>>()
        });
        assert!(answers.collect::<Vec<_>>().windows(2).all(|two| two[0] == two[1]), "{name}");
    }
}

/// Large enough for threads to share the sort, and for every kind of inner grid.
#[test]
fn the_grid_agrees_with_the_tree_on_large_scenes_before_and_after_edits() {
    for name in USUAL.iter().chain(&AWKWARD) {
        let scene = Scene::named(name, 40_000);
        let pairs = |backend| {
            let mut index = Index::new(backend);
            index.rebuild(scene.items()).unwrap();
            let built = index.pairs().keys();
            for (nth, (centre, radius)) in scene.circles().take(1_500).enumerate() {
                index.update(20_000 + nth as u64 % 1_000, Shape::circle(centre, radius)).unwrap();
            }
            (built, index.pairs().keys())
        };
        let expected = pairs(Backend::RTree);
        assert!(expected.1.len() >= 1_000);
        for threads in [1, 2, 7] {
            assert!(on_threads(threads, || pairs(Backend::Grid)) == expected, "{name}, {threads}");
        }
    }
}

#[test]
fn the_innermost_regions_hold_every_item() {
    let scene = clawfin_tests::scenes::Scene::named("giants", 3000);
    for backend in [Backend::Grid, Backend::RTree] {
        let (mut index, mut regions) = (Index::new(backend), Vec::new());
        index.rebuild(scene.items()).unwrap();
        index.regions(clawfin::spatial::Rect::new([-1e9; 2], [1e9; 2]), |region, depth| {
            regions.push((region, depth));
            true
        });
        let deepest = regions.iter().map(|region| region.1).max().unwrap();
        regions.retain(|region| region.1 == deepest);
        let is_held = |centre| {
            regions
                .iter()
                .any(|region| region.0.touches(&clawfin::spatial::Rect::around(centre, [0.01; 2])))
        };
        assert!(
            regions.len() > 300 && index.iter().all(|item| is_held(item.centre())),
            "{backend}"
        );
    }
}
